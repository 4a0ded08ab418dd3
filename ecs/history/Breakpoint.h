#pragma once

#include "ecs/history/Series.h"

#include <functional>
#include <stop_token>

namespace orrery {

struct Breakpoint {
    enum class Kind : std::uint8_t {
        BeforeSystem,
        AfterSystem,
        StartsMatching,
        FieldChanges,
        Spawn,
        Destroy,
        NonFinite,
        AtLine, ///< Of a script. It lies between moments, so a script's debugger tests it, and no search finds it.
    };

    Kind kind = Kind::NonFinite;
    std::string text = {}; ///< The system, query or field. For Spawn and Destroy, a query that the entity must match.
    Entity entity =
        {}; ///< Whose field is watched, or null for a resource's. At a line, the only row to stop for, if any.
    bool enabled = true;
    int line = 0;
    bool traps = false; ///< In a game with the probe, it also stops the native debugger that is attached.

    /// Throws if its text means nothing in that world.
    void check(const Snapshot& world) const;

    friend bool operator==(const Breakpoint&, const Breakpoint&) = default;
};

struct BreakpointHit {
    std::size_t breakpoint = 0; ///< Its place in the list.
    std::uint64_t position = 0;
    Entity entity;     ///< The lowest index, where several set it off; null for none.
    std::string what;  ///< As a sentence without its full stop.
    bool exact = true; ///< False across a gap, somewhere in which it happened.
};

/// Tests breakpoints at one moment after another. It keeps the frames that their queries look back at.
class BreakpointTester {
public:
    /// The first enabled breakpoint that the step from one moment to the next sets off. `earlier` is null for the first
    /// moment, at which whatever matches starts to. One whose text means nothing at that moment is passed over, and one
    /// whose numbers overflow is a hit. `timeline` is asked only if a query looks back, and at most once for a run of
    /// moments; it may be empty.
    std::optional<BreakpointHit> test(std::span<const Breakpoint> breakpoints, const MomentPtr& earlier,
                                      const MomentPtr& moment, const std::function<Timeline()>& timeline = {});

    /// The frames at which a breakpoint could not be tested, for want of history.
    [[nodiscard]] const std::optional<Unanswered>& untested() const { return m_untested; }

private:
    Past m_past;
    MomentId m_last;
    std::uint64_t m_framesKept = 0;
    std::optional<Unanswered> m_untested;
};

/// A sentence, for when the first frame that cannot be tested comes up.
std::string untestedText(const Unanswered& untested);

struct BreakpointSearch {
    std::optional<BreakpointHit> hit;
    std::optional<Unanswered> untested; ///< On the way there.
};

/// The nearest hit before or after the moment at that index, or without one the first of all.
/// `progress` hears what share has been searched.
BreakpointSearch searchBreakpoints(std::span<const Breakpoint> breakpoints, const Timeline& timeline,
                                   std::optional<std::size_t> index, Direction direction,
                                   const std::stop_token& stop = {}, const std::function<void(double)>& progress = {});

} // namespace orrery
