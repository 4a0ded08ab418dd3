#include "inspector/games/GameFeed.h"

#include "ecs/query/FieldRef.h"
#include "ecs/reflect/Convert.h"
#include "ecs/world/EntityNames.h"
#include "inspector/games/RunningGame.h"
#include "inspector/sdk/ValueText.h"

namespace orrery {
namespace {

using namespace std::chrono_literals;

/// Leads a game to where the user wants it. For steps and breakpoints it goes from one mark to the next, and each
/// moment is tested before the game may go on.
class ProbeFeed final : public Feed {
    Q_DECLARE_TR_FUNCTIONS(ProbeFeed)

public:
    ProbeFeed(const GameCommand& command, LineListener whileWaiting)
        : m_game(command), m_whileWaiting(std::move(whileWaiting)), m_stopAt(command.stopAt)
    {
        ProbeFeed::setBreakpoints(command.breakpoints);
    }

    [[nodiscard]] State state() const override
    {
        const QString restructuring = tr("In a running game, only the values of fields can be edited.");
        const QString pace = tr("The game sets its own speed and threads.");
        State state{.limits = {{Ability::Restructure, restructuring},
                               {Ability::StepScript, tr("A game's own code is stepped in a native debugger.")},
                               {Ability::ChooseSpeed, pace},
                               {Ability::ChooseThreads, pace}},
                    .rest = m_goal == Goal::Wait && m_game.isWaiting() && m_news.moments.empty() ? 100ms : 0ms,
                    .isPaused = m_goal != Goal::Play,
                    .hasEnded = m_game.hasEnded() && m_news.moments.empty()};
        if (state.hasEnded)
            return {.rest = 1s, .isPaused = true, .hasEnded = true};
        if (m_goal == Goal::Play)
            state.text = tr("game %1 runs");
        else if (m_game.isWaiting())
            state.text = tr("game %1 waits");
        else
            state.text = m_game.runningSystem().empty() ? tr("game %1 runs to its next mark") : tr("game %1 is in %2");
        state.text = state.text.arg(m_game.process()).replace("%2", toQt(printable(m_game.runningSystem())));
        return state;
    }

    [[nodiscard]] bool controlsGame() const override { return true; }
    [[nodiscard]] bool holdsGame() const override { return true; }

    News poll(const std::stop_token& stop) override
    {
        if (!m_latest)
            return awaitStart(stop);
        lead(15ms, stop);
        return takeNews();
    }

    News setPaused(bool paused, const std::stop_token& stop) override
    {
        setGoal(paused ? Goal::Wait : Goal::Play);
        lead(paused ? patience : 0ms, stop);
        return takeNews();
    }

    News step(request::Stride stride, const std::stop_token& stop) override
    {
        // A step counts from where the game stands, so it comes to a stand first.
        if (!m_game.isWaiting()) {
            setGoal(Goal::Wait);
            lead(patience, stop);
        }
        setGoal(stride == request::Stride::Frame ? Goal::Frame : Goal::System);
        lead(patience, stop);
        return takeNews();
    }

    void setBreakpoints(const std::vector<Breakpoint>& breakpoints) override
    {
        m_breakpoints = breakpoints;
        m_tested = breakpoints;
        for (Breakpoint& breakpoint : m_tested)
            breakpoint.enabled = breakpoint.enabled && breakpoint.kind != Breakpoint::Kind::BeforeSystem;
        setGoal(m_goal);
    }

    News apply(const Edit& change, const RecordedMoment& /*seen*/, const std::stop_token& stop) override
    {
        const auto* fields = std::get_if<edit::SetFields>(&change);
        if (!fields)
            throw Error(state().limits[Ability::Restructure].toStdString());
        const Goal goal = m_goal;
        setGoal(Goal::Wait);
        lead(patience, stop);
        try {
            setFields(*fields, stop);
        } catch (const Error&) {
            setGoal(goal);
            throw;
        }
        setGoal(goal);
        return takeNews();
    }

    void detach() override { m_game.detach(); }
    void endGame() override { m_game.end(); }

private:
    enum class Goal : std::uint8_t { Wait, System, Frame, Play };
    using Clock = std::chrono::steady_clock;

    /// A request that takes longer is finished by the polls that follow it.
    static constexpr std::chrono::milliseconds patience = 2s;

    News awaitStart(const std::stop_token& stop)
    {
        std::vector<MomentPtr> moments;
        for (std::string told; moments.empty();) {
            if (stop.stop_requested())
                m_game.end();
            throwIfStopped(stop);
            if (m_game.hasEnded())
                throw NoMomentCame(m_game.whyNothingCame(), printedText());
            if (const std::string line = m_game.latestLine(); m_whileWaiting && std::exchange(told, line) != line)
                m_whileWaiting(line);
            m_game.read(20ms);
            moments = m_game.takeMoments();
        }
        m_latest = moments.back();
        m_news.moments.assign(moments.begin() + 1, moments.end());
        return {{moments.front()}};
    }

    [[nodiscard]] QString printedText() const
    {
        QStringList lines;
        std::ranges::transform(m_game.lastLines(), std::back_inserter(lines), toQt);
        return lines.join('\n');
    }

    [[nodiscard]] bool runsFreely() const
    {
        return m_goal == Goal::Play && std::ranges::none_of(m_breakpoints, &Breakpoint::enabled);
    }

    void setGoal(Goal goal)
    {
        m_goal = goal;
        m_hasMoved = false;
        if (runsFreely() == m_isFree)
            return;
        m_isFree = runsFreely();
        if (m_isFree)
            m_game.run();
        else
            m_game.pause();
    }

