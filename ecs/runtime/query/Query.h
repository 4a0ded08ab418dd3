#pragma once

#include "ecs/query/EntityTypes.h"
#include "ecs/runtime/query/detail/RowIterator.h"

namespace orrery {
namespace detail {

template <class T>
struct AsFilter : std::conditional<std::is_void_v<typename Term<T>::Value>, T, Require<T>> {};

template <IsCondition T>
struct AsFilter<T> : std::type_identity<T> {};

template <template <class...> class Template, class T>
inline constexpr bool isInstanceOf = false;

template <template <class...> class Template, class... Arguments>
inline constexpr bool isInstanceOf<Template, Template<Arguments...>> = true;

} // namespace detail

/// The living entities that match every term, in ascending index. Each loop over it sees the world as it is then.
/// A term is a component, Entity, a modifier, a condition or a Queryable. As a system's parameter it declares a write
/// for each component that it fetches, or a read for a `const` one.
template <class... Terms>
class Query {
    using Fetcher = detail::RowFetcher<Terms...>;

    static_assert(!(detail::isInstanceOf<Exactly, Terms> || ...) ||
                      !((detail::isInstanceOf<AllOf, Terms> || detail::isInstanceOf<AnyOf, Terms>) || ...),
                  "Exactly takes the place of AllOf, AnyOf, NoneOf and Require; use one or the other.");

public:
    /// An option is a `Locking`, or the object behind a Queryable term: itself, a pointer to it or a view of it.
    template <class... Options>
    explicit Query(Registry& registry, Options&&... options)
        : m_core(registry, Fetcher::plan(), collect(std::forward<Options>(options)...))
    {
    }

    explicit Query(SystemContext& context) : m_core(context, Fetcher::plan()) {}

    static void declare(SystemDeclaration& declaration) { detail::QueryCore::declare(declaration, Fetcher::plan()); }

    /// Adds terms and conditions that filter without fetching, and any options that they need.
    template <class... Filters, class... Options>
    [[nodiscard]] auto where(Options&&... options) &&
    {
        return Query<Terms..., typename detail::AsFilter<Filters>::type...>(std::move(m_core),
                                                                            collect(std::forward<Options>(options)...));
    }

    template <class... Filters, class... Options>
    [[nodiscard]] auto where(Options&&... options) const&
    {
        return Query(*this).template where<Filters...>(std::forward<Options>(options)...);
    }

    [[nodiscard]] RowSet rows() const { return *accepted(Fetcher(m_core)); }
    [[nodiscard]] std::size_t count() const { return accepted(Fetcher(m_core))->count(); }
    [[nodiscard]] std::vector<Entity> entities() const { return rows().entities(m_core.registry()); }
    [[nodiscard]] std::vector<EntityGroup> groups() const { return groupByComponents(m_core.registry(), rows()); }

    /// Calls `visit` with what the terms yield for each row. This is the fastest loop; structural changes inside it
    /// must be queued.
    template <class Visit>
    void each(Visit&& visit) const
    {
        const Fetcher terms(m_core);
        const auto candidates = m_core.select();
        const detail::AccessGuard::Lock lock(detail::RegistryAccess::guard(m_core.registry()));
        if constexpr (Fetcher::hasConditions) {
            const auto passing = std::make_shared<RowSet>(*candidates);
            const auto admit = [&terms, &passing, isTraced = m_core.report(passing)](EntityIndex index) {
                const bool passed = terms.accepts(index);
                if (!passed && isTraced)
                    passing->erase(index);
                return passed;
            };
            terms.loop(*candidates, candidates->whole(), admit, std::forward<Visit>(visit));
        } else {
            m_core.report(candidates);
            terms.loop(*candidates, candidates->whole(), [](EntityIndex) { return true; }, std::forward<Visit>(visit));
        }
    }

    /// Like `each`, in concurrent batches of the running system's batch size. Conditions are evaluated first.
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
    [[nodiscard]] auto begin() const { return detail::RowIterator<Terms...>(m_core); }
    [[nodiscard]] std::default_sentinel_t end() const { return {}; }

private:
    template <class...>
    friend class Query;

    Query(detail::QueryCore narrower, const detail::QueryOptions& more)
        : m_core(std::move(narrower), Fetcher::plan(), more)
    {
    }

    template <class... Options>
    static detail::QueryOptions collect(Options&&... options)
    {
        detail::QueryOptions collected;
        (collected.add(std::forward<Options>(options)), ...);
        return collected;
    }

    [[nodiscard]] std::shared_ptr<const RowSet> accepted([[maybe_unused]] const Fetcher& terms) const
    {
        auto passing = m_core.select();
        if constexpr (Fetcher::hasConditions)
            passing = std::make_shared<const RowSet>(
                passing->filtered([&terms](EntityIndex index) { return terms.accepts(index); }));
        return passing;
    }

    template <class Visit>
    void split(std::optional<std::size_t> batchSize, const Visit& visit) const
    {
        const Fetcher terms(m_core);
        const auto passing = accepted(terms);
        m_core.report(passing);
        m_core.runInBatches(passing, batchSize, [&](RowRange range) {
            terms.loop(*passing, range, [](EntityIndex) { return true; }, visit);
        });
    }

    detail::QueryCore m_core;
};

} // namespace orrery
