#pragma once

#include "ecs/world/Timeline.h"

namespace orrery {

/// The moments of one frame, with the changes that were made outside the systems after it.
struct GameFrame {
    struct Step {
        MomentPtr moment;
        bool follows = true; ///< Nothing is missing between the moment before and this one.
    };

    std::int64_t number = 0;
    std::vector<Step> steps = {};
    bool isRestored = false;    ///< The game later came back to its end.
    bool onlyEndCounts = false; ///< One of its systems restored the world, so those before saw another.
};

/// A run as its game counts the frames. Of a frame that was rolled back and run again, only the last run is in it.
class GameRun {
public:
    /// How a stretch of frames sets out from those before it.
    enum class Entry : std::uint8_t { Restore, RestoreInFrame, Gap };

    /// Goes by the restores that were recorded.
    explicit GameRun(const Timeline& timeline, const std::stop_token& stop = {});
    /// For a caller that knows the breaks, and gives them to `breakAt`. The first moment is in frame `first`.
    GameRun(Timeline timeline, std::int64_t first);

    /// From this position on, the recording's frame `recorded` is the game's `number`. Positions must rise.
    void breakAt(std::uint64_t position, std::uint64_t recorded, std::int64_t number, Entry entry);
    /// Leaves out the moments from this position up to the next break, and the frames after `last`.
    void leaveOutFrom(std::uint64_t position, std::int64_t last);

    [[nodiscard]] const Timeline& timeline() const { return m_timeline; }
    [[nodiscard]] std::int64_t firstFrame() const { return m_parts.front().first; }
    [[nodiscard]] std::int64_t lastFrame() const { return m_parts.back().last; }
    [[nodiscard]] std::size_t rollbackCount() const { return m_rollbackCount; }
    /// Its recorder then knows neither the game's count of frames nor its rollbacks.
    [[nodiscard]] bool isOnAnotherEngine() const;

    /// Reads the frames in order. The run must outlive it.
    class Reader {
    public:
        Reader(const GameRun& run, std::int64_t from);

        /// Empty after the last.
        std::optional<GameFrame> next();

    private:
        void enterPart();
        void advance();

        const GameRun* m_run;
        std::int64_t m_from;
        std::size_t m_part = 0;
        std::size_t m_index = 0;
        MomentPtr m_moment; // The next to be given out, or null at the end.
        bool m_opensPart = false;
        bool m_follows = true;
    };

private:
    struct Part {
        std::uint64_t begin = 0; ///< Positions.
        std::uint64_t end = std::numeric_limits<std::uint64_t>::max();
        std::int64_t shift = 0; ///< The recording's frame less the game's.
        std::int64_t first = 0;
        std::int64_t last = 0;
        Entry entry = Entry::Gap;

        [[nodiscard]] std::int64_t numberOf(const RecordedMoment& moment) const
        {
            return static_cast<std::int64_t>(moment.frame()) - shift;
        }
    };

    Timeline m_timeline;
    std::vector<Part> m_parts; // Never empty.
    std::size_t m_rollbackCount = 0;
};

} // namespace orrery
