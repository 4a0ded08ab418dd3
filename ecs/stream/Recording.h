#pragma once

#include "ecs/base/TextSink.h"
#include "ecs/world/Timeline.h"

#include <stop_token>

namespace orrery {

inline constexpr std::uint32_t recordingFormatVersion = 1;

/// Writes moments as one compressed, checksummed file that can be read with no plugins.
/// The sink gets each frame whole as soon as it ends, so a file that is cut short still opens.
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
    /// Marks the recording as complete, and returns warnings about what it cannot hold.
    std::vector<std::string> finish();

private:
    struct State;
    std::unique_ptr<State> m_state;
};

std::vector<std::string> writeRecording(const Timeline& timeline, const TextSink& sink,
                                        const std::stop_token& stop = {});

/// Goes by the first bytes.
bool isRecording(std::string_view bytes);
/// Whether a recording that ends with these bytes was finished. The last 32 are enough.
bool endsRecording(std::string_view lastBytes);

/// Gives the moments of every whole frame one at a time, so that they need not all be in memory.
class RecordingReader {
public:
    /// Throws if there is not even a first moment.
    explicit RecordingReader(std::shared_ptr<const std::string> bytes);
    explicit RecordingReader(std::string bytes) : RecordingReader(std::make_shared<const std::string>(std::move(bytes)))
    {
    }
    RecordingReader(const RecordingReader&) = delete;
    RecordingReader& operator=(const RecordingReader&) = delete;
    ~RecordingReader();

    /// Null after the last.
    MomentPtr next();
    [[nodiscard]] std::vector<Mark> bookmarks() const;

    /// Once `next` has returned null: why the moments did not end where they should. Empty if they did.
    [[nodiscard]] std::string problem() const;

    /// Whether that is because the bytes are wrong, rather than just cut short.
    [[nodiscard]] bool isDamaged() const;

    /// Whether `next` has come to the end of the bytes before that of the recording, which may still be growing.
    [[nodiscard]] bool wantsMore() const;

    /// Takes the bytes that follow those given so far.
    void append(std::string_view bytes);

    [[nodiscard]] std::size_t byteCount() const;

    /// The end of those bytes, by which to tell that a file is still the same.
    [[nodiscard]] std::string_view lastBytes() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace orrery
