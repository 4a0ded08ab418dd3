#include "inspector/panels/inspect/WorldOutline.h"

#include "ecs/base/Text.h"
#include "ecs/query/EntityTypes.h"
#include "ecs/query/QuerySyntax.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

namespace orrery {
namespace {

OutlineRow typeRow(Session& session, const Snapshot& world, TypeId type)
{
    const Schema& schema = world.schema();
    const TypeInfo& info = schema[type];
    const bool isComponent = info.role == Role::Component;
    OutlineRow row{{toQt(schema.displayName(type)), info.base ? toQt(schema.displayName(*info.base)) : "",
                    isComponent ? toQt(info.storage.value_or(vectorStorage()).name) : "",
                    isComponent ? QString::number(world.count(type)) : ""}};
    row.icon = namedIcon("swatch", typeColor(schema, type));
    if (isComponent) {
        row.actions.emplace_back(OutlineModel::tr("Show Entities That Have It"),
                                 [&session, text = toText(TermSyntax::component(schema.displayName(type)))] {
                                     session.show({"query", toQt(text)});
                                 });
    }
    return row.withChildrenOf(info.type->fields, [](const Field& field) {
        return OutlineRow{{toQt(field.name + ": " + typeText(*field.type))}, OutlineRow::Tone::Muted};
    });
}

OutlineRow entityTypeRow(const Snapshot& world, const EntityType& type)
{
    const std::size_t count = selectRows(world, filterOf(world.schema(), type)).count();
    return OutlineRow{{toQt(type.name), "", "", QString::number(count)}}.withChildrenOf(
        type.components, [](const std::string& name) { return OutlineRow{{toQt(name)}, OutlineRow::Tone::Muted}; });
}

OutlineRow classRow(Session& session, const EntityClass& recipe)
{
    OutlineRow row{{toQt(recipe.name), toQt(recipe.base), "", ""}};
    row.actions.emplace_back(OutlineModel::tr("Spawn One"),
                             [&session, name = recipe.name] { session.apply(edit::SpawnClass{name}); });
    return row.withChildrenOf(recipe.arguments->fields, [](const Field& field) {
        return OutlineRow{{toQt(field.name + ": " + typeText(*field.type))}, OutlineRow::Tone::Muted};
    });
}

OutlineRow dataClassRow(Session& session, const SnapshotPtr& world, const DataClass& recipe)
{
    OutlineRow row{{toQt(recipe.name), toQt(recipe.base), "", ""}};
    row.actions.emplace_back(OutlineModel::tr("Spawn One"),
                             [&session, name = recipe.name] { session.apply(edit::SpawnClass{name}); });
    return row.withChildrenOf(*recipe.components.as<Value::Object>(), [world](const auto& component) {
        return OutlineRow{{toQt(component.first + ' ' + valueJson(*world, component.second))}, OutlineRow::Tone::Muted};
    });
}

OutlineRow sceneRow(Session& session, const std::string& name, const std::string& current)
{
    OutlineRow row{{name == current ? OutlineModel::tr("%1 (current)").arg(toQt(name)) : toQt(name)}};
    row.actions.emplace_back(OutlineModel::tr("Switch to It"),
                             [&session, name] { session.apply(edit::SwitchScene{name}); });
    return row;
}

} // namespace

OutlineRow worldOutline(Session& session)
{
    const SnapshotPtr world = session.moment().world;
    const WorldInfo& info = world->info();
    std::vector<OutlineRow> sections;
    const auto addSection = [&sections](const QString& title, const auto& items, const auto& make) {
        if (!items.empty())
            sections.push_back(
                OutlineRow::heading(title, items.size()).withChildrenOf(std::vector(items.begin(), items.end()), make));
    };
    const auto makeType = [&session, world](TypeId type) { return typeRow(session, *world, type); };
    addSection(OutlineModel::tr("Components"), offeredTypes(*world, Role::Component), makeType);
    addSection(OutlineModel::tr("Events"), world->schema().withRole(Role::Event), makeType);
    addSection(OutlineModel::tr("Entity types"), info.entityTypes,
               [world](const EntityType& type) { return entityTypeRow(*world, type); });
    addSection(OutlineModel::tr("Entity classes"), info.entityClasses,
               [&session](const EntityClass& recipe) { return classRow(session, recipe); });
    addSection(OutlineModel::tr("Your classes"), info.classes,
               [&session, world](const DataClass& recipe) { return dataClassRow(session, world, recipe); });
    addSection(OutlineModel::tr("Scenes"), info.scenes, [&session, world](const SceneInfo& scene) {
        return sceneRow(session, scene.name, world->info().scene);
    });
    addSection(OutlineModel::tr("Contexts"), info.contexts, [world](const auto& context) {
        return OutlineRow{{toQt(context.first + " = " + valueJson(*world, context.second))}};
    });
    return OutlineRow().withChildren(std::move(sections));
}

} // namespace orrery
