#include "inspector/panels/changes/ChangesPanel.h"

#include "inspector/panels/changes/DiffOutline.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/OutlineView.h"

#include <QLabel>
#include <QVBoxLayout>

namespace orrery {
namespace {

using Steps = std::vector<std::shared_ptr<const MomentDiff>>;

OutlineRow stepRow(const std::shared_ptr<const MomentDiff>& step, const ScheduleState& schedule)
{
    const RecordedMoment& moment = *step->after;
    OutlineRow row{{toQt(moment.cause.text())}, moment.cause.failed ? OutlineRow::Tone::Bad : OutlineRow::Tone::Plain};
    if (!moment.directlyFollows(*step->before)) {
        row = {{ChangesPanel::tr("Thinned out: the net changes since %1, by unknown systems")
                    .arg(momentText(*step->before))},
               OutlineRow::Tone::Warning};
    } else if (step->diff.empty()) {
        row = {{ChangesPanel::tr("%1: no change").arg(row.cells.front())},
               moment.cause.failed ? row.tone : OutlineRow::Tone::Muted};
    }
    if (moment.directlyFollows(*step->before) && !moment.cause.system.empty())
        row.icon = namedIcon("swatch", systemColor(schedule, moment.cause.system));
    return row.withChildren(stepRows(step));
}

} // namespace

ChangesPanel::ChangesPanel(Session& session)
    : Panel(session), m_title(makePlainLabel("changesTitle")),
      m_view(new OutlineView(session, "changes", tr("Changes"), {tr("What"), tr("Old"), tr("New")},
                             {"", "-000.00000", "-000.00000"})),
      m_job(errorReporter())
{
    setPaceWhilePlaying(std::chrono::milliseconds(500));
    setShareWhilePlaying(m_job, detailShare);
    setTextColor(*m_title, mutedColor());
    m_view->setOpenDepth(2);
    column().addWidget(m_title);
    column().addWidget(m_view);
    connect(&session, &Session::worldOpened, this, [this] { m_job.cancel(); });
}

void ChangesPanel::refresh()
{
    m_job.refresh([this, moment = session().moment()](const std::stop_token& stop) {
        Steps steps;
        for (std::size_t index = moment.since + 1; index <= moment.index; ++index)
            steps.push_back(
                freedInBackground(MomentDiff(moment.timeline[index - 1], moment.timeline[index], {}, stop)));
        return [this, steps, world = moment.world, now = moment.recorded()] {
            m_title->setText(steps.size() > 1 ? tr("In frame %1").arg(now->frame())
                                              : tr("At %1").arg(momentText(*now)));
            m_view->showRows(OutlineRow().withChildrenOf(
                                 steps, [world](const auto& step) { return stepRow(step, world->schedule()); }),
                             tr("Step or edit to see what changes."));
        };
    });
}

} // namespace orrery
