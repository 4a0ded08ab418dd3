#pragma once

#include "inspector/sdk/Plugin.h"

namespace drag {

/// Bodies that slow down, with a bug to hunt: a body without mass gets a velocity of 0/0.
class DragPlugin final : public QObject, public orrery::Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void install(orrery::Registry& registry) const override;
};

} // namespace drag
