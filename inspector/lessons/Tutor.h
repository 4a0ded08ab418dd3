#pragma once

#include "inspector/lessons/Lesson.h"
#include "inspector/lessons/Progress.h"
#include "inspector/session/Document.h"

#include <deque>

namespace orrery {

/// Takes the learner through one lesson at a time: it opens the world, grades tasks, plays solutions and remembers.
class Tutor final : public QObject {
    Q_OBJECT

public:
    /// What has happened on the step on show.
    struct Attempt {
        enum class State : std::uint8_t { Open, Checking, Wrong, Right };

        State state = State::Open;
        qsizetype choice = -1;
        QString hint = {};
        bool showsSolution = false;
    };

    Tutor(Debugger& debugger, Document& document, QSettings& settings);

    /// Null between lessons.
    [[nodiscard]] const Lesson* lesson() const { return m_lesson.get(); }
    [[nodiscard]] std::size_t stepIndex() const { return m_step; }
    [[nodiscard]] const LessonStep& step() const { return m_lesson->steps[m_step]; }
    [[nodiscard]] const Attempt& attempt() const { return m_attempt; }
    [[nodiscard]] const LessonProgress& progress() const { return m_progress; }
    [[nodiscard]] bool hasLessonWorld() const;
    [[nodiscard]] bool showsAnswer() const;

    /// These two replace the open world without asking. It goes on where the learner left off, unless that was the end.
    void begin(Lesson lesson);
    /// The world as the step on show expects it: the lesson's own, with the solutions of the steps before. Undo takes
    /// it back.
    void resetWorld();
    /// What that would take away.
    [[nodiscard]] std::vector<MadeEdit> learnersEdits() const;

    void leave();
    void goToStep(std::size_t index);
    void predict(qsizetype choice);
    void check();

    /// Does the task, and any earlier ones that were skipped.
    void showMe();

Q_SIGNALS:
    void lessonChanged();
    void stepChanged();
    void attemptChanged();

private:
    void openWorld(std::optional<Document::Undoable> undoable);
    void markPassed();
    void play(std::deque<LessonAction> actions, const std::function<void()>& then);
    void grade();

    Debugger& m_debugger;
    Document& m_document;
    QSettings& m_settings;
    std::shared_ptr<const Lesson> m_lesson;
    std::size_t m_step = 0;
    Attempt m_attempt;
    LessonProgress m_progress;
    QStringList m_solved;         // Steps whose solutions the tutor has played in this world.
    std::size_t m_givenEdits = 0; // Those that the world had when it was handed to the learner.
    std::uint64_t m_visit = 0;    // Rises with each change of step, so that late answers are told apart.
    BackgroundJob m_job;
};

} // namespace orrery
