#pragma once

#include "inspector/debugger/WorldFiles.h"

/// What keeps a file that is written from destroying one that is read.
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

} // namespace orrery
