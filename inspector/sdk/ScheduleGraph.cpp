#include "inspector/sdk/ScheduleGraph.h"

#include "ecs/base/Named.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>

namespace orrery {
namespace {

bool takesPart(const SystemInfo& system)
{
    return system.canRun() && system.skipReason.empty();
}

QString sharedTypes(const Schema& schema, const std::vector<TypeId>& own, const std::vector<TypeId>& others,
                    const std::vector<TypeId>& except = {})
{
    const auto isAmong = [&schema](TypeId type, const std::vector<TypeId>& types) {
        return std::ranges::any_of(types, [&](TypeId other) { return schema.overlap(type, other); });
    };
    QStringList names;
    for (const TypeId type : own) {
        if (isAmong(type, others) && !isAmong(type, except))
            names << toQt(schema.displayName(type));
    }
    return names.join(", ");
}

QString conflictText(const Schema& schema, const SystemInfo& earlier, const SystemInfo& later)
{
    for (const SystemInfo* system : {&later, &earlier}) {
        if (system->isSync)
            return QCoreApplication::translate("ScheduleGraph", "a sync point runs alone");
        if (system->access.runsAlone())
            return QCoreApplication::translate("ScheduleGraph", "%1 may touch anything, so it runs alone")
                .arg(toQt(system->name));
    }
    const Access& first = earlier.access;
    const Access& second = later.access;
    QStringList reasons;
    if (const QString types = sharedTypes(schema, second.writes, first.writes); !types.isEmpty())
        reasons << QCoreApplication::translate("ScheduleGraph", "both write %1").arg(types);
    if (const QString types = sharedTypes(schema, second.reads, first.writes, second.writes); !types.isEmpty())
        reasons << QCoreApplication::translate("ScheduleGraph", "it writes %1, which this reads").arg(types);
    if (const QString types = sharedTypes(schema, second.writes, first.reads, first.writes); !types.isEmpty())
        reasons << QCoreApplication::translate("ScheduleGraph", "it reads %1, which this writes").arg(types);
    return reasons.join("; ");
}

} // namespace

ScheduleGraph::ScheduleGraph(const Snapshot& world, const FrameTrace& timings)
{
    for (std::size_t first = 0; const SystemInfo& system : world.schedule().systems) {
        if (!m_nodes.empty() && m_nodes.back().system->schedule != system.schedule)
            first = m_nodes.size();
        const SystemRun* run = detail::findNamed(timings.runs, system.name);
        m_nodes.push_back({.system = &system, .time = run ? std::optional(run->time.duration) : std::nullopt});
        connect(m_nodes.size() - 1, first, world.schema());
        findFinish(m_nodes.size() - 1);
    }
    markCriticalPath();
}

void ScheduleGraph::connect(std::size_t position, std::size_t firstOfSchedule, const Schema& schema)
{
    Node& node = m_nodes[position];
    node.follows.resize(firstOfSchedule, true);
    node.follows.resize(position);
    if (!takesPart(*node.system))
        return;
    for (std::size_t i = position; i-- > firstOfSchedule;) {
        const Node& earlier = m_nodes[i];
        if (node.follows[i] || !takesPart(*earlier.system) ||
            !node.system->access.conflictsWith(earlier.system->access, schema))
            continue;
        node.waitsFor.insert(node.waitsFor.begin(), {i, conflictText(schema, *earlier.system, *node.system)});
        node.depth = std::max(node.depth, earlier.depth + 1);
        node.follows[i] = true;
        for (std::size_t before = firstOfSchedule; before < i; ++before)
            node.follows[before] = node.follows[before] || earlier.follows[before];
    }
    // A game's schedules run one after another. The system that finishes last stands for all the earlier ones.
    const std::span before = std::span(m_finishes).first(node.waitsFor.empty() ? firstOfSchedule : 0);
    if (const auto last = std::ranges::max_element(before); last != before.end() && *last != Duration()) {
        const auto from = static_cast<std::size_t>(last - before.begin());
        node.waitsFor.push_back({from, QCoreApplication::translate("ScheduleGraph", "its schedule comes first")});
        node.depth = std::ranges::max_element(std::span(m_nodes).first(firstOfSchedule), {}, &Node::depth)->depth + 1;
    }
}

void ScheduleGraph::findFinish(std::size_t position)
{
    Node& node = m_nodes[position];
    Duration start{};
    if (!node.waitsFor.empty()) {
        const auto finishOf = [this](const Edge& edge) { return m_finishes[edge.from]; };
        const Edge& slowest = *std::ranges::max_element(node.waitsFor, {}, finishOf);
        node.slowestBefore = slowest.from;
        start = finishOf(slowest);
    }
    m_finishes.push_back(takesPart(*node.system) ? start + node.time.value_or(Duration(1)) : start);
}

void ScheduleGraph::markCriticalPath()
{
    const auto last = std::ranges::max_element(m_finishes);
    if (last == m_finishes.end() || *last == Duration())
        return;
    for (std::optional at = static_cast<std::size_t>(last - m_finishes.begin()); at; at = m_nodes[*at].slowestBefore)
        m_nodes[*at].isCritical = true;
}

QStringList ScheduleGraph::waitsOf(const Node& node) const
{
    QStringList waits;
    for (const Edge& edge : node.waitsFor)
        waits << toQt(printable(m_nodes[edge.from].system->name + ": " + edge.reason.toStdString()));
    if (waits.isEmpty()) {
        waits << (takesPart(*node.system) ? QCoreApplication::translate("ScheduleGraph", "nothing")
                                          : QCoreApplication::translate("ScheduleGraph", "it does not run"));
    }
    return waits;
}

bool ScheduleGraph::areIndependent(const std::string& one, const std::string& other) const
{
    const auto positionOf = [this](const std::string& name) {
        const auto node = std::ranges::find(m_nodes, name, [](const Node& each) { return each.system->name; });
        if (node == m_nodes.end() || !node->system->canRun())
            throw Error(name + " does not run.");
        return static_cast<std::size_t>(node - m_nodes.begin());
    };
    const auto [first, second] = std::minmax({positionOf(one), positionOf(other)});
    return first != second && !m_nodes[second].follows[first];
}

} // namespace orrery
