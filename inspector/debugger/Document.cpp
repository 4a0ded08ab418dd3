#include "inspector/debugger/Document.h"

#include "inspector/debugger/LocalSource.h"
#include "inspector/debugger/WorldFiles.h"
#include "inspector/sdk/ValueText.h"

#include <QFileInfo>

namespace orrery {

Document::Document(Debugger& debugger) : m_debugger(debugger), m_job([this](const QString& message) { fail(message); })
{
    connect(&debugger, &Session::statusChanged, this, &Document::changed);
}

bool Document::canSaveInPlace() const
{
    return m_format && m_format->canWrite() && !isExample();
}

void Document::openEmpty()
{
    m_job.cancel();
    runLocally(std::make_unique<Registry>());
    adopt({}, nullptr, 0, {});
}

void Document::open(const QString& path, std::function<void()> onOpened)
{
    setActivity(tr("Opening %1…").arg(QFileInfo(path).fileName()));
    m_job.restart([this, path, onOpened = std::move(onOpened), revision = m_debugger.status().revision,
                   &catalog = m_debugger.catalog()](const std::stop_token& stop) {
        const auto loaded = std::make_shared<LoadedWorld>(loadWorld(catalog, path, stop));
        std::ignore = loaded->registry->capture(); // The first capture copies everything, so it belongs here.
        const auto replaceWorld = [this, path, onOpened, loaded, revision, stop] {
            if (stop.stop_requested())
                return;
            if (m_debugger.status().revision != revision) {
                fail(tr("%1 was not opened, so that the edits made while it loaded are not lost.").arg(path));
                return;
            }
            runLocally(std::move(loaded->registry));
            adopt(path, loaded->format, 0, loaded->warnings);
            if (onOpened)
                onOpened();
        };
        return [this, replaceWorld] { m_debugger.whenSettled(replaceWorld); };
    });
}

void Document::save(const QString& path, std::function<void()> onSaved)
{
    const bool inPlace = path == m_path && canSaveInPlace();
    const Format* format = inPlace ? m_format : &m_debugger.catalog().format(orreryFormatName);
    setActivity(tr("Saving %1…").arg(QFileInfo(path).fileName()));
    m_saving = true;
    m_debugger.whenSettled([this, path, format, onSaved = std::move(onSaved)] {
        if (!m_saving)
            return; // Cancelled while it waited.
        m_job.restart([this, path, format, onSaved, world = m_debugger.moment().world,
                       revision = m_debugger.status().revision](const std::stop_token& stop) {
            return [this, path, format, onSaved, revision, warnings = saveWorld(*world, *format, path, stop)] {
                m_debugger.notify(Notice::Level::Info, tr("Saved %1.").arg(path));
                adopt(path, format, revision, warnings);
                if (onSaved)
                    onSaved();
            };
        });
    });
}

void Document::cancel()
{
    m_job.cancel();
    setActivity({});
}

void Document::fail(const QString& message)
{
    setActivity({});
    m_debugger.notify(Notice::Level::Error, message);
    Q_EMIT failed(message);
}

void Document::runLocally(std::unique_ptr<Registry> registry)
{
    // The thread count is a choice about the machine, so it outlives the world.
    registry->schedule().setExecutor(makeExecutor(m_debugger.status().threads));
    m_debugger.setSource(std::make_unique<LocalSource>(std::move(registry)));
}

void Document::setActivity(const QString& activity)
{
    m_activity = activity;
    m_saving = false;
    Q_EMIT changed();
}

void Document::adopt(const QString& path, const Format* format, std::uint64_t revision,
                     const std::vector<std::string>& warnings)
{
    m_path = path.isEmpty() ? path : QFileInfo(path).absoluteFilePath();
    m_format = format;
    m_savedRevision = revision;
    setActivity({});
    for (const std::string& warning : warnings)
        m_debugger.notify(Notice::Level::Warning, QFileInfo(path).fileName() + ": " + toQt(warning));
}

} // namespace orrery
