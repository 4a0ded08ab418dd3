#pragma once

#include "inspector/panels/profile/ProfileModel.h"
#include "inspector/widgets/SystemView.h"

namespace orrery {

/// The profile's table, with the schedule's graph drawn in one column. Systems at the same distance from the left can
/// run side by side.
class ProfileView final : public SystemView {
    Q_OBJECT

public:
    ProfileView(Session& session, ProfileModel& model);

    void showProfile(const std::shared_ptr<const Profile>& profile);

    /// Puts the graph and the waits before the times, for when there may be no room for both.
    void leadWithSchedule(bool isLeading);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void fitColumns();
    [[nodiscard]] const std::vector<ScheduleGraph::Node>& nodes() const { return m_profile->graph.nodes(); }
    [[nodiscard]] int stepWidth() const { return fontMetrics().height(); }
    [[nodiscard]] QRect graphCell(std::size_t position) const;
    [[nodiscard]] QPointF centreOf(std::size_t position) const;
    void paintEdge(QPainter& painter, std::size_t from, std::size_t to) const;
    void paintNode(QPainter& painter, std::size_t position) const;

    ProfileModel& m_table;
    std::shared_ptr<const Profile> m_profile;
    QStringList m_fittedFor; // The columns are measured only when this changes.
};

} // namespace orrery
