#pragma once

#include "ecs/query/Filter.h"
#include "ecs/query/QuerySyntax.h"
#include "ecs/reflect/Reflect.h"
#include "ecs/runtime/Lockable.h"
#include "ecs/world/PublishedQuery.h"

namespace orrery::detail {

enum class TermKind : std::uint8_t {
    Component,
    Id,
    Source, ///< A Queryable.
    Constant,
    Compares,
    ExactSet,
    Optionally,
    Every,
    Some,
    Odd,
    Complement,
    CustomModifier,
};

/// What a typed term means, as data, so that everything but fetching is written once and compiled once.
struct TermPlan {
    TermKind kind = TermKind::Every;
    std::vector<TermPlan> operands = {};
    bool fetches = true;                  ///< False when its operands' values are never reached.
    const std::type_info* name = nullptr; ///< Of a custom modifier or comparison.

    const NativeType* type = nullptr; ///< Of a component or a source.
    Use use = Use::Read;
    bool (*contains)(void* source, EntityIndex index) = nullptr;
    const LockFunctions* lock = nullptr;

    Filter::Combiner combine = nullptr;

    std::optional<Comparison> comparison = {};
    std::string field = {}; ///< The reflected member that a condition reads; empty for a getter.
    Value constant = {};    ///< Null when query text cannot hold it.
};

/// A component or source among a plan's operands, at any depth.
struct TermLeaf {
    const TermPlan* plan = nullptr;
    bool isFetched = false;

    [[nodiscard]] Role role() const { return plan->kind == TermKind::Source ? Role::Resource : Role::Component; }
    [[nodiscard]] Use use() const { return isFetched ? plan->use : Use::Read; }

    /// Presence alone needs no access, since it cannot change while declaring systems run.
    [[nodiscard]] bool needsAccess() const { return isFetched || plan->kind == TermKind::Source; }
};

std::vector<TermLeaf> leavesOf(const TermPlan& plan);

/// Nulls a decimal whose text means one number as a float and another as a double.
void keepOnlyIfUnambiguous(Value& constant);

/// `nameOf` gives a component's name as the world spells it.
PublishedQuery publish(const TermPlan& query, const std::function<std::string(const NativeType&)>& nameOf);

} // namespace orrery::detail
