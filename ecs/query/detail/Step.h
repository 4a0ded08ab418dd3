#pragma once

#include "ecs/query/detail/Expression.h"

#include <set>

namespace orrery::detail {

/// The variable `$this`.
inline constexpr std::size_t matchVariable = 0;

/// A term's source or target: a variable, one of some entities, or with neither any.
struct StepEnd {
    std::optional<std::size_t> variable = {};
    std::vector<Entity> entities = {};
};

/// A term or a condition, with its names looked up.
struct Step {
    TermSyntax::Op op = TermSyntax::Op::And; ///< With no operands, it always passes.
    std::string text = {};
    std::size_t number = 0; ///< Among all the query's terms, nested ones too.
    StepEnd source = {};    ///< For a resource, the null entity.
    StepEnd target = {};
    Lookup lookup = {};
    std::string namePart = {};
    bool takesAnyOne = false;  ///< Its target is `_`.
    bool needsOwnPair = false; ///< Reflexivity counts only for an entity that holds some pair of it.
    bool matchesCase = false;
    bool isWholeName = false;
    std::vector<Step> operands = {};
    std::set<std::size_t> variables = {}; ///< Its own and its operands', apart from `$this`.
    ExpressionPtr condition = {};

    [[nodiscard]] bool namesType() const { return op <= TermSyntax::Op::Relationship; }
    [[nodiscard]] bool isModifier() const { return op >= TermSyntax::Op::Maybe; }
};

/// A query's steps. They stay where they are, so that filters can point at them.
struct Steps {
    std::vector<Step> all;              ///< The top-level terms, and then the conditions.
    std::vector<const Step*> terms;     ///< By number.
    std::vector<std::string> variables; ///< Their names; empty for one that stands for a wildcard.
};

} // namespace orrery::detail
