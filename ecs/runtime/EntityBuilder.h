#pragma once

#include "ecs/reflect/Box.h"
#include "ecs/reflect/Reflect.h"
#include "ecs/reflect/Storable.h"
#include "ecs/world/Schema.h"
#include "ecs/world/WorldInfo.h"

namespace orrery {

/// An entity class is a struct whose members are its arguments, and whose `initialise` adds components.
/// ORRERY_BASE gives it a base class, whose `initialise` runs first.
template <class T>
concept IsEntityClass = requires(const T& recipe, EntityBuilder& entity) { recipe.initialise(entity); };

/// Collects an entity's components. The world does not change until `build`.
class EntityBuilder {
public:
    explicit EntityBuilder(Registry& registry) : m_registry(&registry) {}

    /// Adds or replaces a component, `Name` or `Parent`, or applies an entity class.
    template <Storable Part>
    EntityBuilder& with(Part part = {})
    {
        if constexpr (IsEntityClass<Part>)
            initialise(part);
        else
            put(detail::nativeType<Part>(), Box::movedFrom(typeOf<Part>(), &part));
        return *this;
    }

    /// Applies a registered entity class, or a class of data. The arguments are an object with any of its fields.
    EntityBuilder& withClass(std::string_view name, const Value& arguments = {});

    /// Lets an entity class adjust what its base added. Throws when absent.
    template <Storable T>
    [[nodiscard]] T& require()
    {
        return *static_cast<T*>(valueOf(detail::nativeType<T>()));
    }

    /// Throws when called again.
    Entity build();

    template <IsEntityClass Class>
    void initialise(const Class& recipe)
    {
        if constexpr (detail::HasBase<Class>) {
            if constexpr (IsEntityClass<detail::BaseOf<Class>>)
                initialise<detail::BaseOf<Class>>(recipe);
        }
        // A class that only inherits its base's function must not run it a second time.
        if constexpr (isOwn<Class>(&Class::initialise))
            recipe.Class::initialise(*this);
    }

private:
    friend class Commands;

    struct Part {
        const detail::NativeType* type; ///< Null for one that a class of data gave.
        std::shared_ptr<Box> value;
        TypeId id = {}; ///< Of that one.
    };

    template <class Class, class Function>
    static constexpr bool isOwn(Function function)
    {
        if constexpr (detail::HasBase<Class>) {
            if constexpr (IsEntityClass<detail::BaseOf<Class>>) {
                if constexpr (std::same_as<Function, decltype(&detail::BaseOf<Class>::initialise)>)
                    return function != &detail::BaseOf<Class>::initialise;
            }
        }
        return true;
    }

    void put(const detail::NativeType& type, Box value);
    void overlay(TypeId type, const Value& fields);
    [[nodiscard]] std::optional<TypeId> idOf(const Part& part) const;
    /// Copies of a builder share their values until one is about to change them or move them out.
    void ownParts();
    [[nodiscard]] void* valueOf(const detail::NativeType& type);
    void requireUnbuilt() const;

    Registry* m_registry;
    std::vector<Part> m_parts;
    bool m_built = false;
};

namespace detail {

template <IsEntityClass Class>
EntityClass entityClassOf()
{
    static_assert(std::default_initializable<Class>, "An entity class that is spawned by name needs defaults.");
    const NativeType& native = nativeType<Class>();
    return {native.name, native.base ? native.base->name : "", native.type,
            [](const void* arguments, EntityBuilder& entity) {
                if constexpr (Tag<Class>)
                    entity.initialise(Class());
                else
                    entity.initialise(*static_cast<const Class*>(arguments));
            }};
}

} // namespace detail
} // namespace orrery
