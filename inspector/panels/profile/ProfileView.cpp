#include "inspector/panels/profile/ProfileView.h"

#include "ecs/world/BuiltIns.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QHeaderView>
#include <QPainter>
#include <QPainterPath>

namespace orrery {

ProfileView::ProfileView(Session& session, ProfileModel& model)
    : SystemView(session, model, "profileTable", tr("Profile")), m_table(model)
{
    setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    setFrameShape(QFrame::NoFrame);
    leadWithSchedule(false);
}

void ProfileView::leadWithSchedule(bool isLeading)
{
    using Model = ProfileModel;
    const QList<int> figures{Model::LastColumn, Model::MeanColumn,  Model::P95Column, Model::MaxColumn,
                             Model::RowsColumn, Model::BatchColumn, Model::PaceColumn};
    const QList<int> schedule{Model::PhaseColumn, Model::GraphColumn, Model::WaitsColumn};
    int place = 1;
    for (const int section : isLeading ? schedule + figures : figures + schedule)
        header()->moveSection(header()->visualIndex(section), place++);
}

void ProfileView::showProfile(const std::shared_ptr<const Profile>& profile)
{
    const auto old = std::exchange(m_profile, profile); // It outlasts the model's moment, and frees that elsewhere.
    m_table.setProfile(profile);
    showMoment(profile->moment, profile->matchCounts);
    fitColumns();
    viewport()->update();
}

void ProfileView::fitColumns()
{
    const int countWidth = columnWidthFor(*this, QString::number(m_profile->moment.world->count(intrinsic::alive)));
    QStringList contents{QString::number(countWidth)};
    std::size_t depth = 0;
    for (int row = 0; row < std::ssize(nodes()); ++row) {
        depth = std::max(depth, m_table.nodeAt(row)->depth);
        for (const int column : std::initializer_list<int>{ProfileModel::NameColumn, ProfileModel::PhaseColumn,
                                                           ProfileModel::PaceColumn, ProfileModel::WaitsColumn})
            contents << m_table.index(row, column).data().toString();
    }
    if (std::exchange(m_fittedFor, contents) == contents)
        return;
    header()->resizeSections(QHeaderView::ResizeToContents);
    const auto widen = [this](int column, int least) { setColumnWidth(column, std::max(columnWidth(column), least)); };
    widen(ProfileModel::NameColumn, columnWidth(ProfileModel::NameColumn) + (2 * stepWidth())); // The next is bold.
    widen(ProfileModel::RowsColumn,
          std::max(countWidth, columnWidthFor(*this, SystemsModel::tr("%1 queued").arg(100))));
    widen(ProfileModel::BatchColumn, countWidth);
    widen(ProfileModel::GraphColumn, static_cast<int>(depth + 1) * stepWidth());
    for (int column = ProfileModel::LastColumn; column <= ProfileModel::MaxColumn; ++column)
        widen(column, columnWidthFor(*this, "00.00 ms"));
}

QRect ProfileView::graphCell(std::size_t position) const
{
    return visualRect(model()->index(static_cast<int>(position), ProfileModel::GraphColumn));
}

QPointF ProfileView::centreOf(std::size_t position) const
{
    const QRectF cell = graphCell(position);
    return {cell.left() + ((static_cast<double>(nodes()[position].depth) + 0.4) * stepWidth()), cell.center().y()};
}

void ProfileView::paintEvent(QPaintEvent* event)
{
    SystemView::paintEvent(event);
    if (!m_profile)
        return;
    QPainter painter(viewport());
    for (std::size_t position = 0; position <= nodes().size(); ++position) {
        const QRect cell = graphCell(position);
        const bool isEnd = position == nodes().size();
        painter.setPen(palette().color(QPalette::Mid));
        if (isEnd || (position != 0 && nodes()[position].system->stage() != nodes()[position - 1].system->stage()))
            painter.drawLine(0, cell.top() - 1, viewport()->width(), cell.top() - 1);
        painter.setPen(QPen(mutedColor(), 2, Qt::DotLine));
        if (isEnd || nodes()[position].system->isSync)
            painter.drawLine(cell.left(), cell.center().y() + 1, cell.right(), cell.center().y() + 1);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t position = 0; position < nodes().size(); ++position) {
        for (const ScheduleGraph::Edge& edge : nodes()[position].waitsFor)
            paintEdge(painter, edge.from, position);
    }
    for (std::size_t position = 0; position < nodes().size(); ++position)
        paintNode(painter, position);
}

/// It goes down between two depths, where no node lies, in a lane that its system has nearly to itself.
void ProfileView::paintEdge(QPainter& painter, std::size_t from, std::size_t to) const
{
    const bool isCritical = nodes()[to].isCritical && nodes()[to].slowestBefore == from;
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
    painter.strokePath(path, QPen(systemColor(m_profile->moment.world->schedule(), nodes()[from].system->name),
                                  (isCritical ? 3.5 : 1.2) * presentationScale()));
}

void ProfileView::paintNode(QPainter& painter, std::size_t position) const
{
    const SystemInfo& system = *nodes()[position].system;
    const double radius = fontMetrics().height() * 0.3;
    const QRectF box(centreOf(position) - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
    const QColor color = systemColor(m_profile->moment.world->schedule(), system.name);
    painter.setPen(nodes()[position].isCritical ? QPen(palette().color(QPalette::Text), 2) : QPen(color, 1));
    painter.setBrush(system.canRun() ? QBrush(color) : palette().base());
    if (system.isSync)
        painter.drawRect(box);
    else
        painter.drawEllipse(box);
}

} // namespace orrery
