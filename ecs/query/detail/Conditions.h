#pragma once

#include "ecs/query/Fetch.h"
#include "ecs/query/Filter.h"

namespace orrery::detail {

/// A condition with its names looked up. Whoever asks it knows where the fields' values lie.
struct CompiledCondition {
    using Reader = std::function<Ref(const QueryField&)>;

    ConditionSyntax::Op op = ConditionSyntax::Op::Compare;
    std::string text = {};
    std::vector<QueryField> fields = {}; ///< Those that it reads, its operands' too.
    std::vector<CompiledCondition> operands = {};
    std::function<bool(const Reader&)> test = {}; ///< Unless it has operands.
    Filter::PageTest testPage = {};               ///< The same, for entities that own its one field. May be empty.

    [[nodiscard]] bool holds(const Reader& read) const;
};

/// Checks a condition against the types. Throws QueryError.
CompiledCondition compileCondition(const WorldView& world, const ConditionSyntax& condition,
                                   std::span<const Fetch> fetches);

} // namespace orrery::detail
