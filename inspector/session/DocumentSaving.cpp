// The part of Document that writes files.
#include "ecs/history/ChromeTrace.h"
#include "ecs/stream/RecordingWriter.h"
#include "inspector/files/Outputs.h"
#include "inspector/files/PlotList.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/session/Document.h"

#include <QFileInfo>

namespace orrery {
namespace {

/// A system that is half done cannot be run on from, so it is the moment before that.
SnapshotPtr wholeMoment(const Moment& moment)
{
    return moment.pause ? moment.recorded()->snapshot() : moment.world;
}

} // namespace

void Document::save(const Target& target, std::function<void()> onSaved)
{
    // A world may go back to its own file, but not take the place of a history or of a lesson's files.
    const bool isOfWorld =
        target.contents == Contents::Work && m_debugger.moment().work && m_state.files.lesson.isEmpty();
    if ((!isOfWorld && !mayReplace(target.path)) || !beginSaving(target.path))
        return;
    m_debugger.whenSettled([this, saving = Saving{target, std::move(onSaved)}] {
        if (m_saving) // Or else it was cancelled while it waited.
            chooseContents(saving);
    });
}

SnapshotPtr Document::momentWithAllEdits() const
{
    const Moment& moment = m_debugger.moment();
    const std::uint64_t newest = std::max(revisions().start, revisions().run);
    if (moment.recorded()->revision >= newest)
        return wholeMoment(moment);
    if (moment.timeline.back()->revision >= newest)
        return moment.timeline.back()->snapshot();
    return moment.work->editedMoment ? moment.work->editedMoment : moment.work->start;
}

void Document::chooseContents(Saving saving)
{
    const std::shared_ptr<const Work> work = m_debugger.moment().work;
    saving.revisions = revisions();
    if (saving.target.contents == Contents::MomentOnShow) {
        saving.world = wholeMoment(m_debugger.moment());
    } else if (!work || m_state.savesMoments || !m_debugger.whyNot(Ability::Restart).isEmpty()) {
        saving.world = momentWithAllEdits();
        saving.revisions.holdsRun = true;
    } else if (work->runRevision == 0 || work->runRevision == m_state.saved.run) {
        saving.revisions.holdsRun = work->runRevision != 0 && m_state.saved.holdsRun;
        saving.world = saving.revisions.holdsRun ? work->editedMoment : work->start;
    } else {
        std::vector<MadeEdit> edits = work->edits;
        std::erase_if(edits, [](const MadeEdit& edit) { return edit.part != MadeEdit::Part::Run; });
        setActivity({});
        Q_EMIT runEditsFound(edits, [this, saving, work](bool withRun) mutable {
            saving.revisions.holdsRun = withRun;
            saving.world = withRun ? work->editedMoment : work->start;
            if (beginSaving(saving.target.path))
                write(saving);
        });
        return;
    }
    write(saving);
}

void Document::write(const Saving& saving)
{
    const QString& target = saving.target.path;
    const bool isOwnFile = isSameFile(target, path());
    const Compression compression = isOwnFile ? m_state.compression : compressionForName(target);
    m_job.restart([this, saving, target, compression, &catalog = m_debugger.catalog(),
                   plots = PlotList::of(m_debugger).plots(), heldPlots = holdsPlots(),
                   isStale = isOwnFile && m_disk.hasChanged()](const std::stop_token& stop) -> BackgroundJob::Finish {
        const Format* kept = saving.target.keepsEngineFormat ? engineFormatFor(catalog, target, stop) : nullptr;
        State state{.files = {{target}},
                    .formatInPlace = kept ? kept : saving.target.format,
                    .compression = compression,
                    .saved = saving.revisions,
                    .behind = {{target}},
                    .savedPlots = plots};
        // An engine's file never had the plots, so it does not lose them.
        const bool hasPlots = heldPlots || state.formatInPlace->name() == orreryFormatName;
        const SnapshotPtr world = withPlots(saving.world, hasPlots ? plots : std::vector<SavedPlot>());
        const auto review = [&](const std::vector<std::string>& warnings) {
            // What even an Orrery world cannot hold is told afterwards, since no other choice would keep it.
            if (state.formatInPlace->name() != orreryFormatName)
                std::ranges::transform(warnings, std::back_inserter(state.notInFile), toQt);
            if ((isStale || !state.notInFile.isEmpty()) && !saving.isConfirmed)
                throw Cancelled();
        };
        try {
            const std::vector<std::string> warnings =
                saveWorld(*world, *state.formatInPlace, target, {compression, stop, review});
            state.stamp = DiskWatch::stampOf({target});
            return [this, saving, state, warnings] { finishSaving(saving, state, warnings); };
        } catch (const Cancelled&) {
            throwIfStopped(stop);
        }
        if (isStale)
            state.notInFile.prepend(tr("the file has changed on disk, and those changes are overwritten"));
        return [this, losses = state.notInFile, confirmed = saving]() mutable {
            setActivity({});
            confirmed.isConfirmed = true;
            Q_EMIT lossesFound(confirmed.target.path, losses, [this, confirmed] {
                if (beginSaving(confirmed.target.path))
                    write(confirmed);
            });
        };
    });
}

void Document::finishSaving(const Saving& saving, State state, const std::vector<std::string>& warnings)
{
    const QString& target = saving.target.path;
    const std::shared_ptr<const Work>& work = m_debugger.moment().work;
    const bool isStart = work && saving.world == work->start &&
                         m_debugger.moment().timeline.back() != m_debugger.moment().timeline.start();
    QString text = isStart ? tr("Saved %1, as the world starts.") : tr("Saved %1.");
    if (const std::uint64_t frame = saving.world->schedule().frame; !isStart && frame != 0)
        text = tr("Saved %2, at frame %1.").arg(frame);
    m_debugger.notify(Notice::Level::Info, text.arg(target));
    state.savesMoments = m_state.savesMoments;
    state.plots = PlotList::of(m_debugger).plots();
    if (saving.target.contents == Contents::Work)
        adopt(std::move(state));
    else
        setActivity({});
    warnAbout(target, warnings);
    if (saving.onSaved)
        saving.onSaved();
}

bool Document::mayReplace(const QString& path)
{
    const Files& files = m_state.files;
    if (isAmong(path, files.paths + QStringList{files.schema}))
        reportFailure(tr("%1 was not written, because what is open was read from it. Choose another name.").arg(path));
    else if (!files.lesson.isEmpty() && isAmong(path, {files.lesson + "/lesson.md", files.lesson + "/checks.json"}))
        reportFailure(tr("%1 was not written, because it is part of the lesson. Choose another name.").arg(path));
    else
        return true;
    return false;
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
    const Timeline timeline = m_debugger.moment().timeline;
    const std::optional<FrameRange> range = kind == Export::Clip ? m_debugger.range() : std::nullopt;
    const auto write = [kind, whole = timeline, range, plots = PlotList::of(m_debugger).plots()](const TextSink& sink) {
        const Timeline part = range ? clipOf(whole, range->first, range->last) : whole;
        std::vector<std::string> warnings;
        if (kind == Export::Timings)
            writeChromeTrace(part, sink);
        else
            warnings = writeRecordingWithPlots(part, plots, sink);
        if (part.firstUnbroken() != 0)
            warnings.push_back(tr("%1, and is saved so.").arg(gapText(part)).toStdString());
        return warnings;
    };
    // A recording may be saved again, for its bookmarks.
    const bool isOwnRecording = kind == Export::Recording && m_state.behind.empty() && isSameFile(path, this->path());
    if (isOwnRecording && m_state.packed) {
        saveBookmarks();
        return;
    }
    if (!isOwnRecording && !mayReplace(path))
        return;
    const bool mayBeThinner = kind == Export::Recording && (isOwnRecording || timeline.firstUnbroken() != 0);
    writeFile(
        path,
        [&catalog = m_debugger.catalog(), path, mayBeThinner, moments = timeline.size()](const std::stop_token& stop) {
            if (mayBeThinner)
                requireNoLongerRecording(catalog, path, moments, stop);
        },
        write,
        [this, kind, bookmarks = timeline.bookmarks(), hasEnd = timeline.back()->cause.failed] {
            if (kind == Export::Recording)
                m_state.hasSavedEnd = hasEnd;
            if (kind == Export::Recording && m_state.savedBookmarks)
                m_state.savedBookmarks = bookmarks;
        });
}

void Document::saveBookmarks()
{
    m_debugger.whenSettled([this, recording = m_state.packed] {
        try {
            if (const std::vector<Mark>& marks = m_debugger.moment().timeline.bookmarks();
                marks != recording->timeline().bookmarks() && !recording->saveBookmarks(marks))
                throw Error(tr("a game is still writing it").toStdString());
            m_debugger.notify(Notice::Level::Info, tr("Saved %1.").arg(path()));
        } catch (const std::exception& error) {
            reportFailure(tr("Cannot save %1: %2. Choose another name.").arg(path(), toQt(error.what())));
        }
    });
}

void Document::exportFile(const QString& path, const FileWriter& write)
{
    if (mayReplace(path))
        writeFile(path, [](const std::stop_token&) {}, write);
}

void Document::writeFile(const QString& path, std::function<void(const std::stop_token&)> check,
                         const FileWriter& write, std::function<void()> onSaved)
{
    if (!beginSaving(path))
        return;
    m_job.restart(
        [this, path, check = std::move(check), write, onSaved = std::move(onSaved)](const std::stop_token& stop) {
            const auto untilStopped = [&](const TextSink& file) {
                check(stop);
                return write([&](std::string_view piece) {
                    throwIfStopped(stop);
                    file(piece);
                });
            };
            return [this, path, onSaved, warnings = saveFile(path, untilStopped)] {
                if (onSaved)
                    onSaved();
                setActivity({});
                m_debugger.notify(Notice::Level::Info, tr("Saved %1.").arg(path));
                warnAbout(path, warnings);
            };
        });
}

} // namespace orrery
