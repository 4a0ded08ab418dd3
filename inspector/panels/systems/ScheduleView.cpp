#include "inspector/panels/systems/ScheduleView.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QHeaderView>
#include <QPainter>
#include <QPainterPath>

namespace orrery {

ScheduleView::ScheduleView()
{
    setObjectName("scheduleGraph");
    setAccessibleName(tr("Schedule"));
    setHeaderLabels({tr("System"), tr("Phase"), tr("Order"), tr("ms"), tr("Waits for")});
    setRootIsDecorated(false);
    setSelectionMode(QAbstractItemView::NoSelection);
    setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);

    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
}

void ScheduleView::showGraph(const Moment& moment, const ScheduleGraph& graph)
{
    m_world = moment.world;
    m_nodes = graph.nodes();
    const auto rows = static_cast<int>(m_nodes.size()) + 1;
    while (topLevelItemCount() > rows)
        delete takeTopLevelItem(rows);
    while (topLevelItemCount() < rows)
        addTopLevelItem(new QTreeWidgetItem);
    for (std::size_t position = 0; position <= m_nodes.size(); ++position)
        fillRow(position, moment);
    viewport()->update();
}

/// The row after the systems' is the end of the frame.
void ScheduleView::fillRow(std::size_t position, const Moment& moment)
{
    const ScheduleGraph::Node* node = position < m_nodes.size() ? &m_nodes[position] : nullptr;
    const SystemInfo* system = node ? node->system : nullptr;
    QStringList cells{tr("End of frame"), {}, {}, {}, tr("all; then queued changes are applied")};
    if (node) {
        QStringList waits;
        for (const ScheduleGraph::Edge& edge : node->waitsFor)
            waits << toQt(printable((toQt(m_nodes[edge.from].system->name) + ": " + edge.reason).toStdString()));
        const QString unhindered = system->canRun() ? tr("nothing") : tr("it does not run");
        const bool beginsPhase =
            position == 0 || m_nodes[position - 1].system->settings.phase != system->settings.phase;
        cells = QStringList{toQt(printable(system->name)),
                            beginsPhase ? toQt(phaseName(system->settings.phase)) : QString(),
                            {},
                            node->time ? millisecondsText(milliseconds(*node->time)) : QString(),
                            waits.isEmpty() ? unhindered : waits.join('\n')};
    }
    QTreeWidgetItem& item = *topLevelItem(static_cast<int>(position));
    for (int column = 0; column < cells.size(); ++column) {
        item.setText(column, cells[column]);
        item.setData(column, Qt::ForegroundRole, system && system->canRun() ? QVariant() : mutedColor());
    }
    const bool isNext = system == moment.nextSystem();
    QPixmap blank(16, 16);
    blank.fill(Qt::transparent);
    item.setIcon(NameColumn, isNext ? namedIcon("play", goodColor()) : blank);
    const QString state = moment.pause ? tr("Paused at a line") : tr("About to run");
    item.setToolTip(NameColumn, isNext ? state : QString());
    const auto depth = static_cast<int>(node ? node->depth : 0);
    item.setSizeHint(GraphColumn, {(depth + 1) * stepWidth(), fontMetrics().height() + 5});
}

QRect ScheduleView::graphCell(std::size_t position) const
{
    return visualRect(model()->index(static_cast<int>(position), GraphColumn));
}

QPointF ScheduleView::centreOf(std::size_t position) const
{
    const QRectF cell = graphCell(position);
    return {cell.left() + ((static_cast<double>(m_nodes[position].depth) + 0.4) * stepWidth()), cell.center().y()};
}

void ScheduleView::paintEvent(QPaintEvent* event)
{
    QTreeWidget::paintEvent(event);
    if (!m_world)
        return;
    QPainter painter(viewport());
    for (std::size_t position = 0; position <= m_nodes.size(); ++position) {
        const QRect cell = graphCell(position);
        const bool isEnd = position == m_nodes.size();
        painter.setPen(palette().color(QPalette::Mid));
        if (isEnd || !topLevelItem(static_cast<int>(position))->text(PhaseColumn).isEmpty())
            painter.drawLine(0, cell.top() - 1, viewport()->width(), cell.top() - 1);
        painter.setPen(QPen(mutedColor(), 2, Qt::DotLine));
        if (isEnd || m_nodes[position].system->isSync)
            painter.drawLine(cell.left(), cell.center().y() + 1, cell.right(), cell.center().y() + 1);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t position = 0; position < m_nodes.size(); ++position) {
        for (const ScheduleGraph::Edge& edge : m_nodes[position].waitsFor)
            paintEdge(painter, edge.from, position);
    }
    for (std::size_t position = 0; position < m_nodes.size(); ++position)
        paintNode(painter, position);
}

/// It goes down between two depths, where no node lies, in a lane that its system has nearly to itself.
void ScheduleView::paintEdge(QPainter& painter, std::size_t from, std::size_t to) const
{
    const bool isCritical = m_nodes[to].isCritical && m_nodes[to].slowestBefore == from;
    const QPointF start = centreOf(from);
    const QPointF end = centreOf(to);
    const double lane = start.x() + (stepWidth() * (0.62 - (0.12 * static_cast<double>(from % 3))));
    constexpr double bend = 4;
    QPainterPath path(start);
    path.lineTo(lane - bend, start.y());
    path.quadTo(lane, start.y(), lane, start.y() + bend);
    path.lineTo(lane, end.y() - bend);
    path.quadTo(lane, end.y(), lane + bend, end.y());
    path.lineTo(end);
    painter.strokePath(path,
                       QPen(systemColor(m_world->schedule(), m_nodes[from].system->name), isCritical ? 3.5 : 1.2));
}

void ScheduleView::paintNode(QPainter& painter, std::size_t position) const
{
    const SystemInfo& system = *m_nodes[position].system;
    const double radius = fontMetrics().height() * 0.3;
    const QRectF box(centreOf(position) - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
    const QColor color = systemColor(m_world->schedule(), system.name);
    painter.setPen(m_nodes[position].isCritical ? QPen(palette().color(QPalette::Text), 2) : QPen(color, 1));
    painter.setBrush(system.canRun() ? QBrush(color) : palette().base());
    if (system.isSync)
        painter.drawRect(box);
    else
        painter.drawEllipse(box);
}

} // namespace orrery
