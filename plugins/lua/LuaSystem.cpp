#include "plugins/lua/LuaSystem.h"

#include "plugins/lua/Diagnostics.h"
#include "plugins/lua/Interpreter.h"

#include <QScopeGuard>

namespace orrery::lua {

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

void LuaSystem::runPiece(SystemContext& context, const std::string& handler)
{
    const Plan plan(context.registry, m_script, handler);
    Run run(context, plan, handler);
    const auto log = qScopeGuard([&run] { run.finishLog(); });
    if (!plan.query) {
        runBatch(run, nullptr, {});
        return;
    }
    const auto matches = std::make_shared<const RowSet>(selectRows(context.registry, plan.query->filter));
    const auto runTurn = [&](const std::shared_ptr<const RowSet>& rows) {
        if (run.isFollowed)
            run.batches = rows->split(context.info.settings.batchSize.value_or(0));
        forEachBatch(context, rows, run.isFollowed ? BatchOrder::Serial : BatchOrder::Concurrent,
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
        interpreter = std::make_unique<Interpreter>();
    const auto giveBack = qScopeGuard([&] {
        const std::scoped_lock lock(m_mutex);
        m_idle.push_back(std::move(interpreter));
    });
    interpreter->runRows(run, rows, range);
}

} // namespace orrery::lua
