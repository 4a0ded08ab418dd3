#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

namespace orrery {

/// Tells when files, or the dumps in a folder, are no longer as they were read or written.
class DiskWatch final : public QObject {
    Q_OBJECT

public:
    /// The names, sizes and times of the files that exist.
    using Stamp = QStringList;
    static Stamp stampOf(const QStringList& paths);

    DiskWatch();

    void watch(const QStringList& paths, const Stamp& asRead);

    /// Looks at the disk now. Files that are all gone count as unchanged, since there is nothing to reload.
    [[nodiscard]] bool hasChanged() const;

Q_SIGNALS:
    /// Once for each new state, when the writing has paused.
    void changed();

private:
    void look();

    QFileSystemWatcher m_watcher;
    QTimer m_pause;
    QStringList m_paths;
    Stamp m_asRead;
    Stamp m_announced;
};

} // namespace orrery
