#pragma once

#include "inspector/sdk/Plugin.h"

namespace enttreader {

/// Reads the snapshots that EnTT writes through cereal's JSON archive. The namespace `entt` is left to EnTT.
class EnttPlugin final : public QObject, public orrery::Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void extend(orrery::Catalog& catalog) const override;
};

} // namespace enttreader
