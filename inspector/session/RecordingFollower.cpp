#include "inspector/session/RecordingFollower.h"

#include "ecs/stream/Recording.h"
#include "inspector/sdk/ValueText.h"

namespace orrery {

RecordingFollower::RecordingFollower(std::shared_ptr<Recording> recording, Playback& playback)
    : m_recording(std::move(recording)), m_playback(playback), m_knownProblems(m_recording->state().problems)
{
}

std::optional<std::size_t> RecordingFollower::catchUp()
{
    if (std::exchange(m_revision, m_recording->revision()) == m_revision)
        return std::nullopt;
    History& history = m_playback.history();
    const std::uint64_t known = history.last()->position;
    const Timeline timeline = m_recording->timeline();
    history.adopt(timeline);
    if (const MomentPtr shown = m_playback.playhead.current(); !timeline.holds(shown->id()))
        m_playback.playhead.seek(shown->position);

    const RecordingState state = m_recording->state();
    // That it has no end yet is no news.
    for (const std::string& problem :
         std::span(state.problems).first(state.problems.size() - (state.hasEnded ? 0 : 1))) {
        if (std::ranges::count(m_knownProblems, problem) == 0)
            m_playback.notify(Notice::Level::Error,
                              toQt(m_recording->source().path().filename().string() + ": " + problem));
    }
    m_knownProblems = state.problems;
    return timeline.back()->position > known ? std::optional(timeline.indexAt(known) + 1) : std::nullopt;
}

void RecordingFollower::saveBookmarks()
{
    try {
        if (!m_recording->saveBookmarks(m_playback.history().timeline().bookmarks()))
            m_playback.notify(Notice::Level::Info,
                              tr("The bookmarks go into the file as soon as the game stops writing it."));
    } catch (const std::exception& error) {
        m_playback.notify(Notice::Level::Warning,
                          tr("The bookmarks are not in the recording's file: %1. File > Save Recording writes a copy "
                             "that has them.")
                              .arg(toQt(error.what())));
    }
}

void RecordingFollower::describe(SourceStatus& status) const
{
    m_recording->setCache(status.budgets.memory / 4);
    status.historyBytes = m_recording->cachedBytes();
    status.diskBytes = m_recording->source().size();
    status.isReadOnDemand = true;
}

} // namespace orrery
