#include "inspector/lessons/making/DraftEditor.h"

#include "ecs/serial/WorldFile.h"
#include "inspector/lessons/Package.h"
#include "inspector/lessons/making/DoneTask.h"
#include "inspector/lessons/making/Proposals.h"
#include "inspector/sdk/ValueText.h"

#include <QDir>

namespace orrery {
namespace {

/// Replacing one edition by the other would lose the solutions, or give them away.
void requireSameEdition(const QString& path, Edition edition, const Catalog& catalog)
{
    bool isAssignment = false;
    try {
        isAssignment = Lesson::load(catalog, path).isAssignment;
    } catch (const Error&) {
        return; // No lesson is there.
    }
    if (isAssignment != (edition == Edition::Assignment)) {
        const QString cause = isAssignment ? DraftEditor::tr("%1 is a file for students, and must not get solutions.")
                                           : DraftEditor::tr("%1 is a teacher's copy, and would lose its solutions.");
        throw Error(
            (cause.arg(QFileInfo(path).fileName()) + ' ' + DraftEditor::tr("Choose another name.")).toStdString());
    }
}

} // namespace

DraftEditor::DraftEditor(Debugger& debugger, Document& document, const QString& draftsFolder)
    : m_debugger(debugger), m_document(document), m_trialFolder(draftsFolder + "/trial"),
      m_store(draftsFolder,
              [this](const QString& cause) {
                  Q_EMIT noticed({Notice::Level::Error, tr("The draft could not be kept: %1").arg(cause)});
              }),
      m_reviewing([this](const QString& message) { Q_EMIT noticed({Notice::Level::Error, message}); }),
      m_job([this](const QString& message) { fail(message); })
{
    m_job.setTitle(tr("Working on the lesson"), [this] { setWorking(false); });
    connect(&debugger, &Session::worldOpened, this, [this] { m_hasTaskWorld = false; });
}

DraftEditor::~DraftEditor()
{
    try {
        blockSignals(true);
        close();
    } catch (const std::exception& error) {
        qWarning("The lesson's draft could not be kept: %s", error.what());
    }
}

StepReview DraftEditor::reviewOf(std::size_t step) const
{
    StepReview found = step < m_reviews.size() ? m_reviews[step] : StepReview();
    if (const QString inTexts = problemInTexts(*m_draft, step, m_debugger.catalog()); !inTexts.isEmpty())
        found.problem = inTexts;
    return found;
}

/// The start, as Save would write it; or for a recording or a game, the moment on show.
void DraftEditor::withOpenWorld(std::function<void(const SnapshotPtr&)> use)
{
    Q_EMIT m_debugger.commitRequested();
    m_debugger.whenSettled([this, use = std::move(use)] {
        const Moment& moment = m_debugger.moment();
        if (!moment.work)
            use(moment.world);
        else
            use(moment.work->editedMoment ? moment.work->editedMoment : moment.work->start);
    });
}

void DraftEditor::beginFromOpenWorld()
{
    withOpenWorld([this](const SnapshotPtr& world) {
        work([this, world](const std::stop_token&) {
            return [this, draft = LessonDraft::startingFrom(worldText(*world))] {
                m_store.openNew();
                adopt(draft);
            };
        });
    });
}

void DraftEditor::takeOpenWorldAsStart()
{
    withOpenWorld([this](const SnapshotPtr& world) {
        work([this, world](const std::stop_token&) {
            return [this, json = worldText(*world)] {
                edit(Change::Steps, [&json](LessonDraft& draft) {
                    draft.startJson = json;
                    draft.extra.take("opening"); // The open world has had it.
                });
                Q_EMIT noticed({Notice::Level::Info, tr("The lesson now starts with the open world.")});
            };
        });
    });
}

void DraftEditor::beginFromLesson(const QString& path)
{
    work([this, path, &catalog = m_debugger.catalog()](const std::stop_token&) {
        return [this, draft = LessonDraft::ofLesson(catalog, path)] {
            m_store.openNew();
            adopt(draft);
        };
    });
}

void DraftEditor::resume(const QString& draftPath)
{
    try {
        adopt(m_store.open(draftPath));
    } catch (const Error& error) {
        fail(toQt(error.what()));
    }
}

void DraftEditor::adopt(LessonDraft draft)
{
    m_draft = std::make_unique<LessonDraft>(std::move(draft));
    m_isUnsaved = false;
    m_hasTaskWorld = false;
    m_queryAtStart = m_debugger.shownQuery();
    review();
    Q_EMIT stepsChanged();
}

bool DraftEditor::close()
{
    try {
        if (m_draft && m_isUnsaved)
            m_store.keep(*m_draft);
    } catch (const Error& error) {
        fail(tr("The draft could not be kept: %1").arg(toQt(error.what())));
        return false;
    }
    m_job.cancel();
    m_reviewing.cancel();
    m_store.close();
    m_draft.reset();
    m_isWorking = false;
    Q_EMIT stepsChanged();
    return true;
}

void DraftEditor::discard()
{
    m_store.forget();
    m_isUnsaved = false;
    close();
}

void DraftEditor::edit(Change change, const std::function<void(LessonDraft&)>& apply)
{
    if (!m_draft)
        return;
    apply(*m_draft);
    m_isUnsaved = true;
    m_store.keepSoon(*m_draft);
    if (change != Change::Texts)
        review();
    if (change == Change::Steps)
        Q_EMIT stepsChanged();
    Q_EMIT statusChanged();
}

void DraftEditor::review()
{
    m_reviews.clear();
    m_reviewing.restart([this, draft = *m_draft, &catalog = m_debugger.catalog()](const std::stop_token& stop) {
        return [this, reviews = reviewTasks(draft, catalog, stop)] {
            m_reviews = reviews;
            Q_EMIT statusChanged();
        };
    });
}

void DraftEditor::openStart()
{
    openWorld(0, {});
}

void DraftEditor::beginTask(std::size_t step)
{
    openWorld(step, [this, step] { markBeingDone(step); });
}

void DraftEditor::amendTask(std::size_t step)
{
    openWorld(step + 1, [this, step] { markBeingDone(step); });
}

void DraftEditor::markBeingDone(std::size_t step)
{
    m_hasTaskWorld = true;
    m_queryAtStart = m_debugger.shownQuery();
    edit(Change::Steps, [step](LessonDraft& draft) {
        for (std::size_t index = 0; index < draft.steps.size(); ++index)
            draft.steps[index].isBeingDone = index == step;
    });
}

void DraftEditor::openWorld(std::size_t step, std::function<void()> onOpened)
{
    if (!m_draft)
        return;
    const auto edits = [this] {
        const std::shared_ptr<const Work>& made = m_debugger.moment().work;
        return std::tuple(made ? made->startRevision : 0, made ? made->runRevision : 0, m_debugger.drafts());
    };
    work([this, step, edits, agreed = edits(), onOpened = std::move(onOpened), draft = *m_draft, folder = freshFolder(),
          &catalog = m_debugger.catalog()](const std::stop_token& stop) {
        const QString path = folder + '/' + fileStemFor(draft.title) + ".world.json";
        saveFile(path, writerOf(worldText(*Rehearsal(catalog, draft, step, stop).world())));
        return [=, this] {
            if (edits() == agreed)
                m_document.open({.paths = {path}, .isExample = true}, onOpened);
            else
                fail(tr("The lesson's world was not opened, so that the edits made meanwhile are not lost."));
        };
    });
}

void DraftEditor::finishTask(std::size_t step, std::uint32_t frames)
{
    Q_EMIT m_debugger.commitRequested();
    m_debugger.submit(request::SetPlaying{false});
    m_debugger.whenSettled([this, step, frames] {
        const Moment& moment = m_debugger.moment();
        if (!m_draft || step >= m_draft->steps.size() || !m_draft->steps[step].isBeingDone)
            return;
        if (!moment.work) {
            fail(tr("What is open now is not the task's world. Start the task again."));
            return;
        }
        const std::string& query = m_debugger.shownQuery();
        const DoneTask done{moment.work, moment.recorded()->snapshot(), query == m_queryAtStart ? "" : query, frames};
        work([this, step, done, draft = *m_draft, &catalog = m_debugger.catalog()](const std::stop_token& stop) {
            return [this, step, done, made = stepWithTask(draft, step, done, catalog, stop)] {
                edit(Change::Steps, [&](LessonDraft& own) { own.steps[step] = made; });
                // The draft has those edits now, so the window need not ask about them.
                const std::shared_ptr<const Work>& now = m_debugger.moment().work;
                if (now && now->start == done.work->start && now->runRevision == done.work->runRevision &&
                    m_debugger.drafts().empty() && m_document.isExample())
                    openWorld(step + 1, {});
                Q_EMIT taskFinished();
            };
        });
    });
}

void DraftEditor::addQueryCheck(std::size_t step, const QString& query)
{
    work([this, step, query, draft = *m_draft, &catalog = m_debugger.catalog()](const std::stop_token& stop) {
        return [this, step,
                check = checkFromQuery(query.toStdString(), Rehearsal(catalog, draft, step + 1, stop).world())] {
            edit(Change::Checks, [&](LessonDraft& own) { own.steps[step].checks.push_back(check); });
            Q_EMIT checkAdded();
        };
    });
}

void DraftEditor::save(const QString& path, const QString& assignmentPath)
{
    const QString students = assignmentPath.isEmpty() ? m_draft->assignmentPath : assignmentPath;
    if (!students.isEmpty() && isSameFile(path, students)) {
        fail(tr("The teacher's copy and the students' file need different names. Nothing was saved."));
        return;
    }
    work([this, path, assignmentPath, students, draft = *m_draft, folder = freshFolder(),
          &catalog = m_debugger.catalog()](const std::stop_token& stop) {
        requireFinished(draft, catalog, stop);
        requireSameEdition(path, Edition::Whole, catalog);
        if (!assignmentPath.isEmpty())
            requireSameEdition(assignmentPath, Edition::Assignment, catalog);
        draft.writeLesson(folder);
        const Lesson lesson = Lesson::load(catalog, folder);
        saveFile(path, writerOf(packLesson(lesson, Edition::Whole, catalog, stop)));
        QString report = tr("Saved %1, with the solutions.").arg(QDir::toNativeSeparators(path));
        if (!assignmentPath.isEmpty()) {
            saveFile(assignmentPath, writerOf(packLesson(lesson, Edition::Assignment, catalog, stop)));
            report = tr("Hand out %1.\nKeep %2 to yourself, for grading.")
                         .arg(QFileInfo(assignmentPath).fileName(), QFileInfo(path).fileName());
        }
        return [this, path, students, report] {
            m_draft->savedPath = path;
            m_draft->assignmentPath = students;
            m_isUnsaved = false;
            m_store.forget();
            Q_EMIT noticed({Notice::Level::Info, report});
        };
    });
}

void DraftEditor::prepareTrial()
{
    work(
        [this, draft = *m_draft, folder = m_trialFolder, &catalog = m_debugger.catalog()](const std::stop_token& stop) {
            requireFinished(draft, catalog, stop);
            QDir(folder).removeRecursively();
            draft.writeLesson(folder);
            return [this, folder] { Q_EMIT readyToTry(folder); };
        });
}

void DraftEditor::work(BackgroundJob::Work job)
{
    setWorking(true);
    m_job.restart([this, job = std::move(job)](const std::stop_token& stop) {
        return [this, finish = job(stop)] {
            setWorking(false);
            finish();
        };
    });
}

void DraftEditor::setWorking(bool isWorking)
{
    m_isWorking = isWorking;
    Q_EMIT statusChanged();
}

void DraftEditor::fail(const QString& message)
{
    setWorking(false);
    Q_EMIT noticed({Notice::Level::Error, message});
}

QString DraftEditor::freshFolder()
{
    if (!m_scratch)
        m_scratch = std::make_unique<QTemporaryDir>();
    const QString folder = m_scratch->filePath(QString::number(++m_scratchCount));
    QDir().mkpath(folder);
    return folder;
}

} // namespace orrery
