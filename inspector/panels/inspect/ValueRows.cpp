#include "inspector/panels/inspect/ValueRows.h"

#include "ecs/reflect/References.h"
#include "ecs/reflect/Variants.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/Prefabs.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/sdk/VariantText.h"

namespace orrery {
namespace {

void appendComponentRows(std::vector<ComponentRow>& rows, const Schema& schema, const ComponentRow& whole)
{
    constexpr std::size_t mostPairs = 64;
    const Ref& list = whole.value;
    const bool isRelationship = list && !relationshipIn(schema[whole.type].name).empty() && list.type->isSequence() &&
                                list.type->element->field("target");
    if (!isRelationship || list.childCount() == 0 || list.childCount() > mostPairs) {
        rows.push_back(whole);
        return;
    }
    for (std::size_t i = 0; i < list.childCount(); ++i) {
        const Ref pair = list.child(i);
        rows.push_back({whole.type, whole.prefab, pair.childCount() == 1 ? pair.child(0) : pair, i});
    }
}

} // namespace

std::vector<ComponentRow> componentRows(const WorldView& world, std::optional<Entity> entity)
{
    std::vector<ComponentRow> rows;
    for (const TypeId type : world.schema().withRole(entity ? Role::Component : Role::Resource)) {
        if (!entity && world.hasAt(type, 0))
            rows.push_back({type, {}, world.resourceValue(type)});
        else if (entity && world.hasType(*entity, type))
            appendComponentRows(rows, world.schema(), {type, {}, world.valueOf(*entity, type)});
    }
    std::ranges::stable_partition(rows, [&](const ComponentRow& row) { return !world.schema()[row.type].isEngines; });
    for (const InheritedComponent& part :
         entity ? inheritedComponents(world, *entity) : std::vector<InheritedComponent>())
        appendComponentRows(rows, world.schema(), {part.type, part.from, world.valueOf(part.from, part.type)});
    return rows;
}

int rowsUnder(const Ref& value)
{
    if (!value || isSmallVariant(value))
        return 0;
    return static_cast<int>(variantName(value) ? carriedParts(value).size() + 1 : value.childCount());
}

std::size_t partInRow(const Ref& value, int row)
{
    const auto position = static_cast<std::size_t>(row);
    return position != 0 && variantName(value) ? carriedParts(value)[position - 1] : position;
}

QString pairText(const WorldView& world, TypeId relationship, const Ref& pairsTarget)
{
    const std::vector<Entity> references = referencesIn(pairsTarget);
    const Entity target = references.empty() ? Entity() : references.front();
    std::string label = referenceText(world, target).toStdString();
    if (world.isAlive(target))
        label = entityLabel(world, target);
    else if (target.isUnresolved())
        label = idText(world, target).substr(1);
    const std::string type = world.schema().displayName(relationship);
    return toQt(printable('(' + std::string(relationshipIn(type)) + ", " + label + ')'));
}

} // namespace orrery
