#pragma once

#include "inspector/debugger/WorldFiles.h"

namespace orrery {

/// Whether it has the form "scheme://…", and so names a running game rather than a file.
bool isAddress(const QString& path);

/// The game's moments: one now, and as many more as the options ask for. Throws unless the game answers.
LoadedWorld attachTo(const Catalog& catalog, const QString& address, const LoadOptions& options);

/// What will bring further moments once those there are have been read: the game, or the file of a recording that has
/// no end yet. Null for anything else.
std::unique_ptr<Feed> takeFeed(LoadedWorld& loaded, const QString& path);

} // namespace orrery
