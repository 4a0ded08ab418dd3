#pragma once

#include "ecs/reflect/Value.h"
#include "ecs/world/EngineRules.h"

namespace orrery {

/// The key under which files keep the provenance of a world, a type, a field or an entity.
inline constexpr std::string_view provenanceKey = "imported";

/// How an engine packs an id into a number: the generation in the high 32 bits, and the index in the low ones.
enum class IdPacking : std::uint8_t { Unknown, Plain, InvertedIndex };

/// What is known of a world that came from another engine, beyond its values. It is saved with the world.
struct Provenance {
    std::string format;  ///< The one that read it. Empty for a recording, and for a world of our own.
    std::string dialect; ///< Which of that format's versions or forms.
    std::string extract; ///< What the file held if not a whole world, such as "query result".
    IdPacking idPacking = IdPacking::Unknown;
    bool countsFromZero = false;      ///< The engine's first index is 0, so each entity is one index further on here.
    bool parentIsOptional = false;    ///< Only some children have the component that means Parent.
    std::vector<std::string> outside; ///< How references begin that lead to what such files never hold.
    std::map<std::string, std::string> destroyedIds; ///< The engine's ids of entities destroyed here, by our own.
    std::map<std::string, std::string> namesInFile;  ///< Of entities renamed here, by the engine's ids.
    EngineRules queries;
    /// A sentence from a game's adapter for each topic: "threads", "places", "names" or "fields".
    std::map<std::string, std::string> hints;
    Value pluginData; ///< An object that only the format's plugin understands, or null.

    [[nodiscard]] bool isForeign() const { return !format.empty() || countsFromZero; }
    /// Empty for a topic that has none.
    [[nodiscard]] std::string hint(const std::string& topic) const
    {
        return hints.contains(topic) ? hints.at(topic) : "";
    }
    [[nodiscard]] Value fromPlugin(std::string_view key) const
    {
        return pluginData.find(key) ? *pluginData.find(key) : Value();
    }

    friend bool operator==(const Provenance&, const Provenance&) = default;
};

/// Adds it to an object as files keep it, unless there is nothing to say.
Value withProvenance(Value object, const Provenance& provenance);

/// Takes it out again. Throws PathError.
Provenance takeProvenance(Value& object);

} // namespace orrery
