#pragma once

#include "ecs/base/TextSink.h"
#include "ecs/json/JsonText.h"
#include "ecs/world/Schema.h"

#include <memory>

namespace orrery {

class Registry;
class SharedGuesses;
class Snapshot;
class System;

inline constexpr int worldFormatVersion = 1;

/// What a world file may ask of the program that opens it. Each member is optional.
struct WorldHost {
    /// Registers a plugin's types, resources and systems. False if there is no such plugin.
    std::function<bool(const std::string& id, Registry& registry)> installPlugin = {};

    /// Builds a system that the file itself defines, from the rest of its entry. Null if nothing can.
    std::function<std::shared_ptr<System>(const Value& definition)> makeSystem = {};

    std::stop_token stop = {};

    /// Hears of each part that cannot be read. With it, a damaged file opens as far as it can; without, it is refused.
    std::function<void(const FileError&)> onDamage = {};

    /// Hears how much has been read, from 0 to 1.
    std::function<void(double)> onProgress = {};

    /// Hears where in the text each entity is, with the type `intrinsic::alive`, and each value that is not simply
    /// under its type's name inside its entity. A resource has a null entity.
    std::function<void(Entity, TypeId, std::size_t offset)> onPlace = {};

    /// The file's size before it was unpacked, or 0. The memory that a file may ask for follows from its size.
    std::size_t storedSize = 0;

    /// Comes just before `onDamage`, for a part of an entity that is there without it.
    std::function<void(Entity)> onDamagedEntity = {};

    /// Lets an importer guess types from other files of the same game too.
    SharedGuesses* guesses = nullptr;
};

/// Fills a fresh registry and returns warnings. After a FileError the registry is half filled: discard it.
std::vector<std::string> readWorld(const JsonText& text, Registry& registry, const WorldHost& host = {});

/// Writes piece by piece, and returns warnings about what no file can hold.
std::vector<std::string> writeWorld(const Snapshot& world, const TextSink& sink, const std::stop_token& stop = {});

std::string worldText(const Snapshot& world);

} // namespace orrery
