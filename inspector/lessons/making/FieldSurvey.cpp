#include "inspector/lessons/making/FieldSurvey.h"

#include "ecs/query/FieldRef.h"
#include "ecs/reflect/Convert.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/Input.h"
#include "inspector/lessons/making/EntityActionFinder.h"

namespace orrery {
namespace {

Ref valueByName(const Snapshot& world, const TypeInfo& info, Entity entity)
{
    const std::optional<TypeId> type = world.schema().find(info.name, info.role);
    if (!type)
        return {};
    return entity.isNull() ? world.resourceValue(*type) : world.valueOf(entity, *type);
}

} // namespace

Value FieldSurvey::in(const Snapshot& world, Entity entity) const
{
    const Ref whole = valueByName(world, *info, entity);
    return whole ? whole.at(path).read() : Value();
}

Value FieldSurvey::ruleFor(const char* key, const Snapshot& world, Entity entity) const
{
    Value rule = Value::Object{{key, text}};
    if (!entity.isNull())
        rule["of"] = lessonNameOf(world, entity);
    return rule;
}

std::vector<FieldSurvey> surveyFields(const Snapshot& world, const Snapshot& other)
{
    const auto isAsBefore = [&](const FieldSurvey& survey, const TypeInfo& info, Entity entity, const Value& fresh) {
        return survey.in(world, entity) == (valueByName(other, info, entity) ? survey.in(other, entity) : fresh);
    };
    std::vector<FieldSurvey> surveys;
    for (const Role role : {Role::Component, Role::Resource}) {
        for (const TypeId type : world.schema().withRole(role)) {
            const TypeInfo& info = world.schema()[type];
            if (world.count(type) == 0 || !info.type->copyable || isInputType(info) || info.type->isTag())
                continue;
            const Box fresh = makeBox(info.type);
            const std::vector<Entity> holders = role == Role::Resource ? std::vector{Entity()} : world.holdersOf(type);
            for (const FieldPath& path : leafPaths(*info.type)) {
                FieldSurvey survey{&info, path, FieldRef{type, path}.text(world.schema())};
                std::ranges::partition_copy(
                    holders, std::back_inserter(survey.same), std::back_inserter(survey.differing),
                    [&](Entity entity) { return isAsBefore(survey, info, entity, fresh.ref().at(path).read()); });
                if (!survey.differing.empty())
                    surveys.push_back(std::move(survey));
            }
        }
    }
    return surveys;
}

std::vector<Entity> samplesAmong(std::vector<Entity> entities, const Snapshot& world, const Snapshot& earlier,
                                 std::size_t most)
{
    const auto isNamed = [&world](Entity entity) { return entity.isNull() || !world.nameOf(entity).empty(); };
    std::erase_if(entities, [&](Entity entity) { return !isNamed(entity) && !earlier.isAlive(entity); });
    std::ranges::stable_partition(entities, isNamed);
    entities.resize(std::min(entities.size(), most));
    // A new one that shares its name has only its id, which is another in a student's world.
    std::erase_if(entities, [&](Entity entity) {
        return !entity.isNull() && !earlier.isAlive(entity) && lessonNameOf(world, entity).starts_with('#');
    });
    return entities;
}

Value asMeasured(const Snapshot& world, Value value)
{
    if (const auto* entity = value.as<Entity>())
        return world.isAlive(*entity) ? Value(entityLabel(world, *entity)) : Value();
    return value;
}

} // namespace orrery
