#pragma once

#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Session.h"

namespace orrery {

/// Keeps a file up to date with a learner's world.
class WorldKeeper {
public:
    explicit WorldKeeper(Session& session);
    Q_DISABLE_COPY_MOVE(WorldKeeper)
    ~WorldKeeper();

    /// Writes it soon, off the GUI thread.
    void keep(const QString& path, SnapshotPtr world);
    /// Writes what is still waiting. False if that fails.
    bool finish();

private:
    void warn(const QString& cause);

    Session& m_session;
    QString m_path;
    SnapshotPtr m_waiting;
    bool m_hasWarned = false;
    std::optional<BackgroundJob> m_job;
};

} // namespace orrery
