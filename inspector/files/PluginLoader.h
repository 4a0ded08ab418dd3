#pragma once

#include "inspector/sdk/Catalog.h"

#include <QStringList>

namespace orrery {

/// Where Orrery's libraries are. The program may be elsewhere, as a game that embeds the inspector is.
QString libraryFolder();

/// The folders in ORRERY_PLUGIN_PATH, then the user's own, then the one that ships with Orrery.
QStringList pluginFolders();

/// Adds the Orrery world format and every plugin in the folders. Returns why any did not load.
QStringList fillCatalog(Catalog& catalog, const QStringList& folders = pluginFolders());

} // namespace orrery
