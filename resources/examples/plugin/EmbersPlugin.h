#pragma once

#include "inspector/sdk/Plugin.h"

namespace embers {

class EmbersPlugin final : public QObject, public orrery::Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void install(orrery::Registry& registry) const override;
    void extend(orrery::Catalog& catalog) const override;
};

} // namespace embers
