#include "inspector/lessons/Tutor.h"

#include "ecs/base/Named.h"
#include "inspector/lessons/Grading.h"
#include "inspector/sdk/ValueText.h"

namespace orrery {

Tutor::Tutor(Debugger& debugger, Document& document, QSettings& settings)
    : m_debugger(debugger), m_document(document), m_settings(settings), m_job([this](const QString& message) {
          m_attempt = {.state = Attempt::State::Wrong, .hint = message};
          Q_EMIT attemptChanged();
      })
{
}

bool Tutor::hasLessonWorld() const
{
    return m_lesson && m_document.isExample() && m_document.path() == m_lesson->worldPath();
}

bool Tutor::showsAnswer() const
{
    return m_attempt.state == Attempt::State::Right || m_attempt.choice >= 0 ||
           (!step().task && step().choices.isEmpty());
}

void Tutor::begin(Lesson lesson)
{
    m_lesson = std::make_shared<const Lesson>(std::move(lesson));
    m_progress = LessonProgress::load(m_settings, m_lesson->folder);
    const auto& steps = m_lesson->steps;
    const auto last = std::ranges::find(steps, m_progress.step, &LessonStep::heading);
    m_step = last == steps.end() || m_progress.isComplete ? 0 : static_cast<std::size_t>(last - steps.begin());
    if (m_step == 0)
        m_progress.passed.clear();
    Q_EMIT lessonChanged();
    openWorld({});
}

std::vector<MadeEdit> Tutor::learnersEdits() const
{
    const std::vector<MadeEdit>& edits = m_debugger.moment().work->edits;
    return {edits.begin() + static_cast<std::ptrdiff_t>(std::min(m_givenEdits, edits.size())), edits.end()};
}

void Tutor::resetWorld()
{
    const auto onReturn = [this, lesson = m_lesson, progress = m_progress, solved = m_solved, given = m_givenEdits] {
        if (m_lesson != lesson)
            return;
        m_progress = progress;
        m_solved = solved;
        m_givenEdits = given;
        goToStep(m_step);
    };
    openWorld(Document::Undoable{tr("Reset"), onReturn});
}

void Tutor::openWorld(std::optional<Document::Undoable> undoable)
{
    for (const LessonStep& later : std::span(m_lesson->steps).subspan(m_step)) {
        if (later.task)
            m_progress.passed.removeAll(later.heading);
    }
    m_solved.clear();
    std::deque actions(m_lesson->opening.begin(), m_lesson->opening.end());
    for (const LessonStep& earlier : std::span(m_lesson->steps).first(m_step)) {
        if (earlier.task) {
            std::ranges::copy(earlier.task->solution, std::back_inserter(actions));
            m_solved << earlier.heading;
        }
    }
    goToStep(m_step);
    const auto handOver = [this] {
        m_givenEdits = m_debugger.moment().work->edits.size();
        m_debugger.finishReplacing();
    };
    m_document.open(
        {.paths = {m_lesson->worldPath()}, .isExample = true, .lesson = m_lesson->folder},
        [this, actions, handOver] { play(actions, handOver); }, std::move(undoable));
}

void Tutor::leave()
{
    ++m_visit;
    m_job.cancel();
    m_lesson.reset();
    Q_EMIT lessonChanged();
}

void Tutor::goToStep(std::size_t index)
{
    ++m_visit;
    m_job.cancel();
    m_step = index;
    m_attempt = {};
    if (step().task && m_progress.passed.contains(step().heading))
        m_attempt.state = Attempt::State::Right;
    m_progress.step = step().heading;
    m_progress.store(m_settings, m_lesson->folder);
    Q_EMIT stepChanged();
}

void Tutor::predict(qsizetype choice)
{
    m_attempt = {choice == step().rightChoice ? Attempt::State::Right : Attempt::State::Wrong, choice};
    markPassed();
    Q_EMIT attemptChanged();
}

void Tutor::check()
{
    Q_EMIT m_debugger.commitRequested();
    if (const std::optional<LessonTask>& task = step().task; task && !task->savesQueryAs.empty())
        m_debugger.apply(edit::SaveQuery{task->savesQueryAs, m_debugger.shownQuery()});
    m_debugger.whenSettled([this, visit = m_visit] {
        if (visit == m_visit)
            grade();
    });
}

void Tutor::showMe()
{
    std::deque<LessonAction> actions;
    for (const LessonStep& one : std::span(m_lesson->steps).first(m_step + 1)) {
        const bool wasSkipped = !m_progress.passed.contains(one.heading) && !m_solved.contains(one.heading);
        if (one.task && (&one == &step() ? m_attempt.state != Attempt::State::Right : wasSkipped)) {
            std::ranges::copy(one.task->solution, std::back_inserter(actions));
            m_solved << one.heading;
        }
    }
    m_attempt.showsSolution = true;
    Q_EMIT attemptChanged();
    Q_EMIT m_debugger.commitRequested(); // A script that is still being typed would hide the solution's.
    m_debugger.submit(request::SetPlaying{false});
    play(std::move(actions), [this, visit = m_visit] {
        if (visit != m_visit)
            return;
        const std::optional<LessonTask>& task = step().task;
        if (const SavedQuery* query =
                task ? detail::findNamed(m_debugger.world().info().queries, task->savesQueryAs) : nullptr)
            m_debugger.show({"query", toQt(query->text)});
        grade();
    });
}

void Tutor::markPassed()
{
    if (!m_progress.passed.contains(step().heading))
        m_progress.passed << step().heading;
    m_progress.isComplete =
        m_progress.isComplete || std::ranges::all_of(m_lesson->steps, [this](const LessonStep& one) {
            return !one.task || m_progress.passed.contains(one.heading);
        });
    m_progress.store(m_settings, m_lesson->folder);
}

/// Each action is worked out from the world that the one before it left.
void Tutor::play(std::deque<LessonAction> actions, const std::function<void()>& then)
{
    m_debugger.whenSettled([this, actions = std::move(actions), then]() mutable {
        if (actions.empty()) {
            if (then)
                then();
            return;
        }
        try {
            for (Request& request : actions.front()(m_debugger.world()))
                m_debugger.submit(std::move(request));
        } catch (const Error& error) {
            m_attempt.state = Attempt::State::Wrong;
            m_attempt.hint = tr("The solution no longer fits this world; Reset brings the lesson's back. %1")
                                 .arg(toQt(error.what()));
            m_debugger.finishReplacing();
            Q_EMIT attemptChanged();
            return;
        }
        actions.pop_front();
        play(std::move(actions), then);
    });
}

void Tutor::grade()
{
    m_attempt.state = Attempt::State::Checking;
    Q_EMIT attemptChanged();
    // A system that is half done cannot be run on from.
    const Moment& moment = m_debugger.moment();
    m_job.restart([this, lesson = m_lesson, index = m_step, &catalog = m_debugger.catalog(),
                   world = moment.pause ? moment.recorded()->snapshot() : moment.world](const std::stop_token& stop) {
        const std::optional<LessonTask>& task = lesson->steps[index].task;
        return [this, hint = task ? toQt(gradeTask(*lesson, *task, catalog, world, stop)) : QString()] {
            m_attempt.state = hint.isEmpty() ? Attempt::State::Right : Attempt::State::Wrong;
            m_attempt.hint = hint;
            if (hint.isEmpty())
                markPassed();
            Q_EMIT attemptChanged();
        };
    });
}

} // namespace orrery
