#pragma once

#include "inspector/sdk/Moment.h"
#include "inspector/sdk/ScheduleGraph.h"

#include <QTreeWidget>

namespace orrery {

/// A row for each system, with the graph drawn beside them. Systems at the same distance from the left can run side by
/// side.
class ScheduleView final : public QTreeWidget {
    Q_OBJECT

public:
    enum Column : std::uint8_t { NameColumn, PhaseColumn, GraphColumn, TimeColumn, WaitsColumn };

    ScheduleView();

    /// The graph must be of that moment's world.
    void showGraph(const Moment& moment, const ScheduleGraph& graph);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void fillRow(std::size_t position, const Moment& moment);
    [[nodiscard]] int stepWidth() const { return fontMetrics().height() * 3 / 2; }
    [[nodiscard]] QRect graphCell(std::size_t position) const;
    [[nodiscard]] QPointF centreOf(std::size_t position) const;
    void paintEdge(QPainter& painter, std::size_t from, std::size_t to) const;
    void paintNode(QPainter& painter, std::size_t position) const;

    SnapshotPtr m_world;
    std::vector<ScheduleGraph::Node> m_nodes;
};

} // namespace orrery
