#pragma once

#include "inspector/panels/viewport/GameSignature.h"
#include "inspector/panels/viewport/ViewChoice.h"

class QSettings;

namespace orrery {

/// Keeps the user's choice for each of the most recent games, whichever of its files or runs is open.
class ViewMemory {
public:
    explicit ViewMemory(QSettings& settings);

    /// The default choice if none is for this game.
    [[nodiscard]] ViewChoice recall(const WorldView& world) const;

    /// The default choice forgets this game's. Nothing is kept for a world that has only built-in types.
    void remember(const WorldView& world, const ViewChoice& choice);

private:
    struct Entry {
        GameSignature game;
        ViewChoice choice;
    };

    /// Another window may have written to the settings.
    void refresh() const;
    [[nodiscard]] std::vector<Entry>::iterator bestMatch(const GameSignature& game) const;

    QSettings& m_settings;
    mutable QString m_text;
    mutable std::vector<Entry> m_entries; ///< What `m_text` says. The most recent is first.
};

} // namespace orrery
