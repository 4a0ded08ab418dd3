#include "inspector/session/Autosave.h"

#include "ecs/json/JsonWriter.h"
#include "ecs/reflect/ObjectReader.h"
#include "inspector/files/Outputs.h"
#include "inspector/files/PlotList.h"

#include <QCoreApplication>
#include <QDir>
#include <QUuid>

namespace orrery {
namespace {

constexpr const char* originSuffix = ".origin";
constexpr const char* lockSuffix = ".lock";
constexpr const char* startSuffix = ".start";
constexpr const char* draftsSuffix = ".drafts";

/// Beside the world and not in it, so that the code that was applied comes back too.
std::string draftsText(const std::vector<edit::DefineSystem>& drafts)
{
    Value::List entries;
    for (const edit::DefineSystem& draft : drafts)
        entries.emplace_back(
            Value::Object{{"name", draft.name}, {"language", draft.language}, {"definition", draft.definition}});
    return toJson(entries);
}

} // namespace

Autosave::Autosave(Debugger& debugger, Document& document, const QString& folder)
    : m_debugger(debugger), m_document(document), m_folder(folder),
      m_copy(QDir(folder).filePath(QUuid::createUuid().toString(QUuid::Id128) + ".world.json")),
      m_lock(m_copy + lockSuffix)
{
    m_job.emplace([this](const QString& message) {
        if (!std::exchange(m_hasWarned, true))
            m_debugger.notify(Notice::Level::Warning,
                              tr("Unsaved changes are not being kept against a crash. %1").arg(message));
    });
    m_delay.setSingleShot(true);
    connect(&m_delay, &QTimer::timeout, this, &Autosave::write);
    // Queued, since a world and its document change one after the other.
    connect(&document, &Document::changed, this, &Autosave::follow, Qt::QueuedConnection);
    connect(&debugger, &Session::worldOpened, this, &Autosave::removeCopies);
}

Autosave::~Autosave()
{
    m_job.reset();
    if (!m_leavesCopy && std::uncaught_exceptions() == 0) // An exception is a crash too.
        removeCopies();
}

std::vector<Autosave::Leftover> Autosave::leftovers() const
{
    std::vector<Leftover> found;
    for (const QFileInfo& file : QDir(m_folder).entryInfoList({"*.world.json"}, QDir::Files, QDir::Time)) {
        QLockFile owner(file.filePath() + lockSuffix);
        owner.setStaleLockTime(0); // It is stale when its process has gone, and never by age.
        QFile origin(file.filePath() + originSuffix);
        if (owner.tryLock())
            found.push_back({file.filePath(),
                             origin.open(QIODevice::ReadOnly) ? QString::fromUtf8(origin.readAll()) : QString(),
                             file.lastModified(),
                             QFile::exists(file.filePath() + startSuffix) ? file.filePath() + startSuffix : QString()});
    }
    return found;
}

void Autosave::discard(const Leftover& leftover)
{
    QFile::remove(leftover.copy);
    QFile::remove(leftover.copy + originSuffix);
    QFile::remove(leftover.copy + startSuffix);
    QFile::remove(leftover.copy + draftsSuffix);
}

void Autosave::takeOver(const Leftover& leftover)
{
    std::vector<edit::DefineSystem> drafts;
    try {
        if (QFile file(leftover.copy + draftsSuffix); file.open(QIODevice::ReadOnly)) {
            Value entries = JsonText(file.readAll().toStdString()).parse();
            for (Value& entry :
                 entries.as<Value::List>() ? *entries.as<Value::List>() : throw Error("it is not a list")) {
                ObjectReader draft(std::move(entry));
                drafts.push_back({draft.require<std::string>("name"), draft.require<std::string>("language"),
                                  draft.take("definition").value_or(Value())});
            }
        }
        m_debugger.setDrafts(std::move(drafts));
        m_takenOver = leftover;
    } catch (const Error& error) {
        m_debugger.notify(Notice::Level::Error, leftover.copy + draftsSuffix + ": " + QString::fromUtf8(error.what()));
    }
}

void Autosave::leaveCopy()
{
    m_leavesCopy = true;
    follow();
    if (m_delay.isActive()) {
        m_delay.stop();
        write();
    }
    while (m_job && m_job->isBusy())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents | QEventLoop::ExcludeUserInputEvents);
}

Autosave::Version Autosave::version() const
{
    const Work& work = *m_debugger.moment().work;
    return {work.startRevision, work.runRevision, m_debugger.drafts(), PlotList::of(m_debugger).plots()};
}

void Autosave::follow()
{
    if (!m_document.isModified() || !m_debugger.moment().work) {
        removeCopies();
    } else if (m_copied != version() && !m_delay.isActive()) {
        // A large world takes seconds to write, which should stay a small part of the machine's time.
        const auto rest = std::chrono::ceil<std::chrono::milliseconds>(m_job ? 10 * m_job->lastDuration() : Duration());
        m_delay.start(std::max<std::chrono::milliseconds>(shortestDelay, rest));
    }
}

void Autosave::write()
{
    if (!m_job || !m_debugger.moment().work)
        return;
    m_copied = version();
    const bool isLocked = m_lock.isLocked() || (QDir().mkpath(m_folder) && m_lock.tryLock());
    m_job->refresh([this, isLocked, work = m_debugger.moment().work, drafts = m_debugger.drafts(),
                    plots = PlotList::of(m_debugger).plots(),
                    origin = m_document.isExample() ? QString() : m_document.path()](const std::stop_token& stop) {
        if (!isLocked)
            throw Error(tr("Cannot write in %1.").arg(m_folder).toStdString());
        saveFile(m_copy + originSuffix, writerOf(origin.toStdString()));
        saveFile(m_copy + draftsSuffix, writerOf(draftsText(drafts)));
        const auto copy = [&](const SnapshotPtr& world, const QString& path) {
            saveWorld(*withPlots(world, plots), *makeOrreryFormat(), path, {Compression::None, stop});
        };
        copy(work->editedMoment ? work->editedMoment : work->start, m_copy);
        if (work->editedMoment)
            copy(work->start, m_copy + startSuffix);
        else
            QFile::remove(m_copy + startSuffix);
        if (stop.stop_requested())
            discard({m_copy, {}, {}}); // It was removed while this was still writing.
        return [this] {
            m_hasWarned = false;
            if (const std::optional<Leftover> old = std::exchange(m_takenOver, {}))
                discard(*old);
        };
    });
}

void Autosave::removeCopies()
{
    m_delay.stop();
    if (m_job)
        m_job->cancel();
    if (std::exchange(m_copied, {}))
        discard({m_copy, {}, {}});
    if (const std::optional<Leftover> old = std::exchange(m_takenOver, {}))
        discard(*old);
}

} // namespace orrery
