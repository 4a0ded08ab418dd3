#include "inspector/session/Player.h"

#include <cmath>

namespace orrery {

void Player::handle(const Request& request)
{
    using namespace request;
    if (const auto* input = std::get_if<SetInput>(&request)) {
        std::uint64_t held = 0;
        for (const std::string& key : input->held)
            held |= InputState::bitOf(key);
        const auto finite = [](double value) {
            constexpr double most = std::numeric_limits<float>::max();
            return static_cast<float>(std::abs(value) <= most ? value : 0);
        };
        m_live = {held, m_live.pressed | (held & ~m_live.held), finite(input->x), finite(input->y)};
        m_hasPointer = true;
    }
    // A press that no frame took must not end a later replay.
    const auto* playing = std::get_if<SetPlaying>(&request);
    if ((playing && !playing->playing) || isAnyOf<Stop, Hold, Seek, Move, Undo, Redo, SwapFutures, Restart>(request))
        m_live.pressed = 0;
    if (isAnyOf<Restart>(request))
        m_tape = {};
}

void Player::noteAbandoned(const Timeline& future)
{
    if (future.size() != 0 && std::exchange(m_abandonedEnd, future.back()->id()) != future.back()->id())
        m_abandonedTape = m_tape;
}

void Player::swapTapes(const Timeline& future)
{
    std::swap(m_tape, m_abandonedTape);
    m_abandonedEnd = future.size() == 0 ? MomentId() : future.back()->id();
}

InputState Player::inputFor(std::uint64_t frame)
{
    InputState state = m_tape.at(frame);
    const std::uint64_t pressed = std::exchange(m_live.pressed, 0);
    // Shift also begins the window's keys for going back, so it does not end a replay.
    if (frame <= m_tape.lastFrame() && (pressed & ~InputState::bitOf("shift")) == 0)
        return state;
    state.pressed = pressed;
    state.held = m_live.held | state.pressed;
    if (m_hasPointer) {
        state.x = m_live.x;
        state.y = m_live.y;
    }
    m_tape.record(frame, state);
    return state;
}

} // namespace orrery
