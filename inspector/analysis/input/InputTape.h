#pragma once

#include "ecs/serial/WorldFile.h"
#include "ecs/world/Timeline.h"
#include "inspector/analysis/input/InputState.h"

#include <map>

namespace orrery {

/// The input of each frame of a run. It is kept apart from the history, which may be thinned.
class InputTape {
public:
    /// That of the moment at the index and of those after it, as far as `lastFrame` or the first frame that is missing.
    static InputTape of(const Timeline& timeline, std::size_t index, std::uint64_t lastFrame,
                        const std::stop_token& stop = {});

    /// 0 while it is empty.
    [[nodiscard]] std::uint64_t lastFrame() const { return m_lastFrame; }
    /// Whether it ends early, because the timeline that it was read from lacks a frame.
    [[nodiscard]] bool endsAtGap() const { return m_endsAtGap; }
    /// Outside the tape nothing is held.
    [[nodiscard]] InputState at(std::uint64_t frame) const;

    /// Drops what it had for that frame and the later ones.
    void record(std::uint64_t frame, const InputState& state);

    /// Makes a world run as with this input wherever it is opened, by a first system that sets the Input in each frame.
    /// Where the tape has no input, the keys are just released.
    void buildInto(Registry& registry, const WorldHost& host) const;

private:
    [[nodiscard]] std::string script(const std::string& resource) const;

    std::map<std::uint64_t, InputState> m_changes; // By the first frame that has each.
    std::uint64_t m_lastFrame = 0;
    bool m_endsAtGap = false;
};

} // namespace orrery
