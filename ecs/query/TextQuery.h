#pragma once

#include "ecs/query/Fetch.h"
#include "ecs/query/Filter.h"

namespace orrery {

/// A term, a condition, or a rule that the world's engine adds, as it is explained.
struct QueryPart {
    std::string text;
    Filter filter;
    Filter among = {};               ///< The entities that a condition can be asked of.
    std::optional<TypeId> type = {}; ///< Of a term that names one.
    bool isImplied = false;          ///< It is the engine's rule, and not in the text.
    std::vector<QueryPart> operands = {};

    /// What decides it for an entity. Empty for a modifier, which its operands decide.
    std::function<std::string(const WorldView&, Entity)> describe = {};
    TermSyntax::Op modifier = {};
};

/// A query with its names looked up in one world. It also serves later snapshots that have the same types.
struct TextQuery {
    Filter filter;
    std::vector<TypeId> fetched;        ///< The components that a row may have values for, in the order written.
    std::vector<Fetch> fetches = {};    ///< Where each comes from. A type has one for each source that it is given.
    std::vector<TypeId> consulted = {}; ///< Other types whose values decide it.
    std::vector<QueryPart> parts = {};  ///< The terms, then the conditions, then what is implied. All must pass.

    /// No term is about the entity itself. An engine runs such a system once, and the last part rules out every entity.
    bool lacksSubject = false;

    /// For a query with `cascade`. A system takes the rows with a lower number first.
    std::function<std::int64_t(const WorldView&, EntityIndex)> turnOf = {};

    /// The rows in the groups that a system takes one after another: one group, unless the query cascades.
    [[nodiscard]] std::vector<RowSet> inTurns(const WorldView& world, RowSet rows) const;
};

/// A system outlives the entities that it names, so for it a missing one is no error, and matches nothing. An engine
/// also caches a system's query, which can change its answer.
enum class QueryUse : std::uint8_t { Question, System };

/// These throw QueryError.
TextQuery compileQuery(const WorldView& world, const QuerySyntax& syntax, QueryUse use = QueryUse::Question);
TextQuery compileQuery(const WorldView& world, std::string_view text, QueryUse use = QueryUse::Question);

/// What could be typed in place of the word that ends at the cursor.
struct Completions {
    std::size_t start = 0; ///< The offset of that word.
    std::vector<std::string> candidates;
};

Completions completeQuery(const Schema& schema, std::string_view textBeforeCursor);

} // namespace orrery
