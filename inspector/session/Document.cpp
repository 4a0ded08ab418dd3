#include "inspector/session/Document.h"

#include "ecs/stream/Recording.h"
#include "inspector/files/Histories.h"
#include "inspector/files/PlotList.h"
#include "inspector/files/RecordingFormat.h"
#include "inspector/games/GameFeed.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/session/FeedDriver.h"
#include "inspector/session/HeldGameDriver.h"
#include "inspector/session/RegistryDriver.h"

#include <QDir>

namespace orrery {
namespace {

constexpr std::uint64_t neverSaved = std::numeric_limits<std::uint64_t>::max();

LoadedWorld startGame(const Catalog& catalog, const GameCommand& command, const LineListener& whileWaiting,
                      const std::stop_token& stop)
{
    LoadedWorld loaded;
    loaded.format = &catalog.format(std::string(recordingFormatName));
    try {
        loaded.recording =
            std::make_unique<FeedReader>(runGame(command, whileWaiting), loaded.report->warnings, stop, 1);
    } catch (const NoMomentCame& error) {
        throw NoMomentCame(command.words.front() + ": " + error.what(), error.output());
    } catch (const Error& error) {
        throwIfStopped(stop);
        throw Error(command.words.front() + ": " + error.what());
    }
    return loaded;
}

std::unique_ptr<Driver> driverOf(History history, std::unique_ptr<Feed> feed)
{
    if (feed->holdsGame())
        return std::make_unique<HeldGameDriver>(std::move(history), std::move(feed));
    return std::make_unique<FeedDriver>(std::move(history), std::move(feed));
}

QString openingText(const Document::Files& files)
{
    if (files.paths.size() != 1)
        return Document::tr("Opening %1 files…").arg(files.paths.size());
    const QString name = QFileInfo(QDir::cleanPath(files.paths.front())).fileName();
    return (files.game ? Document::tr("Waiting for the first frame of %1…") : Document::tr("Opening %1…")).arg(name);
}

} // namespace

Document::Document(Debugger& debugger) : m_debugger(debugger), m_job([this](const QString& message) { fail(message); })
{
    connect(&debugger, &Session::statusChanged, this, &Document::changed);
    connect(&debugger, &Session::draftsChanged, this, &Document::changed);
    connect(&debugger, &Session::statusChanged, this, &Document::rememberThreads);
    connect(&debugger, &Session::statusChanged, this, [this] {
        if (const bool isOutdated = m_debugger.status().isOutdated;
            !std::exchange(m_isOutdated, isOutdated) && isOutdated)
            Q_EMIT diskChanged(true);
    });
    connect(&PlotList::of(debugger), &PlotList::edited, this, [this] {
        m_state.plots = PlotList::of(m_debugger).plots();
        Q_EMIT changed();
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
    return m_state.files.paths.size() > 1 ? QFileInfo(m_state.files.paths.front()).path()
                                          : m_state.files.paths.value(0);
}

Document::Revisions Document::revisions() const
{
    const std::shared_ptr<const Work>& work = m_debugger.moment().work;
    return work ? Revisions{work->startRevision, work->runRevision} : Revisions();
}

bool Document::isModified() const
{
    const Revisions now = revisions();
    const Revisions& saved = m_state.saved;
    return now.start != saved.start || (now.run != saved.run && (now.run != 0 || saved.holdsRun)) ||
           !m_debugger.drafts().empty() || hasUnsavedPlots();
}

bool Document::holdsPlots() const
{
    return m_state.formatInPlace && m_state.formatInPlace->name() == orreryFormatName;
}

std::vector<MadeEdit> Document::unsavedEdits() const
{
    const std::shared_ptr<const Work>& work = m_debugger.moment().work;
    std::vector<MadeEdit> edits = work ? work->edits : std::vector<MadeEdit>();
    std::erase_if(edits, [this](const MadeEdit& edit) {
        const std::uint64_t saved = edit.part == MadeEdit::Part::Run ? m_state.saved.run : m_state.saved.start;
        return saved != neverSaved && edit.revision <= saved;
    });
    if (hasUnsavedPlots())
        edits.push_back({tr("Change the plots"), MadeEdit::Part::Program});
    return edits;
}

std::vector<Mark> Document::unsavedBookmarks() const
{
    if (!m_state.savedBookmarks)
        return {};
    std::vector<Mark> saved = *m_state.savedBookmarks;
    if (m_state.packed)
        std::ranges::copy(m_state.packed->timeline().bookmarks(), std::back_inserter(saved));
    std::vector<Mark> marks = m_debugger.moment().timeline.bookmarks();
    std::erase_if(marks, [&saved](const Mark& mark) { return std::ranges::count(saved, mark) != 0; });
    return marks;
}

QStringList Document::unsavedCrash() const
{
    const MomentPtr last = m_debugger.moment().timeline.back();
    QStringList failures;
    if (m_state.files.game && !m_state.hasSavedEnd && last->cause.failed)
        std::ranges::transform(last->failuresSince(nullptr), std::back_inserter(failures), toQt);
    return failures;
}

void Document::openEmpty()
{
    m_job.cancel();
    m_debugger.setSource(std::make_unique<Source>(localDriver(std::make_unique<Registry>())));
    adopt({});
}

void Document::open(const Files& files, std::function<void()> onOpened, std::optional<Undoable> undoable)
{
    const auto progress = std::make_shared<std::atomic<double>>(files.game ? -1 : 0);
    setActivity(openingText(files), progress);
    if (files.game)
        hintAtProbeLater(progress, m_activity);
    m_job.restart([this, files, progress, showLine = lineShower(files, progress), onOpened = std::move(onOpened),
                   undoable = std::move(undoable), before = revisions(), drafts = m_debugger.drafts(),
                   budgets = m_debugger.status().budgets,
                   &catalog = m_debugger.catalog()](const std::stop_token& stop) -> BackgroundJob::Finish {
        const DiskWatch::Stamp stamp = DiskWatch::stampOf(files.paths);
        std::shared_ptr<LoadedWorld> loaded;
        try {
            const LoadOptions options{files.schema, stop, [progress](double share) { *progress = share; }};
            loaded = std::make_shared<LoadedWorld>(files.game ? startGame(catalog, *files.game, showLine, stop)
                                                              : loadWorlds(catalog, files.paths, options));
        } catch (const SchemaNeeded& error) {
            return [this, files, message = toQt(error.what())] {
                setActivity({});
                m_debugger.notify(Notice::Level::Error, message);
                Q_EMIT schemaNeeded(files, message);
            };
        } catch (const NoMomentCame& error) {
            return [this, message = toQt(error.what()), output = error.output()] { fail(message, output); };
        }
        // The first capture copies everything, so it belongs here even for a world that will start a history of its
        // own.
        const auto history = std::make_shared<History>(
            historyOf(*loaded, budgets, stop, [progress](double share) { *progress = share; }));
        const std::shared_ptr<Registry> later =
            files.leftAt.isEmpty() ? nullptr : loadWorld(catalog, files.leftAt, {.stop = stop}).registry;
        const auto replaceWorld = [this, files, onOpened, loaded, later, history, undoable, before, drafts, stamp,
                                   stop] {
            if (stop.stop_requested())
                return;
            if (const Revisions now = revisions();
                now.start != before.start || now.run != before.run || m_debugger.drafts() != drafts) {
                fail(tr("%1 was not opened, so that the edits made while it loaded are not lost.")
                         .arg(files.paths.front()));
                return;
            }
            finishOpening(files, *loaded, later.get(), *history, stamp, undoable);
            if (onOpened)
                onOpened();
        };
        return [this, replaceWorld] { m_debugger.whenSettled(replaceWorld); };
    });
}

void Document::hintAtProbeLater(const std::shared_ptr<std::atomic<double>>& progress, const QString& firstActivity)
{
    QTimer::singleShot(std::chrono::seconds(10), this, [this, progress, firstActivity] {
        if (m_progress != progress)
            return;
        // A program that prints may well be a build tool at work.
        m_debugger.notify(m_activity == firstActivity ? Notice::Level::Warning : Notice::Level::Info,
                          tr("The game has begun no frame yet. Unless it is still being built, it lacks Orrery's probe "
                             "or its systems' marks; see “Your own game” in the manual."));
    });
}

LineListener Document::lineShower(const Files& files, const std::shared_ptr<std::atomic<double>>& progress)
{
    return [this, progress, name = QFileInfo(files.paths.value(0)).fileName()](const std::string& line) {
        constexpr qsizetype longest = 60;
        const QString text = toQt(printable(line));
        const QString activity = tr("%1: %2").arg(name, text.size() > longest ? text.left(longest) + "…" : text);
        const auto show = [this, progress, activity] {
            if (m_progress == progress)
                setActivity(activity, progress);
        };
        QMetaObject::invokeMethod(this, show, Qt::QueuedConnection);
    };
}

void Document::finishOpening(const Files& files, LoadedWorld& loaded, Registry* later, History& history,
                             const DiskWatch::Stamp& stamp, const std::optional<Undoable>& undoable)
{
    const LoadReport& report = *loaded.report;
    const bool canReplace = loaded.registry && loaded.format->writesOwnDialect(*loaded.registry) &&
                            report.damage.empty() && !files.isExample && !files.paths.front().startsWith(':');
    const std::string shortness = loaded.recording ? loaded.recording->state().problem : "";
    const bool isRecording = loaded.format && loaded.format->name() == recordingFormatName;
    const std::shared_ptr<Recording> packed = loaded.recording ? loaded.recording->packed() : nullptr;
    std::unique_ptr<Feed> feed = loaded.recording ? loaded.recording->release() : nullptr;
    const bool isLive = feed != nullptr;
    std::unique_ptr<Source> source;
    if (loaded.registry) {
        std::unique_ptr<RegistryDriver> driver = localDriver(std::move(loaded.registry));
        if (later)
            driver->resumeAt(*later, files.hasRunEdits);
        source = std::make_unique<Source>(std::move(driver));
    } else if (isLive) {
        if (const Feed::State state = feed->state(); !state.hasEnded && !state.isDamaged)
            std::erase(loaded.report->warnings, shortness);
        source = std::make_unique<Source>(driverOf(std::move(history), std::move(feed)));
    } else {
        source = std::make_unique<Source>(std::make_unique<RecordingDriver>(std::move(history)));
    }
    if (undoable) {
        m_debugger.replaceSource(std::move(source), undoable->label, [this, old = m_state, next = undoable->onReturn] {
            adopt(old);
            next();
        });
    } else {
        m_debugger.setSource(std::move(source));
    }

    QStringList damage;
    std::ranges::transform(report.damage, std::back_inserter(damage), toQt);
    std::vector<FileBehind> behind;
    for (const QString& path : report.files) {
        const auto isOfThisFile = [&path](const QString& message) { return message.startsWith(path + ':'); };
        behind.push_back({path, files.schema, static_cast<std::size_t>(std::ranges::count_if(damage, isOfThisFile))});
    }
    const std::vector<SavedPlot> plots = PlotList::of(m_debugger).plots();
    if (files.recoveredFrom) {
        adopt({.files = {QStringList(files.recoveredFrom->isEmpty() ? 0 : 1, *files.recoveredFrom)},
               .saved = {neverSaved},
               .plots = plots});
    } else {
        adopt({.files = files,
               .formatInPlace = canReplace ? loaded.format : nullptr,
               .compression = loaded.compression,
               .saved = {0, revisions().run, files.hasRunEdits},
               .stamp = isLive ? std::nullopt : std::optional(stamp), // A feed watches what it follows.
               .behind = std::move(behind),
               .packed = packed,
               .savedBookmarks = isRecording ? std::optional(m_debugger.moment().timeline.bookmarks()) : std::nullopt,
               .savesMoments = !files.lesson.isEmpty(),
               .plots = plots,
               .savedPlots = plots});
    }
    if (isRecording && !packed && !files.game) {
        m_debugger.notify(Notice::Level::Info,
                          tr("This recording is plain, or of version 1, so it was read from its start. "
                             "File > Save Recording writes one that opens at once."));
    }
    announceOpening(files, report.warnings, damage);
}

void Document::announceOpening(const Files& files, const std::vector<std::string>& warnings, const QStringList& damage)
{
    if (!files.isKept) // Its name would mean nothing, and a script that was left half written is no news.
        warnAbout(path(), warnings);
    for (const QString& message : damage)
        m_debugger.notify(Notice::Level::Error, message);
    if (!damage.isEmpty())
        Q_EMIT openedInPart(damage);
}

void Document::runFromHere()
{
    setActivity(tr("Making a world of this moment…"), std::make_shared<std::atomic<double>>(0));
    m_job.restart([this, moment = m_debugger.moment().recorded(), timeline = m_debugger.moment().timeline,
                   &catalog = m_debugger.catalog()](const std::stop_token& stop) -> BackgroundJob::Finish {
        // As a file would, this brings back the scripts and the plugins' systems, which a moment only names.
        std::string text;
        std::vector<std::string> warnings =
            writeWorld(*moment->snapshot(), [&text](std::string_view piece) { text += piece; }, stop);
        const auto registry = std::make_shared<std::unique_ptr<Registry>>(std::make_unique<Registry>());
        std::ranges::move(readWorld(JsonText(std::move(text)), **registry, catalog.host(stop)),
                          std::back_inserter(warnings));
        InputTape input = InputTape::of(timeline, timeline.indexAt(moment->position), timeline.back()->frame(), stop);
        return [this, registry, warnings, input = std::move(input), place = momentText(*moment)] {
            const std::vector<SavedPlot> plots = PlotList::of(m_debugger).plots();
            const auto swapFiles = [this, other = std::make_shared<State>(m_state)] {
                adopt(std::exchange(*other, m_state));
            };
            std::unique_ptr<RegistryDriver> driver = localDriver(std::move(*registry));
            driver->replay(input);
            m_debugger.replaceSource(std::make_unique<Source>(std::move(driver)), tr("Run From Here"), swapFiles,
                                     swapFiles);
            m_debugger.finishReplacing();
            adopt({.plots = plots});
            for (const std::string& warning : warnings)
                m_debugger.notify(Notice::Level::Warning, toQt(warning));
            m_debugger.notify(
                Notice::Level::Info,
                tr("This is a new world, which starts at %1. Undo goes back to the recording.").arg(place));
        };
    });
}

void Document::cancel()
{
    m_job.cancel();
    setActivity({});
}

void Document::fail(const QString& message, const QString& output)
{
    setActivity({});
    reportFailure(message, output);
}

void Document::reportFailure(const QString& message, const QString& output)
{
    m_debugger.notify(Notice::Level::Error, message);
    Q_EMIT failed(message, output);
}

std::unique_ptr<RegistryDriver> Document::localDriver(std::unique_ptr<Registry> registry) const
{
    registry->schedule().setExecutor(makeExecutor(m_threads));
    return std::make_unique<RegistryDriver>(std::move(registry), m_debugger.status().budgets, &m_debugger.catalog());
}

void Document::rememberThreads()
{
    if (m_debugger.whyNot(Ability::ChooseThreads).isEmpty())
        m_threads = m_debugger.status().threads;
}

void Document::setActivity(const QString& activity, std::shared_ptr<std::atomic<double>> progress)
{
    m_progress = std::move(progress);
    m_activity = activity;
    m_saving = false;
    Q_EMIT changed();
}

void Document::adopt(State state)
{
    m_state = std::move(state);
    for (QString& path : m_state.files.paths)
        path = isAddress(path) ? QUrl(path).toString(QUrl::StripTrailingSlash | QUrl::RemoveUserInfo)
                               : QDir::cleanPath(QFileInfo(path).absoluteFilePath());
    PlotList::of(m_debugger).reset(m_state.plots);
    setActivity({});
    m_debugger.setFiles(m_state.behind);
    Q_EMIT diskChanged(false);
    m_disk.watch(isExample() || !m_state.stamp ? QStringList() : m_state.files.paths,
                 m_state.stamp.value_or(DiskWatch::Stamp()));
}

void Document::warnAbout(const QString& path, const std::vector<std::string>& warnings)
{
    for (const std::string& warning : warnings)
        m_debugger.notify(Notice::Level::Warning, QFileInfo(path).fileName() + ": " + toQt(warning));
}

} // namespace orrery
