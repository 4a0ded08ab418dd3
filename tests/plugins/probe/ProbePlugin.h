#pragma once

#include "inspector/sdk/Plugin.h"

namespace probe {

/// Uses every way of extending Orrery, so that the tests can show that each works from a real plugin.
class ProbePlugin final : public QObject, public orrery::Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void extend(orrery::Catalog& catalog) const override;
    void install(orrery::Registry& registry) const override;
};

} // namespace probe
