#include "ecs/runtime/query/detail/QueryCore.h"

#include "ecs/runtime/detail/RegistryAccess.h"
#include "ecs/runtime/query/detail/SelectionCache.h"
#include "ecs/runtime/schedule/detail/Scope.h"

namespace orrery::detail {
namespace {

/// The running system, if it declares its access.
const SystemContext* declaringSystem(const Registry& registry)
{
    const Scope* scope = Scope::current(registry);
    return scope && scope->system() && !scope->system()->info.access.exclusive ? scope->system() : nullptr;
}

} // namespace

QueryCore::QueryCore(Registry& registry, const TermPlan& plan, QueryOptions options)
    : m_registry(&registry), m_plan(&plan), m_options(std::move(options))
{
    begin();
}

QueryCore::QueryCore(SystemContext& context, const TermPlan& plan)
    : m_registry(&context.registry), m_plan(&plan), m_isParameter(true),
      m_isMain(!std::exchange(context.mainQueryClaimed, true))
{
    begin();
}

QueryCore::QueryCore(QueryCore narrower, const TermPlan& plan, const QueryOptions& more)
    : QueryCore(std::move(narrower))
{
    m_plan = &plan;
    m_locks.reset();
    if (more.locking)
        m_options.locking = more.locking;
    m_options.sources.insert(m_options.sources.end(), more.sources.begin(), more.sources.end());
    begin();
}

void QueryCore::declare(SystemDeclaration& declaration, const TermPlan& plan)
{
    // Within one query a type may recur, as in Or<A, And<A, B>>; its strongest use is the one declared.
    std::vector<std::pair<TypeId, Use>> uses;
    for (const TermLeaf& leaf : leavesOf(plan)) {
        const TypeId type = declaration.registerNative(*leaf.plan->type, leaf.role());
        if (leaf.needsAccess())
            uses.emplace_back(type, leaf.use());
    }
    declaration.useTogether(uses);
    declaration.publishQuery(describe(declaration.registry(), plan));
}

PublishedQuery QueryCore::describe(Registry& registry, const TermPlan& plan)
{
    return publish(plan, [&registry](const NativeType& native) {
        const std::optional<TypeId> type = RegistryAccess::tables(registry).findForPresence(native, Role::Component);
        return type ? registry.schema().displayName(*type) : shortName(native.name);
    });
}

void* QueryCore::source(const NativeType& type, Use use) const
{
    const QueryOptions::Source* given = givenSource(type);
    if (!given)
        return nativeResource(*m_registry, type, use);
    if (given->isConst && use == Use::Write)
        throw Error("The query was given a const " + type.name + ", so its term must be const too.");
    return given->object;
}

Filter QueryCore::filter() const
{
    return filterOf(*m_plan);
}

std::shared_ptr<const RowSet> QueryCore::select() const
{
    SelectionCache& cache = *RegistryAccess::queries(*m_registry).selections;
    const Tables& tables = RegistryAccess::tables(*m_registry);
    std::shared_ptr<const RowSet> rows = cache.find(*m_plan, tables);
    if (!rows) {
        const Filter terms = filter();
        rows = std::make_shared<const RowSet>(selectRows(*m_registry, terms));
        if (!terms.asksRows())
            cache.keep(*m_plan, tables, terms, rows);
    }
    return rows;
}

bool QueryCore::report(const std::shared_ptr<const RowSet>& rows) const
{
    const Scope* scope = Scope::current(*m_registry);
    SystemContext* system = scope && scope->depth() == 0 ? scope->system() : nullptr;
    if (!system)
        return false;
    bool isMain = m_isMain;
    if (!m_isParameter && system->info.access.exclusive) {
        isMain = !std::exchange(system->mainQueryClaimed, true);
        if (std::ranges::count(system->queriesRun, m_plan) == 0)
            system->queriesRun.push_back(m_plan);
    }
    if (isMain)
        system->mainRows = rows;
    return isMain;
}

void QueryCore::runInBatches(const std::shared_ptr<const RowSet>& rows, std::optional<std::size_t> batchSize,
                             const std::function<void(RowRange)>& body) const
{
    const LockSet::Loan* outer = LockSet::Loan::current();
    detail::runInBatches(*m_registry, rows, batchSize, [&](RowRange range) {
        const LockSet::Loan loan(m_locks.get(), outer);
        body(range);
    });
}

void QueryCore::begin()
{
    for (const QueryOptions::Source& given : m_options.sources) {
        const auto isTerm = [&](const TermLeaf& leaf) { return leaf.plan->type->slot == given.type->slot; };
        if (std::ranges::none_of(leavesOf(*m_plan), isTerm))
            throw Error("The query was given a " + given.type->name + ", which is not among its terms.");
    }

    const bool locking = m_options.locking ? m_options.locking == Locking::On : m_registry->isAutoLocking();
    const bool checking = declaringSystem(*m_registry) != nullptr;
    if (!locking && !checking)
        return;
    std::vector<LockRequest> requests;
    for (const TermLeaf& leaf : leavesOf(*m_plan)) {
        // There presence cannot change, and locking for it could deadlock two systems that do not conflict.
        if (checking && !leaf.needsAccess())
            continue;
        if (const std::optional<TypeId> type = checking ? componentOf(*leaf.plan) : std::nullopt)
            RegistryAccess::guard(*m_registry).check(*type, leaf.use());
        if (locking)
            requestLocks(leaf, requests);
    }
    if (locking)
        m_locks = std::make_shared<const LockSet>(std::move(requests));
}

const QueryOptions::Source* QueryCore::givenSource(const NativeType& type) const
{
    const auto isOfType = [&type](const QueryOptions::Source& given) { return given.type->slot == type.slot; };
    const auto found = std::ranges::find_if(m_options.sources, isOfType);
    return found == m_options.sources.end() ? nullptr : &*found;
}

std::optional<TypeId> QueryCore::componentOf(const TermPlan& term) const
{
    return term.kind == TermKind::Component ? lookUpNative(*m_registry, *term.type, Role::Component) : std::nullopt;
}

Filter QueryCore::filterOf(const TermPlan& term) const
{
    const auto over = [&](Filter::Op op) {
        Filter filter{op, {}, {}, {}, term.combine};
        filter.operands.reserve(term.operands.size());
        for (const TermPlan& operand : term.operands)
            filter.operands.push_back(filterOf(operand));
        return filter;
    };
    switch (term.kind) {
    case TermKind::Component:
        if (const std::optional<TypeId> type = componentOf(term))
            return Filter::has(*type);
        return Filter::of(Filter::Op::Any, {});
    case TermKind::Source:
        return Filter::where([contains = term.contains, object = source(*term.type, Use::Read)](
                                 const WorldView&, EntityIndex index) { return contains(object, index); });
    case TermKind::ExactSet: {
        std::vector<TypeId> types;
        for (const TermPlan& operand : term.operands) {
            const std::optional<TypeId> type = componentOf(operand);
            if (!type)
                return Filter::of(Filter::Op::Any, {});
            types.push_back(*type);
        }
        return Filter::exactSet(m_registry->schema(), types);
    }
    case TermKind::Every: {
        // Masks go first, so that a source is asked only about the rows that they leave.
        Filter filter = over(Filter::Op::All);
        if (filter.asksRows())
            std::ranges::stable_partition(filter.operands, [](const Filter& operand) { return !operand.asksRows(); });
        return filter;
    }
    case TermKind::Some:
        return over(Filter::Op::Any);
    case TermKind::Odd:
        return over(Filter::Op::Odd);
    case TermKind::Complement:
        return over(Filter::Op::Not);
    case TermKind::CustomModifier:
        return over(Filter::Op::Combine);
    default:
        return {};
    }
}

void QueryCore::requestLocks(const TermLeaf& leaf, std::vector<LockRequest>& requests) const
{
    if (leaf.plan->lock) {
        requests.push_back({source(*leaf.plan->type, Use::Read), leaf.plan->lock, leaf.use()});
    } else if (const std::optional<TypeId> type = componentOf(*leaf.plan)) {
        for (const TypeId member : m_registry->schema().familyOf(*type)) {
            const auto& mutex = RegistryAccess::tables(*m_registry)[member].mutex();
            requests.push_back({mutex.get(), &lockFunctionsOf<std::shared_mutex>, leaf.use(), mutex});
        }
    }
}

} // namespace orrery::detail