    /// Reads, and lets the game go on, until it waits at its goal or the time is up.
    void lead(std::chrono::milliseconds time, const std::stop_token& stop)
    {
        const Clock::time_point deadline = Clock::now() + time;
        do {
            throwIfStopped(stop);
            m_game.read(m_game.isWaiting() ? 0ms : 5ms);
            gather();
            if (!m_game.isWaiting())
                continue;
            if (m_stopAt && m_latest->frame() >= m_stopAt && !m_latest->inFrame()) {
                m_stopAt.reset();
                setGoal(Goal::Wait);
                continue;
            }
            if (std::exchange(m_hasArrived, false) && (m_goal != Goal::System || m_hasMoved))
                testNextSystem();
            if (std::exchange(m_mustTrap, false))
                m_game.trap();
            if (m_goal == Goal::Wait)
                return;
            m_game.step();
            m_hasArrived = true;
        } while (Clock::now() < deadline && !m_game.hasEnded());
    }

    void gather()
    {
        for (const MomentPtr& moment : m_game.borrowMoments()) {
            const MomentPtr earlier = std::exchange(m_latest, moment);
            m_news.moments.push_back(moment);
            m_hasMoved = true;
            // The tester must see every moment, for the queries that look back.
            const bool hadDoubt = m_tester.untested().has_value();
            if (std::optional<BreakpointHit> hit = m_tester.test(m_tested, earlier, moment); m_goal != Goal::Wait)
                noteHit(std::move(hit));
            if (const std::optional<Unanswered>& untested = m_tester.untested(); untested && !hadDoubt)
                m_news.notices.push_back({Notice::Level::Warning, toQt(untestedText(*untested))});
            const bool isOfSystem = moment->cause.kind == Cause::Kind::System && !moment->isUneventful;
            if (m_goal != Goal::Play && (moment->endsFrame() || (m_goal == Goal::System && isOfSystem)))
                setGoal(Goal::Wait);
        }
    }

    /// A recording can only expect which system comes next. The game says so.
    void testNextSystem()
    {
        for (std::size_t i = 0; i < m_breakpoints.size() && m_goal != Goal::Wait; ++i) {
            const Breakpoint& breakpoint = m_breakpoints[i];
            if (breakpoint.enabled && breakpoint.kind == Breakpoint::Kind::BeforeSystem &&
                breakpoint.text == m_game.nextSystem())
                noteHit(BreakpointHit{i, m_latest->position, {}, breakpoint.text + " is about to run"});
        }
    }

    void noteHit(std::optional<BreakpointHit> hit)
    {
        if (!hit)
            return;
        m_mustTrap = m_breakpoints[hit->breakpoint].traps;
        m_news.hit = std::move(hit);
        setGoal(Goal::Wait);
    }

    void setFields(const edit::SetFields& fields, const std::stop_token& stop)
    {
        const MomentPtr world = m_latest;
        const TypeInfo& info = world->schema()[fields.type];
        const bool isResource = info.role == Role::Resource;
        const FieldRef field{fields.type, fields.values.size() == 1 ? fields.values.front().first : FieldPath()};
        const std::string subject =
            field.text(world->schema()) + (isResource ? "" : " of " + entityLabel(*world, fields.entity));
        try {
            const Entity entity = isResource ? Entity() : fields.entity;
            const void* old =
                isResource || world->isAlive(entity) ? world->valueAt(fields.type, entity.index) : nullptr;
            if (!old || !m_game.isWaiting())
                throw Error(old ? "the game has not come to a mark" : "the game no longer has that value");
            Box value = Box::copyOf(info.type, old);
            for (const auto& [path, part] : fields.values)
                assignPart(value, path, part);
            m_game.edit(fields.type, entity, value.ref(), "Set " + subject, stop);
        } catch (const Cancelled&) {
            throw;
        } catch (const Error& error) {
            throw Error("Cannot set " + subject + ": " + error.what() + '.');
        }
        gather(); // While the goal is to wait, so that the edit sets off no breakpoint.
    }

    News takeNews()
    {
        gather();
        m_game.shareMoments();
        if (!m_news.moments.empty() || m_game.isWaiting() || m_game.hasEnded())
            std::ranges::move(m_game.takeNotices(), std::back_inserter(m_news.notices));
        if (m_game.hasEnded() && !std::exchange(m_hasToldOfEnd, true) && m_game.failure().empty())
            m_news.notices.push_back(
                {Notice::Level::Info, tr("The game has ended. The history stays, as a recording.")});
        return std::exchange(m_news, {});
    }

    RunningGame m_game;
    LineListener m_whileWaiting;
    News m_news;
    MomentPtr m_latest;
    std::vector<Breakpoint> m_breakpoints;
    std::vector<Breakpoint> m_tested; // On each moment.
    BreakpointTester m_tester;
    Goal m_goal = Goal::Play;
    std::optional<std::uint64_t> m_stopAt;
    bool m_isFree = true;      // It has not been told to pause.
    bool m_hasArrived = false; // Where it next waits has not been tested yet.
    bool m_hasMoved = false;   // There has been a moment on the way to the goal.
    bool m_mustTrap = false;
    bool m_hasToldOfEnd = false;
};

} // namespace

std::unique_ptr<Feed> runGame(const GameCommand& command, const LineListener& whileWaiting)
{
    return std::make_unique<ProbeFeed>(command, whileWaiting);
}

} // namespace orrery
