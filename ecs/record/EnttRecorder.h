#pragma once

#include "ecs/record/Tape.h"
#include "ecs/record/detail/EnttValues.h"

namespace orrery {

/// Records an EnTT registry, which it only reads, and which must outlive it. Nothing may change the registry during a
/// call. Including this needs EnTT's headers.
template <class EnttRegistry>
class EnttRecorder final : public Tape {
public:
    /// Names a type's fields. A type with none is recorded as present, with no value.
    template <class T>
    class Fields {
    public:
        Fields(detail::ForeignWorld& world, std::size_t type) : m_world(world), m_type(type) {}

        /// Takes a pointer to a member, or a function of the component.
        template <std::invocable<const T&> Getter>
        Fields& field(std::string name, Getter getter)
        {
            m_world.addField(m_type, detail::enttField<Id, T>(std::move(name), getter));
            return *this;
        }

    private:
        detail::ForeignWorld& m_world;
        std::size_t m_type;
    };

    EnttRecorder(const EnttRegistry& registry, const Target& target) : Tape(target), m_registry(registry)
    {
        detail::followEnttEntities(registry, m_world);
    }
    EnttRecorder(const EnttRecorder&) = delete;
    EnttRecorder& operator=(const EnttRecorder&) = delete;
    ~EnttRecorder() override { close(); }

    /// `storage` is the name of one of the type's further storages, as in `registry.storage<T>("spare"_hs)`.
    template <class T>
    Fields<T> component(std::string name, entt::id_type storage = entt::type_hash<T>::value())
    {
        return describe<T>(std::move(name), Role::Component, detail::enttPageSize<T, Id>() != 0,
                           [this, storage] { return detail::enttComponents<T>(m_registry, storage); });
    }

    /// A variable of the registry's context.
    template <class T>
    Fields<T> resource(std::string name)
    {
        return describe<T>(std::move(name), Role::Resource, true,
                           [this] { return detail::enttContextVariable<T>(m_registry); });
    }

    /// Entities go by this text, where they have the component.
    template <class T, std::convertible_to<std::string_view> Text>
    void names(Text T::* text, entt::id_type storage = entt::type_hash<T>::value())
    {
        m_world.followNames([this, storage] { return detail::enttComponents<T>(m_registry, storage); }, sizeof(T),
                            detail::enttField<Id, T>({}, text).convert);
    }

    /// Starts the clock of the frame's first system. The first call records the world as frame 0.
    void beginFrame() { add(m_world.beginFrame()); }

    /// Credits the system with every change, and with the time, since the last call.
    void endSystem(std::string_view name) { m_world.endSystem(name); }

    void endFrame() { add(m_world.endFrame()); }

protected:
    [[nodiscard]] std::vector<MomentPtr> latestChanges() const override { return m_world.unfinishedMoments(); }

private:
    using Id = EnttRegistry::entity_type;

    template <class T>
    Fields<T> describe(std::string name, Role role, bool keepsValues, detail::ForeignColumn::Reader read)
    {
        return {m_world, m_world.addType({std::move(name), role, std::move(read),
                                          std::is_empty_v<T> || !keepsValues ? 0 : sizeof(T)})};
    }

    const EnttRegistry& m_registry;
    mutable detail::ForeignWorld m_world; // Saving looks at the registry again.
};

} // namespace orrery
