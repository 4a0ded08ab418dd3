#pragma once

#include "inspector/session/Playback.h"

#include <QCoreApplication>

namespace orrery {

class Recording;

/// Keeps a history in step with the packed recording that it is read from, and the file's bookmarks with the history's.
class RecordingFollower {
    Q_DECLARE_TR_FUNCTIONS(RecordingFollower)

public:
    RecordingFollower(std::shared_ptr<Recording> recording, Playback& playback);

    /// Takes in new moments, and gaps for new damage. Returns the index of the first new moment, if there is one.
    std::optional<std::size_t> catchUp();
    /// Where that cannot be done, or not yet, it says so.
    void saveBookmarks();
    void describe(SourceStatus& status) const;

private:
    std::shared_ptr<Recording> m_recording;
    Playback& m_playback;
    std::uint64_t m_revision = 0;
    std::vector<std::string> m_knownProblems;
};

} // namespace orrery
