#pragma once

#include "inspector/lessons/Grading.h"
#include "inspector/lessons/Progress.h"
#include "inspector/lessons/Shelf.h"
#include "inspector/lessons/WorldKeeper.h"
#include "inspector/session/Document.h"

#include <deque>

namespace orrery {

/// Takes the learner through one lesson at a time: it opens the world, grades tasks, plays solutions and remembers.
/// Verdicts are about the world that Save would write, and follow it as it changes.
class Tutor final : public QObject {
    Q_OBJECT

public:
    /// What has happened on the step on show.
    struct Attempt {
        enum class State : std::uint8_t {
            Open,
            Checking,
            Wrong,
            Right,
            Changed, ///< It was wrong, in a world that has changed since.
            Undone,  ///< It was right, and is no longer.
            Noted,   ///< Only the teacher can tell.
        };

        State state = State::Open;
        qsizetype choice = -1;
        QString hint = {};
        bool showsSolution = false;
    };

    Tutor(Debugger& debugger, Document& document, QSettings& settings);

    /// Null between lessons.
    [[nodiscard]] const Lesson* lesson() const { return m_lesson.get(); }
    [[nodiscard]] const LessonShelf& shelf() const { return m_shelf; }
    /// The folder of the last that was open, or of the next if that one of Orrery's is complete. Empty for none.
    [[nodiscard]] QString lessonToGoOnWith() const;
    [[nodiscard]] std::size_t stepIndex() const { return m_step; }
    [[nodiscard]] const LessonStep& step() const { return m_lesson->steps[m_step]; }
    [[nodiscard]] const Attempt& attempt() const { return m_attempt; }
    [[nodiscard]] const LessonProgress& progress() const { return m_progress; }
    /// Whether the open world is the lesson's own, and has been given no file.
    [[nodiscard]] bool hasLessonWorld() const;
    [[nodiscard]] bool showsAnswer() const;
    [[nodiscard]] bool needsChecking() const;
    /// Whether its task is done now, or its prediction made.
    [[nodiscard]] bool isTicked(const LessonStep& step) const;

    [[nodiscard]] bool showsSummary() const { return m_showsSummary; }
    /// With the summary on show, one for each task, and the world that they are about. That is null until they come.
    [[nodiscard]] const std::vector<TaskVerdict>& verdicts() const { return m_verdicts; }
    [[nodiscard]] const SnapshotPtr& judgedWorld() const { return m_judged; }

    /// These two replace the open world without asking. It goes on where the learner left off, in their world.
    void begin(Lesson lesson);
    /// The world as the step on show expects it: the lesson's own, with the solutions of the steps before. Undo takes
    /// it back.
    void resetWorld();
    /// What that would take away.
    [[nodiscard]] std::vector<MadeEdit> learnersEdits() const;
    /// Whether the lesson will open with the world as it is now, so that closing it loses nothing.
    bool keepWork();

    void leave();
    void goToStep(std::size_t index);
    void showSummary();
    void predict(qsizetype choice);
    void check();

    /// Does the task, and any earlier ones that were skipped, or gives the prediction's answer.
    void showMe();

Q_SIGNALS:
    void lessonChanged();
    void stepChanged();
    void attemptChanged();

private:
    /// Tells one state of the world from another.
    using Version = std::tuple<MomentId, std::uint64_t, std::uint64_t>;

    /// Tells one program from another: the edits, and which systems are on, since one that fails is switched off.
    using Program = std::tuple<std::uint64_t, std::uint64_t, std::vector<bool>>;

    /// How the open world came to the learner.
    struct Handed {
        QStringList solved = {}; ///< Steps whose solutions the tutor has played in it.
        std::size_t edits = 0;   ///< Those that it had then.
        bool isLearners = false; ///< Otherwise it is any file, which is not kept, and not run before a Check.
    };

    [[nodiscard]] Version version() const;
    void openStart(std::optional<Document::Undoable> undoable);
    void openWorld(Document::Files files, const std::deque<LessonAction>& actions, const QStringList& solved,
                   const QStringList& reopened, std::optional<Document::Undoable> undoable);
    void keepWorld();
    void noteShown(const LessonStep& step);
    void storeProgress();
    void applyWhatIsTyped();
    void play(std::deque<LessonAction> actions, const std::function<void()>& then);
    void followWorld();
    void askForVerdict();
    void grade();
    void takeVerdicts(std::vector<TaskVerdict> verdicts, bool wasAsked, bool isOutdated);
    void judgeAttempt(const TaskVerdict& verdict, bool wasAsked, bool isOutdated);

    Debugger& m_debugger;
    Document& m_document;
    QSettings& m_settings;
    LessonShelf m_shelf;
    std::shared_ptr<const Lesson> m_lesson;
    QString m_keptPath;
    std::size_t m_step = 0;
    bool m_showsSummary = false;
    Attempt m_attempt;
    LessonProgress m_progress;
    Handed m_handed;
    std::vector<TaskVerdict> m_verdicts;
    SnapshotPtr m_judged;
    std::optional<Version> m_kept; // Of the open world, when that was last kept.
    Program m_judgedProgram;
    Version m_followed;
    std::uint64_t m_visit = 0; // Rises with each change of step, so that late answers are told apart.
    QTimer m_rest;             // Between looks at a world that plays.
    WorldKeeper m_keeper;
    BackgroundJob m_job;
};

} // namespace orrery
