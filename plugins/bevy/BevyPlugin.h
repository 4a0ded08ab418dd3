#pragma once

#include "inspector/sdk/Plugin.h"

namespace bevy {

/// Reads the scenes of every version of Bevy and its remote replies, and writes the scenes of 0.9 and later.
class BevyPlugin final : public QObject, public orrery::Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void extend(orrery::Catalog& catalog) const override;
};

} // namespace bevy
