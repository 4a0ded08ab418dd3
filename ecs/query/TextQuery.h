#pragma once

#include "ecs/query/Fetch.h"
#include "ecs/query/Filter.h"
#include "ecs/query/Past.h"
#include "ecs/query/QueryTable.h"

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
/// Its filter and `tabulate` throw NoAnswer where a row overflows.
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

    std::vector<QueryColumn> columns = {}; ///< Empty without `select`.
    bool listsEntities = true;             ///< False if it selects totals, or what is the same for every entity.

    /// Every type whose presence or values it reads, at any time.
    std::vector<TypeId> involved = {};
    /// The entities that it has looked up by name or id, with the error for each that is missing.
    std::map<std::string, std::optional<QueryError>> named = {};

    /// For a query with `select`. It takes the matches.
    std::function<QueryTable(const WorldView&, const RowSet&, const std::stop_token&)> tabulate = {};

    /// The rows in the groups that a system takes one after another: one group, unless the query cascades.
    [[nodiscard]] std::vector<RowSet> inTurns(const WorldView& world, RowSet rows) const;
};

enum class QueryUse : std::uint8_t {
    Question,
    /// A system outlives the entities that it names, so for it a missing one is no error, and matches nothing. It has
    /// no past and no columns. An engine also caches a system's query, which can change its answer.
    System,
    /// One of many moments is asked, and an entity that it names may be missing from this one.
    Search,
};

/// Who asks a query, and when.
struct Asking {
    QueryUse use = QueryUse::Question;
    std::shared_ptr<const Past> past; ///< Null where there is none. Whoever moves it on may ask again.

    Asking() = default;
    Asking(QueryUse purpose) : use(purpose) {}
    Asking(Past before, QueryUse purpose = QueryUse::Question)
        : use(purpose), past(std::make_shared<const Past>(std::move(before)))
    {
    }
};

/// These throw QueryError, and MissingHistory if it looks back further than the past goes.
TextQuery compileQuery(const WorldView& world, const QuerySyntax& syntax, const Asking& asking = {});
TextQuery compileQuery(const WorldView& world, std::string_view text, const Asking& asking = {});

/// Looks up its names alone, so the result tells what it reads and gives, but cannot look back. Throws QueryError.
TextQuery checkQuery(const WorldView& world, const QuerySyntax& syntax, QueryUse use = QueryUse::Question);

/// The fields of its matches and of resources that a query's conditions name.
std::vector<QueryField> fieldsInConditions(const Schema& schema, std::string_view text, const TextQuery& query);

/// What could be typed in place of the word that ends at the cursor.
struct Completions {
    std::size_t start = 0; ///< The offset of that word.
    std::vector<std::string> candidates;
};

Completions completeQuery(const Schema& schema, std::string_view textBeforeCursor);

} // namespace orrery
