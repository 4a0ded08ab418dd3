#include "inspector/lessons/Shelf.h"

#include "inspector/lessons/Package.h"

#include <QCryptographicHash>
#include <QDir>
#include <QSettings>
#include <QStandardPaths>
#include <QTemporaryDir>

namespace orrery {
namespace {

QString shelfName(const QByteArray& key)
{
    return QCryptographicHash::hash(key, QCryptographicHash::Sha256).toHex().left(16);
}

} // namespace

QString dataFolderFor(const QSettings& settings)
{
    return settings.format() == QSettings::NativeFormat
               ? QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/orrery"
               : QFileInfo(settings.fileName()).absolutePath();
}

QStringList LessonShelf::folders() const
{
    QMultiMap<QString, QString> byTitle;
    for (const QFileInfo& folder : QDir(m_folder + "/lessons").entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        try {
            byTitle.insert(lessonTitle(folder.filePath()).toCaseFolded(), folder.filePath());
        } catch (const Error&) {
            continue; // It is no lesson, and opening its package again mends it.
        }
    }
    return byTitle.values();
}

QString LessonShelf::folderNamed(const QString& name) const
{
    return m_folder + "/lessons/" + name;
}

Lesson LessonShelf::add(Lesson packed) const
{
    const QString folder = folderNamed(shelfName(packed.id.toUtf8()) + (packed.isAssignment ? assignmentEnding : ""));
    QDir().mkpath(folderNamed({}));
    const QTemporaryDir fresh(folderNamed(".new"));
    if (fresh.isValid())
        unpackLesson(packed.package, fresh.path());
    if (!fresh.isValid() || !QDir(folder).removeRecursively() || !QDir().rename(fresh.path(), folder))
        throw Error((packed.package + ": it cannot be added to your lessons in " + folderNamed({})).toStdString());
    packed.folder = folder;
    packed.unpacked.reset();
    return packed;
}

void LessonShelf::remove(const QString& name) const
{
    if (folders().contains(folderNamed(name)))
        QDir(folderNamed(name)).removeRecursively();
}

QString LessonShelf::worldPath(const Lesson& lesson) const
{
    QByteArray key = lesson.folder.toUtf8();
    // Whoever is writing a lesson in a folder wants to see its start after changing it.
    const bool isLoose = !lesson.folder.startsWith(':') && !lesson.folder.startsWith(folderNamed({}));
    if (QFile start(lesson.worldPath()); isLoose && start.open(QIODevice::ReadOnly))
        key += start.readAll();
    return m_folder + "/lesson-worlds/" + shelfName(key) + ".world.json";
}

} // namespace orrery
