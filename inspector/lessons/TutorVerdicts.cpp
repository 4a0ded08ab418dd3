// The part of Tutor that keeps its verdicts true of the world.
#include "ecs/base/Named.h"
#include "inspector/lessons/Tutor.h"

namespace orrery {

bool Tutor::needsChecking() const
{
    const std::optional<LessonTask>& task = step().task;
    if (!task || m_showsSummary)
        return false;
    const SavedQuery* saved = detail::findNamed(m_debugger.world().info().queries, task->savesQueryAs);
    const bool isRetyped = task->hasFurtherChecks && saved && saved->text != m_debugger.shownQuery();
    return isRetyped || (m_attempt.state != Attempt::State::Right && m_attempt.state != Attempt::State::Noted);
}

bool Tutor::isTicked(const LessonStep& step) const
{
    if (!step.task || step.task->checks.empty())
        return m_progress.passed.contains(step.heading);
    const auto verdict = std::ranges::find(m_verdicts, step.heading, &TaskVerdict::step);
    return verdict != m_verdicts.end() && verdict->isDone();
}

Tutor::Version Tutor::version() const
{
    const Moment& moment = m_debugger.moment();
    return {moment.recorded()->id(), moment.work ? moment.work->startRevision : 0,
            moment.work ? moment.work->runRevision : 0};
}

void Tutor::followWorld()
{
    const bool isPlaying = m_debugger.status().playing;
    if (!m_lesson || m_followed == version() || (isPlaying && m_rest.isActive()))
        return;
    if (isPlaying)
        m_rest.start();
    m_followed = version();
    if (step().task && m_attempt.state == Attempt::State::Wrong) {
        m_attempt.state = Attempt::State::Changed;
        Q_EMIT attemptChanged();
    }
    keepWorld();
    if (m_handed.isLearners || m_judged)
        grade();
}

void Tutor::askForVerdict()
{
    m_followed = version();
    keepWorld();
    m_attempt.state = Attempt::State::Checking;
    Q_EMIT attemptChanged();
    m_job.cancel();
    grade();
}

/// Tasks that nobody has asked about are left alone, so that no verdict comes before the learner's Check.
void Tutor::grade()
{
    const bool isAsked = m_attempt.state == Attempt::State::Checking;
    const auto isWanted = [&](const LessonStep* one) { return m_showsSummary || (isAsked && one == &step()); };
    std::vector<const LessonStep*> steps = m_lesson->tasks();
    std::erase_if(steps, [&](const LessonStep* one) {
        return !isWanted(one) && !m_progress.passed.contains(one->heading) && !m_handed.solved.contains(one->heading);
    });
    if (steps.empty() && m_verdicts.empty() && !m_showsSummary)
        return;
    const SnapshotPtr world = m_document.momentWithAllEdits();
    Program program{std::get<1>(version()), std::get<2>(version()), {}};
    for (const SystemInfo& system : world->schedule().systems)
        std::get<2>(program).push_back(system.settings.enabled);
    // A game's checks take a second in all, which would slow playing it.
    std::vector<TaskVerdict> standing;
    std::erase_if(steps, [&](const LessonStep* one) {
        const auto verdict = std::ranges::find(m_verdicts, one->heading, &TaskVerdict::step);
        const bool stands = program == m_judgedProgram && verdict != m_verdicts.end() && !isWanted(one) && one->task &&
                            std::ranges::all_of(one->task->checks, &LessonCheck::testsOnlyProgram);
        if (stands)
            standing.push_back(*verdict);
        return stands;
    });
    m_job.refresh([this, lesson = m_lesson, steps, standing, isAsked, visit = m_visit, seen = version(), world, program,
                   &catalog = m_debugger.catalog()](const std::stop_token& stop) {
        std::vector<TaskVerdict> verdicts = gradeTasks(*lesson, steps, catalog, *world, stop);
        verdicts.insert(verdicts.end(), standing.begin(), standing.end());
        return [this, lesson, isAsked, visit, seen, world, program, verdicts] {
            if (m_lesson != lesson)
                return;
            m_judged = world;
            m_judgedProgram = program;
            takeVerdicts(verdicts, isAsked && visit == m_visit && m_attempt.state == Attempt::State::Checking,
                         seen != version());
        };
    });
}

void Tutor::takeVerdicts(std::vector<TaskVerdict> verdicts, bool wasAsked, bool isOutdated)
{
    m_verdicts = std::move(verdicts);
    for (const TaskVerdict& verdict : m_verdicts) {
        const bool isOnShow = !m_showsSummary && verdict.step == step().heading;
        if (isOnShow)
            judgeAttempt(verdict, wasAsked, isOutdated);
        if (verdict.isDone() || (isOnShow && wasAsked && verdict.kind == TaskVerdict::Kind::LeftToTeacher))
            m_progress.passed << verdict.step;
        if (verdict.isDone() && !m_progress.record.shown.contains(verdict.step))
            m_progress.earned << verdict.step;
    }
    const auto doneCount = static_cast<std::size_t>(std::ranges::count_if(m_verdicts, &TaskVerdict::isDone));
    m_progress.isComplete = m_progress.isComplete || doneCount == m_lesson->tasks().size();
    storeProgress();
    // A file in which a task is found done is the learner's saved work, so Save must write what was judged.
    if (doneCount != 0)
        m_document.saveMomentsFromNow();
    Q_EMIT attemptChanged();
}

void Tutor::judgeAttempt(const TaskVerdict& verdict, bool wasAsked, bool isOutdated)
{
    using State = Attempt::State;
    if (m_attempt.state == State::Checking && !wasAsked)
        return;
    if (verdict.kind == TaskVerdict::Kind::LeftToTeacher) {
        m_attempt.state = wasAsked ? State::Noted : m_attempt.state;
    } else if (verdict.isDone()) {
        m_attempt.state = State::Right;
    } else if (wasAsked) {
        m_attempt.state = isOutdated ? State::Changed : State::Wrong;
        m_attempt.hint = verdict.hint;
        ++m_progress.record.hints[verdict.step];
    } else if (m_attempt.state == State::Right || m_attempt.state == State::Undone) {
        m_attempt.state = State::Undone;
        m_attempt.hint = verdict.hint;
    }
}

} // namespace orrery
