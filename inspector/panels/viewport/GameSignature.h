#pragma once

#include "ecs/world/WorldView.h"

#include <QSet>
#include <QString>

namespace orrery {

/// The names by which a game is known again in another of its levels or runs.
struct GameSignature {
    /// Of its components, resources and plugins.
    QSet<QString> own;
    /// Of types in modules such as `engine_level_editor`, which may be the game's, a library's or the engine's.
    QSet<QString> doubtful;
    /// Of the engine's types, only if there are no others to go by.
    QSet<QString> engines;

    static GameSignature of(const WorldView& world);

    [[nodiscard]] bool isEmpty() const { return own.isEmpty() && doubtful.isEmpty() && engines.isEmpty(); }

    /// How many names they share, or 0 if they are different games.
    [[nodiscard]] qsizetype likenessTo(const GameSignature& other) const;

    friend bool operator==(const GameSignature&, const GameSignature&) = default;
};

} // namespace orrery
