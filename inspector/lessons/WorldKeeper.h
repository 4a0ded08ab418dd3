#pragma once

#include "inspector/sdk/BackgroundJob.h"
#include "inspector/session/Document.h"

namespace orrery {

/// Keeps files up to date with a learner's world: its start, for Restart, and the moment that it has reached.
class WorldKeeper {
public:
    WorldKeeper(Session& session, const Document& document);
    Q_DISABLE_COPY_MOVE(WorldKeeper)
    ~WorldKeeper();

    /// What to open to get back the world that was kept at that path, if one was.
    static std::optional<Document::Files> filesAt(const QString& path);

    /// Writes the open world soon, off the GUI thread.
    void keep(const QString& path);
    /// Writes what is still waiting. False if that fails.
    bool finish();

private:
    struct Kept {
        QString path;
        SnapshotPtr start;
        SnapshotPtr later; ///< Null if no frame has run.
        bool hasRunEdits = false;

        void write(const std::stop_token& stop) const;
    };

    void warn(const QString& cause);

    Session& m_session;
    const Document& m_document;
    std::shared_ptr<const Kept> m_waiting;
    bool m_hasWarned = false;
    std::optional<BackgroundJob> m_job;
};

} // namespace orrery
