#pragma once

#include "ecs/stream/ByteSource.h"
#include "ecs/world/Timeline.h"

namespace orrery {

/// Goes by the first bytes.
bool isRecording(std::string_view bytes);

/// What there is to say of the bytes of a recording, as far as they have been read.
struct RecordingState {
    bool hasEnded = false; ///< Otherwise it was cut short, or is still being written.
    bool isDamaged = false;
    std::vector<std::string> problems =
        {}; ///< Each says where something is wrong, and what is lost by it. That it has no end comes last.
};

/// A packed recording, which is read on demand: opening it reads its index, and a moment its chunk. It needs no
/// plugins, and any thread may use it.
class Recording {
public:
    static constexpr std::size_t defaultCache = std::size_t{96} << 20U;

    /// False for one that can only be read from its start, with a RecordingReader. Throws if it is no recording.
    static bool isPacked(ByteSource& source);

    /// `cacheBytes` is the memory for the chunks that were read last. Throws if there is not even a first moment.
    explicit Recording(const std::shared_ptr<ByteSource>& source, std::size_t cacheBytes = defaultCache);
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording();

    /// All that is known to be there. Damage comes to light by reading, and the next timeline has a gap for it.
    [[nodiscard]] Timeline timeline();
    [[nodiscard]] RecordingState state();
    /// It rises whenever either of those changes.
    [[nodiscard]] std::uint64_t revision() const;

    [[nodiscard]] ByteSource& source() const;
    [[nodiscard]] std::size_t cachedBytes() const;
    void setCache(std::size_t bytes);

    /// Takes in what has been added to the file. False if nothing has.
    bool readMore();
    /// Reads the checksums of one more chunk. False when all have been.
    bool checkMore();

    /// Adds a few bytes to the end of the file, and touches none of the others. Throws if it cannot. While a game is
    /// still writing the file it returns false, and leaves them to `retryBookmarks`.
    bool saveBookmarks(const std::vector<Mark>& bookmarks);
    void retryBookmarks();

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace orrery
