#pragma once

#include "ecs/query/Terms.h"
#include "ecs/query/detail/RowCursor.h"
#include "ecs/schedule/detail/Scope.h"

namespace orrery {

/// The entities that match every term, in ascending index. Each loop over it sees the world as it is then.
/// As a system's parameter it declares a write for each component, or a read for a `const` one.
template <class... Terms>
class Query {
    using Fetchers = std::tuple<detail::Term<Terms>...>;

public:
    explicit Query(Registry& registry) : m_registry(&registry) {}

    explicit Query(SystemContext& context) : m_registry(&context.registry)
    {
        if (!std::exchange(context.mainQueryClaimed, true))
            m_mainOf = &context;
    }

    static void declare(SystemDeclaration& declaration)
    {
        QuerySyntax syntax;
        for (const std::optional<TermSyntax>& term :
             std::initializer_list<std::optional<TermSyntax>>{detail::Term<Terms>::declare(declaration)...}) {
            if (term)
                syntax.terms.push_back(*term);
        }
        declaration.publishQuery(toText(syntax));
    }

    [[nodiscard]] std::size_t count() const { return select(fetchers())->count(); }

    /// Calls `visit` with what the terms yield for each row. This is the fastest loop; structural changes inside it
    /// must be queued.
    template <class Visit>
    void each(Visit&& visit) const
    {
        const Fetchers terms = fetchers();
        const auto rows = select(terms);
        const detail::StructureLock lock(*m_registry);
        loop(terms, *rows, rows->whole(), std::forward<Visit>(visit));
    }

    /// Like `each`, in concurrent batches of the running system's batch size.
    template <class Visit>
    void splitThreads(const Visit& visit) const
    {
        split(std::nullopt, visit);
    }

    /// A size of 0 makes one batch. The earliest batch's exception is rethrown after all have finished.
    template <class Visit>
    void splitThreads(std::size_t batchSize, const Visit& visit) const
    {
        split(batchSize, visit);
    }

    /// Range-for yields tuples. Its candidates are fixed at the start and rechecked on arrival, so its body may
    /// create, add, remove and destroy.
    class Iterator {
    public:
        Iterator(Fetchers terms, std::unique_ptr<detail::RowCursor> cursor)
            : m_terms(std::move(terms)), m_cursor(std::move(cursor))
        {
        }

        auto operator*()
        {
            const EntityIndex index = m_cursor->index();
            enter(m_terms, pageOf(index));
            return row<false>(m_terms, index - slotOf(index), slotOf(index));
        }

        Iterator& operator++()
        {
            m_cursor->advance();
            return *this;
        }

        bool operator==(std::default_sentinel_t /*end*/) const { return m_cursor->index() == 0; }

    private:
        Fetchers m_terms;
        std::unique_ptr<detail::RowCursor> m_cursor;
    };

    [[nodiscard]] Iterator begin() const
    {
        const Fetchers terms = fetchers();
        return {terms, std::make_unique<detail::RowCursor>(*m_registry, filterOf(terms), *select(terms))};
    }

    [[nodiscard]] std::default_sentinel_t end() const { return {}; }

private:
    [[nodiscard]] Fetchers fetchers() const { return Fetchers(detail::Term<Terms>(*m_registry)...); }

    static Filter filterOf(const Fetchers& terms)
    {
        return std::apply([](const auto&... term) { return Filter::of(Filter::Op::All, {term.filter()...}); }, terms);
    }

    [[nodiscard]] std::shared_ptr<const RowSet> select(const Fetchers& terms) const
    {
        auto rows = std::make_shared<const RowSet>(selectRows(*m_registry, filterOf(terms)));
        if (const detail::Scope* scope = detail::Scope::current(*m_registry); m_mainOf && scope && scope->depth() == 0)
            m_mainOf->mainRows = rows;
        return rows;
    }

    static bool enter(Fetchers& terms, [[maybe_unused]] PageIndex page)
    {
        // Every term must enter, so this must not short-circuit.
        return std::apply([&](auto&... term) { return (1U & ... & static_cast<unsigned>(term.enter(page))) != 0; },
                          terms);
    }

    template <bool InArrays>
    static auto row(const Fetchers& terms, [[maybe_unused]] EntityIndex base, [[maybe_unused]] std::size_t slot)
    {
        return std::apply(
            [&](const auto&... term) { return std::tuple_cat(term.template fetch<InArrays>(base, slot)...); }, terms);
    }

    template <class Visit>
    static void loop(const Fetchers& shared, const RowSet& rows, RowRange range, Visit&& visit)
    {
        rows.forEachPage(range, [&](PageIndex page, const PageMask& mask) {
            Fetchers terms = shared;
            const EntityIndex base = page * pageSize;
            if (!enter(terms, page)) {
                mask.forEachSlot([&](std::size_t slot) { std::apply(visit, row<false>(terms, base, slot)); });
                return;
            }
            forEachBit(mask.summary, [&](std::size_t word) {
                const std::size_t first = word * wordBits;
                if (mask.words[word] == ~std::uint64_t{0}) {
                    // A full word is a plain counted loop, which the compiler can vectorise.
                    for (std::size_t slot = first; slot < first + wordBits; ++slot)
                        std::apply(visit, row<true>(terms, base, slot));
                } else {
                    forEachBit(mask.words[word],
                               [&](std::size_t bit) { std::apply(visit, row<true>(terms, base, first + bit)); });
                }
            });
        });
    }

    template <class Visit>
    void split(std::optional<std::size_t> batchSize, const Visit& visit) const
    {
        const Fetchers terms = fetchers();
        const auto rows = select(terms);
        detail::runInBatches(*m_registry, rows, batchSize, [&](RowRange range) { loop(terms, *rows, range, visit); });
    }

    Registry* m_registry;
    SystemContext* m_mainOf = nullptr;
};

} // namespace orrery
