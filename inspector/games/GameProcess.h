#pragma once

#include "inspector/games/GameCommand.h"

namespace orrery {

/// A game's process. It has a session of its own, and so outlives Orrery and its terminal.
class GameProcess {
public:
    /// `output` takes both of its streams. Throws if it cannot be started.
    GameProcess(const GameCommand& command, const std::string& linkName, int output);
    GameProcess(const GameProcess&) = delete;
    GameProcess& operator=(const GameProcess&) = delete;
    ~GameProcess();

    [[nodiscard]] int id() const { return m_id; }
    /// It does not wait.
    bool hasExited();
    /// "it was killed by SIGSEGV (Segmentation fault)". Empty unless it has exited, and badly.
    [[nodiscard]] std::string failure() const;

    /// Asks it and its children to end, and after two seconds makes them. Being killed so is no failure.
    void end();

private:
    int m_id = 0;
    std::optional<int> m_status;
};

} // namespace orrery
