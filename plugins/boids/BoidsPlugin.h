#pragma once

#include "inspector/sdk/Plugin.h"

namespace boids {

/// A flock that finds its neighbours through a grid.
class BoidsPlugin final : public QObject, public orrery::Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void install(orrery::Registry& registry) const override;
};

} // namespace boids
