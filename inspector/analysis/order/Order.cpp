#include "inspector/analysis/order/Order.h"

#include "ecs/base/Text.h"
#include "ecs/history/Diff.h"
#include "ecs/world/Input.h"
#include "inspector/analysis/input/InputState.h"
#include "inspector/analysis/order/FrameSwaps.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>

#include <algorithm>

namespace orrery {
namespace {

class OrderWords {
    Q_DECLARE_TR_FUNCTIONS(orrery::OrderWords)
};

constexpr const char* endsOtherwiseUnswapped = "Run again in the same order, it ends otherwise.";

/// The frame that runs next from there.
std::uint64_t frameSetOutOn(const RecordedMoment& moment)
{
    return moment.frame() + (moment.inFrame() ? 0U : 1U);
}

/// Whether the frame came by that moment, with the same values.
bool passesThrough(const FrameSwaps& frame, const RecordedMoment& moment, const std::stop_token& stop)
{
    const auto nameOf = [](const SystemInfo* system) { return system ? system->name : std::string(); };
    return std::ranges::any_of(std::span(frame.steps()).subspan(1), [&](const SnapshotPtr& step) {
        return step->schedule().inFrame == moment.inFrame() &&
               (!moment.inFrame() || nameOf(step->schedule().next()) == nameOf(moment.state.schedule.next())) &&
               Diff(moment, *step, 0, stop).empty();
    });
}

} // namespace

std::size_t OrderReport::count(OrderPair::Verdict verdict) const
{
    return static_cast<std::size_t>(std::ranges::count(pairs, verdict, &OrderPair::verdict));
}

QString OrderReport::summary() const
{
    if (lastFrame < firstFrame)
        return wasRun ? OrderWords::tr("No frame has run.") : OrderWords::tr("No frame is recorded.");
    const QString frames = firstFrame == lastFrame ? OrderWords::tr("frame %1").arg(firstFrame)
                                                   : OrderWords::tr("frames %1 to %2").arg(firstFrame).arg(lastFrame);
    if (!wasRun) {
        QString text =
            OrderWords::tr("This cannot be run, so no order was tested. Pairs that changed the same field of "
                           "one entity in one frame, in %1: %2.")
                .arg(frames, countText(pairs.size()));
        if (firstUnattributed)
            text += OrderWords::tr(" Changes whose system is not known are left out, the first in frame %1.")
                        .arg(*firstUnattributed);
        return text;
    }
    if (pairs.empty())
        return OrderWords::tr("No systems conflict in %1.").arg(frames);
    const std::size_t matter = count(OrderPair::Verdict::Matters);
    const std::size_t untested = pairs.size() - matter - count(OrderPair::Verdict::Same);
    const QString text = OrderWords::tr("Conflicting pairs in %1: %2.").arg(frames, countText(pairs.size()));
    if (untested == 0 && matter == 0)
        return text + OrderWords::tr(" Order matters for none.");
    return text + (matter == 0 ? QString() : OrderWords::tr(" Order matters for %1.").arg(countText(matter))) +
           (untested == 0 ? QString() : OrderWords::tr(" %1 could not be tested.").arg(countText(untested)));
}

QString orderRemark(const OrderPair& pair)
{
    if (pair.verdict != OrderPair::Verdict::Matters)
        return pair.whyUntested.empty() ? QString() : OrderWords::tr("Not tested. %1").arg(toQt(pair.whyUntested));
    QStringList sentences;
    if (pair.differences.areOfNextFrame)
        sentences << OrderWords::tr("The swap gives the spawns of frame %1 other ids.").arg(pair.frame - 1);
    const QString others = toQt(detail::joined(pair.between, ", "));
    if (!pair.between.empty() && pair.ownFrame == pair.frame) {
        sentences << OrderWords::tr("Partly because the swap also takes them past %1.").arg(others);
    } else if (!pair.between.empty()) {
        sentences << OrderWords::tr("Only because the swap also takes them past %1.").arg(others);
        if (pair.ownFrame)
            sentences << OrderWords::tr("Their own order matters in frame %1.").arg(*pair.ownFrame);
    }
    return sentences.join(' ');
}

OrderFinder::OrderFinder(OrderQuestion question)
    : m_question(std::move(question)), m_report{m_question.canRun}, m_writes(m_question.system)
{
}

OrderFinder::~OrderFinder() = default;

void OrderFinder::add(const MomentPtr& moment)
{
    if (m_moments.empty()) {
        m_report.firstFrame = frameSetOutOn(*moment);
        m_moments = {moment};
        return;
    }
    if (!moment->cause.isOutsideSystems())
        m_report.lastFrame = moment->frame();
    if (!m_question.canRun) {
        m_writes.add(std::exchange(m_moments.front(), moment), moment);
    } else if (moment->cause.isOutsideSystems()) {
        if (const MomentPtr last = m_moments.back(); moment->frame() != last->frame())
            markUntested(*last, "The history is thinned there, and was edited.");
        testKeptMoments();
        m_moments = {moment};
    } else {
        m_moments.push_back(moment);
        if (moment->endsFrame()) {
            testKeptMoments();
            m_moments = {moment};
        }
    }
}

OrderReport OrderFinder::finish()
{
    testKeptMoments();
    for (const OrderPair& wrote : m_writes.pairs()) {
        OrderPair& pair = *pairOf(wrote.first, wrote.second);
        if (pair.verdict == OrderPair::Verdict::Matters)
            continue;
        const std::string reason = pair.whyUntested;
        pair = wrote;
        pair.whyUntested = reason;
    }
    m_report.firstUnattributed = m_writes.firstUnattributed();
    std::ranges::stable_sort(m_report.pairs, {}, [](const OrderPair& pair) {
        return std::tuple(pair.verdict, !pair.ownFrame, !pair.between.empty());
    });
    return std::move(m_report);
}

void OrderFinder::testKeptMoments()
{
    for (OrderPair& pair : m_report.pairs) {
        if (pair.differences.areOfNextFrame && m_moments.back()->frame() == pair.frame && m_moments.size() > 1)
            pair.position = m_moments.back()->position;
    }
    const std::string reason = m_moments.size() < 2 ? "" : testFrames(*m_moments.front(), *m_moments.back());
    if (reason.empty())
        return;
    markUntested(*m_moments.front(), reason);
    for (std::size_t i = 1; i < m_moments.size(); ++i)
        m_writes.add(m_moments[i - 1], m_moments[i]);
}

std::string OrderFinder::testFrames(const RecordedMoment& start, const RecordedMoment& end)
{
    const std::stop_token& stop = m_question.host.stop;
    SnapshotPtr from = start.snapshot();
    if (!m_rerun || m_plugins != from->info().plugins) {
        m_plugins = from->info().plugins;
        m_rerun = std::make_unique<Rerun>(*from, m_question.host);
        m_rerun->registry().schedule().setExecutor(makeExecutor(m_question.threads));
    }
    for (const SnapshotPtr& world : {from, end.snapshot()}) {
        if (std::string reason = m_rerun->whyUnfaithful(*world); !reason.empty())
            return reason;
    }
    if (findInput(start.schema()) && !m_moments[1]->directlyFollows(start)) {
        if (frameSetOutOn(start) < end.frame())
            return "The history is thinned there, and the input with it.";
        // The frame's end still has its input.
        m_rerun->restore(*from);
        InputState::of(end).giveTo(m_rerun->registry());
        from = m_rerun->registry().capture();
    }
    // Where the history is thinned, the frames in between are made again, once the run is known to end as it did.
    if (frameSetOutOn(start) < end.frame()) {
        m_rerun->restore(*from);
        for (std::uint64_t frame = frameSetOutOn(start); frame < end.frame(); ++frame)
            m_rerun->runFrame();
        if (!passesThrough(FrameSwaps(*m_rerun, m_rerun->registry().capture(), stop), end, stop))
            return endsOtherwiseUnswapped;
    }
    for (std::uint64_t number = frameSetOutOn(start); number <= end.frame(); ++number) {
        FrameSwaps frame(*m_rerun, from, stop);
        for (const SnapshotPtr& step : frame.steps()) {
            if (std::string reason = m_rerun->whyUnfaithful(*step); !reason.empty())
                return reason;
        }
        if (number == end.frame() && !passesThrough(frame, end, stop))
            return endsOtherwiseUnswapped;
        for (const auto& [first, second] : frame.conflicts()) {
            if (OrderPair* pair = pairOf(first, second); pair && !pair->ownFrame)
                testPair(frame, *pair, end);
        }
        from = frame.steps().back();
    }
    return {};
}

void OrderFinder::testPair(FrameSwaps& frame, OrderPair& pair, const RecordedMoment& end)
{
    const FrameSwaps::Names names{pair.first, pair.second};
    OutcomeDifferences differences = frame.runSwapped(names);
    const std::uint64_t number =
        frame.steps().back()->schedule().frame + end.framesRewound + (differences.areOfNextFrame ? 1U : 0U);
    if (differences.listed.empty())
        return;
    const bool isKnown = pair.verdict == OrderPair::Verdict::Matters;
    // A system that keeps state of its own ends otherwise at every run.
    if (!isKnown && !frame.repeats(names)) {
        if (std::exchange(pair.verdict, OrderPair::Verdict::Untested) == OrderPair::Verdict::Same)
            pair.whyUntested = "Frame " + std::to_string(number) + ": " + endsOtherwiseUnswapped;
        return;
    }
    FrameSwaps::Reason reason = frame.reasonFor(names);
    if (reason.isOwn)
        pair.ownFrame = number;
    if (isKnown)
        return;
    pair.verdict = OrderPair::Verdict::Matters;
    pair.frame = number;
    pair.position = end.position;
    pair.differences = std::move(differences);
    pair.between = std::move(reason.others);
}

void OrderFinder::markUntested(const RecordedMoment& start, const std::string& reason)
{
    const std::vector<SystemInfo>& systems = start.state.schedule.arrangement->systems;
    for (auto first = systems.begin(); first != systems.end(); ++first) {
        for (auto second = first + 1; first->canRun() && second != systems.end(); ++second) {
            const bool conflicts = second->canRun() && first->access.conflictsWith(second->access, start.schema());
            OrderPair* pair = conflicts ? pairOf(first->name, second->name) : nullptr;
            if (!pair || pair->verdict != OrderPair::Verdict::Same)
                continue;
            pair->verdict = OrderPair::Verdict::Untested;
            pair->whyUntested = "Frame " + std::to_string(frameSetOutOn(start)) + ": " + reason;
        }
    }
}

OrderPair* OrderFinder::pairOf(const std::string& first, const std::string& second)
{
    if (const std::string& asked = m_question.system; !asked.empty() && asked != first && asked != second)
        return nullptr;
    const auto [place, isNew] = m_places.try_emplace({first, second}, m_report.pairs.size());
    if (isNew)
        m_report.pairs.push_back({first, second});
    return &m_report.pairs[place->second];
}

OrderReport findOrder(const Timeline& timeline, const OrderQuestion& question, std::uint64_t first, std::uint64_t last,
                      const std::function<void(double)>& progress)
{
    OrderFinder finder(question);
    timeline.scan({.begin = first == 0 ? 0 : timeline.indexAtFrame(first - 1),
                   .end = timeline.indexAtFrame(std::min(last, timeline.back()->frame())) + 1,
                   .stop = question.host.stop,
                   .progress = progress},
                  [&finder](const MomentPtr&, const MomentPtr& moment) {
                      finder.add(moment);
                      return true;
                  });
    return finder.finish();
}

} // namespace orrery
