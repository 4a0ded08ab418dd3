#include "ecs/runtime/query/detail/PersistentQueries.h"

#include "ecs/base/Text.h"
#include "ecs/query/Renaming.h"
#include "ecs/query/TextQuery.h"
#include "ecs/runtime/Registry.h"

namespace orrery {
namespace detail {
namespace {

std::shared_ptr<const Box> copyToKeep(const TypePtr& type, const void* value)
{
    return type->copyable ? std::make_shared<const Box>(Box::copyOf(type, value)) : nullptr;
}

/// For a value that is about to be destroyed.
std::shared_ptr<const Box> salvage(const TypePtr& type, void* value)
{
    if (type->copyable || !type->lifetime || !type->lifetime->move)
        return copyToKeep(type, value);
    return std::make_shared<const Box>(Box::movedFrom(type, value));
}

TrackedType refreshed(const Registry& registry, const TrackedType& old, const RowSet& matches)
{
    TrackedType fresh{old.type, matches.within(registry, old.type)};
    // What was taken counts as gone even if it is back, so that a replaced value or a reused index is reported.
    RowSet untouched = old.holders;
    for (const auto& [index, departure] : old.takenSince) {
        untouched.erase(index);
        fresh.removed.push_back(departure);
    }
    for (const Entity entity : untouched.without(fresh.holders).entities(registry)) {
        const Ref value = registry.valueOf(entity, old.type);
        const bool hasValue = value && old.type != intrinsic::alive;
        fresh.removed.push_back(
            {entity, hasValue ? copyToKeep(registry.schema()[old.type].type, value.data) : nullptr});
    }
    std::ranges::sort(fresh.removed, {}, &Departure::entity);
    fresh.added = fresh.holders.without(untouched).entities(registry);
    return fresh;
}

std::vector<TrackedType> refreshed(Registry& registry, const PersistentState& state)
{
    if (!state.select && !state.query.needsCode.empty())
        throw Error("it needs C++ code that no installed plugin provides");
    const TextQuery text = state.select ? TextQuery{{}, state.queried} : compileQuery(registry, state.query.text);
    const RowSet matches = state.select ? state.select(registry) : selectRows(registry, text.filter);

    std::vector<TrackedType> tracked;
    tracked.reserve(state.tracked.size());
    for (const TrackedType& old : state.tracked)
        tracked.push_back(refreshed(registry, old, matches));
    for (const TypeId queried : text.fetched) {
        for (const TypeId type : registry.schema().familyOf(queried)) {
            if (std::ranges::count(tracked, type, &TrackedType::type) == 0)
                tracked.push_back(refreshed(registry, TrackedType{type}, matches));
        }
    }
    return tracked;
}

} // namespace

const PersistentState* PersistentQueries::find(std::string_view name) const
{
    const auto found = std::ranges::find_if(m_queries, [name](const auto& query) { return query->name == name; });
    return found == m_queries.end() ? nullptr : &**found;
}

const PersistentState* PersistentQueries::find(RowSet (*select)(Registry&)) const
{
    const auto found = std::ranges::find_if(m_queries, [select](const auto& query) { return query->select == select; });
    return found == m_queries.end() ? nullptr : &**found;
}

std::string PersistentQueries::nameFor(const PublishedQuery& query) const
{
    const std::string plain = query.summary().empty() ? "Entity" : query.summary();
    for (int number = 1;; ++number) {
        std::string name = number == 1 ? plain : plain + " #" + std::to_string(number);
        if (const PersistentState* known = find(name); !known || (!known->select && known->query == query))
            return name;
    }
}

void PersistentQueries::add(PersistentState state)
{
    if (state.name.empty())
        throw Error("A persistent query needs a name.");
    if (state.tracked.empty())
        state.tracked.push_back({intrinsic::alive});
    const auto known = std::ranges::find_if(m_queries, [&](const auto& query) { return query->name == state.name; });
    if (known == m_queries.end()) {
        m_queries.emplace_back().edit() = std::move(state);
    } else if ((*known)->query != state.query ||
               (!state.query.needsCode.empty() && (*known)->select && (*known)->select != state.select)) {
        throw Error("There is already a persistent query named " + inQuotes(state.name) + ", for " +
                    inQuotes((*known)->query.summary()) + '.');
    } else if (state.select && !(*known)->select) {
        known->edit().select = state.select;
        known->edit().queried = std::move(state.queried);
    }
}

void PersistentQueries::remove(std::string_view name)
{
    std::erase_if(m_queries, [name](const auto& query) { return query->name == name; });
}

void PersistentQueries::load(PersistentState saved)
{
    if (const PersistentState* installed = find(saved.name)) {
        saved.query = installed->query;
        saved.select = installed->select;
        saved.queried = installed->queried;
        remove(saved.name);
    }
    add(std::move(saved));
}

void PersistentQueries::refresh(Registry& registry)
{
    for (Versioned<PersistentState>& query : m_queries) {
        try {
            if (std::vector<TrackedType> tracked = refreshed(registry, *query); tracked != query->tracked)
                query.edit().tracked = std::move(tracked);
            if (!query->problem.empty())
                query.edit().problem.clear();
        } catch (const std::exception& error) {
            PersistentState& state = query.edit();
            state.problem = error.what();
            for (TrackedType& tracked : state.tracked) {
                tracked.added.clear();
                tracked.removed.clear();
            }
        }
    }
}

void PersistentQueries::convertValues(TypeId type, const std::function<Box(const Ref&)>& convert)
{
    const auto replace = [&convert](Departure& departure) {
        if (departure.lastValue)
            departure.lastValue = std::make_shared<const Box>(convert(departure.lastValue->ref()));
    };
    for (Versioned<PersistentState>& query : m_queries) {
        for (TrackedType& tracked : query.edit().tracked) {
            if (tracked.type != type)
                continue;
            std::ranges::for_each(tracked.removed, replace);
            std::ranges::for_each(tracked.takenSince, replace, [](auto& entry) -> Departure& { return entry.second; });
        }
    }
}

void PersistentQueries::dropValues(TypeId type)
{
    for (Versioned<PersistentState>& query : m_queries)
        std::erase_if(query.edit().tracked, [type](const TrackedType& tracked) { return tracked.type == type; });
}

void PersistentQueries::rename(const Renaming& renaming)
{
    for (Versioned<PersistentState>& query : m_queries) {
        if (query->select)
            continue;
        const std::string text = renaming.inQuery(query->query.text);
        if (query->name == query->query.text && !find(text))
            query.edit().name = text;
        query.edit().query.text = text;
    }
}

PersistentQueries::Shared PersistentQueries::share()
{
    Shared shared;
    for (Versioned<PersistentState>& query : m_queries)
        shared.push_back(query.share());
    return shared;
}

void PersistentQueries::adopt(const Shared& shared)
{
    m_queries.resize(shared.size());
    for (std::size_t i = 0; i < shared.size(); ++i)
        m_queries[i].adopt(shared[i]);
}

void PersistentQueries::keepRemoved(Entity entity, TypeId type, Column& column)
{
    std::optional<Departure> departure;
    for (Versioned<PersistentState>& query : m_queries) {
        const auto tracked = std::ranges::find(query->tracked, type, &TrackedType::type);
        if (tracked == query->tracked.end() || !tracked->holders.contains(entity.index))
            continue;
        // The index may by now belong to an entity that the query never held.
        if (const auto earlier = tracked->takenSince.find(entity.index);
            earlier != tracked->takenSince.end() && earlier->second.entity != entity)
            continue;
        if (!departure)
            departure = {entity,
                         type == intrinsic::alive ? nullptr : salvage(column.type(), column.find(entity.index))};
        const auto position = static_cast<std::size_t>(tracked - query->tracked.begin());
        query.edit().tracked[position].takenSince.insert_or_assign(entity.index, *departure);
    }
}

} // namespace detail

std::vector<Entity> PersistentState::entities(const WorldView& world) const
{
    const TrackedType& alive = tracked.front();
    std::vector<Entity> held = alive.holders.entities(world);
    for (Entity& entity : held) {
        if (const auto destroyed = alive.takenSince.find(entity.index); destroyed != alive.takenSince.end())
            entity = destroyed->second.entity;
    }
    return held;
}

} // namespace orrery
