#pragma once

#include "inspector/sdk/Plugin.h"

namespace ecstasy {

/// Reads the entities that the JSON serializer of ecstasy writes.
class EcstasyPlugin final : public QObject, public orrery::Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void extend(orrery::Catalog& catalog) const override;
};

} // namespace ecstasy
