#pragma once

#include "ecs/history/Recorder.h"
#include "ecs/record/Tape.h"

namespace orrery {

/// Records a registry for as long as it lives, which must not be longer than the registry does:
/// `orrery::GameRecorder recorder(registry, "game.orrery");`
class GameRecorder final : public Tape {
public:
    /// Throws if the registry already has a recorder.
    GameRecorder(Registry& registry, const Target& target);
    GameRecorder(const GameRecorder&) = delete;
    GameRecorder& operator=(const GameRecorder&) = delete;
    ~GameRecorder() override { close(); }

protected:
    [[nodiscard]] std::vector<MomentPtr> latestChanges() const override;

private:
    mutable Recorder m_recorder; // Saving brings it up to date.
};

} // namespace orrery
