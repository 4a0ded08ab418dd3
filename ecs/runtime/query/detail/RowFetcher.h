#pragma once

#include "ecs/base/Vectors.h"
#include "ecs/runtime/query/Modifiers.h"
#include "ecs/runtime/query/detail/ConditionTerm.h"
#include "ecs/runtime/query/detail/SlotWalk.h"

namespace orrery::detail {

/// The terms of one query, ready to check and fetch rows. Valid until the world's types change.
template <class... Terms>
class RowFetcher {
    using Required = decltype(requiredBy(TermList<Terms...>()));

    template <class T>
    using TermFor = TopLevelTerm<T, Required>::type;

public:
    static constexpr bool hasConditions = (IsCondition<Terms> || ...);

    explicit RowFetcher([[maybe_unused]] const QueryCore& query) : m_terms(TermFor<Terms>(query)...) {}

    static const TermPlan& plan()
    {
        static const TermPlan made{TermKind::Every, {TermFor<Terms>::plan()...}};
        return made;
    }

    /// Prepares to fetch from a page, and marks it as written. True when every component's values lie in an array.
    bool enter([[maybe_unused]] PageIndex page)
    {
        // Every term must enter, so this must not short-circuit.
        return std::apply([&](auto&... term) { return (1U & ... & static_cast<unsigned>(term.enter(page))) != 0; },
                          m_terms);
    }

    /// Evaluates the conditions.
    [[nodiscard]] bool accepts([[maybe_unused]] EntityIndex index) const
    {
        return std::apply([&](const auto&... term) { return (acceptedBy(term, index) && ...); }, m_terms);
    }

    /// What the term at one position yields, as a tuple of one element or of none.
    template <std::size_t Position, bool InArrays>
    [[nodiscard]] auto yield(EntityIndex base, std::size_t slot) const
    {
        const auto& term = std::get<Position>(m_terms);
        if constexpr (InArrays && requires { term.fetchInPage(slot); })
            return std::tie(term.fetchInPage(slot));
        else
            return yieldOf(term, base + static_cast<EntityIndex>(slot));
    }

    template <bool InArrays>
    [[nodiscard]] auto row([[maybe_unused]] EntityIndex base, [[maybe_unused]] std::size_t slot) const
    {
        return [&]<std::size_t... Position>(std::index_sequence<Position...>) {
            return std::tuple_cat(yield<Position, InArrays>(base, slot)...);
        }(std::index_sequence_for<Terms...>());
    }

    /// Calls `visit` for the rows within the range that `admit(index)` lets through.
    template <class Admit, class Visit>
    void loop(const RowSet& rows, RowRange range, const Admit& admit, Visit&& visit) const
    {
        const bool isWide = usesWideVectors().load(std::memory_order_relaxed);
        rows.forEachPage(range, [&](PageIndex page, const PageMask& mask) {
            RowFetcher terms = *this;
            if (!terms.enter(page))
                mask.forEachSlot(
                    [&](std::size_t slot) { terms.template reach<false>(page * pageSize, slot, admit, visit); });
            else if (isWide)
                terms.walkWide(page * pageSize, SlotWalk(mask), admit, visit);
            else
                terms.walk(page * pageSize, SlotWalk(mask), admit, visit);
        });
    }

private:
    template <bool InArrays, class Admit, class Visit>
    void reach(EntityIndex base, std::size_t slot, const Admit& admit, Visit& visit) const
    {
        if (admit(base + static_cast<EntityIndex>(slot)))
            std::apply(visit, row<InArrays>(base, slot));
    }

    template <class Admit, class Visit>
    [[gnu::always_inline]] void walk(EntityIndex base, const SlotWalk& route, const Admit& admit, Visit& visit) const
    {
        // No write of the visitor's can change a local copy, so its pointers stay in registers.
        const RowFetcher terms = *this;
        route.forEach([&](std::size_t slot) { terms.template reach<true>(base, slot, admit, visit); });
    }

    template <class Admit, class Visit>
    ORRERY_FOR_WIDE_VECTORS void walkWide(EntityIndex base, const SlotWalk& route, const Admit& admit,
                                          Visit& visit) const
    {
        walk(base, route, admit, visit);
    }

    template <class AnyTerm>
    static bool acceptedBy([[maybe_unused]] const AnyTerm& term, [[maybe_unused]] EntityIndex index)
    {
        if constexpr (requires { term.accepts(index); })
            return term.accepts(index);
        else
            return true;
    }

    std::tuple<TermFor<Terms>...> m_terms;
};

} // namespace orrery::detail
