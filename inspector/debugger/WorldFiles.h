#pragma once

#include "ecs/Registry.h"
#include "inspector/sdk/Catalog.h"

namespace orrery {

inline constexpr std::string_view orreryFormatName = "orrery";

std::unique_ptr<Format> makeOrreryFormat();

struct LoadedWorld {
    std::unique_ptr<Registry> registry;
    const Format* format = nullptr;
    std::vector<std::string> warnings;
};

/// Reads a file of any known format. Throws an Error that starts with "PATH:LINE:COLUMN:", or with "PATH:".
LoadedWorld loadWorld(const Catalog& catalog, const QString& path, const std::stop_token& stop = {});

/// Replaces the file only once the new one is whole on disk. Returns warnings.
std::vector<std::string> saveWorld(const Snapshot& world, const Format& format, const QString& path,
                                   const std::stop_token& stop = {});

} // namespace orrery
