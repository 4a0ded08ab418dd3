#include "inspector/analysis/causes/ScriptOutputs.h"

#include "ecs/record/ScriptReplay.h"
#include "ecs/world/BuiltIns.h"

namespace orrery {

ScriptOutputs::ScriptOutputs(Timeline timeline, SystemMaker makeScript, std::stop_token stop)
    : m_timeline(std::move(timeline)), m_makeScript(std::move(makeScript)), m_stop(std::move(stop))
{
}

std::vector<ScriptOutputs::Output> ScriptOutputs::find(std::size_t index, const Target& target)
{
    // Of a large world only the rows that bear on the target are kept.
    constexpr std::size_t largestKeptWhole = 20'000;
    constexpr std::size_t mostKeptAccesses = 500'000;
    const bool isLarge = m_timeline[index]->count(intrinsic::alive) > largestKeptWhole;
    const std::pair key(index, isLarge ? std::optional(target) : std::nullopt);
    if (!m_runs.contains(key)) {
        if (m_keptAccesses > mostKeptAccesses) {
            m_runs.clear();
            m_keptAccesses = 0;
        }
        m_runs.emplace(key, replay(index, key.second));
    }
    return m_runs.at(key)[target];
}

bool ScriptOutputs::isSpent() const
{
    constexpr std::size_t mostAccesses = 10'000'000;
    return m_work > mostAccesses;
}

ScriptOutputs::Outputs ScriptOutputs::replay(std::size_t index, const std::optional<Target>& only)
{
    Outputs outputs;
    std::size_t rowCount = 0;
    std::size_t spawnCount = 0;
    std::map<TypeId, std::size_t> eventCounts;
    const auto takeRow = [&](RowTrace trace) {
        const auto row = std::make_shared<const RowTrace>(std::move(trace));
        std::map<Entity, std::size_t> spawns;
        for (std::size_t position = 0; position < row->accesses.size(); ++position) {
            const ScriptAccess& access = row->accesses[position];
            if (access.isInput())
                continue;
            if (access.kind == ScriptAccess::Kind::Spawn)
                spawns[access.entity] = spawnCount++;
            const std::size_t event = access.kind == ScriptAccess::Kind::Raise ? eventCounts[access.type]++ : 0;
            Target target(access.entity, std::nullopt);
            if (spawns.contains(access.entity))
                target = {Entity(), spawns.at(access.entity)};
            if (!only || *only == target)
                outputs[target].push_back({row, rowCount, position, event});
        }
        ++rowCount;
        m_work += row->steps.size() + row->accesses.size();
        m_keptAccesses += row.use_count() > 1 ? row->steps.size() + row->accesses.size() : 0;
    };
    if (index == 0 || !traceScript(m_makeScript, *m_timeline[index - 1], *m_timeline[index], takeRow, m_stop))
        return {};
    m_work += m_timeline[index]->count(intrinsic::alive);
    return outputs;
}

} // namespace orrery
