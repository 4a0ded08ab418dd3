#pragma once

#include "ecs/world/Snapshot.h"

#include <stop_token>

namespace orrery {

/// The room that one component's holders take in some storage. Pages that have been emptied are not counted, nor what
/// strings and lists own.
struct StorageUse {
    std::size_t pages = 0;
    std::size_t holes = 0; ///< Places for a value that are paid for and unused.
    std::size_t bytes = 0;
};

/// Any storage but map and marker is taken to be like vector.
StorageUse storageUse(const WorldView& world, TypeId type, std::string_view storage);

/// Nanoseconds for each entity, on this machine.
struct StorageSpeed {
    std::string storage;
    double loop = 0;
    double lookUp = 0;
    double addAndRemove = 0;
};

/// Times a copy of the type's first holders in each storage that can hold it. Empty if it has none, or cannot be
/// copied.
std::vector<StorageSpeed> measureStorages(const WorldView& world, TypeId type, const std::stop_token& stop = {});

} // namespace orrery
