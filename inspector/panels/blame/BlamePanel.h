#pragma once

#include "ecs/history/Origin.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Panel.h"
#include "inspector/widgets/Outline.h"

namespace orrery {

class FieldChart;
class OutlineView;

/// Every change of one field and who made it, and where a NaN or an infinity in it came from.
class BlamePanel final : public Panel {
    Q_OBJECT

public:
    explicit BlamePanel(Session& session);

    void goTo(const Place& place) override;

protected:
    void refresh() override;

private:
    void setSubject(std::optional<Subject> subject);
    void findOrigin();
    void showRows();
    void showOrigin(const OriginTracker::Trail& trail, const Timeline& timeline);
    [[nodiscard]] std::function<void()> jumpTo(std::uint64_t position) const;

    QLabel* m_title;
    QAction* m_findOrigin;
    QAction* m_why;
    QAction* m_watch;
    FieldChart* m_chart;
    OutlineView* m_view;
    QLabel* m_hint;
    std::optional<Subject> m_subject;
    std::pair<MomentId, std::size_t> m_scanned; // The last moment, and how many there were.
    std::shared_ptr<const std::vector<Revision>> m_revisions;
    std::optional<std::uint64_t> m_revealed; // The position that the list was last scrolled for.
    std::optional<OutlineRow> m_origin;
    MomentId m_originAskedAt; // The answer holds only on a timeline with this moment.
    BackgroundJob m_job;
    BackgroundJob m_originJob;
};

} // namespace orrery
