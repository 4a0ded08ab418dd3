#pragma once

#include "ecs/record/detail/EnttValues.h"

namespace orrery {

/// Records an EnTT registry, which it only reads, and which must outlive it. Nothing may change the registry during a
/// call. Including this needs EnTT's headers.
template <class EnttRegistry>
class EnttRecorder final : public detail::ForeignWorld {
public:
    /// Names a type's fields. A type with none is recorded as present, with no value.
    template <class T>
    class Fields {
    public:
        Fields(EnttRecorder& recorder, std::size_t type) : m_recorder(recorder), m_type(type) {}

        /// Takes a pointer to a member, or a function of the component.
        template <std::invocable<const T&> Getter>
        Fields& field(std::string name, Getter getter)
        {
            m_recorder.addField(m_type, detail::enttField<Id, T>(std::move(name), getter));
            return *this;
        }

    private:
        EnttRecorder& m_recorder;
        std::size_t m_type;
    };

    EnttRecorder(const EnttRegistry& registry, const Target& target)
        : ForeignWorld(target, detail::enttIds<Id>(), detail::enttEntities(registry)), m_registry(registry)
    {
    }

    /// `storage` is the name of one of the type's further storages, as in `registry.storage<T>("spare"_hs)`.
    template <class T>
    Fields<T> component(std::string name, entt::id_type storage = entt::type_hash<T>::value())
    {
        return describe<T>(std::move(name), Role::Component, detail::enttPageSize<T, Id>() != 0,
                           detail::enttComponents<T>(m_registry, storage));
    }

    /// A variable of the registry's context.
    template <class T>
    Fields<T> resource(std::string name)
    {
        return describe<T>(std::move(name), Role::Resource, true, detail::enttContextVariable<T>(m_registry));
    }

    /// Entities go by this text, where they have the component.
    template <class T, std::convertible_to<std::string_view> Text>
    void names(Text T::* text, entt::id_type storage = entt::type_hash<T>::value())
    {
        followNames({.name = {},
                     .scan = detail::enttComponents<T>(m_registry, storage),
                     .size = sizeof(T),
                     .fields = {detail::enttField<Id, T>({}, text)}});
    }

private:
    using Id = EnttRegistry::entity_type;

    template <class T>
    Fields<T> describe(std::string name, Role role, bool keepsValues, detail::ForeignScan scan)
    {
        return {*this,
                addType({std::move(name), role, std::move(scan), std::is_empty_v<T> || !keepsValues ? 0 : sizeof(T)})};
    }

    const EnttRegistry& m_registry;
};

} // namespace orrery
