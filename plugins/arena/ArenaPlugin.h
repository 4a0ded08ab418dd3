#pragma once

#include "inspector/sdk/Plugin.h"

namespace arena {

/// Two teams that spawn, fight and die: classes, scenes, commands, events, and systems that run side by side.
class ArenaPlugin final : public QObject, public orrery::Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void install(orrery::Registry& registry) const override;
};

} // namespace arena
