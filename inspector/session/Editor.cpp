#include "inspector/session/Editor.h"

#include "ecs/query/Renaming.h"
#include "ecs/runtime/Registry.h"
#include "inspector/import/Mirrors.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"

namespace orrery {
namespace {

/// The types that pasting has brought along, some perhaps in the place of built-in ones.
std::vector<ProgramEdit> typesAddedSince(const Snapshot& before, const Snapshot& after)
{
    std::vector<ProgramEdit> added;
    for (const TypeId type : after.schema().withRole(Role::Component)) {
        if (!before.knows(type) || before.schema()[type].origin != after.schema()[type].origin)
            added.emplace_back(edit::DefineType{after.schema()[type]}, after, after);
    }
    return added;
}

} // namespace

MomentPtr Editor::base()
{
    const MomentPtr& start = m_playback.history().start();
    return m_playback.playhead.current()->position < start->position ? start : m_playback.playhead.current();
}

bool Editor::mayCarryOut(const Request& request)
{
    using namespace request;
    const auto* playing = std::get_if<SetPlaying>(&request);
    const auto* change = std::get_if<Apply>(&request);
    History& history = m_playback.history();
    MomentPtr fork;
    if (isAnyOf<StepFrame, StepSystem, StepScript>(request) || (playing && playing->playing) ||
        (change && !isProgramEdit(change->edit)))
        fork = base();
    else if (isAnyOf<Restart>(request))
        fork = history.start();
    else if (isAnyOf<SwapFutures>(request) && history.abandoned().size() != 0)
        fork = history.abandoned().front();
    if (!fork)
        return true;

    std::vector<MadeEdit> edits = m_edits.runEditsAfter(fork->position);
    const std::vector<std::uint64_t> allowed = std::exchange(m_mayDrop, {});
    if (std::ranges::all_of(edits,
                            [&](const MadeEdit& edit) { return std::ranges::count(allowed, edit.revision) != 0; }))
        return true;
    m_playback.status.playing = false;
    Question& question = m_playback.news.question ? *m_playback.news.question : m_playback.news.question.emplace();
    question.edits = std::move(edits);
    question.requests.push_back(request);
    return false;
}

void Editor::handle(const Request& request)
{
    using namespace request;
    if (const auto* change = std::get_if<Apply>(&request)) {
        apply(*change);
    } else if (const auto* answer = std::get_if<AllowDropping>(&request)) {
        m_mayDrop = answer->revisions;
    } else if (isAnyOf<Undo, Redo>(request)) {
        isAnyOf<Undo>(request) ? undo() : redo();
    } else if (isAnyOf<Restart>(request)) {
        restart();
    } else if (isAnyOf<SwapFutures>(request) && m_playback.history().abandoned().size() != 0) {
        m_edits.fork(m_playback.history().abandoned().front()->position, true);
        m_undone.clear();
    }
    if (isAnyOf<Seek, Move, SwapFutures, Restart>(request))
        m_gesture = 0;
}

std::vector<Failure> Editor::reportFailures()
{
    std::vector<Failure> failures = m_registry.schedule().takeFailures();
    for (const Failure& failure : failures)
        m_playback.notify(Notice::Level::Error, toQt(failure.text()));
    return failures;
}

void Editor::describe(SourceUpdate& update)
{
    if (m_recorder.latest() != m_playback.playhead.current())
        update.status.cannotFork = toQt(m_registry.whyNotRestorable(*m_playback.playhead.current()));
    update.status.undoText = m_edits.newest() ? m_edits.newest()->made.label : QString();
    update.status.redoText = m_undone.empty() ? QString() : m_undone.back().entries.front().made.label;
    update.moment.work = m_edits.work(update.moment.timeline);
}

void Editor::bringRegistryTo(const MomentPtr& moment)
{
    if (m_recorder.latest() == moment)
        return;
    const std::size_t tasks = std::max(m_registry.schedule().state().tasks.size(), moment->state.schedule.tasks.size());
    m_recorder.returnTo(moment);
    if (tasks != 0) {
        m_playback.notify(Notice::Level::Warning,
                          tr("Tasks cannot go back in time, and were cancelled: %1.").arg(Counts::tasks(tasks)));
    }
}

void Editor::bringProgramTo(const MomentPtr& moment)
{
    if (replacesStart(moment))
        m_recorder.restoreAsEdit(*m_edits.start());
    else
        m_edits.bringProgram(moment->revision, m_registry);
}

MomentPtr Editor::withCurrentProgram(const MomentPtr& from)
{
    bringRegistryTo(from);
    if (!replacesStart(from) && !m_edits.hasProgramEditsAfter(from->revision))
        return nullptr;
    try {
        bringProgramTo(from);
    } catch (...) {
        m_recorder.returnTo(from);
        throw;
    }
    return m_recorder.takeEdit(tr("Your later edits of the program").toStdString(), Recorder::EditPart::Always);
}

void Editor::prepareToRun()
{
    const MomentPtr from = base();
    const MomentPtr updated = withCurrentProgram(from);
    forkAfter(from);
    if (updated)
        m_playback.history().appendEdit(updated);
    if (!m_playback.playhead.isAtEnd())
        m_playback.playhead.seek(m_playback.history().last()->position);
}

void Editor::resumeAt(Registry& later, bool hasEdits)
{
    const QString label = hasEdits ? tr("Your edits while it ran, last time") : tr("Where you left off");
    m_registry.schedule().borrowCode(later.schedule());
    m_recorder.restoreAsEdit(*later.capture());
    const auto moment =
        std::make_shared<RecordedMoment>(*m_recorder.takeEdit(label.toStdString(), Recorder::EditPart::Always));
    ++moment->position; // The moments between the two are gone.
    m_recorder.returnTo(moment);
    m_playback.history().append(moment);
    m_playback.playhead.seek(moment->position);
    if (hasEdits) {
        m_edits.add({.made = {label, MadeEdit::Part::Run, moment->revision, moment->frame()},
                     .position = moment->position,
                     .lastRevision = moment->revision,
                     .start = m_edits.start()});
    }
}

void Editor::forkAfter(const MomentPtr& moment)
{
    History& history = m_playback.history();
    for (const Undone& undone : std::exchange(m_undone, {})) {
        for (const Mark& lost : undone.cut.moments.bookmarks)
            m_playback.notify(Notice::Level::Warning,
                              tr("The bookmark \"%1\" is gone with what was undone.").arg(toQt(lost.label)));
    }
    if (moment->id() == history.last()->id())
        return;
    m_edits.fork(moment->position, false);
    m_playback.notify(Notice::Level::Info, tr("Forked at %1. The future that reached frame %2 can be returned to.")
                                               .arg(momentText(*moment), QString::number(history.last()->frame())));
    for (const Mark& lost : history.forkAfter(moment->position)) {
        m_playback.notify(
            Notice::Level::Warning,
            tr("The bookmark \"%1\" is gone with the future that was abandoned before.").arg(toQt(lost.label)));
    }
}

void Editor::restart()
{
    const MomentPtr left = m_playback.playhead.current();
    m_playback.playhead.seek(m_playback.history().start()->position);
    const std::size_t noticeCount = m_playback.news.notices.size();
    const std::uint64_t reached = m_playback.history().last()->frame();
    const bool hasRun = !m_playback.playhead.isAtEnd();
    try {
        prepareToRun();
    } catch (...) {
        m_playback.playhead.seek(left->position);
        throw;
    }
    if (hasRun && m_playback.news.notices.size() == noticeCount + 1)
        m_playback.news.notices.back().text =
            tr("Restarted. The run that reached frame %1 stays as the abandoned future.").arg(reached);
}

/// Leaves the registry with the edit and the current program, or throws.
EditLog::Entry Editor::makeEdit(const request::Apply& request, const MomentPtr& before, EditOutcome& outcome)
{
    const auto applyToEntities = [&](const Edit& edit) {
        const SnapshotPtr unedited = m_registry.capture();
        outcome = applyEdit(m_registry, edit, m_catalog);
        Mirrors(m_registry.schema()).reconcile(*unedited, m_registry);
        return unedited;
    };
    EditLog::Entry entry;
    entry.made.part = isStart(before) ? MadeEdit::Part::Start : MadeEdit::Part::Run;
    const auto* fields = std::get_if<edit::SetFields>(&request.edit);
    if (fields)
        entry.fields = *fields;

    if (fields && !replacesStart(before)) {
        // It names the fields as they are on show, and the later edits of the type carry it over.
        applyToEntities(request.edit);
        bringProgramTo(before);
    } else {
        bringProgramTo(before);
        const bool namesPositions = std::holds_alternative<edit::MoveSystem>(request.edit) ||
                                    std::holds_alternative<edit::AddSync>(request.edit);
        const SnapshotPtr basis = namesPositions ? m_playback.playhead.current()->snapshot() : request.typesOf;
        const Edit edit = basis ? translated(request.edit, *basis, m_registry) : request.edit;
        if (isProgramEdit(edit)) {
            entry.made.part = MadeEdit::Part::Program;
            outcome = entry.program.emplace_back(edit, *m_registry.capture(), *m_edits.start())
                          .applyTo(m_registry, m_catalog);
        } else if (const SnapshotPtr unedited = applyToEntities(edit); std::holds_alternative<edit::Paste>(edit)) {
            entry.program = typesAddedSince(*unedited, *m_registry.capture());
        }
    }
    entry.start = isStart(before) ? m_registry.capture() : m_edits.startWith(entry.program);
    entry.made.label = outcome.label;
    entry.renaming = outcome.renaming;
    return entry;
}

void Editor::apply(const request::Apply& request)
{
    History& history = m_playback.history();
    // The program is the same at any moment, so its edits need cost the run none of its own.
    const bool isMadeAtEnd = isProgramEdit(request.edit) && !m_edits.runEditsAfter(base()->position).empty();
    const MomentPtr before = isMadeAtEnd ? history.last() : base();
    bringRegistryTo(before);
    EditOutcome outcome;
    EditLog::Entry entry;
    try {
        entry = makeEdit(request, before, outcome);
    } catch (...) {
        if (m_recorder.takeEdit({}))
            m_recorder.returnTo(before);
        throw;
    }
    reportFailures();

    const bool sameGesture = request.gesture != 0 && request.gesture == m_gesture && m_playback.playhead.isAtEnd();
    const bool continues = sameGesture && before->cause.kind == Cause::Kind::Edit;
    Recorder::EditPart part =
        entry.start->sharesEverything(*m_edits.start()) ? Recorder::EditPart::First : Recorder::EditPart::Always;
    if (continues)
        part = Recorder::EditPart::Continued;
    const MomentPtr moment = m_recorder.takeEdit(outcome.label.toStdString(), part);
    if (!moment)
        return;

    forkAfter(before);
    m_gesture = request.gesture;

    entry.position = moment->position;
    entry.made.frame = moment->frame();
    entry.made.revision = entry.lastRevision = moment->revision;
    announceRenaming(entry, false);
    // A drag that goes on from the start into the run is an edit of each.
    if (sameGesture && m_edits.newest()->made.part == entry.made.part) {
        history.append(moment);
        m_edits.extendLast(std::move(entry));
    } else {
        history.appendEdit(moment);
        m_edits.add(std::move(entry));
    }
    if (isMadeAtEnd) {
        m_playback.notify(Notice::Level::Info,
                          tr("Done: %1. This moment stays as it was, and whatever runs from now on has the change.")
                              .arg(outcome.label));
    } else {
        if (!continues) {
            m_playback.playhead.seek(before->position);
            m_playback.playhead.beginStep();
        }
        m_playback.playhead.followToEnd();
    }
    for (const QString& warning : std::as_const(outcome.warnings))
        m_playback.notify(Notice::Level::Warning, warning);
    if (!outcome.created.empty())
        m_playback.news.created = std::move(outcome.created);
}

void Editor::undo()
{
    const EditLog::Entry* entry = m_edits.newest();
    if (!entry)
        return;
    const MadeEdit made = entry->made;
    History& history = m_playback.history();
    const Timeline timeline = history.timeline();
    const MomentPtr left = m_playback.playhead.current();
    const std::size_t first = timeline.indexOfRevision(made.revision);
    const MomentPtr before = timeline[first - 1];
    if (first != timeline.size()) {
        // A moment further back would do, unless that took back an earlier edit too.
        if (const std::vector<MadeEdit> lost = m_edits.runEditsAfter(before->position);
            !lost.empty() && lost.front().revision != made.revision)
            throw Error(tr("Cannot undo %1: the memory budget could not keep the moment before it.")
                            .arg(made.label)
                            .toStdString());
        if (const std::string reason = m_registry.whyNotRestorable(*before); !reason.empty()) {
            if (!entry->fields)
                throw Error(reason + ' ' + tr("Only edits of fields can be undone.").toStdString());
            revertFields(*entry, *before);
            return;
        }
        m_playback.playhead.seek(before->position);
    }
    announceRenaming(*entry, true);
    m_undone.push_back(
        {m_edits.takeNewest(), history.cutAfter(before->position, made.revision), left->position, before->position});
    if (m_undone.back().cut.abandoned)
        std::ranges::move(m_edits.takeAbandoned(), std::back_inserter(m_undone.back().entries));

    // The moment that it came to may also lack earlier edits of the program, which still stand.
    if (const MomentPtr last = history.last();
        m_playback.playhead.isAtEnd() && m_edits.hasProgramEditsAfter(last->revision)) {
        m_playback.reportingErrors([&] {
            history.appendEdit(withCurrentProgram(last));
            m_playback.playhead.seek(history.last()->position);
        });
    }

    reportJump(tr("Undid: %1.").arg(made.label), *left);
}

void Editor::redo()
{
    if (m_undone.empty())
        return;
    Undone undone = std::move(m_undone.back());
    m_undone.pop_back();
    const QString label = undone.entries.front().made.label;
    const MomentPtr left = m_playback.playhead.current();
    announceRenaming(undone.entries.front(), false);
    m_playback.playhead.seek(undone.to);
    std::ignore = m_playback.history().cutAfter(undone.to, std::numeric_limits<std::uint64_t>::max());
    m_playback.history().putBack(std::move(undone.cut));
    m_edits.putBack(std::move(undone.entries));
    m_playback.playhead.seek(undone.from);

    reportJump(tr("Redid: %1.").arg(label), *left);
}

/// For a world that cannot go back: the old values are written anew, and the frames since stay.
void Editor::revertFields(const EditLog::Entry& entry, const RecordedMoment& before)
{
    const MadeEdit made = entry.made;
    const std::uint64_t position = entry.position;
    m_playback.playhead.seek(m_playback.history().last()->position);
    bringRegistryTo(m_playback.playhead.current());
    const edit::SetFields fields = entry.fields.value_or(edit::SetFields());
    for (const Entity entity : entitiesOf(fields)) {
        edit::SetFields old{entity, fields.type, fields.values};
        for (auto& [path, value] : old.values)
            value = Subject{entity, {old.type, path}}.in(before).read();
        if (entity == fields.entity || m_registry.hasType(entity, old.type))
            applyEdit(m_registry, old, m_catalog);
    }
    m_edits.takeNewest();
    m_playback.history().forgetEdit(position);
    if (const MomentPtr moment = m_recorder.takeEdit(tr("Undo %1").arg(made.label).toStdString())) {
        m_playback.history().append(moment);
        m_playback.playhead.followToEnd();
    }
    m_playback.notify(
        Notice::Level::Info,
        tr("Undid: %1. This world cannot go back, so the old values were written again.").arg(made.label));
}

void Editor::announceRenaming(const EditLog::Entry& entry, bool isUndone)
{
    if (entry.renaming && !entry.renaming->empty())
        m_playback.news.renamings.push_back(isUndone ? std::make_shared<const Renaming>(entry.renaming->undone())
                                                     : entry.renaming);
}

void Editor::reportJump(const QString& text, const RecordedMoment& left)
{
    m_playback.status.playing = false;
    m_gesture = 0;
    const RecordedMoment& reached = *m_playback.playhead.current();
    QString more;
    if (left.frame() != reached.frame()) {
        more = (reached.frame() < left.frame() ? tr("That went back from frame %1 to frame %2.")
                                               : tr("That went on from frame %1 to frame %2."))
                   .arg(left.frame())
                   .arg(reached.frame());
    } else if (left.frameTrace != reached.frameTrace || left.runCount != reached.runCount) {
        more = tr("That includes the systems run since, within frame %1.").arg(left.frame());
    }
    m_playback.notify(Notice::Level::Info, more.isEmpty() ? text : text + ' ' + more);
}

void Editor::recordOutsideChanges()
{
    const MomentPtr current = m_playback.playhead.current();
    // After an undo the world is in the past, although nothing lies ahead.
    if (!m_playback.playhead.isAtEnd() || m_recorder.latest() != current || !m_undone.empty() ||
        m_edits.hasProgramEditsAfter(current->revision))
        return;
    m_playback.reportingErrors([&] {
        // A game that changes something on every turn of a long pause gets one moment for all of it.
        const bool continues = current->cause.kind == Cause::Kind::Edit && current->cause.edit == changedOutside;
        if (const MomentPtr moment = m_recorder.takeEdit(
                std::string(changedOutside), continues ? Recorder::EditPart::Continued : Recorder::EditPart::First)) {
            m_playback.history().append(moment);
            m_playback.playhead.followToEnd();
        }
    });
}

void Editor::showInRegistry()
{
    if (m_recorder.latest() != m_playback.playhead.current() &&
        m_registry.whyNotRestorable(*m_playback.playhead.current()).empty())
        m_playback.reportingErrors([this] { bringRegistryTo(m_playback.playhead.current()); });
}

} // namespace orrery
