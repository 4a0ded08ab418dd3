#pragma once

#include "ecs/Registry.h"
#include "ecs/history/History.h"
#include "ecs/serial/Recording.h"
#include "inspector/sdk/Catalog.h"

namespace orrery {

inline constexpr std::string_view orreryFormatName = "orrery";

std::unique_ptr<Format> makeOrreryFormat();
std::unique_ptr<Format> makeRecordingFormat();

/// Has either a registry or a recording.
struct LoadedWorld {
    std::unique_ptr<Registry> registry;
    std::unique_ptr<RecordingReader> recording;
    const Format* format = nullptr;
    std::vector<std::string> warnings;
};

/// Reads a file of any known format. Throws an Error that starts with "PATH:LINE:COLUMN:", or with "PATH:".
LoadedWorld loadWorld(const Catalog& catalog, const QString& path, const std::stop_token& stop = {});

/// A recording's moments, thinned to the budget, or a world's only one. It adds to the warnings.
History historyOf(LoadedWorld& loaded, std::size_t budget, const std::stop_token& stop = {});

/// Takes the bytes of a file, and returns warnings.
using FileWriter = std::function<std::vector<std::string>(const TextSink&)>;

/// Replaces the file only once the new one is whole on disk.
std::vector<std::string> saveFile(const QString& path, const FileWriter& write);

std::vector<std::string> saveWorld(const Snapshot& world, const Format& format, const QString& path,
                                   const std::stop_token& stop = {});

} // namespace orrery
