#pragma once

#include "inspector/files/Compression.h"
#include "inspector/files/WorldFiles.h"

/// Writing files, and what keeps that from destroying one that is read.
namespace orrery {

/// Also through links of either kind. Neither needs to exist.
bool isSameFile(const QString& left, const QString& right);

/// Whether the file is one of these, a schema beside one, or in a folder that is. Links count too.
bool isAmong(const QString& file, const QStringList& inputs);

/// That of the engine whose file is at the path, or whose kind of name it has. Null for any other.
const Format* engineFormatFor(const Catalog& catalog, const QString& path, const std::stop_token& stop = {});

/// Throws if the path holds a recording that has more than these moments.
void requireNoLongerRecording(const Catalog& catalog, const QString& path, std::size_t moments,
                              const std::stop_token& stop);

/// Takes the bytes of a file, and returns warnings.
using FileWriter = std::function<std::vector<std::string>(const TextSink&)>;

FileWriter writerOf(std::string bytes);

/// Replaces the file only once the new one is whole on disk.
std::vector<std::string> saveFile(const QString& path, const FileWriter& write);

struct SaveChoices {
    Compression compression = Compression::None;
    std::stop_token stop = {};

    /// Sees the warnings before the file is replaced, and may throw Cancelled.
    std::function<void(const std::vector<std::string>&)> review = {};
};

std::vector<std::string> saveWorld(const Snapshot& world, const Format& format, const QString& path,
                                   const SaveChoices& choices = {});

} // namespace orrery
