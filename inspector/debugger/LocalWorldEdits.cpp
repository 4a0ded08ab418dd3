// The part of LocalWorld that edits, undoes and redoes.

#include "ecs/history/Blame.h"
#include "inspector/debugger/LocalWorld.h"

#include "ecs/import/Mirrors.h"

#include "inspector/sdk/ValueText.h"

namespace orrery {

void LocalWorld::perform(const request::Apply& request)
{
    bringRegistryHere();
    const MomentPtr before = m_playhead.current();
    EditOutcome outcome;
    try {
        outcome = applyEdit(*m_registry, request.edit, m_makeSystem);
        Mirrors(m_registry->schema()).reconcile(*before, *m_registry);
    } catch (...) {
        if (m_recorder->takeEdit({}))
            m_recorder->returnTo(before);
        throw;
    }
    collectFailures();
    const bool sameGesture = request.gesture != 0 && request.gesture == m_gesture && m_playhead.isAtEnd();
    const bool continues = sameGesture && before->cause.kind == Cause::Kind::Edit;
    const MomentPtr moment = m_recorder->takeEdit(outcome.label.toStdString(), continues ? Recorder::EditPart::Continued
                                                                                         : Recorder::EditPart::First);
    if (!moment)
        return;
    forkHere();
    m_gesture = request.gesture;
    if (!continues)
        m_playhead.beginStep();
    if (sameGesture) {
        m_playhead.history().append(moment);
    } else {
        m_playhead.history().appendEdit(moment);
        if (const auto* fields = std::get_if<edit::SetFields>(&request.edit))
            m_fieldEdits.emplace(moment->position, *fields);
    }
    m_playhead.followToEnd();
    if (!outcome.created.empty())
        m_created = std::move(outcome.created);
}

void LocalWorld::perform(const request::Undo& /*request*/)
{
    const std::optional<Mark> edit = editToUndo();
    if (!edit)
        return;
    const MomentPtr left = m_playhead.current();
    const MomentPtr before = m_playhead.history().timeline().at(edit->position - 1);
    if (before->position + 1 != edit->position)
        throw Error(tr("Cannot undo %1: the memory budget could not keep the moment before it.")
                        .arg(toQt(edit->label))
                        .toStdString());
    if (const std::string reason = m_registry->whyNotRestorable(*before); !reason.empty()) {
        if (!m_fieldEdits.contains(edit->position))
            throw Error(reason + ' ' + tr("Only edits of fields can be undone.").toStdString());
        revertFields(*edit);
        return;
    }
    m_playhead.seek(before->position);
    stopAndLook();
    m_undone.push_back({*edit, left->position});
    reportJump(tr("Undid: %1.").arg(toQt(edit->label)), *left);
}

void LocalWorld::perform(const request::Redo& /*request*/)
{
    if (m_undone.empty())
        return;
    const Undone undone = m_undone.back();
    const MomentPtr left = m_playhead.current();
    m_playhead.seek(undone.from);
    stopAndLook();
    reportJump(tr("Redid: %1.").arg(toQt(undone.edit.label)), *left);
}

std::optional<Mark> LocalWorld::editToUndo()
{
    const std::vector<Mark>& edits = m_playhead.history().timeline().edits();
    const auto later = std::ranges::upper_bound(edits, m_playhead.current()->position, {}, &Mark::position);
    return later == edits.begin() ? std::nullopt : std::optional(*std::prev(later));
}

/// For a world that cannot go back: the old values are written anew, and the frames since stay.
void LocalWorld::revertFields(const Mark& edit)
{
    const MomentPtr before = m_playhead.history().timeline().at(edit.position - 1);
    edit::SetFields old = m_fieldEdits.at(edit.position);
    for (auto& [path, value] : old.values)
        value = Subject{old.entity, {old.type, path}}.in(*before).read();
    const std::uint64_t position = m_playhead.current()->position;
    perform(request::Apply{old});
    m_playhead.history().forgetEdit(edit.position);
    m_playhead.history().forgetEdit(position + 1);
    m_notices.push_back(
        {Notice::Level::Info,
         tr("Undid: %1. This world cannot go back, so the old values were written again.").arg(toQt(edit.label))});
}

void LocalWorld::reportJump(const QString& text, const RecordedMoment& left)
{
    const RecordedMoment& reached = *m_playhead.current();
    QString more;
    if (left.frame() != reached.frame()) {
        more = (reached.frame() < left.frame() ? tr("That went back from frame %1 to frame %2.")
                                               : tr("That went on from frame %1 to frame %2."))
                   .arg(left.frame())
                   .arg(reached.frame());
    } else if (left.frameTrace != reached.frameTrace || left.runCount != reached.runCount) {
        more = tr("That includes the systems run since, within frame %1.").arg(left.frame());
    }
    m_notices.push_back({Notice::Level::Info, more.isEmpty() ? text : text + ' ' + more});
}

} // namespace orrery
