#pragma once

#include "inspector/analysis/input/InputTape.h"
#include "inspector/sdk/Request.h"

namespace orrery {

/// Decides each frame's input: what was recorded for it, until that runs out or a key is pressed, and otherwise what
/// the player holds.
class Player {
public:
    /// Takes note of a request that has been carried out.
    void handle(const Request& request);

    /// Tells it which future is the abandoned one now. A new one gets the tape as it is, for a return to it.
    void noteAbandoned(const Timeline& future);

    /// For a frame that is about to run, and records it.
    [[nodiscard]] InputState inputFor(std::uint64_t frame);

    [[nodiscard]] const InputTape& tape() const { return m_tape; }
    void setTape(InputTape tape) { m_tape = std::move(tape); }
    /// For a return to the abandoned future, after which that one is abandoned.
    void swapTapes(const Timeline& future);

private:
    InputTape m_tape;
    InputTape m_abandonedTape;
    MomentId m_abandonedEnd;
    InputState m_live; // Its presses gather until a frame takes them, so that no tap is lost.
    bool m_hasPointer = false;
};

} // namespace orrery
