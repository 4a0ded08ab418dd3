#include "ecs/runtime/schedule/System.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/Plugin.h"
#include "inspector/sdk/ScriptDefinition.h"
#include "plugins/lua/Diagnostics.h"
#include "plugins/lua/Interpreter.h"
#include "plugins/lua/Renamer.h"
#include "plugins/lua/Starter.h"

#include <QScopeGuard>

#include <mutex>

namespace orrery::lua {
namespace {

class LuaSystem final : public System {
public:
    explicit LuaSystem(ScriptDefinition script);
    LuaSystem(const LuaSystem&) = delete;
    LuaSystem& operator=(const LuaSystem&) = delete;
    ~LuaSystem() override;

    void declare(SystemDeclaration& declaration) override;
    void setUp(SystemHandle& self) override;
    void run(SystemContext& context) override { runPiece(context, {}); }
    bool traceTo(const RowListener& listener) override;

private:
    void runPiece(SystemContext& context, const std::string& handler);
    void runBatch(Run& run, const RowSet* rows, RowRange range);

    ScriptDefinition m_script;
    RowListener m_listener;
    std::mutex m_mutex;
    std::vector<std::unique_ptr<Interpreter>> m_idle; // They keep nothing that a script can see, so any will do.
};

LuaSystem::LuaSystem(ScriptDefinition script) : m_script(std::move(script)) {}

LuaSystem::~LuaSystem() = default;

void LuaSystem::declare(SystemDeclaration& declaration)
{
    const Registry& world = declaration.registry();
    if (m_script.query)
        declaration.publishQuery({*m_script.query});
    try {
        const Plan plan(world, m_script);
        std::vector<std::pair<TypeId, Use>> uses;
        uses.reserve(plan.reads.size() + plan.writes.size());
        for (const TypeId type : plan.reads)
            uses.emplace_back(type, Use::Read);
        for (const TypeId type : plan.writes)
            uses.emplace_back(type, Use::Write);
        declaration.useTogether(uses);
        std::optional<ScriptProblem> problem = syntaxProblem(plan, {});
        for (auto handler = m_script.handlers.begin(); !problem && handler != m_script.handlers.end(); ++handler)
            problem = syntaxProblem(Plan(world, m_script, handler->first), handler->first);
        if (problem)
            declaration.refuse(failureText(*problem));
    } catch (const Error& error) {
        declaration.refuse(error.what());
    }
}

void LuaSystem::setUp(SystemHandle& self)
{
    if (!self.info().settings.batchSize)
        self.inBatchesOf(0);
    for (const auto& [name, code] : m_script.handlers)
        self.on(name, [this, handler = name](Registry& registry) { runPiece(runningSystem(registry), handler); });
}

bool LuaSystem::traceTo(const RowListener& listener)
{
    m_listener = listener;
    m_idle.clear();
    return true;
}

void LuaSystem::runPiece(SystemContext& context, const std::string& handler)
{
    const Plan plan(context.registry, m_script, handler, m_listener != nullptr);
    Run run(context, plan, handler);
    const auto output = qScopeGuard([&run] { run.finishOutput(); });
    if (!plan.query) {
        runBatch(run, nullptr, {});
        return;
    }
    const auto matches = std::make_shared<const RowSet>(selectRows(context.registry, plan.query->filter));
    const auto runTurn = [&](const std::shared_ptr<const RowSet>& rows) {
        if (run.isFollowed)
            run.batches = rows->split(context.info.settings.batchSize.value_or(0));
        forEachBatch(context, rows, run.isFollowed || m_listener ? BatchOrder::Serial : BatchOrder::Concurrent,
                     [&](RowRange range) { runBatch(run, rows.get(), range); });
    };
    if (!plan.query->turnOf) {
        runTurn(matches);
        return;
    }
    for (RowSet& turn : plan.query->inTurns(context.registry, *matches))
        runTurn(std::make_shared<const RowSet>(std::move(turn)));
    context.mainRows = matches;
}

void LuaSystem::runBatch(Run& run, const RowSet* rows, RowRange range)
{
    if (run.isAbandoned)
        return;
    std::unique_ptr<Interpreter> interpreter;
    if (const std::scoped_lock lock(m_mutex); !m_idle.empty()) {
        interpreter = std::move(m_idle.back());
        m_idle.pop_back();
    }
    if (!interpreter)
        interpreter = std::make_unique<Interpreter>(m_listener);
    const auto giveBack = qScopeGuard([&] {
        const std::scoped_lock lock(m_mutex);
        m_idle.push_back(std::move(interpreter));
    });
    interpreter->runRows(run, rows, range);
}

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
        kind.starter = starterFor;
        kind.words = {"entity",       "entity.id",    "entity.name", "entity.parent",  "entity.alive", "dt",
                      "frame",        "random",       "print",       "world",          "world.spawn",  "world.destroy",
                      "world.add",    "world.remove", "world.get",   "world.resource", "world.query",  "world.raise",
                      "world.events", "row",          "pairs",       "ipairs",         "math.abs",     "math.floor",
                      "math.ceil",    "math.min",     "math.max",    "math.sqrt",      "math.sin",     "math.cos",
                      "math.atan",    "math.pi",      "math.huge",   "string.format",  "table.insert", "table.remove",
                      "table.sort",   "draw.line",    "draw.arrow",  "draw.box",       "draw.sphere",  "draw.text"};
        catalog.systemKinds.push_back(std::move(kind));
    }
};

} // namespace
} // namespace orrery::lua

#include "LuaPlugin.moc"
