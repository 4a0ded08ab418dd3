// The part of LocalWorld that takes what games bring: new moments of a recording, and changes to a shared registry.

#include "inspector/debugger/LocalWorld.h"
#include "inspector/sdk/ValueText.h"

namespace orrery {

void LocalWorld::setOpenEnded(bool isOpenEnded)
{
    if (std::exchange(m_isOpenEnded, isOpenEnded) && !isOpenEnded && isAtEnd())
        m_status.playing = false;
}

bool LocalWorld::extend(const std::vector<MomentPtr>& moments, bool testsBreakpoints)
{
    // Play that is still in the past tests them when it gets there.
    const bool isReplaying = isPlaying() && !isAtEnd();
    const bool isFollowing = isPlaying() && isAtEnd();
    History& history = m_playhead.history();
    std::optional<BreakpointHit> hit;
    for (const MomentPtr& moment : moments) {
        reportingErrors([&] {
            const MomentPtr earlier = history.last();
            history.append(moment);
            for (const std::string& failure : moment->failuresSince(earlier.get()))
                m_notices.push_back({Notice::Level::Error, toQt(failure)});
            if (hit)
                return;
            if (testsBreakpoints && !isReplaying)
                hit = testBreakpoints(m_breakpoints, earlier.get(), *moment);
            if (hit)
                m_playhead.seek(hit->position);
        });
    }
    if (hit) {
        m_status.playing = false;
        m_hit = hit;
    } else if (isFollowing && !moments.empty()) {
        m_playhead.seek(history.last()->position, request::Stride::Frame);
    }
    return hit.has_value();
}

void LocalWorld::recordHostChanges()
{
    const MomentPtr current = m_playhead.current();
    // After an undo the world is in the past, although nothing lies ahead.
    if (!isAtEnd() || m_recorder->latest() != current || !m_undone.empty() ||
        m_edits->hasProgramEditsAfter(current->revision))
        return;
    reportingErrors([&] {
        // A game that changes something on every turn of a long pause gets one moment for all of it.
        const bool continues = current->cause.kind == Cause::Kind::Edit && current->cause.edit == changedOutside;
        if (const MomentPtr moment = m_recorder->takeEdit(
                std::string(changedOutside), continues ? Recorder::EditPart::Continued : Recorder::EditPart::First)) {
            m_playhead.history().append(moment);
            m_playhead.followToEnd();
        }
    });
}

void LocalWorld::showInRegistry()
{
    if (m_recorder->latest() != m_playhead.current() && m_registry->whyNotRestorable(*m_playhead.current()).empty())
        reportingErrors([this] { bringRegistryTo(m_playhead.current()); });
}

} // namespace orrery
