#pragma once

#include "ecs/query/FieldRef.h"
#include "ecs/query/Filter.h"

namespace orrery {

/// A query with its names looked up in one world. It also serves later snapshots that have the same types.
struct TextQuery {
    Filter filter;
    std::vector<TypeId> fetched;  ///< The components that a row may have values for, in the order written.
    std::vector<TypeId> required; ///< Those that every row has, which are the ones that conditions may use.
};

/// These throw QueryError.
TextQuery compileQuery(const WorldView& world, const QuerySyntax& syntax);
TextQuery compileQuery(const WorldView& world, std::string_view text);

/// What could be typed in place of the word that ends at the cursor.
struct Completions {
    std::size_t start = 0; ///< The offset of that word.
    std::vector<std::string> candidates;
};

Completions completeQuery(const Schema& schema, std::string_view textBeforeCursor);

} // namespace orrery
