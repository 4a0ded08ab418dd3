#include "inspector/files/DiskWatch.h"

#include "inspector/files/DumpSeries.h"

#include <QDateTime>
#include <QFileInfo>

namespace orrery {

DiskWatch::Stamp DiskWatch::stampOf(const QStringList& paths)
{
    Stamp stamp;
    for (const QString& path : paths) {
        if (const QFileInfo file(path); file.isDir())
            stamp << stampOf(dumpsIn(path));
        else if (file.isFile())
            stamp << file.fileName() << QString::number(file.size())
                  << QString::number(file.lastModified().toMSecsSinceEpoch());
    }
    return stamp;
}

DiskWatch::DiskWatch()
{
    m_pause.setSingleShot(true);
    m_pause.setInterval(std::chrono::milliseconds(250));
    // Not restarted, so that a neighbour that is written all the time cannot put it off for ever.
    const auto lookSoon = [this] {
        if (!m_pause.isActive())
            m_pause.start();
    };
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, lookSoon);
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, lookSoon);
    connect(&m_pause, &QTimer::timeout, this, &DiskWatch::look);
}

void DiskWatch::watch(const QStringList& paths, const Stamp& asRead)
{
    if (const QStringList old = m_watcher.files() + m_watcher.directories(); !old.isEmpty())
        m_watcher.removePaths(old);
    m_paths = paths;
    m_asRead = m_announced = asRead;
    look();
}

bool DiskWatch::hasChanged() const
{
    const Stamp now = stampOf(m_paths);
    return !now.isEmpty() && now != m_asRead;
}

void DiskWatch::look()
{
    // A file that is replaced rather than rewritten drops out of the watch; its folder tells when it is back.
    const QStringList watched = m_watcher.files() + m_watcher.directories();
    for (const QString& path : std::as_const(m_paths)) {
        for (const QString& target : {path, QFileInfo(path).path()}) {
            if (!watched.contains(target) && QFileInfo::exists(target))
                m_watcher.addPath(target);
        }
    }
    if (const Stamp now = stampOf(m_paths); !now.isEmpty() && std::exchange(m_announced, now) != now)
        Q_EMIT changed();
}

} // namespace orrery
