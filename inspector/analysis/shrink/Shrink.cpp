#include "inspector/analysis/shrink/Shrink.h"

#include "ecs/base/Text.h"
#include "ecs/history/Recorder.h"
#include "ecs/query/TextQuery.h"
#include "ecs/world/detail/ChangedRows.h"
#include "inspector/analysis/shrink/WorldTrimmer.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"

#include <QRegularExpression>

#include <bit>
#include <set>

namespace orrery {
namespace {

struct ShrinkWords {
    Q_DECLARE_TR_FUNCTIONS(Shrink)
};

/// What came of running a world file until its first hit after the start.
struct ShrinkTrial {
    MomentPtr start;
    std::optional<BreakpointHit> hitAtStart = {};
    std::optional<BreakpointHit> hit = {};
    MomentPtr moment = {}; ///< Of that hit.
    std::uint64_t framesRun = 0;
    std::set<std::string> failed = {}; ///< The systems that failed on the way, or whose commands did.
    bool hasSpawned = false;
};

ShrinkTrial runShrinkTrial(const std::string& text, std::span<const Breakpoint> breakpoints, std::uint64_t frames,
                           const WorldHost& host, const FailureListener& onFailure = {})
{
    Registry registry;
    readWorld(JsonText(text), registry, host);
    const std::stop_callback interrupt(host.stop, [&registry] { registry.schedule().setInterrupted(true); });
    Recorder recorder(registry);
    BreakpointTester tester;
    ShrinkTrial trial{recorder.take().front()};
    for (const SystemInfo& system : registry.schedule().state().systems) {
        if (onFailure && system.settings.enabled && !system.problem.empty())
            onFailure("system " + detail::inQuotes(system.name) + " cannot run: " + system.problem);
    }
    trial.hitAtStart = tester.test(breakpoints, nullptr, trial.start);
    for (MomentPtr earlier = trial.start; trial.framesRun < frames && !trial.hit; ++trial.framesRun) {
        registry.schedule().runFrame();
        std::ignore = registry.schedule().takeFailures(); // The moments have them too.
        throwIfStopped(host.stop);
        for (const MomentPtr& moment : recorder.take()) {
            for (const Failure& failure : moment->failures) {
                trial.failed.insert(failure.system);
                if (onFailure)
                    onFailure(failure.text());
            }
            trial.hasSpawned = trial.hasSpawned || !detail::aliveOnlyIn(*moment, *earlier).empty();
            trial.hit = tester.test(breakpoints, std::exchange(earlier, moment), moment);
            trial.moment = moment;
            if (trial.hit)
                break;
        }
    }
    return trial;
}

void requireSystemsToRun(const Snapshot& original, const ScheduleState& copy)
{
    std::vector<std::string> missing;
    for (const SystemInfo& system : copy.systems) {
        const SystemInfo* own = original.schedule().find(system.name);
        if (system.settings.enabled && !system.problem.empty() && own && own->problem.empty())
            missing.push_back(system.name);
    }
    constexpr std::size_t mostNamed = 3;
    if (const std::size_t count = missing.size(); count != 0) {
        missing.resize(std::min(count, mostNamed));
        throw Error("Cannot cut a test: this world cannot run here, since the code of " +
                    detail::joined(missing, ", ") +
                    (count > mostNamed ? " and " + std::to_string(count - mostNamed) + " more" : "") +
                    " is neither a script nor in a plugin.");
    }
    if (std::ranges::none_of(copy.systems, &SystemInfo::canRun))
        throw Error("Cannot cut a test: this world has no system that can run here.");
}

/// Fills the registry as a file would, which gives it systems of its own. Returns warnings.
std::vector<std::string> copyForShrinking(const Snapshot& world, Registry& registry, const WorldHost& host,
                                          const InputTape& input = {})
{
    std::string text;
    std::vector<std::string> warnings =
        writeWorld(world, [&text](std::string_view piece) { text += piece; }, host.stop);
    readWorld(JsonText(std::move(text)), registry, host);
    requireSystemsToRun(world, registry.schedule().state());
    input.buildInto(registry, host);
    return warnings;
}

class Shrinker {
public:
    Shrinker(Registry& copy, Breakpoint breakpoint, const ShrinkTrial& original, const WorldHost& host)
        : m_trimmer(copy), m_breakpoints{std::move(breakpoint)}, m_host(host), m_original(original),
          m_goal(original.hit ? *original.hit : original.hitAtStart.value_or(BreakpointHit())), m_best(original),
          m_world(copy.capture())
    {
    }

    void run(const std::function<void(double)>& progress)
    {
        // A spawn takes the lowest free index, and random numbers follow from ids. So first no index becomes free.
        if (m_original.hasSpawned) {
            m_freeIndices = FreeIndices::Blocked;
            minimise([&](double share) { progress(share * 0.9); });
            m_freeIndices = FreeIndices::Forgotten;
            if (tryWithout({}))
                minimise([&](double share) { progress(0.9 + (share * 0.1)); });
        } else {
            tryWithout({});
            minimise(progress);
        }
    }

