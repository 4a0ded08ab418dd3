#pragma once

#include "plugins/flecs/rest/GameBuild.h"
#include "plugins/flecs/rest/GameRows.h"

namespace flecs {

/// A game's types with the trait DontFragment, and who holds them. Before 4.1.6 rows leave them out. Since then Flecs
/// writes all rows of a table with the types of the first, and a number that it takes for a text crashes the game.
class SparseTypes {
public:
    SparseTypes(QueryPages& pages, const GameBuild& build, const std::stop_token& stop);

    /// The query that is safe for this game.
    [[nodiscard]] RowQuery everyEntity() const;

    /// Adds those that rows leave out. A row that gains a component then lacks its values.
    void complete(GameRows& rows) const;

private:
    /// A type by itself, or as a relationship.
    struct Use {
        GameId id;
        std::string path;
        bool hasData = false;
        std::vector<std::pair<std::uint64_t, std::string>> holders = {}; ///< Each with its target, for a pair.

        void addTo(GameRow& holder, const std::string& target) const;
    };

    std::vector<Use> m_uses;
    bool m_needsSplitting = false;
};

} // namespace flecs
