#pragma once

#include "inspector/sdk/Plugin.h"

namespace swarm {

/// Makes a spiral of as many entities as it is asked for, and keeps them turning.
class SwarmPlugin final : public QObject, public orrery::Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void install(orrery::Registry& registry) const override;
};

} // namespace swarm