    CutTest finish()
    {
        CutTest test;
        test.entities = m_world->count(intrinsic::alive);
        test.entitiesBefore = m_original.start->count(intrinsic::alive);
        test.breakpoint = m_breakpoints.front();
        test.what = (m_original.hit ? m_best.hit : m_best.hitAtStart).value_or(m_goal).what;
        test.frame = (m_original.hit ? m_best.moment : m_best.start)->frame();
        test.framesRun = m_original.hit ? m_best.framesRun : 0;
        test.hitsAtStartToo = m_original.hit && m_best.hitAtStart;
        test.text =
            m_trimmer.textOf(*m_world, "A test. In frame " + std::to_string(test.frame) + ", " + test.what + '.');
        const auto noteFailure = [&test](const std::string&) { test.hasFailure = true; };
        if (!isSameBug(runShrinkTrial(test.text, m_breakpoints, test.framesRun, m_host, noteFailure)))
            throw Error(
                "Cannot cut a test: the breakpoint does not hit in every run, as when work is done in the background.");
        return test;
    }

private:
    /// Delta debugging: leaves out ever smaller stretches, and at last single parts until none can go.
    void minimise(const std::function<void(double)>& progress)
    {
        std::vector<WorldPart> parts = partsOf(*m_world);
        std::erase_if(parts, [this](const WorldPart& part) { return !part.group && part.entity == m_goal.entity; });
        const auto rounds = static_cast<double>(std::bit_width(parts.size()) + 2U);
        double round = 0;
        for (std::size_t size = parts.size(); !parts.empty(); round = std::min(round + 1, rounds - 1)) {
            bool hasShrunk = false;
            for (std::size_t first = 0; first < parts.size();) {
                progress((round + (static_cast<double>(first) / static_cast<double>(parts.size()))) / rounds);
                const auto begin = parts.begin() + static_cast<std::ptrdiff_t>(first);
                const auto end = begin + static_cast<std::ptrdiff_t>(std::min(size, parts.size() - first));
                if (tryWithout({begin, end})) {
                    parts.erase(begin, end);
                    hasShrunk = true;
                } else {
                    first += size;
                }
            }
            if (size == 1 && !hasShrunk)
                break;
            size = (std::min(size, parts.size()) + 1) / 2;
        }
    }

    bool tryWithout(std::span<const WorldPart> parts)
    {
        const TrimmedWorld trimmed = m_trimmer.without(*m_world, parts, m_freeIndices);
        const ShrinkTrial trial = runShrinkTrial(m_trimmer.textOf(*trimmed.world), m_breakpoints,
                                                 m_original.hit ? m_original.framesRun : 0, m_host);
        if (!isSameBug(trial))
            return false;
        // A reference that now leads nowhere can itself set a breakpoint off, but hardly in the very same step.
        if (trimmed.breaksReferences && m_original.hit && stepOf(trial) != stepOf(m_best))
            return false;
        m_world = trimmed.world;
        m_best = trial;
        return true;
    }

    static std::pair<std::uint64_t, std::string> stepOf(const ShrinkTrial& trial)
    {
        return {trial.moment->frame(), trial.moment->systemBehind(trial.hit.value_or(BreakpointHit()).entity)};
    }

    [[nodiscard]] bool isSameBug(const ShrinkTrial& trial) const
    {
        const std::optional<BreakpointHit>& hit = m_original.hit ? trial.hit : trial.hitAtStart;
        if (!hit || !std::ranges::includes(m_original.failed, trial.failed) ||
            (trial.hitAtStart && !wasHitAtStart(trial.hitAtStart->entity)))
            return false;
        // One that is spawned on the way has whichever id is free.
        const auto isSpawned = [this](Entity entity) { return !entity.isNull() && !m_original.start->isAlive(entity); };
        if (isSpawned(m_goal.entity))
            return !hit->entity.isNull() && !trial.start->isAlive(hit->entity);
        return hit->entity == m_goal.entity && hit->what == m_goal.what;
    }

    [[nodiscard]] bool wasHitAtStart(Entity entity) const
    {
        const Breakpoint& breakpoint = m_breakpoints.front();
        if (!m_original.hitAtStart || breakpoint.kind != Breakpoint::Kind::StartsMatching ||
            m_original.hitAtStart->entity.isNull())
            return m_original.hitAtStart.has_value();
        const RecordedMoment& start = *m_original.start;
        return selectRows(start, compileQuery(start, breakpoint.text).filter).contains(entity.index);
    }

