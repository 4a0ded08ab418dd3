#pragma once

#include "inspector/sdk/Plugin.h"

namespace flecs {

/// Reads the worlds, query results and entities of Flecs 3 and 4, writes worlds for Flecs 4, and attaches to its games.
class FlecsPlugin final : public QObject, public orrery::Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void extend(orrery::Catalog& catalog) const override;
};

} // namespace flecs
