#pragma once

#include "ecs/runtime/Redefinition.h"
#include "ecs/world/Notes.h"
#include "ecs/world/RecordedMoment.h" // Before Edit is declared, or GCC takes Cause::Kind::Edit to shadow it.
#include "ecs/world/SystemInfo.h"
#include "ecs/world/WorldInfo.h"

/// Edits are plain data, so that any source can take them. They hold ids, never pointers.
namespace orrery::edit {

inline constexpr int mostSpawned = 10'000'000;

/// Gives a number field of each new entity its own value from a range. A whole-number field gets whole numbers.
struct Spread {
    TypeId type = {};
    FieldPath path;
    double from = 0;
    double to = 0;
    bool isRandom = false; ///< Otherwise in even steps.
};

struct Spawn {
    std::uint32_t count = 1;
    Entity parent = {};
    bool hasDefaults = true; ///< The world's default components, besides these.
    std::vector<TypeId> components = {};
    std::vector<Spread> spreads = {};
};

struct SpawnClass {
    std::string name;
    Value arguments = {};
    std::uint32_t count = 1;
    std::vector<Spread> spreads = {};
};

/// A new resource type also gets its value.
struct DefineType {
    TypeInfo info;
};

struct RedefineType {
    Redefinition change;
};

/// With all its values.
struct DeleteType {
    TypeId type;
};

struct DefineClass {
    DataClass recipe;
};

struct RemoveClass {
    std::string name;
};

/// Adds a script system, or gives the one of that name other code.
struct DefineSystem {
    std::string name;
    std::string language;
    Value definition;
    std::optional<SystemSettings> settings = {};

    friend bool operator==(const DefineSystem&, const DefineSystem&) = default;
};

struct NotifySystems {
    std::string handler;
};

struct Duplicate {
    std::vector<Entity> entities;
};

/// Adds the entities of a world file's text.
struct Paste {
    std::string json;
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

// The next three do the same to `others`, in the one edit. A feed gets an edit for each entity instead.

/// With the value that the entity inherits, if any, and otherwise with the defaults.
struct Attach {
    Entity entity;
    TypeId type;
    std::vector<Entity> others = {};
};

struct Detach {
    Entity entity;
    TypeId type;
    std::vector<Entity> others = {};
};

/// Changes parts of a component, or of a resource when the type is one.
struct SetFields {
    Entity entity;
    TypeId type;
    std::vector<std::pair<FieldPath, Value>> values;
    std::vector<Entity> others = {}; ///< Each must have the component.
};

template <class Kind>
std::vector<Entity> entitiesOf(const Kind& change)
{
    std::vector<Entity> all{change.entity};
    all.insert(all.end(), change.others.begin(), change.others.end());
    return all;
}

struct DismissNote {
    Entity entity;
    Note note;
};

/// Changes only the settings that are given.
struct ConfigureSystem {
    std::string name;
    std::optional<bool> enabled = {};
    std::optional<Phase> phase = {};
    std::optional<std::uint32_t> batchSize = {};
};

struct PaceSystem {
    std::string name;
    Pace pace = {};
    bool once = false;
};

struct MoveSystem {
    std::string name;
    std::size_t position = 0;
};

struct RunSystem {
    std::string name;
};

struct RemoveSystem {
    std::string name;
};

/// Adds a sync point at a position in the run order, in the phase of the system before it.
struct AddSync {
    std::size_t position = 0;
};

struct CancelTasks {};

struct SwitchScene {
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

/// Replaces all of the world's plots.
struct SetPlots {
    std::vector<SavedPlot> plots;
};

/// Starts a persistent query, named by its text.
struct TrackQuery {
    std::string text;
};

struct UntrackQuery {
    std::string name;
};

} // namespace orrery::edit

namespace orrery {

using Edit =
    std::variant<edit::Spawn, edit::SpawnClass, edit::Duplicate, edit::Rename, edit::Reparent, edit::Destroy,
                 edit::Attach, edit::Detach, edit::SetFields, edit::ConfigureSystem, edit::PaceSystem, edit::MoveSystem,
                 edit::RunSystem, edit::RemoveSystem, edit::AddSync, edit::CancelTasks, edit::SwitchScene,
                 edit::ApplyQueues, edit::SaveQuery, edit::RemoveQuery, edit::TrackQuery, edit::UntrackQuery,
                 edit::DefineType, edit::RedefineType, edit::DeleteType, edit::DefineClass, edit::RemoveClass,
                 edit::DefineSystem, edit::NotifySystems, edit::DismissNote, edit::Paste, edit::SetPlots>;

} // namespace orrery
