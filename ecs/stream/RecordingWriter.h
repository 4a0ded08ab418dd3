#pragma once

#include "ecs/base/TextSink.h"
#include "ecs/stream/Recording.h"

namespace orrery {

inline constexpr std::uint32_t recordingFormatVersion = 2;

/// Writes moments as a packed recording. The sink gets each frame as soon as it ends, so a file that is cut short still
/// opens.
class RecordingWriter {
public:
    explicit RecordingWriter(TextSink sink, const std::vector<Mark>& bookmarks = {});
    RecordingWriter(const RecordingWriter&) = delete;
    RecordingWriter& operator=(const RecordingWriter&) = delete;
    ~RecordingWriter();

    /// In order of position.
    void add(const MomentPtr& moment);

    /// Hands over a frame that has not ended, too.
    void flush();
    /// Makes the next moment begin a chunk, as one does by itself every so often.
    void addKeyframe();
    /// Adds the index, and returns warnings about what the recording cannot hold.
    std::vector<std::string> finish();

private:
    struct State;
    std::unique_ptr<State> m_state;
};

/// With its bookmarks. `progress` hears what share has been written.
std::vector<std::string> writeRecording(const Timeline& timeline, const TextSink& sink,
                                        const std::stop_token& stop = {},
                                        const std::function<void(double)>& progress = {});

/// The frames from `first` to `last`, and the moment that the first sets out from. Throws unless it has some of them.
Timeline clipOf(const Timeline& timeline, std::uint64_t first, std::uint64_t last);

} // namespace orrery
