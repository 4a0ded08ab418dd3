#pragma once

#include "inspector/session/Playback.h"

namespace orrery {

class Source;

/// What sets one kind of world apart for its Source. All but `whyNot` and `interrupt` are called in the source's turns.
class Driver {
public:
    explicit Driver(History history) : playback{Playhead(std::move(history))} {}
    virtual ~Driver() = default;

    Playback playback;

    /// Empty if it can be done, otherwise the reason to show.
    [[nodiscard]] virtual QString whyNot(Ability ability) const = 0;

    /// Makes a script that runs for long fail, until a Stop is handled.
    virtual void interrupt() {}

    virtual void start(Source& /*source*/) {}
    virtual void beginTurn(bool /*hasRequests*/) {}
    virtual void endTurn() {}

    /// `usual` does what any source does for the request.
    virtual void handle(const Request& /*request*/, const std::function<void()>& usual) { usual(); }

    /// Comes before each step or frame of play.
    virtual void prepareToRun() {}

    /// Runs or replays at least one moment, and shows the last. False if play must stop there, or there was none.
    virtual bool advance(request::Stride stride) = 0;

    /// Whether play waits at the end of the history for more, instead of advancing.
    [[nodiscard]] virtual bool waitsAtEnd() const { return false; }

    /// Fills in what only the driver knows.
    virtual void describe(SourceUpdate& update) = 0;
};

} // namespace orrery
