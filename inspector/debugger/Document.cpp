#include "inspector/debugger/Document.h"

#include "ecs/serial/ChromeTrace.h"
#include "inspector/debugger/Feeds.h"
#include "inspector/debugger/LiveSource.h"
#include "inspector/debugger/LocalSource.h"

#include "inspector/sdk/ValueText.h"

#include <QDir>

namespace orrery {

Document::Document(Debugger& debugger) : m_debugger(debugger), m_job([this](const QString& message) { fail(message); })
{
    connect(&debugger, &Session::statusChanged, this, &Document::changed);
    connect(&debugger, &Session::statusChanged, this, &Document::rememberThreads);
    connect(&debugger, &Session::statusChanged, this, [this] {
        if (const bool isOutdated = m_debugger.status().isOutdated;
            !std::exchange(m_isOutdated, isOutdated) && isOutdated)
            Q_EMIT diskChanged(true);
    });
    // What this program writes itself is looked at once it has been adopted.
    connect(&m_disk, &DiskWatch::changed, this, [this] {
        if (!m_saving)
            Q_EMIT diskChanged(m_disk.hasChanged());
    });
    rememberThreads();
}

QString Document::path() const
{
    return m_files.paths.size() > 1 ? QFileInfo(m_files.paths.front()).path() : m_files.paths.value(0);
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
    adopt({}, nullptr, Compression::None, {});
    m_debugger.setFiles({});
    watchDisk({});
}

void Document::open(const Files& files, std::function<void()> onOpened)
{
    const auto progress = std::make_shared<std::atomic<double>>(0);
    setActivity(files.paths.size() == 1
                    ? tr("Opening %1…").arg(QFileInfo(QDir::cleanPath(files.paths.front())).fileName())
                    : tr("Opening %1 files…").arg(files.paths.size()),
                progress);
    m_job.restart([this, files, progress, onOpened = std::move(onOpened), revision = m_debugger.status().revision,
                   budget = m_debugger.status().budget,
                   &catalog = m_debugger.catalog()](const std::stop_token& stop) -> BackgroundJob::Finish {
        const DiskWatch::Stamp stamp = DiskWatch::stampOf(files.paths);
        std::shared_ptr<LoadedWorld> loaded;
        try {
            loaded = std::make_shared<LoadedWorld>(loadWorlds(
                catalog, files.paths, {files.schema, stop, [progress](double share) { *progress = share; }}));
        } catch (const SchemaNeeded& error) {
            return [this, files, message = toQt(error.what())] {
                setActivity({});
                m_debugger.notify(Notice::Level::Error, message);
                Q_EMIT schemaNeeded(files, message);
            };
        }
        // The first capture copies everything, so it belongs here even for a world that will start a history of its
        // own.
        const auto history = std::make_shared<History>(historyOf(*loaded, budget, stop));
        const auto replaceWorld = [this, files, onOpened, loaded, history, revision, stamp, stop] {
            if (stop.stop_requested())
                return;
            if (m_debugger.status().revision != revision) {
                fail(tr("%1 was not opened, so that the edits made while it loaded are not lost.")
                         .arg(files.paths.front()));
                return;
            }
            finishOpening(files, *loaded, *history, stamp);
            if (onOpened)
                onOpened();
        };
        return [this, replaceWorld] { m_debugger.whenSettled(replaceWorld); };
    });
}

void Document::finishOpening(const Files& files, LoadedWorld& loaded, History& history, const DiskWatch::Stamp& stamp)
{
    const LoadReport& report = *loaded.report;
    const bool canReplace = loaded.registry && loaded.format->writesOwnDialect(*loaded.registry) &&
                            report.damage.empty() && !files.isExample && !files.paths.front().startsWith(':');
    std::unique_ptr<Feed> feed = takeFeed(loaded, files.paths.front());
    const bool isLive = feed != nullptr;
    if (loaded.registry)
        runLocally(std::move(loaded.registry));
    else if (feed)
        m_debugger.setSource(std::make_unique<LiveSource>(std::move(history), std::move(feed)));
    else
        m_debugger.setSource(std::make_unique<LocalSource>(std::move(history)));
    if (files.recoveredFrom) {
        SourceStatus neverSaved;
        neverSaved.revision = std::numeric_limits<std::uint64_t>::max();
        adopt({QStringList(files.recoveredFrom->isEmpty() ? 0 : 1, *files.recoveredFrom)}, nullptr, Compression::None,
              neverSaved);
    } else {
        adopt(files, canReplace ? loaded.format : nullptr, loaded.compression, {});
    }
    watchDisk(isLive || files.recoveredFrom ? std::nullopt : std::optional(stamp)); // A feed watches what it follows.
    QStringList damage;
    std::ranges::transform(report.damage, std::back_inserter(damage), toQt);
    std::vector<FileBehind> behind;
    for (const QString& path : report.files) {
        const auto isOfThisFile = [&path](const QString& message) { return message.startsWith(path + ':'); };
        behind.push_back({path, files.schema, static_cast<std::size_t>(std::ranges::count_if(damage, isOfThisFile))});
    }
    m_debugger.setFiles(files.recoveredFrom ? std::vector<FileBehind>() : std::move(behind));
    warnAbout(path(), report.warnings);
    for (const QString& message : std::as_const(damage))
        m_debugger.notify(Notice::Level::Error, message);
    if (!damage.isEmpty())
        Q_EMIT openedInPart(damage);
}

void Document::save(const QString& path, const Format& format, std::function<void()> onSaved)
{
    if (!beginSaving(path))
        return;
    m_debugger.whenSettled([this, path, &format, onSaved = std::move(onSaved)] {
        if (!m_saving)
            return; // Cancelled while it waited.
        // A system that is half done cannot be run on from, so the moment before it is saved.
        const Moment& moment = m_debugger.moment();
        write(
            {path, &format, moment.pause ? moment.recorded()->snapshot() : moment.world, m_debugger.status(), onSaved});
    });
}

void Document::write(const Saving& saving)
{
    const bool isOwnFile = QFileInfo(saving.path) == QFileInfo(path());
    const Compression compression = isOwnFile ? m_compression : compressionForName(saving.path);
    m_job.restart([this, saving, compression,
                   isStale = isOwnFile && m_disk.hasChanged()](const std::stop_token& stop) -> BackgroundJob::Finish {
        // What even an Orrery world cannot hold is told afterwards, since no other choice would keep it.
        const bool isForeign = saving.format->name() != orreryFormatName;
        QStringList losses;
        const auto review = [&](const std::vector<std::string>& warnings) {
            if (isStale)
                losses << tr("the file has changed on disk, and those changes are overwritten");
            if (isForeign)
                std::ranges::transform(warnings, std::back_inserter(losses), toQt);
            if (!losses.isEmpty() && !saving.isConfirmed)
                throw Cancelled();
        };
        try {
            const std::vector<std::string> warnings =
                saveWorld(*saving.world, *saving.format, saving.path, {compression, stop, review});
            return [this, saving, compression, warnings, isForeign, stamp = DiskWatch::stampOf({saving.path})] {
                m_debugger.notify(Notice::Level::Info, tr("Saved %1.").arg(saving.path));
                adopt({{saving.path}}, saving.format, compression, saving.status);
                if (isForeign)
                    std::ranges::transform(warnings, std::back_inserter(m_notInFile), toQt);
                m_debugger.setFiles({{saving.path}});
                watchDisk(stamp);
                warnAbout(saving.path, warnings);
                if (saving.onSaved)
                    saving.onSaved();
            };
        } catch (const Cancelled&) {
            throwIfStopped(stop);
        }
        return [this, losses, confirmed = saving]() mutable {
            setActivity({});
            confirmed.isConfirmed = true;
            Q_EMIT lossesFound(confirmed.path, losses, [this, confirmed] {
                if (beginSaving(confirmed.path))
                    write(confirmed);
            });
        };
    });
}

bool Document::beginSaving(const QString& path)
{
    if (m_saving && path != m_savingPath) {
        reportFailure(
            tr("%1 was not written, because %2 still is. Try again when that is done.").arg(path, m_savingPath));
        return false;
    }
    if (m_progress) {
        m_job.cancel();
        m_debugger.notify(Notice::Level::Warning, tr("Opening was cancelled, to save the world that is open."));
    }
    setActivity(tr("Saving %1…").arg(QFileInfo(path).fileName()));
    m_saving = true;
    m_savingPath = path;
    return true;
}

void Document::exportTimeline(Export kind, const QString& path)
{
    exportFile(path, [kind, timeline = m_debugger.moment().timeline](const TextSink& sink) {
        std::vector<std::string> warnings;
        if (kind == Export::Recording)
            warnings = writeRecording(timeline, sink);
        else
            writeChromeTrace(timeline, sink);
        if (const std::size_t unbroken = timeline.firstUnbroken(); unbroken != 0)
            warnings.push_back("the history before frame " + std::to_string(timeline[unbroken]->frame()) +
                               " had been thinned, and is saved so");
        return warnings;
    });
}

void Document::exportFile(const QString& path, FileWriter write)
{
    if (!beginSaving(path))
        return;
    m_job.restart([this, path, write = std::move(write)](const std::stop_token& stop) {
        const auto untilStopped = [&](const TextSink& file) {
            return write([&](std::string_view piece) {
                throwIfStopped(stop);
                file(piece);
            });
        };
        return [this, path, warnings = saveFile(path, untilStopped)] {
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
    reportFailure(message);
}

void Document::reportFailure(const QString& message)
{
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

void Document::setActivity(const QString& activity, std::shared_ptr<std::atomic<double>> progress)
{
    m_progress = std::move(progress);
    m_activity = activity;
    m_saving = false;
    Q_EMIT changed();
}

void Document::adopt(Files files, const Format* formatInPlace, Compression compression, const SourceStatus& saved)
{
    m_files = std::move(files);
    for (QString& path : m_files.paths)
        path = isAddress(path) ? QUrl(path).toString(QUrl::StripTrailingSlash | QUrl::RemoveUserInfo)
                               : QDir::cleanPath(QFileInfo(path).absoluteFilePath());
    m_formatInPlace = formatInPlace;
    m_compression = compression;
    m_saved = saved;
    m_notInFile.clear();
    setActivity({});
}

void Document::watchDisk(const std::optional<DiskWatch::Stamp>& stamp)
{
    Q_EMIT diskChanged(false);
    m_disk.watch(isExample() || !stamp ? QStringList() : m_files.paths, stamp.value_or(DiskWatch::Stamp()));
}

void Document::warnAbout(const QString& path, const std::vector<std::string>& warnings)
{
    for (const std::string& warning : warnings)
        m_debugger.notify(Notice::Level::Warning, QFileInfo(path).fileName() + ": " + toQt(warning));
}

} // namespace orrery
