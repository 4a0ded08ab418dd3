#include "inspector/panels/changes/ChangesPanel.h"

#include "inspector/panels/changes/ChangeFilterBar.h"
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

/// One for each system or edit that led to the moment, but for those of an engine that did nothing.
Steps stepsOf(const Moment& moment, const ChangeFilter& filter, const std::stop_token& stop)
{
    const Past past = moment.past();
    const MomentDiff::Question question{MomentDiff::Order::ByType, {}, filter, {past, past}};
    Steps steps;
    for (std::size_t index = moment.since + 1; index <= moment.index; ++index) {
        const MomentPtr earlier = moment.timeline[index - 1];
        const MomentPtr later = moment.timeline[index];
        if (index == moment.index || !later->isUneventful || !later->directlyFollows(*earlier))
            steps.push_back(freedInBackground(MomentDiff(earlier, later, question, stop)));
        BackgroundJob::reportProgress(static_cast<double>(index - moment.since) /
                                      static_cast<double>(moment.index - moment.since));
    }
    if (steps.empty() && !filter.empty())
        checkQuery(*moment.world, filter.syntax());
    else if (!steps.empty() && std::ranges::none_of(steps, [](const auto& step) { return step->diff.wasAsked(); }))
        steps.back()->diff.requireAsked();
    return steps;
}

} // namespace

ChangesPanel::ChangesPanel(Session& session)
    : Panel(session), m_title(makePlainLabel("changesTitle")),
      m_filter(new ChangeFilterBar(session, "changes", column(),
                                   [&session] { return std::vector{session.world().schema()}; })),
      m_view(new OutlineView(session, "changes", tr("Changes"), {tr("What"), tr("Old"), tr("New")},
                             {"", QString(20, '0'), QString(20, '0')})),
      m_job(errorReporter())
{
    setShareWhilePlaying(m_job, detailShare);
    setTextColor(*m_title, mutedColor());
    m_job.setTitle(tr("Finding the changes"), [this] { m_view->showRows({}, tr("Cancelled.")); });
    const auto askAnew = [this] {
        m_job.cancel();
        requestRefresh();
    };
    connect(&session, &Session::rangeChanged, this, askAnew);
    connect(m_filter, &ChangeFilterBar::changed, this, askAnew);
    addTitleAction(widgetAction(*this, m_title));
    addTitleAction(widgetAction(*this, m_filter));
    column().addWidget(m_view);
    connect(&session, &Session::worldOpened, this, [this] { m_job.cancel(); });
}

void ChangesPanel::setFolded(bool isFolded)
{
    if (std::exchange(m_isFolded, isFolded) != isFolded)
        m_view->showRows({});
    m_view->setOpenDepth(isFolded ? 0 : 2);
}

BackgroundJob::Work ChangesPanel::comparingEnds(FrameRange range)
{
    return [this, timeline = session().moment().timeline, range,
            filter = m_filter->filter()](const std::stop_token& stop) {
        const MomentPtr from = timeline[timeline.indexAtFrame(std::max<std::uint64_t>(range.first, 1) - 1)];
        const MomentPtr to = timeline[timeline.indexAtFrame(range.last)];
        const Past past(timeline, to->frame());
        const auto difference =
            freedInBackground(MomentDiff(from, to, {.filter = filter, .pasts = {past, past}}, stop));
        difference->diff.requireAsked();
        return [this, difference] {
            m_title->setText(tr("From %1 to %2").arg(momentText(*difference->before), momentText(*difference->after)));
            m_filter->showOutcome(difference->hiddenCount, difference->diff.note());
            setFolded(false);
            m_view->showRows(OutlineRow().withChildren(differenceRows(difference, {true, true})),
                             difference->hiddenCount != 0 ? tr("No change passes the filter.")
                                                          : tr("Nothing differs between the two ends of the range."));
        };
    };
}

BackgroundJob::Work ChangesPanel::comparingSteps()
{
    return [this, moment = session().moment(), filter = m_filter->filter()](const std::stop_token& stop) {
        Steps steps = stepsOf(moment, filter, stop);
        const std::size_t stepCount = steps.size();
        std::size_t hiddenCount = 0;
        std::string note;
        for (const auto& step : steps) {
            hiddenCount += step->hiddenCount;
            note = note.empty() ? step->diff.note() : note;
        }
        if (!filter.empty())
            std::erase_if(steps, [](const auto& step) { return step->diff.empty(); });
        return [this, steps, stepCount, hiddenCount, note, world = moment.world, now = moment.recorded()] {
            m_title->setText(stepCount > 1 ? tr("In frame %1").arg(now->frame()) : tr("At %1").arg(momentText(*now)));
            m_filter->showOutcome(hiddenCount, note);
            setFolded(areMany(steps));
            const auto rowOf = [world, isFolded = m_isFolded](const auto& step) {
                return stepRow(step, world->schedule(), isFolded);
            };
            m_view->showRows(OutlineRow().withChildrenOf(steps, rowOf), stepCount != 0
                                                                            ? tr("No change passes the filter.")
                                                                            : tr("Step or edit to see what changes."));
        };
    };
}

void ChangesPanel::refresh()
{
    const std::optional<FrameRange>& range = session().range();
    m_job.refresh(m_filter->showingErrors(range ? comparingEnds(*range) : comparingSteps(), [this] {
        m_title->clear();
        m_view->showRows({});
    }));
}

} // namespace orrery
