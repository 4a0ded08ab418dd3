#pragma once

#include "inspector/sdk/Plugin.h"

namespace couriers {

/// Systems that are coroutines: they wait for timers, background work and access to the world.
class CouriersPlugin final : public QObject, public orrery::Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void install(orrery::Registry& registry) const override;
};

} // namespace couriers
