#include "inspector/panels/profile/ProfilePanel.h"

#include "inspector/panels/profile/ProfileView.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QLabel>
#include <QVBoxLayout>

namespace orrery {

ProfilePanel::ProfilePanel(Session& session)
    : Panel(session), m_model(session), m_view(new ProfileView(session, m_model)),
      m_scope(makePlainLabel("timedFrames")), m_criticalPath(makePlainLabel("criticalPath")), m_job(errorReporter())
{
    setShareWhilePlaying(m_job, pictureShare);
    setTextColor(*m_scope, mutedColor());
    m_criticalPath->setWordWrap(true);
    addTitleAction(widgetAction(*this, m_scope));
    column().addWidget(m_view, 1);
    column().addWidget(m_criticalPath);
    setFocusProxy(m_view);
    connect(&session, &Session::rangeChanged, this, &ProfilePanel::requestRefresh);
    connect(&session, &Session::breakpointsChanged, this, &ProfilePanel::requestRefresh);
    connect(&session, &Session::worldOpened, this, [this] { m_job.cancel(); });
}

void ProfilePanel::goTo(const Place& place)
{
    m_view->leadWithSchedule(place.panel == "schedule");
}

void ProfilePanel::refresh()
{
    m_job.refresh([this, moment = session().moment(), range = session().range()](const std::stop_token& stop) {
        // A frame that is under way has timed only some of its systems.
        const MomentPtr timed = moment.recorded()->inFrame()
                                    ? moment.timeline[moment.timeline.frameBefore(moment.index)]
                                    : moment.recorded();
        const auto profile = freedInBackground(Profile{moment, Timings::of(moment, range, stop),
                                                       ScheduleGraph(*moment.world, *timed->trace()),
                                                       countMatches(*moment.world, stop)});
        return [this, profile, range] {
            m_view->showProfile(profile);
            showSummary(*profile, range);
        };
    });
}

void ProfilePanel::showSummary(const Profile& profile, const std::optional<FrameRange>& range)
{
    const bool isSampled = profile.moment.recorded()->cause.kind == Cause::Kind::Sample;
    const QString frames = (isSampled ? Counts::samples : Counts::frames)(profile.timings.frameCount);
    if (const QString obstacle = session().whyNot(Ability::ShowTimings); !obstacle.isEmpty())
        m_scope->setText(obstacle);
    else if (range)
        m_scope->setText(tr("Times of %1, from %2 to %3").arg(frames).arg(range->first).arg(range->last));
    else
        m_scope->setText(tr("Times of %1, up to the moment on show").arg(frames));

    QStringList path;
    Duration critical{};
    Duration total{};
    for (const ScheduleGraph::Node& node : profile.graph.nodes()) {
        total += node.time.value_or(Duration());
        if (node.isCritical) {
            path << toQt(printable(node.system->name));
            critical += node.time.value_or(Duration());
        }
    }
    constexpr qsizetype mostNamed = 10;
    QString text =
        tr("Critical path (thick): %1")
            .arg(path.size() > mostNamed ? Counts::systems(static_cast<std::size_t>(path.size())) : path.join(" → "));
    if (total != Duration())
        text += tr(", %1 of %2").arg(timeText(milliseconds(critical)), timeText(milliseconds(total)));
    m_criticalPath->setText(path.isEmpty() ? tr("No system runs. Define > New System adds one.") : text);
}

} // namespace orrery
