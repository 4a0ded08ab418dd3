#include "inspector/lessons/WorldKeeper.h"

#include "inspector/files/Outputs.h"
#include "inspector/sdk/ValueText.h"

#include <QDir>

namespace orrery {
namespace {

QString laterWorldPath(const QString& path, bool hasRunEdits)
{
    return path + (hasRunEdits ? ".edited" : ".played");
}

} // namespace

void WorldKeeper::Kept::write(const std::stop_token& stop) const
{
    QDir().mkpath(QFileInfo(path).path());
    const auto save = [&stop](const QString& file, const Snapshot& world) {
        saveFile(file, [&](const TextSink& sink) { return writeWorld(world, sink, stop); });
    };
    if (later)
        save(laterWorldPath(path, hasRunEdits), *later);
    save(path, *start);
    for (const bool isEdited : {false, true}) {
        if (!later || isEdited != hasRunEdits)
            QFile::remove(laterWorldPath(path, isEdited));
    }
}

WorldKeeper::WorldKeeper(Session& session, const Document& document) : m_session(session), m_document(document) {}

WorldKeeper::~WorldKeeper()
{
    m_hasWarned = true; // Nobody is left to tell.
    finish();
}

std::optional<Document::Files> WorldKeeper::filesAt(const QString& path)
{
    if (!QFile::exists(path))
        return std::nullopt;
    const bool hasRunEdits = QFile::exists(laterWorldPath(path, true));
    const QString later = laterWorldPath(path, hasRunEdits);
    return Document::Files{.paths = {path},
                           .isKept = true,
                           .leftAt = QFile::exists(later) ? later : QString(),
                           .hasRunEdits = hasRunEdits};
}

void WorldKeeper::keep(const QString& path)
{
    const std::shared_ptr<const Work> work = m_session.moment().work;
    if (!work)
        return;
    if (m_waiting && path != m_waiting->path)
        finish();
    const SnapshotPtr now = m_document.momentWithAllEdits();
    const ScheduleState& start = work->start->schedule();
    const bool hasRun = now->schedule().frame != start.frame || now->schedule().inFrame || work->runRevision != 0;
    m_waiting = std::make_shared<const Kept>(Kept{path, work->start, hasRun ? now : nullptr, work->runRevision != 0});
    if (!m_job)
        m_job.emplace([this](const QString& cause) { warn(cause); });
    m_job->refresh([this, written = m_waiting](const std::stop_token& stop) {
        written->write(stop);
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
            m_waiting->write({});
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
