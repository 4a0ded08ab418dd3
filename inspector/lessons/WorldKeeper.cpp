#include "inspector/lessons/WorldKeeper.h"

#include "inspector/files/Outputs.h"
#include "inspector/sdk/ValueText.h"

#include <QDir>

namespace orrery {
namespace {

void writeKeptWorld(const QString& path, const Snapshot& world, const std::stop_token& stop)
{
    QDir().mkpath(QFileInfo(path).path());
    saveFile(path, [&](const TextSink& sink) { return writeWorld(world, sink, stop); });
}

} // namespace

WorldKeeper::WorldKeeper(Session& session) : m_session(session) {}

WorldKeeper::~WorldKeeper()
{
    m_hasWarned = true; // Nobody is left to tell.
    finish();
}

void WorldKeeper::keep(const QString& path, SnapshotPtr world)
{
    if (path != m_path)
        finish();
    m_path = path;
    m_waiting = std::move(world);
    if (!m_job)
        m_job.emplace([this](const QString& cause) { warn(cause); });
    m_job->refresh([this, path, written = m_waiting](const std::stop_token& stop) {
        writeKeptWorld(path, *written, stop);
        return [this, written] {
            if (m_waiting == written)
                m_waiting.reset();
        };
    });
}

bool WorldKeeper::finish()
{
    m_job.reset();
    try {
        if (m_waiting)
            writeKeptWorld(m_path, *m_waiting, {});
        m_waiting.reset();
        return true;
    } catch (const Error& error) {
        warn(toQt(error.what()));
        return false;
    }
}

void WorldKeeper::warn(const QString& cause)
{
    if (!std::exchange(m_hasWarned, true)) {
        m_session.notify(Notice::Level::Error,
                         QCoreApplication::translate("WorldKeeper", "Your work in the lesson is not being kept; save "
                                                                    "it with Ctrl+S. %1")
                             .arg(cause));
    }
}

} // namespace orrery
