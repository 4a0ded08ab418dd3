#pragma once

#include "ecs/reflect/Type.h"
#include "ecs/world/Provenance.h"

#include <functional>

namespace orrery {

struct Comment;
class EntityBuilder;
class Registry;
struct SourceText;

/// Names a set of components. An entity is of the type while it has exactly those.
struct EntityType {
    std::string name;
    std::vector<std::string> components; ///< Full names, sorted.

    friend bool operator==(const EntityType&, const EntityType&) = default;
};

/// A recipe for spawning.
struct EntityClass {
    std::string name;
    std::string base;  ///< Empty for none.
    TypePtr arguments; ///< Its fields are the arguments, with their defaults.
    void (*initialise)(const void* arguments, EntityBuilder& entity) = nullptr;

    friend bool operator==(const EntityClass&, const EntityClass&) = default;
};

/// A recipe for spawning that is made of data, and so is saved with the world.
struct DataClass {
    std::string name;
    std::string base; ///< A class of either kind, or empty.
    Value components; ///< An object, by full name. A value may give only the fields that it changes.

    friend bool operator==(const DataClass&, const DataClass&) = default;
};

struct SceneInfo {
    std::string name;
    std::shared_ptr<const std::function<void(Registry&)>> load;

    friend bool operator==(const SceneInfo&, const SceneInfo&) = default;
};

struct SavedQuery {
    std::string name;
    std::string text;
    Value extra = {};

    friend bool operator==(const SavedQuery&, const SavedQuery&) = default;
};

/// Values that are shown together over time.
struct SavedPlot {
    std::string name;
    std::vector<std::string> queries; ///< Each has `select`.
    Value extra = {};

    friend bool operator==(const SavedPlot&, const SavedPlot&) = default;
};

/// What a world holds besides its entities, types and systems.
struct WorldInfo {
    std::string description;
    std::vector<std::string> plugins;
    std::uint64_t seed = 0;
    std::vector<std::string> defaultComponents{"Position", "Rotation"};
    std::vector<SavedQuery> queries;
    std::vector<SavedPlot> plots;
    std::vector<EntityType> entityTypes;
    std::vector<DataClass> classes;
    Value::Object contexts;
    std::string scene; ///< The one last switched to.
    Provenance provenance;

    // These are code, so a file does not hold them: its plugins bring them back.
    std::vector<EntityClass> entityClasses;
    std::vector<SceneInfo> scenes;
    std::vector<std::string> installed; ///< The C++ types of the plugins that `Registry::install` has seen.

    std::vector<std::string> unresolvedReferences; ///< The text behind each unresolved Entity, by generation - 1.
    Value extra;                                   ///< Keys of a world file that were not understood.
    Value resourceExtra;                           ///< Likewise, the unknown fields of each resource.
    std::shared_ptr<const SourceText> source;      ///< The engine's file that it was read from. It is not saved.
    std::shared_ptr<const std::vector<Comment>> comments; ///< Those of a world file. Null for none.

    /// Keeps the text of a reference that leads nowhere, and returns the id that stands for it.
    Entity addUnresolved(std::string text)
    {
        unresolvedReferences.push_back(std::move(text));
        return {0, static_cast<std::uint32_t>(unresolvedReferences.size())};
    }

    friend bool operator==(const WorldInfo&, const WorldInfo&) = default;
};

} // namespace orrery
