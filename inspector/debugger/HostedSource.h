#pragma once

#include "inspector/debugger/LocalWorld.h"
#include "inspector/debugger/MailboxSource.h"

namespace orrery {

/// A registry that belongs to a game, which has a loop of its own. It is touched only inside `takeTurn`.
class HostedSource final : public MailboxSource {
    Q_OBJECT

public:
    /// It begins playing. The registry must outlive it.
    HostedSource(Registry& registry, std::size_t budget, const Catalog& catalog);

    [[nodiscard]] QString whyNot(Ability ability) const override;

    // For the game's thread.

    /// Handles the requests, runs a frame unless paused, and leaves the registry at the moment on show.
    void takeTurn();
    [[nodiscard]] bool isPlaying() const { return m_world.isPlaying(); }

private:
    LocalWorld m_world;
};

} // namespace orrery
