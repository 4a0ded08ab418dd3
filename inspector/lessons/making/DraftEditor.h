#pragma once

#include "inspector/lessons/making/DraftStore.h"
#include "inspector/lessons/making/Review.h"
#include "inspector/session/Document.h"

#include <QTemporaryDir>

namespace orrery {

/// Takes a teacher through making one lesson at a time: it keeps the draft, opens the worlds of its tasks, works out
/// their solutions and checks, and saves.
class DraftEditor final : public QObject {
    Q_OBJECT

public:
    /// What an edit has changed.
    enum class Change : std::uint8_t {
        Texts,
        Checks, ///< They are reviewed again.
        Steps,  ///< Likewise, and `stepsChanged` follows.
    };

    DraftEditor(Debugger& debugger, Document& document, const QString& draftsFolder);
    Q_DISABLE_COPY_MOVE(DraftEditor)
    ~DraftEditor() override;

    /// Null between lessons.
    [[nodiscard]] const LessonDraft* draft() const { return m_draft.get(); }
    [[nodiscard]] std::vector<DraftStore::Entry> keptDrafts() const { return m_store.entries(); }
    /// While it is, the draft must not be edited.
    [[nodiscard]] bool isWorking() const { return m_isWorking; }
    /// Whether the open world is still the one that was opened for the task that is being done.
    [[nodiscard]] bool hasTaskWorld() const { return m_hasTaskWorld; }
    /// Empty until the step has been reviewed as it is now.
    [[nodiscard]] StepReview reviewOf(std::size_t step) const;

    void beginFromOpenWorld();
    void beginFromLesson(const QString& path);
    void resume(const QString& draftPath);
    /// False, having said why, if the draft could not be kept.
    bool close();
    void discard();

    void edit(Change change, const std::function<void(LessonDraft&)>& apply);
    void takeOpenWorldAsStart();

    /// These three replace the open world without asking.
    void openStart();
    void beginTask(std::size_t step);
    void amendTask(std::size_t step);

    void finishTask(std::size_t step, std::uint32_t frames);
    void addQueryCheck(std::size_t step, const QString& query);

    /// With `assignmentPath`, the students' file too.
    void save(const QString& path, const QString& assignmentPath = {});
    /// Writes the lesson to a folder among the drafts, for `readyToTry`.
    void prepareTrial();

Q_SIGNALS:
    void stepsChanged();
    void statusChanged();
    void taskFinished();
    void checkAdded();
    void readyToTry(const QString& folder);
    void noticed(const orrery::Notice& notice);

private:
    void adopt(LessonDraft draft);
    void work(BackgroundJob::Work job);
    void setWorking(bool isWorking);
    void fail(const QString& message);
    void review();
    void withOpenWorld(std::function<void(const SnapshotPtr&)> use);
    /// With the solutions of the steps before that one.
    void openWorld(std::size_t step, std::function<void()> onOpened);
    void markBeingDone(std::size_t step);
    [[nodiscard]] QString freshFolder();

    Debugger& m_debugger;
    Document& m_document;
    QString m_trialFolder;
    std::unique_ptr<LessonDraft> m_draft;
    std::vector<StepReview> m_reviews;
    bool m_isUnsaved = false;
    bool m_isWorking = false;
    bool m_hasTaskWorld = false;
    std::string m_queryAtStart; // Of the task that is being done.
    std::unique_ptr<QTemporaryDir> m_scratch;
    int m_scratchCount = 0;
    DraftStore m_store;
    BackgroundJob m_reviewing;
    BackgroundJob m_job;
};

} // namespace orrery
