#pragma once

#include "plugins/flecs/rest/QueryPages.h"

#include <span>
#include <unordered_map>

namespace flecs {

/// A component or a pair, as a request names it. Ids serve where many names would not parse.
struct GameId {
    std::string first;       ///< "#12".
    std::string second = {}; ///< "#34", "*", or empty.

    [[nodiscard]] std::string text() const { return second.empty() ? first : '(' + first + ',' + second + ')'; }

    /// Matches the entities that hold just this themselves.
    [[nodiscard]] std::string ownTerm() const
    {
        return first + "|self($this|self" + (second.empty() ? "" : ",") + second + ')';
    }
};

/// All the entities of one sample, each once. Flecs's own can be looked up, and are otherwise left out.
class GameRows {
public:
    /// An entity that changed its table between two pages can be on both. The first row counts.
    explicit GameRows(QueryPages::Rows rows);

    [[nodiscard]] std::span<GameRow> own() { return std::span(m_rows).first(m_ownCount); }

    /// Null if there is none.
    [[nodiscard]] GameRow* withId(std::uint64_t id);
    [[nodiscard]] const GameRow* atPath(std::string_view path) const;

    /// For a key of a row: "Position", or "(Likes,Bob)". Empty if it names what the sample lacks.
    [[nodiscard]] std::optional<GameId> idOf(std::string_view key) const;

    /// The relationship and the target in a key such as "(Likes,Bob)", or nulls.
    [[nodiscard]] std::pair<const GameRow*, const GameRow*> pairIn(std::string_view key) const;

    /// Shows the systems that have this tag of Orrery's as they were before it paused them, and leaves the tag out.
    void hidePause(const std::string& name);

    /// In the form of a world file.
    [[nodiscard]] std::string dump(const QueryPages::Schemas& schemas) const;

private:
    void index();
    [[nodiscard]] bool isFlecsOwn(const GameRow& row) const;

    std::vector<GameRow> m_rows; // The game's own come first.
    std::size_t m_ownCount = 0;
    std::unordered_map<std::uint64_t, std::size_t> m_byId;
    std::unordered_map<std::string, std::size_t> m_byPath; // Of those with names.
    std::uint64_t m_hidden = 0;
};

} // namespace flecs
