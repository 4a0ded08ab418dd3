#pragma once

#include "ecs/reflect/Convert.h"
#include "ecs/serial/SerialHooks.h"

namespace orrery::detail {

/// Turns values known by their Type into trees and back, exactly or not at all. Errors are PathErrors where they can
/// be.
class Codec {
public:
    /// Stands in for reflection for one C++ type.
    struct Native {
        const Type* type = nullptr;
        Value (*encode)(const Codec& codec, const void* source) = nullptr;
        void (*decodeInto)(const Codec& codec, void* target, const Value& tree) = nullptr;
        /// Null when the type cannot be both constructed and moved.
        Box (*decode)(const Codec& codec, const TypePtr& type, const Value& tree) = nullptr;
    };

    using EntityMap = std::function<Entity(Entity)>;
    using Hook = std::function<void(Serializer&)>;

    void add(const Native& native);
    [[nodiscard]] bool knows(const Type& type) const { return type.kind != Kind::Opaque || nativeFor(type); }

    /// A copy that passes every entity it decodes through `map`.
    [[nodiscard]] Codec mapping(EntityMap map) const;

    [[nodiscard]] Value encode(Ref value) const;
    [[nodiscard]] Box decode(const TypePtr& type, const Value& tree) const;

    /// Leaves alone what the tree does not mention. After an error the target may be half written.
    void decodeInto(const TypePtr& type, void* target, const Value& tree) const;

    /// Runs a user's hook on a serializer of its own.
    [[nodiscard]] Value encodeWith(const Hook& hook) const;
    void decodeWith(const Hook& hook, const Value& tree) const;

private:
    [[nodiscard]] const Native* nativeFor(const Type& type) const;
    void decodeFields(const Type& type, void* target, const Value& tree) const;
    void decodeElements(const Type& type, void* target, const Value& tree) const;

    std::vector<Native> m_natives;
    EntityMap m_mapEntity;
};

/// Whether both describe one C++ type. A registry may hold a copy of a description, with a file's defaults.
bool sameNativeType(const Type& left, const Type& right);

/// Destroys the target and moves the box's value into its place.
void replaceValue(void* target, Box fresh);

/// Also reads the id of a reference that led nowhere, which world files spell another way.
Entity savedEntity(const Value& id);

/// Throws unless the tree is a list, of this size if one is given.
const Value::List& elementsOf(const Value& tree, std::optional<std::size_t> size = {});

/// Gives the elements of a hashed container an order that does not depend on the platform.
void sortElements(Value::List& elements);

} // namespace orrery::detail
