#include "inspector/debugger/Document.h"

#include "ecs/serial/ChromeTrace.h"
#include "inspector/debugger/LocalSource.h"
#include "inspector/debugger/WorldFiles.h"
#include "inspector/sdk/ValueText.h"

#include <QFileInfo>

namespace orrery {

Document::Document(Debugger& debugger) : m_debugger(debugger), m_job([this](const QString& message) { fail(message); })
{
    connect(&debugger, &Session::statusChanged, this, &Document::changed);
    connect(&debugger, &Session::statusChanged, this, &Document::rememberThreads);
    rememberThreads();
}

bool Document::canSaveInPlace() const
{
    return m_format && m_format->canWrite() && !isExample();
}

bool Document::isModified() const
{
    return m_debugger.status().revision != m_saved.revision || hasUnsavedEditsAhead() || hasNewlyAbandonedEdits();
}

bool Document::hasUnsavedEditsAhead() const
{
    const std::uint64_t ahead = m_debugger.status().revisionAhead;
    return ahead != 0 && ahead != m_saved.revision;
}

bool Document::hasNewlyAbandonedEdits() const
{
    const std::uint64_t abandoned = m_debugger.status().revisionAbandoned;
    return abandoned != 0 && abandoned != m_saved.revision && abandoned != m_saved.revisionAbandoned;
}

void Document::openEmpty()
{
    m_job.cancel();
    runLocally(std::make_unique<Registry>());
    adopt({}, nullptr, {}, {});
}

void Document::open(const QString& path, std::function<void()> onOpened)
{
    setActivity(tr("Opening %1…").arg(QFileInfo(path).fileName()));
    m_job.restart([this, path, onOpened = std::move(onOpened), revision = m_debugger.status().revision,
                   budget = m_debugger.status().budget, &catalog = m_debugger.catalog()](const std::stop_token& stop) {
        const auto loaded = std::make_shared<LoadedWorld>(loadWorld(catalog, path, stop));
        // The first capture copies everything, so it belongs here even for a world that will start a history of its
        // own.
        const auto history = std::make_shared<History>(historyOf(*loaded, budget, stop));
        const auto replaceWorld = [this, path, onOpened, loaded, history, revision, stop] {
            if (stop.stop_requested())
                return;
            if (m_debugger.status().revision != revision) {
                fail(tr("%1 was not opened, so that the edits made while it loaded are not lost.").arg(path));
                return;
            }
            if (loaded->registry)
                runLocally(std::move(loaded->registry));
            else
                m_debugger.setSource(std::make_unique<LocalSource>(std::move(*history)));
            adopt(path, loaded->format, {}, loaded->warnings);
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
                    // A system that is half done cannot be run on from, so the moment before it is saved.
        const Moment& moment = m_debugger.moment();
        m_job.restart([this, path, format, onSaved, world = moment.pause ? moment.recorded()->snapshot() : moment.world,
                       status = m_debugger.status()](const std::stop_token& stop) {
            return [this, path, format, onSaved, status, warnings = saveWorld(*world, *format, path, stop)] {
                m_debugger.notify(Notice::Level::Info, tr("Saved %1.").arg(path));
                adopt(path, format, status, warnings);
                if (onSaved)
                    onSaved();
            };
        });
    });
}

void Document::exportTimeline(Export kind, const QString& path)
{
    setActivity(tr("Saving %1…").arg(QFileInfo(path).fileName()));
    m_saving = true;
    m_job.restart([this, kind, path, timeline = m_debugger.moment().timeline](const std::stop_token& stop) {
        const auto write = [&](const TextSink& sink) {
            if (kind == Export::Recording)
                return writeRecording(timeline, sink, stop);
            writeChromeTrace(timeline, sink, stop);
            return std::vector<std::string>();
        };
        std::vector<std::string> warnings = saveFile(path, write);
        if (const std::size_t unbroken = timeline.firstUnbroken(); unbroken != 0)
            warnings.push_back("the history before frame " + std::to_string(timeline[unbroken]->frame()) +
                               " had been thinned, and is saved so");
        return [this, path, warnings = std::move(warnings)] {
            setActivity({});
            m_debugger.notify(Notice::Level::Info, tr("Saved %1.").arg(path));
            warnAbout(path, warnings);
        };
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
    registry->schedule().setExecutor(makeExecutor(m_threads));
    m_debugger.setSource(std::make_unique<LocalSource>(std::move(registry), m_debugger.status().budget,
                                                       m_debugger.catalog().host({}).makeSystem));
}

void Document::rememberThreads()
{
    if (m_debugger.whyNot(Source::Ability::ChooseThreads).isEmpty())
        m_threads = m_debugger.status().threads;
}

void Document::setActivity(const QString& activity)
{
    m_activity = activity;
    m_saving = false;
    Q_EMIT changed();
}

void Document::adopt(const QString& path, const Format* format, const SourceStatus& saved,
                     const std::vector<std::string>& warnings)
{
    m_path = path.isEmpty() ? path : QFileInfo(path).absoluteFilePath();
    m_format = format;
    m_saved = saved;
    setActivity({});
    warnAbout(path, warnings);
}

void Document::warnAbout(const QString& path, const std::vector<std::string>& warnings)
{
    for (const std::string& warning : warnings)
        m_debugger.notify(Notice::Level::Warning, QFileInfo(path).fileName() + ": " + toQt(warning));
}

} // namespace orrery
