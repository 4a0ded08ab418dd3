#include "inspector/analysis/hints/FlowHints.h"

#include "ecs/base/Text.h"
#include "ecs/history/Recorder.h"
#include "inspector/analysis/Rerun.h"
#include "inspector/analysis/hints/FlowRule.h"
#include "inspector/analysis/input/InputState.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/ValueText.h"

#include <algorithm>
#include <ranges>

namespace orrery {
namespace {

/// Work is counted, not timed, so that the hints are the same on any machine. A unit is about a microsecond.
constexpr std::size_t flowHintBudget = 1'500'000;
constexpr std::uint64_t mostFlowHintFrames = 1200;

constexpr std::array flowRuleMakers{std::pair(Problem::Kind::OverwrittenWrite, &makeOverwrittenWriteRule),
                                    std::pair(Problem::Kind::LateRead, &makeLateReadRule),
                                    std::pair(Problem::Kind::UnusedWrite, &makeUnusedWriteRule),
                                    std::pair(Problem::Kind::AddedAndRemoved, &makeAddedAndRemovedRule)};

std::size_t flowCostOfFrame(const RecordedMoment& end)
{
    constexpr std::size_t costOfSystem = 10;
    constexpr std::size_t entitiesInUnit = 4;
    return (costOfSystem * (end.state.schedule.arrangement->systems.size() + 1)) +
           (end.count(intrinsic::alive) / entitiesInUnit);
}

} // namespace

void FlowFindings::applyTo(std::vector<Problem>& problems) const
{
    std::erase_if(problems, [this](const Problem& problem) {
        return problem.kind == Problem::Kind::IdleSystem && problem.level == Problem::Level::Hint &&
               hadRows.contains(problem.system);
    });
    problems.insert(problems.end(), hints.begin(), hints.end());
}

FlowHints::FlowHints(const Catalog& catalog, std::vector<Problem::Kind> ignored, std::stop_token stop)
    : m_catalog(catalog), m_ignored(std::move(ignored)), m_stop(std::move(stop))
{
}

FlowHints::~FlowHints() = default;

bool FlowHints::isWanted() const
{
    const auto isKept = [this](Problem::Kind kind) { return std::ranges::count(m_ignored, kind) == 0; };
    return isKept(Problem::Kind::IdleSystem) ||
           std::ranges::any_of(flowRuleMakers, [&](const auto& maker) { return isKept(maker.first); });
}

void FlowHints::reach(const RecordedMoment& moment)
{
    m_startFrame = m_startFrame.value_or(moment.frame());
    if (moment.cause.kind != Cause::Kind::Sample && !moment.state.schedule.arrangement->systems.empty())
        m_endFrame = std::max(m_endFrame, moment.frame() - (moment.inFrame() ? 1U : 0U));
}

void FlowHints::noteRows(const RecordedMoment& moment)
{
    const std::shared_ptr<const FrameTrace> trace = moment.trace();
    for (const SystemRun& run : trace->runs) {
        if (run.rows != 0)
            m_hadRows.insert(run.name);
    }
}

bool FlowHints::add(const MomentPtr& moment)
{
    reach(*moment);
    if (m_isDone) {
        if (m_whyNotRun.empty() && !m_flow->fits(*moment)) {
            m_rules.clear();
            m_hadRows.clear();
            m_whyNotRun = "The systems changed after the frames that were searched.";
        }
        return false;
    }
    const Cause::Kind kind = moment->cause.kind;
    if (moment->endsFrame() && kind != Cause::Kind::Sample)
        noteRows(*moment);
    // An edit of a type leaves other fields under its id.
    const auto keepsTypes = [&] {
        const Schema& old = m_flow->schema();
        return kind != Cause::Kind::Edit ||
               std::ranges::all_of(std::views::iota(std::size_t{0}, old.size()), [&](std::size_t i) {
                   const auto type = static_cast<TypeId>(i);
                   return moment->knows(type) && moment->schema()[type].type == old[type].type;
               });
    };
    if (m_moments.empty() || !moment->directlyFollows(*m_moments.back()) || kind == Cause::Kind::Jump ||
        kind == Cause::Kind::Sample || !m_flow->fits(*moment) || !keepsTypes()) {
        m_rules.clear();
        m_moments.clear();
        m_flow.reset();
        if (kind == Cause::Kind::Edit) // A query may be another now.
            m_hadRows.clear();
        if (moment->inFrame() || kind == Cause::Kind::Sample)
            return true;
        restart(*moment);
    } else if (moment->endsFrame()) {
        m_moments.push_back(moment);
        lookAtFrame();
    }
    if (!moment->inFrame())
        m_moments.clear();
    m_moments.push_back(moment);
    return !m_isDone;
}

void FlowHints::restart(const RecordedMoment& moment)
{
    m_flow = std::make_unique<FlowReader>(m_catalog, moment, m_stop);
    for (const auto& [kind, make] : flowRuleMakers) {
        if (std::ranges::count(m_ignored, kind) == 0)
            m_rules.push_back(make(*m_flow));
    }
    m_firstFrame = moment.frame() + 1;
    m_cost += flowCostOfFrame(moment);
}

void FlowHints::lookAtFrame()
{
    m_flow->setFrame(m_moments);
    for (const std::unique_ptr<FlowRule>& rule : m_rules) {
        throwIfStopped(m_stop);
        rule->look();
    }
    std::erase_if(m_rules, [](const std::unique_ptr<FlowRule>& rule) { return !rule->hasCandidates(); });
    m_cost += flowCostOfFrame(*m_moments.back()) + m_flow->takeCost();
    m_isDone = !isWanted() || (m_cost > flowHintBudget && m_flow->frameCount() >= FlowRule::fewestFrames + 2);
}

void FlowHints::addLatestOf(const Timeline& timeline)
{
    const RecordedMoment& last = *timeline.back();
    if (last.cause.kind == Cause::Kind::Sample || !isWanted() || last.state.schedule.arrangement->systems.empty())
        return;
    reach(*timeline.front());
    const std::uint64_t frames = std::clamp<std::uint64_t>(flowHintBudget / flowCostOfFrame(last),
                                                           FlowRule::fewestFrames + 3, mostFlowHintFrames);
    std::size_t begin = timeline.firstUnbroken();
    if (last.frame() > frames)
        begin = std::max(begin, timeline.indexAtFrame(last.frame() - frames));
    // Frames that other systems ran say nothing about these.
    const FlowReader now(m_catalog, last, m_stop);
    for (const Mark& edit : std::views::reverse(timeline.edits())) {
        const std::size_t index = timeline.indexAt(edit.position);
        if (index <= begin || !now.fits(*timeline.factsAt(index - 1))) {
            begin = std::max(begin, index);
            break;
        }
    }
    timeline.scan({.begin = begin, .stop = m_stop},
                  [this](const MomentPtr&, const MomentPtr& moment) { return add(moment); });
    if (m_isDone)
        add(timeline.back());
    if (last.inFrame() && !last.cause.isOutsideSystems())
        noteRows(last);
}

void FlowHints::addRunOf(const Snapshot& start, std::uint64_t frames, unsigned threads)
{
    if (frames == 0 || !isWanted() || start.schedule().systems.empty())
        return;
    Rerun rerun(start, m_catalog.host(m_stop));
    m_startFrame = start.schedule().frame;
    m_endFrame = start.schedule().frame + frames - (start.schedule().inFrame ? 1U : 0U);
    m_whyNotRun = rerun.whyUnfaithful(start);
    if (!m_whyNotRun.empty())
        return;
    rerun.restore(start);
    InputState().giveTo(rerun.registry()); // Nobody holds the keys that it was saved with.
    rerun.registry().schedule().setExecutor(makeExecutor(threads));
    Recorder recorder(rerun.registry());
    recorder.assumeNoWritesBetweenRuns();
    for (std::uint64_t frame = 0; frame < frames && !m_isDone; ++frame) {
        rerun.runFrame();
        for (const MomentPtr& moment : recorder.take())
            add(moment);
    }
}

FlowFindings FlowHints::findings() const
{
    FlowFindings found{.hadRows = m_hadRows, .skipped = skipped()};
    if (m_rules.empty() || m_flow->frameCount() == 0)
        return found;
    const QString frames = FlowRule::tr("frames %1 to %2").arg(m_firstFrame).arg(m_flow->frame());
    for (const std::unique_ptr<FlowRule>& rule : m_rules)
        rule->addHints(frames, found.hints);
    for (Problem& hint : found.hints)
        hint.level = Problem::Level::Hint;
    return found;
}

QString FlowHints::skipped() const
{
    if (!m_startFrame || m_endFrame <= *m_startFrame || !isWanted())
        return {};
    if (!m_whyNotRun.empty())
        return FlowRule::tr("Hints from the data flow are left out. %1").arg(toQt(m_whyNotRun));
    if (!m_flow || m_flow->frameCount() < FlowRule::fewestFrames) {
        return FlowRule::tr("Hints from the data flow need %1 frames in a row with the same systems.")
            .arg(FlowRule::fewestFrames);
    }
    QStringList parts;
    if (m_firstFrame > *m_startFrame + 1 || m_flow->frame() < m_endFrame)
        parts << FlowRule::tr("Only frames %1 to %2 were searched for hints.").arg(m_firstFrame).arg(m_flow->frame());
    if (const std::set<std::string>& untraced = m_flow->untraced(); !untraced.empty()) {
        parts << FlowRule::tr("Hints could not follow the code of %1.")
                     .arg(toQt(detail::joined(std::vector(untraced.begin(), untraced.end()), ", ")));
    }
    return parts.join(' ');
}

} // namespace orrery
