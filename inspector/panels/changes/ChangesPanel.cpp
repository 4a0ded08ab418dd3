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

OutlineRow stepRow(const std::shared_ptr<const MomentDiff>& step, const ScheduleState& schedule, bool isFolded)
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
    std::vector<OutlineRow> kinds = stepRows(step);
    for (const OutlineRow& kind : std::span(kinds).first(isFolded ? kinds.size() : 0))
        row.cells.front() += (&kind == kinds.data() ? ": " : ", ") + kind.cells.front();
    return row.withChildren(std::move(kinds));
}

/// Then each step gets one line, so that the first does not push the others out of sight.
bool areMany(const Steps& steps)
{
    constexpr std::size_t mostListed = 20;
    std::size_t count = 0;
    for (const auto& step : steps)
        count += step->diff.added().size() + step->diff.removed().size() + step->diff.changed().size();
    return steps.size() > 1 && count > mostListed;
}

} // namespace

ChangesPanel::ChangesPanel(Session& session)
    : Panel(session), m_title(makePlainLabel("changesTitle")),
      m_view(new OutlineView(session, "changes", tr("Changes"), {tr("What"), tr("Old"), tr("New")},
                             {"", QString(20, '0'), QString(20, '0')})),
      m_job(errorReporter())
{
    setShareWhilePlaying(m_job, detailShare);
    setTextColor(*m_title, mutedColor());
    m_job.setTitle(tr("Finding the changes"), [this] { m_view->showRows({}, tr("Cancelled.")); });
    connect(&session, &Session::rangeChanged, this, [this] {
        m_job.cancel();
        requestRefresh();
    });
    addTitleAction(widgetAction(*this, m_title));
    column().addWidget(m_view);
    connect(&session, &Session::worldOpened, this, [this] { m_job.cancel(); });
}

void ChangesPanel::setFolded(bool isFolded)
{
    if (std::exchange(m_isFolded, isFolded) != isFolded)
        m_view->showRows({});
    m_view->setOpenDepth(isFolded ? 0 : 2);
}

void ChangesPanel::showRange(FrameRange range)
{
    m_job.refresh([this, timeline = session().moment().timeline, range](const std::stop_token& stop) {
        const MomentPtr from = timeline[timeline.indexAtFrame(std::max<std::uint64_t>(range.first, 1) - 1)];
        const MomentPtr to = timeline[timeline.indexAtFrame(range.last)];
        const auto difference = freedInBackground(MomentDiff(from, to, {}, stop));
        difference->diff.sortByEntity();
        return [this, difference] {
            m_title->setText(tr("From %1 to %2").arg(momentText(*difference->before), momentText(*difference->after)));
            setFolded(false);
            m_view->showRows(OutlineRow().withChildren(differenceRows(difference, {true, true})),
                             tr("Nothing differs between the two ends of the range."));
        };
    });
}

void ChangesPanel::refresh()
{
    if (const std::optional<FrameRange>& range = session().range()) {
        showRange(*range);
        return;
    }
    m_job.refresh([this, moment = session().moment()](const std::stop_token& stop) {
        Steps steps;
        for (std::size_t index = moment.since + 1; index <= moment.index; ++index) {
            const MomentPtr earlier = moment.timeline[index - 1];
            const MomentPtr later = moment.timeline[index];
            if (index == moment.index || !later->isUneventful || !later->directlyFollows(*earlier))
                steps.push_back(freedInBackground(MomentDiff(earlier, later, {}, stop)));
            BackgroundJob::reportProgress(static_cast<double>(index - moment.since) /
                                          static_cast<double>(moment.index - moment.since));
        }
        return [this, steps, world = moment.world, now = moment.recorded()] {
            m_title->setText(steps.size() > 1 ? tr("In frame %1").arg(now->frame())
                                              : tr("At %1").arg(momentText(*now)));
            setFolded(areMany(steps));
            const auto rowOf = [world, isFolded = m_isFolded](const auto& step) {
                return stepRow(step, world->schedule(), isFolded);
            };
            m_view->showRows(OutlineRow().withChildrenOf(steps, rowOf), tr("Step or edit to see what changes."));
        };
    });
}

} // namespace orrery
