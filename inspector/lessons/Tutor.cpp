// The part of Tutor that opens worlds, goes through steps and plays solutions.
#include "inspector/lessons/Tutor.h"

#include "ecs/base/Named.h"
#include "inspector/sdk/ValueText.h"

#include <QSettings>

namespace orrery {
namespace {

constexpr const char* lastLessonKey = "lessons/last";

} // namespace

Tutor::Tutor(Debugger& debugger, Document& document, QSettings& settings)
    : m_debugger(debugger), m_document(document), m_settings(settings), m_shelf(settings), m_keeper(debugger, document),
      m_job([this](const QString& message) {
          m_verdicts.clear();
          m_judged.reset();
          m_attempt = {.state = Attempt::State::Wrong, .hint = message};
          Q_EMIT attemptChanged();
      })
{
    m_rest.setSingleShot(true);
    m_rest.setInterval(std::chrono::seconds(1));
    connect(&m_rest, &QTimer::timeout, this, &Tutor::followWorld);
    connect(&debugger, &Session::momentChanged, this, &Tutor::followWorld);
    connect(&debugger, &Session::statusChanged, this, &Tutor::followWorld);
    connect(&document, &Document::changed, this, [this] {
        if (!hasLessonWorld() && !m_debugger.status().playing)
            keepWorld();
    });
    connect(&debugger, &Session::shownQueryChanged, this, [this] {
        if (const LessonTask* task = m_lesson && step().task ? &*step().task : nullptr;
            task && !task->savesQueryAs.empty()) {
            if (m_attempt.state == Attempt::State::Wrong)
                m_attempt.state = Attempt::State::Changed;
            Q_EMIT attemptChanged();
        }
    });
    connect(&debugger, &Session::worldOpened, this, [this] {
        m_handed = {};
        m_kept.reset();
        m_job.cancel();
        m_verdicts.clear();
        m_judged.reset();
        m_showsSummary = false;
        if (m_lesson && step().task)
            m_attempt = {};
        if (m_lesson)
            Q_EMIT stepChanged();
    });
}

QString Tutor::lessonToGoOnWith() const
{
    QString folder = m_settings.value(lastLessonKey).toString();
    if (LessonProgress::load(m_settings, folder).isComplete)
        folder = lessonAfter(folder);
    try {
        return folder.isEmpty() || lessonTitle(folder).isEmpty() ? QString() : folder;
    } catch (const Error&) {
        return {}; // It has been moved or removed.
    }
}

bool Tutor::hasLessonWorld() const
{
    return m_lesson && m_document.files().lesson == m_lesson->folder;
}

bool Tutor::showsAnswer() const
{
    return m_attempt.state == Attempt::State::Right || m_attempt.choice >= 0 ||
           (!step().task && step().choices.isEmpty());
}

void Tutor::begin(Lesson lesson)
{
    m_keeper.finish();
    m_handed = {};
    m_verdicts.clear();
    m_lesson = std::make_shared<const Lesson>(std::move(lesson));
    m_settings.setValue(lastLessonKey, m_lesson->folder);
    m_keptPath = m_shelf.worldPath(*m_lesson);
    m_progress = LessonProgress::load(m_settings, m_lesson->folder);
    m_progress.follow(*m_lesson);
    const std::optional<Document::Files> kept = WorldKeeper::filesAt(m_keptPath);
    const auto& steps = m_lesson->steps;
    const auto last = std::ranges::find(steps, m_progress.step, &LessonStep::heading);
    const bool startsAnew = last == steps.end() || (m_progress.isComplete && !kept);
    m_step = startsAnew ? 0 : static_cast<std::size_t>(last - steps.begin());
    m_showsSummary = false;
    m_attempt = {};
    Q_EMIT lessonChanged();
    if (kept)
        openWorld(*kept, {}, {}, {}, {});
    else
        openStart({});
}

std::vector<MadeEdit> Tutor::learnersEdits() const
{
    const std::vector<MadeEdit>& edits = m_debugger.moment().work->edits;
    return {edits.begin() + static_cast<std::ptrdiff_t>(std::min(m_handed.edits, edits.size())), edits.end()};
}

bool Tutor::keepWork()
{
    if (m_document.files().lesson.isEmpty() || !m_debugger.drafts().empty())
        return false;
    keepWorld();
    // After leaving the lesson, its world is safe until it is edited again.
    const Version now = version();
    return m_kept && std::get<1>(*m_kept) == std::get<1>(now) && std::get<2>(*m_kept) == std::get<2>(now) &&
           m_keeper.finish();
}

/// Once it has a file of its own, only what is saved is kept, so that Discard discards.
void Tutor::keepWorld()
{
    if (m_handed.isLearners && (hasLessonWorld() || !m_document.isModified()) && m_kept != version()) {
        m_kept = version();
        m_keeper.keep(m_keptPath);
    }
}

void Tutor::resetWorld()
{
    const auto onReturn = [this, lesson = m_lesson, passed = m_progress.passed, handed = m_handed] {
        if (m_lesson != lesson)
            return;
        m_progress.passed = passed;
        m_handed = handed;
        goToStep(m_step);
        followWorld();
    };
    ++m_progress.record.resets;
    openStart(Document::Undoable{tr("Reset"), onReturn});
}

void Tutor::openStart(std::optional<Document::Undoable> undoable)
{
    std::deque actions(m_lesson->opening.begin(), m_lesson->opening.end());
    QStringList solved;
    QStringList reopened;
    for (std::size_t index = 0; index < m_lesson->steps.size(); ++index) {
        const LessonStep& one = m_lesson->steps[index];
        if (one.task && index < m_step && !m_lesson->isAssignment) {
            std::ranges::copy(one.task->solution, std::back_inserter(actions));
            solved << one.heading;
            noteShown(one);
        } else if (one.task || m_step == 0) {
            reopened << one.heading;
        }
    }
    openWorld({{m_lesson->worldPath()}}, actions, solved, reopened, std::move(undoable));
}

void Tutor::openWorld(Document::Files files, const std::deque<LessonAction>& actions, const QStringList& solved,
                      const QStringList& reopened, std::optional<Document::Undoable> undoable)
{
    goToStep(m_step);
    const auto handOver = [this, lesson = m_lesson, solved, isReset = undoable.has_value()] {
        m_debugger.finishReplacing();
        if (m_lesson != lesson)
            return;
        m_handed = {solved, m_debugger.moment().work->edits.size(), true};
        m_followed = version();
        if (isReset)
            keepWorld();
        goToStep(m_step);
    };
    files.isExample = true;
    files.lesson = m_lesson->folder;
    const auto onOpened = [this, lesson = m_lesson, actions, reopened, handOver] {
        // No sooner, since a late verdict on the old world would pass them again.
        if (m_lesson == lesson)
            m_progress.passed.removeIf([&reopened](const QString& heading) { return reopened.contains(heading); });
        play(actions, handOver);
    };
    m_document.open(files, [this, onOpened] { m_debugger.whenSettled(onOpened); }, std::move(undoable));
}

void Tutor::leave()
{
    if (m_followed != version())
        keepWorld();
    ++m_visit;
    m_job.cancel();
    m_lesson.reset();
    m_handed = {};
    m_showsSummary = false;
    Q_EMIT lessonChanged();
}

void Tutor::goToStep(std::size_t index)
{
    ++m_visit;
    m_step = index;
    m_showsSummary = false;
    m_attempt = {};
    const std::optional<LessonTask>& task = step().task;
    if (task && isTicked(step())) {
        m_attempt.state = task->checks.empty() ? Attempt::State::Noted : Attempt::State::Right;
    } else if (const qsizetype choice = step().choices.indexOf(m_progress.record.predictions.value(step().heading));
               choice >= 0 && m_lesson->isAssignment) {
        m_attempt = {Attempt::State::Noted, choice};
    }
    m_progress.step = step().heading;
    storeProgress();
    Q_EMIT stepChanged();
    // Otherwise the verdict would stand beside another query, and Check would save that one in its place.
    if (const SavedQuery* query =
            task ? detail::findNamed(m_debugger.world().info().queries, task->savesQueryAs) : nullptr)
        m_debugger.show({"query", toQt(query->text)});
    if (m_handed.isLearners || m_judged)
        grade();
}

void Tutor::showSummary()
{
    Q_EMIT m_debugger.commitRequested();
    m_debugger.submit(request::SetPlaying{false});
    // A query that was typed for this step and never checked is the learner's answer.
    if (!m_showsSummary && needsChecking() && !m_debugger.shownQuery().empty())
        applyWhatIsTyped();
    m_showsSummary = true;
    m_attempt = {};
    m_judged.reset();
    m_job.cancel();
    m_debugger.whenSettled([this, visit = ++m_visit] {
        if (visit == m_visit)
            grade();
    });
    Q_EMIT stepChanged();
}

void Tutor::predict(qsizetype choice)
{
    m_attempt = {choice == step().rightChoice ? Attempt::State::Right : Attempt::State::Wrong, choice};
    if (step().rightChoice < 0)
        m_attempt.state = Attempt::State::Noted;
    LessonRecord& record = m_progress.record;
    if (!record.predictions.contains(step().heading) && !record.shown.contains(step().heading))
        record.predictions[step().heading] = step().choices[choice];
    m_progress.passed << step().heading;
    storeProgress();
    Q_EMIT attemptChanged();
}

void Tutor::applyWhatIsTyped()
{
    Q_EMIT m_debugger.commitRequested();
    if (const std::optional<LessonTask>& task = step().task; task && !task->savesQueryAs.empty())
        m_debugger.apply(edit::SaveQuery{task->savesQueryAs, m_debugger.shownQuery()});
}

void Tutor::check()
{
    applyWhatIsTyped();
    m_debugger.whenSettled([this, visit = m_visit] {
        if (visit == m_visit)
            askForVerdict();
    });
}

void Tutor::showMe()
{
    if (m_lesson->isAssignment)
        return;
    noteShown(step());
    if (!step().task) {
        predict(step().rightChoice);
        return;
    }
    std::deque<LessonAction> actions;
    for (const LessonStep& one : std::span(m_lesson->steps).first(m_step + 1)) {
        const bool wasSkipped = !m_progress.passed.contains(one.heading) && !m_handed.solved.contains(one.heading);
        if (one.task && (&one == &step() ? m_attempt.state != Attempt::State::Right : wasSkipped)) {
            std::ranges::copy(one.task->solution, std::back_inserter(actions));
            m_handed.solved << one.heading;
            noteShown(one);
        }
    }
    storeProgress();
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
        askForVerdict();
    });
}

/// Looking at it after having found one's own is no help.
void Tutor::noteShown(const LessonStep& step)
{
    if (!m_progress.earned.contains(step.heading) && !m_progress.record.predictions.contains(step.heading))
        m_progress.record.shown << step.heading;
}

void Tutor::storeProgress()
{
    for (QStringList* steps : {&m_progress.passed, &m_progress.earned, &m_progress.record.shown})
        steps->removeDuplicates();
    m_progress.store(m_settings, m_lesson->folder);
}

/// Each action is worked out from the world that the one before it left.
void Tutor::play(std::deque<LessonAction> actions, const std::function<void()>& then)
{
    m_debugger.whenSettled([this, actions = std::move(actions), then]() mutable {
        if (actions.empty()) {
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

} // namespace orrery
