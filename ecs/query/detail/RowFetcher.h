#pragma once

#include "ecs/query/Modifiers.h"
#include "ecs/query/detail/ConditionTerm.h"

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
        rows.forEachPage(range, [&](PageIndex page, const PageMask& mask) {
            RowFetcher terms = *this;
            const EntityIndex base = page * pageSize;
            const auto reach = [&](auto inArrays, std::size_t slot) {
                if (admit(base + static_cast<EntityIndex>(slot)))
                    std::apply(visit, terms.template row<inArrays()>(base, slot));
            };
            if (!terms.enter(page)) {
                mask.forEachSlot([&](std::size_t slot) { reach(std::false_type(), slot); });
                return;
            }
            if (mask.full()) {
                for (std::size_t slot = 0; slot < pageSize; ++slot)
                    reach(std::true_type(), slot);
                return;
            }
            forEachBit(mask.summary, [&](std::size_t word) {
                const std::size_t first = word * wordBits;
                if (mask.words[word] == ~std::uint64_t{0}) {
                    // A full word, like a full page, is a plain counted loop, which the compiler can vectorise.
                    for (std::size_t slot = first; slot < first + wordBits; ++slot)
                        reach(std::true_type(), slot);
                } else {
                    forEachBit(mask.words[word], [&](std::size_t bit) { reach(std::true_type(), first + bit); });
                }
            });
        });
    }

private:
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
