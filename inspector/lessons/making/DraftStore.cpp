#include "inspector/lessons/making/DraftStore.h"

#include "inspector/files/Outputs.h"
#include "inspector/lessons/Lesson.h"

#include <QDir>
#include <QUuid>

namespace orrery {

DraftStore::DraftStore(QString folder, std::function<void(const QString&)> onError)
    : m_folder(std::move(folder)), m_onError(std::move(onError)), m_job(std::make_unique<BackgroundJob>(m_onError))
{
}

std::vector<DraftStore::Entry> DraftStore::entries() const
{
    std::vector<Entry> found;
    for (const QFileInfo& file : QDir(m_folder).entryInfoList({"*.draft"}, QDir::Files, QDir::Time)) {
        QLockFile inUse(file.filePath() + ".lock");
        inUse.setStaleLockTime(0);
        if (!inUse.tryLock() && inUse.error() == QLockFile::LockFailedError)
            continue;
        QFile text(file.filePath());
        const QString title = text.open(QIODevice::ReadOnly) ? LessonDraft::titleIn(text.readLine()) : QString();
        found.push_back({file.filePath(), title, file.lastModified()});
    }
    return found;
}

bool DraftStore::lock(const QString& path)
{
    close();
    QDir().mkpath(m_folder);
    QLockFile& claim = m_lock.emplace(path + ".lock");
    claim.setStaleLockTime(0);
    m_path = path;
    return claim.tryLock() || claim.error() != QLockFile::LockFailedError;
}

void DraftStore::openNew()
{
    lock(m_folder + '/' + QUuid::createUuid().toString(QUuid::Id128) + ".draft");
}

LessonDraft DraftStore::open(const QString& path)
{
    try {
        if (!lock(path))
            throw Error("another window has it open");
        return LessonDraft::ofJson(std::string(lessonFileText(path).text()));
    } catch (const Error& error) {
        close();
        throw Error("Cannot open the draft " + path.toStdString() + ": " + error.what());
    }
}

void DraftStore::close()
{
    stopWriting();
    m_lock.reset();
    m_path.clear();
}

void DraftStore::keepSoon(const LessonDraft& draft)
{
    m_job->refresh([draft, path = m_path](const std::stop_token&) -> BackgroundJob::Finish {
        saveFile(path, writerOf(draft.json()));
        return [] {};
    });
}

void DraftStore::keep(const LessonDraft& draft)
{
    stopWriting();
    QDir().mkpath(m_folder);
    saveFile(m_path, writerOf(draft.json()));
}

void DraftStore::forget()
{
    stopWriting();
    QFile::remove(m_path);
}

/// Waits, so that an older draft cannot land on a newer one.
void DraftStore::stopWriting()
{
    m_job = std::make_unique<BackgroundJob>(m_onError);
}

} // namespace orrery
