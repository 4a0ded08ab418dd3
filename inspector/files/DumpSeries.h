#pragma once

#include "inspector/files/WorldFiles.h"

namespace orrery {

/// The files in a folder that may be dumps.
QStringList dumpsIn(const QString& folder);

/// A sentence for each that is missing from that list, since its name is not UTF-8.
std::vector<std::string> unreadableNamesIn(const QString& folder);

/// Reads the files as the frames of one history, in order of name and with one guess of their types. One that cannot
/// be read is skipped, and reported. Throws if none can.
LoadedWorld loadDumpSeries(const Catalog& catalog, QStringList paths, const LoadOptions& options);

} // namespace orrery
