#pragma once

#include "ecs/runtime/Registry.h"
#include "inspector/files/Compression.h"
#include "inspector/files/FeedReader.h"
#include "inspector/sdk/Catalog.h"

namespace orrery {

struct FileIndex;

inline constexpr std::string_view orreryFormatName = "orrery";

std::unique_ptr<Format> makeOrreryFormat();

struct LoadOptions {
    QString schema = {}; ///< For a format that needs one, in place of that beside the file.
    std::stop_token stop = {};
    std::function<void(double)> onProgress = {}; ///< From 0 to 1.
    bool makesIndex = false;
    std::uint64_t laterSamples = 0; ///< How many to take of a running game after the first.
};

/// What there is to say of the files that were read. For a series of dumps it grows as the moments are taken.
struct LoadReport {
    std::vector<std::string> warnings;
    std::vector<std::string> damage; ///< Each begins with "PATH:", and says what is left out.
    QStringList files; ///< The one file of a world, that of each frame of a series, or none for a recording.
};

/// Has either a registry or moments.
struct LoadedWorld {
    std::unique_ptr<Registry> registry;
    std::unique_ptr<FeedReader> recording;
    const Format* format = nullptr;
    Compression compression = Compression::None;
    std::shared_ptr<LoadReport> report = std::make_shared<LoadReport>();
    std::shared_ptr<const FileIndex> index = {};
};

/// The file is in no format that is known.
class UnknownFormat : public Error {
public:
    using Error::Error;
};

/// Whether it has the form "scheme://…", and so names a running game rather than a file.
bool isAddress(const QString& path);

/// Reads a file of any known format as far as it can, a folder as a series of dumps, or a running game at its address.
/// Throws an Error that starts with "PATH:LINE:COLUMN:", or with "PATH:".
LoadedWorld loadWorld(const Catalog& catalog, const QString& path, const LoadOptions& options = {});

/// Null for a file that cannot be read, or is in no known format.
const Format* formatOfFile(const Catalog& catalog, const QString& path, const std::stop_token& stop = {});

/// Several files make a series of dumps.
LoadedWorld loadWorlds(const Catalog& catalog, const QStringList& paths, const LoadOptions& options = {});

} // namespace orrery
