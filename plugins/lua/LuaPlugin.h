#pragma once

#include "inspector/sdk/Plugin.h"

namespace orrery::lua {

/// Systems written in Lua.
class LuaPlugin final : public QObject, public Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void extend(Catalog& catalog) const override;
};

} // namespace orrery::lua
