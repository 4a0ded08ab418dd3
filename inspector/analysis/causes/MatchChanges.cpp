#include "inspector/analysis/causes/MatchChanges.h"

#include "ecs/history/Diff.h"
#include "ecs/query/TextQuery.h"
#include "ecs/world/BuiltIns.h"

#include <algorithm>

namespace orrery {
namespace {

/// A query may name a type that the world does not have yet.
std::vector<Entity> matchesAt(const RecordedMoment& world, const std::string& text, Entity only)
{
    try {
        const Filter filter = compileQuery(world, text, QueryUse::System).filter;
        if (only.isNull())
            return selectRows(world, filter).entities(world);
        return std::vector(passes(world, filter, only.index) ? 1U : 0U, only);
    } catch (const QueryError&) {
        return {};
    }
}

} // namespace

std::vector<OpenInput> matchChanges(const RecordedMoment& earlier, const RecordedMoment& now, const std::string& query,
                                    Entity only)
{
    if (!only.isNull() && !earlier.isAlive(only))
        return {};
    std::vector<Entity> crossed;
    std::ranges::set_symmetric_difference(matchesAt(earlier, query, only), matchesAt(now, query, only),
                                          std::back_inserter(crossed));
    if (crossed.empty())
        return {};
    const TextQuery compiled = compileQuery(now, query, QueryUse::System);
    const std::vector<QueryField> fields = fieldsInConditions(now.schema(), query, compiled);
    std::vector<OpenInput> inputs;
    const auto addIfCameOrWent = [&](const Subject& whole) {
        if (const bool isThere = static_cast<bool>(whole.in(now)); isThere == !whole.in(earlier))
            inputs.push_back({whole, true, isThere, Clue::Condition, now.position});
    };
    for (const Entity entity : crossed) {
        if (!earlier.isAlive(entity) || !now.isAlive(entity)) {
            addIfCameOrWent({entity, {intrinsic::alive, {}}});
            continue;
        }
        for (const TypeId type : compiled.involved) {
            if (now.schema()[type].role == Role::Component)
                addIfCameOrWent({entity, {type, {}}});
        }
        for (const QueryField& field : fields) {
            const bool isResource = now.schema()[field.fetch.type].role == Role::Resource;
            const Subject subject{isResource ? Entity() : entity, field.own()};
            if (const Ref value = subject.in(now); value && valuesDiffer(subject.in(earlier), value))
                inputs.push_back({subject, false, value.read(), Clue::Condition, now.position});
        }
    }
    return inputs;
}

} // namespace orrery
