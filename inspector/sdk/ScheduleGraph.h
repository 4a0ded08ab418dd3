#pragma once

#include "ecs/world/Snapshot.h"
#include "ecs/world/Trace.h"

#include <QStringList>

namespace orrery {

/// Which systems wait for which in a frame, and why.
class ScheduleGraph {
public:
    struct Edge {
        std::size_t from = 0;
        QString reason;
    };

    struct Node {
        const SystemInfo* system = nullptr; ///< In the world, which must outlive this.
        std::vector<Edge> waitsFor = {};    ///< Without those that follow from the others.
        std::vector<bool> follows = {};     ///< By node: whether this one waits for it, however indirectly.
        std::size_t depth = 0;              ///< The most systems that it waits for in a row.
        std::optional<Duration> time = {};
        std::optional<std::size_t> slowestBefore = {}; ///< The one of `waitsFor` that can finish last.
        bool isCritical = false;
    };

    /// Without timings, each system counts the same towards the critical path.
    ScheduleGraph(const Snapshot& world, const FrameTrace& timings);

    /// One for each system, in run order. One that cannot run, or was skipped, has no edges.
    [[nodiscard]] const std::vector<Node>& nodes() const { return m_nodes; }

    /// "Move: both write Position" for each system that it waits for, or else a word on why there is none.
    [[nodiscard]] QStringList waitsOf(const Node& node) const;

    /// Whether neither waits for the other. Throws unless both can run.
    [[nodiscard]] bool areIndependent(const std::string& one, const std::string& other) const;

private:
    void connect(std::size_t position, std::size_t firstOfSchedule, const Schema& schema);
    void findFinish(std::size_t position);
    void markCriticalPath();

    std::vector<Node> m_nodes;
    std::vector<Duration> m_finishes; // By node: the earliest time at which it can have finished.
};

} // namespace orrery
