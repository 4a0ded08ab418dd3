#pragma once

#include "ecs/runtime/query/Queryable.h"
#include "ecs/runtime/query/detail/TermPlan.h"

namespace orrery {
class Registry;
class SystemDeclaration;
struct SystemContext;
} // namespace orrery

namespace orrery::detail {

struct QueryOptions {
    struct Source {
        const NativeType* type = nullptr;
        void* object = nullptr;
        bool isConst = false;
        std::shared_ptr<const void> owner;
    };

    std::optional<Locking> locking;
    std::vector<Source> sources;

    /// A Locking; a Queryable, kept by reference if it is an lvalue; or whatever wraps one, which is copied.
    template <class Option>
    void add(Option&& option)
    {
        using Given = std::remove_reference_t<Option>;
        if constexpr (std::same_as<const Given, const Locking>) {
            locking = option;
        } else if constexpr (Queryable<std::remove_const_t<Given>> && std::is_lvalue_reference_v<Option>) {
            addSource(option, nullptr);
        } else {
            const auto kept = std::make_shared<std::remove_const_t<Given>>(std::forward<Option>(option));
            constexpr bool mayWrap = !Queryable<std::remove_const_t<Given>>;
            if constexpr (mayWrap && requires { **kept; })
                addSource(**kept, kept);
            else if constexpr (mayWrap && requires { kept->get(); })
                addSource(kept->get(), kept);
            else
                addSource(*kept, kept);
        }
    }

private:
    template <class Given>
    void addSource(Given& source, std::shared_ptr<const void> owner)
    {
        using Plain = std::remove_const_t<Given>;
        static_assert(Queryable<Plain>,
                      "A query's option must be a Locking, a Queryable, or a pointer to or view of one.");
        // `isConst` keeps a mutable term from receiving what the cast lets through.
        sources.push_back(
            {&nativeType<Plain>(), const_cast<Plain*>(&source), std::is_const_v<Given>, std::move(owner)});
    }
};

/// The part of a typed query that does not depend on its C++ types: matching, access, locks and batches.
class QueryCore {
public:
    QueryCore(Registry& registry, const TermPlan& plan, QueryOptions options);

    /// For a system's parameter. The first becomes its main query.
    QueryCore(SystemContext& context, const TermPlan& plan);

    /// The same query with further terms. The narrower one gives up its locks first, to keep to the order.
    QueryCore(QueryCore narrower, const TermPlan& plan, const QueryOptions& more);

    static void declare(SystemDeclaration& declaration, const TermPlan& plan);
    static PublishedQuery describe(Registry& registry, const TermPlan& plan);

    [[nodiscard]] Registry& registry() const { return *m_registry; }

    /// The object behind a Queryable term.
    [[nodiscard]] void* source(const NativeType& type, Use use) const;

    /// The terms, without the conditions.
    [[nodiscard]] Filter filter() const;

    [[nodiscard]] std::shared_ptr<const RowSet> select() const;

    /// Tells the running system's trace that a loop over these rows begins. True if it keeps them as its main rows.
    bool report(const std::shared_ptr<const RowSet>& rows) const; // NOLINT(modernize-use-nodiscard)

    void runInBatches(const std::shared_ptr<const RowSet>& rows, std::optional<std::size_t> batchSize,
                      const std::function<void(RowRange)>& body) const;

private:
    void begin();
    [[nodiscard]] const QueryOptions::Source* givenSource(const NativeType& type) const;
    [[nodiscard]] std::optional<TypeId> componentOf(const TermPlan& term) const;
    [[nodiscard]] Filter filterOf(const TermPlan& term) const;
    void requestLocks(const TermLeaf& leaf, std::vector<LockRequest>& requests) const;

    Registry* m_registry;
    const TermPlan* m_plan;
    QueryOptions m_options;
    std::shared_ptr<const LockSet> m_locks;
    bool m_isParameter = false;
    bool m_isMain = false;
};

} // namespace orrery::detail
