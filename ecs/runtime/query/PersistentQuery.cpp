#include "ecs/runtime/query/PersistentQuery.h"

#include "ecs/base/Text.h"
#include "ecs/query/TextQuery.h"
#include "ecs/reflect/Convert.h"
#include "ecs/runtime/query/detail/PersistentQueries.h"

namespace orrery {

PersistentQuery<> Registry::persistentQuery(std::string name, std::string text)
{
    return {*this, std::move(name), std::move(text)};
}

void Registry::removePersistentQuery(std::string_view name)
{
    m_guard.beginChange("remove a persistent query");
    m_queries.persistent.remove(name);
}

namespace detail {

AnyPersistentQuery::AnyPersistentQuery(Registry& registry, std::string name, const TermPlan& plan, Select select)
    : m_registry(&registry), m_name(std::move(name))
{
    PersistentQueries& queries = RegistryAccess::queries(registry).persistent;
    if (const PersistentState* known = m_name.empty() ? queries.find(select) : queries.find(m_name);
        known && known->select == select) {
        m_name = known->name;
        return;
    }
    RegistryAccess::guard(registry).beginChange("start a persistent query");
    RegistryAccess::tables(registry).orUnregister([&] {
        std::vector<TypeId> queried;
        for (const TermLeaf& leaf : leavesOf(plan)) {
            if (leaf.role() == Role::Component)
                queried.push_back(registerNative(registry, *leaf.plan->type, Role::Component));
        }
        PublishedQuery query = QueryCore::describe(registry, plan);
        if (m_name.empty())
            m_name = queries.nameFor(query);
        queries.add({.name = m_name, .query = std::move(query), .select = select, .queried = std::move(queried)});
    });
}

AnyPersistentQuery::AnyPersistentQuery(Registry& registry, std::string name, std::string text)
    : m_registry(&registry), m_name(std::move(name))
{
    RegistryAccess::guard(registry).beginChange("start a persistent query");
    std::ignore = compileQuery(registry, text);
    RegistryAccess::queries(registry).persistent.add({m_name, {std::move(text)}});
}

void AnyPersistentQuery::registerTypes(SystemDeclaration& declaration, const TermPlan& plan)
{
    for (const TermLeaf& leaf : leavesOf(plan))
        declaration.registerNative(*leaf.plan->type, leaf.role());
    declaration.publishQuery(QueryCore::describe(declaration.registry(), plan));
}

std::vector<Entity> AnyPersistentQuery::removed() const
{
    const std::vector<Departure>& departures = state().tracked.front().removed;
    std::vector<Entity> left(departures.size());
    std::ranges::transform(departures, left.begin(), &Departure::entity);
    return left;
}

const PersistentState& AnyPersistentQuery::state() const
{
    if (const PersistentState* found = RegistryAccess::queries(*m_registry).persistent.find(m_name))
        return *found;
    throw Error("The persistent query " + inQuotes(m_name) + " was removed.");
}

std::vector<std::pair<const TrackedType*, std::size_t>> AnyPersistentQuery::trackedAs(const NativeType& native) const
{
    std::vector<std::pair<const TrackedType*, std::size_t>> found;
    const auto note = [&](TypeId type, std::size_t offset) {
        const std::vector<TrackedType>& tracked = state().tracked;
        if (const auto entry = std::ranges::find(tracked, type, &TrackedType::type); entry != tracked.end())
            found.emplace_back(&*entry, offset);
    };
    if (const std::optional<TypeId> type = lookUpNative(*m_registry, native, Role::Component)) {
        note(*type, 0);
        for (const Subtype& subtype : RegistryAccess::tables(*m_registry).nativeSubtypesOf(*type))
            note(subtype.type, subtype.offset.value_or(0));
    }
    return found;
}

std::vector<Entity> AnyPersistentQuery::addedOf(const NativeType& native) const
{
    std::vector<Entity> all;
    for (const auto& [tracked, offset] : trackedAs(native))
        all.insert(all.end(), tracked->added.begin(), tracked->added.end());
    std::ranges::sort(all);
    return all;
}

std::vector<Removed<void>> AnyPersistentQuery::removedOf(const NativeType& native) const
{
    std::vector<Removed<void>> all;
    for (const auto& [tracked, offset] : trackedAs(native)) {
        const TypePtr& layout = m_registry->schema()[tracked->type].type;
        for (auto [entity, box] : tracked->removed) {
            // The type may have taken its C++ layout since the value was kept.
            if (box && box->type() != layout && !sameBytes(*box->type(), *layout) &&
                (!layout->lifetime || box->type()->lifetime != layout->lifetime))
                box = std::make_shared<const Box>(makeBox(layout, box->ref().read()));
            all.push_back(
                {entity, box ? std::shared_ptr<const void>(box, offsetBy(box->ref().data, offset)) : nullptr});
        }
    }
    std::ranges::stable_sort(all, {}, &Removed<void>::entity);
    return all;
}

} // namespace detail
} // namespace orrery