    WorldTrimmer m_trimmer;
    std::vector<Breakpoint> m_breakpoints; // Just one.
    const WorldHost& m_host;
    ShrinkTrial m_original;
    BreakpointHit m_goal;
    FreeIndices m_freeIndices = FreeIndices::Forgotten;
    ShrinkTrial m_best; // Of m_world, the smallest so far.
    SnapshotPtr m_world;
};

QString quotedForShell(QString word)
{
    static const QRegularExpression plain(R"(\A[\w./][\w./-]*\z)");
    return plain.match(word).hasMatch() ? word : '\'' + word.replace('\'', R"('\'')") + '\'';
}

std::uint64_t framesLookedBack(const Breakpoint& breakpoint, const WorldView& world)
{
    using enum Breakpoint::Kind;
    if (breakpoint.kind != StartsMatching && breakpoint.kind != Spawn && breakpoint.kind != Destroy)
        return 0;
    const TimeBack reach = parseQuery(breakpoint.text).reach();
    return reach.empty() ? 0 : framesIn(reach, world).value_or(reach.frames);
}

} // namespace

QString CutTest::summary() const
{
    return ShrinkWords::tr("The test has %1 of %2. In frame %3, %4.")
        .arg(countText(entities), Counts::entities(entitiesBefore), QString::number(frame), toQt(printable(what)));
}

QString CutTest::command(const QString& path) const
{
    if (breakpoint.kind != Breakpoint::Kind::StartsMatching || hitsAtStartToo ||
        toQt(breakpoint.text).trimmed().isEmpty())
        return {};
    return QString("orrery run %1 --frames %2 --break %3")
        .arg(quotedForShell(path), QString::number(framesRun), quotedForShell(toQt(breakpoint.text)));
}

std::optional<CutTest> cutTest(const ShrinkQuestion& question, const WorldHost& host,
                               const std::function<void(double)>& progress)
{
    Registry copy;
    std::vector<std::string> warnings = copyForShrinking(*question.start, copy, host, question.input);
    const std::string text = worldText(*copy.capture());
    ShrinkTrial original = runShrinkTrial(text, question.breakpoints, question.frames, host, question.onFailure);
    if (question.input.endsAtGap() && (!original.hit || original.moment->frame() > question.input.lastFrame()))
        throw Error("Cannot cut a test: the history is thinned after frame " +
                    std::to_string(question.input.lastFrame()) + ", and the input with it. Start nearer to the hit.");
    const std::optional<BreakpointHit> hit = original.hit ? original.hit : original.hitAtStart;
    if (!hit)
        return std::nullopt;
    const Breakpoint& breakpoint = question.breakpoints[hit->breakpoint];
    original.hitAtStart = BreakpointTester().test({&breakpoint, 1}, nullptr, original.start);
    if (!original.hit)
        warnings.emplace_back(
            "the breakpoint hits at the very start, and never again; start earlier to test how that came about");
    Shrinker shrinker(copy, breakpoint, original, host);
    shrinker.run([&progress](double share) {
        if (progress)
            progress(share);
    });
    CutTest test = shrinker.finish();
    if (test.hasFailure)
        warnings.emplace_back("the test has a failure too, so `orrery run` ends with status 2 on it");
    test.warnings = std::move(warnings);
    return test;
}

SnapshotPtr runCopyUpTo(const Snapshot& start, std::uint64_t frame, const WorldHost& host,
                        const FailureListener& onFailure)
{
    Registry copy;
    copyForShrinking(start, copy, host);
    for (Schedule& schedule = copy.schedule(); schedule.state().frame < frame || schedule.state().inFrame;) {
        throwIfStopped(host.stop);
        schedule.runFrame();
        for (const Failure& failure : schedule.takeFailures())
            onFailure(failure.text());
    }
    return copy.capture();
}

ShrinkQuestion shrinkQuestionAt(const Timeline& timeline, std::size_t index, std::vector<Breakpoint> breakpoints,
                                const std::stop_token& stop)
{
    constexpr std::uint64_t framesIntoTheUnknown = 1000;
    const auto from = [&](std::size_t start, std::vector<Breakpoint> wanted, std::uint64_t frames) {
        const MomentPtr moment = timeline[start];
        return ShrinkQuestion{.start = moment->snapshot(),
                              .breakpoints = std::move(wanted),
                              .frames = frames,
                              .input = InputTape::of(timeline, start, moment->frame() + frames, stop)};
    };
    const MomentPtr now = timeline[index];
    std::optional<BreakpointHit> hit =
        searchBreakpoints(breakpoints, timeline, index + 1, Direction::Backwards, stop).hit;
    if (!hit || hit->position != now->position) {
        if (const auto ahead = searchBreakpoints(breakpoints, timeline, index, Direction::Forwards, stop).hit)
            return from(index, std::move(breakpoints), timeline.at(ahead->position)->frame() - now->frame() + 1);
    }
    if (!hit || hit->position == timeline.front()->position)
        return from(index, std::move(breakpoints), framesIntoTheUnknown);
    const MomentPtr at = timeline.at(hit->position);
    const Breakpoint& breakpoint = breakpoints[hit->breakpoint];
    const std::uint64_t back = std::min(at->frame(), 1 + framesLookedBack(breakpoint, *at));
    const std::size_t start = timeline.indexAtFrame(at->frame() - back);
    return from(start, {breakpoint}, at->frame() - timeline.factsAt(start)->frame() + 1);
}

} // namespace orrery
