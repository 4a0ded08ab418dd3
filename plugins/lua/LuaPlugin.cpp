#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/Plugin.h"
#include "plugins/lua/Diagnostics.h"
#include "plugins/lua/LuaSystem.h"
#include "plugins/lua/Renamer.h"

namespace orrery::lua {

/// Systems written in Lua.
class LuaPlugin final : public QObject, public Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void extend(Catalog& catalog) const override
    {
        SystemKind kind{"lua", [](const Value& definition) {
                            return std::make_shared<LuaSystem>(ScriptDefinition::of(definition, "lua"));
                        }};
        kind.diagnose = diagnose;
        kind.explainFailure = explainFailure;
        kind.rename = rename;
        kind.words = {"entity",       "entity.id",    "entity.name", "entity.parent",  "entity.alive", "dt",
                      "frame",        "random",       "print",       "world",          "world.spawn",  "world.destroy",
                      "world.add",    "world.remove", "world.get",   "world.resource", "world.query",  "world.raise",
                      "world.events", "row",          "pairs",       "ipairs",         "math.abs",     "math.floor",
                      "math.ceil",    "math.min",     "math.max",    "math.sqrt",      "math.sin",     "math.cos",
                      "math.atan",    "math.pi",      "math.huge",   "string.format",  "table.insert", "table.remove",
                      "table.sort"};
        catalog.systemKinds.push_back(std::move(kind));
    }
};

} // namespace orrery::lua

#include "LuaPlugin.moc"
