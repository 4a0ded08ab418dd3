#pragma once

#include "ecs/reflect/Ref.h"
#include "ecs/schedule/SystemInfo.h"

/// Edits are plain data, so that any source can take them. They hold ids, never pointers.
namespace orrery::edit {

/// With the world's default components.
struct Spawn {
    std::uint32_t count = 1;
    Entity parent = {};
};

struct Duplicate {
    std::vector<Entity> entities;
};

struct Rename {
    Entity entity;
    std::string name;
};

struct Reparent {
    std::vector<Entity> entities;
    Entity parent;
};

struct Destroy {
    enum class When : std::uint8_t { Now, AtFlush };

    std::vector<Entity> entities;
    When when = When::Now;
};

struct Attach {
    Entity entity;
    TypeId type;
};

struct Detach {
    Entity entity;
    TypeId type;
};

/// Changes parts of a component, or of a resource when the type is one.
struct SetFields {
    Entity entity;
    TypeId type;
    std::vector<std::pair<FieldPath, Value>> values;
};

/// Changes only the settings that are given.
struct ConfigureSystem {
    std::string name;
    std::optional<bool> enabled = {};
    std::optional<Phase> phase = {};
    std::optional<std::uint32_t> batchSize = {};
};

struct MoveSystem {
    std::string name;
    std::size_t position = 0;
};

struct RunSystem {
    std::string name;
};

struct ApplyQueues {};

/// Replaces a query of the same name.
struct SaveQuery {
    std::string name;
    std::string text;
};

struct RemoveQuery {
    std::string name;
};

} // namespace orrery::edit

namespace orrery {

using Edit = std::variant<edit::Spawn, edit::Duplicate, edit::Rename, edit::Reparent, edit::Destroy, edit::Attach,
                          edit::Detach, edit::SetFields, edit::ConfigureSystem, edit::MoveSystem, edit::RunSystem,
                          edit::ApplyQueues, edit::SaveQuery, edit::RemoveQuery>;

} // namespace orrery
