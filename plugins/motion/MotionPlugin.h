#pragma once

#include "inspector/sdk/Plugin.h"

namespace motion {

/// Things that drift and bounce, slowly enough for their batches to be seen.
class MotionPlugin final : public QObject, public orrery::Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void install(orrery::Registry& registry) const override;
};

} // namespace motion
