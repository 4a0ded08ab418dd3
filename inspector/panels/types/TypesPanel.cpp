#include "inspector/panels/types/TypesPanel.h"

#include "ecs/base/Text.h"
#include "ecs/query/EntityTypes.h"
#include "ecs/query/QuerySyntax.h"
#include "ecs/world/BuiltIns.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/OutlineView.h"
#include "inspector/widgets/define/DefineMenu.h"

#include <QMenu>
#include <QVBoxLayout>

namespace orrery {
namespace {

OutlineRow typeRow(Session& session, const Snapshot& world, TypeId type)
{
    const Schema& schema = world.schema();
    const TypeInfo& info = schema[type];
    const bool isComponent = info.role == Role::Component;
    OutlineRow row{{toQt(schema.displayName(type)), isComponent ? QString::number(world.count(type)) : ""}};
    row.onClick = [&session, picked = Picked{info.role == Role::Resource ? Picked::Kind::Resources : Picked::Kind::Type,
                                             info.name}] { session.pick(picked); };
    row.icon = namedIcon("swatch", typeColor(schema, type));
    if (isComponent) {
        row.actions.emplace_back(OutlineModel::tr("Show Entities That Have It"),
                                 [&session, text = toText(TermSyntax::component(schema.displayName(type)))] {
                                     session.show({"query", toQt(text)});
                                 });
    }
    return row;
}

OutlineRow entityTypeRow(const Snapshot& world, const EntityType& type)
{
    const std::size_t count = selectRows(world, filterOf(world.schema(), type)).count();
    return OutlineRow{{toQt(type.name), QString::number(count)}}.withChildrenOf(
        type.components, [](const std::string& name) { return OutlineRow{{toQt(name)}, OutlineRow::Tone::Muted}; });
}

QString classText(const std::string& name, const std::string& base)
{
    return base.empty() ? toQt(name) : OutlineModel::tr("%1, from %2").arg(toQt(name), toQt(base));
}

OutlineRow classRow(Session& session, const EntityClass& recipe)
{
    OutlineRow row{{classText(recipe.name, recipe.base)}};
    row.actions.emplace_back(OutlineModel::tr("Spawn One"),
                             [&session, name = recipe.name] { session.apply(edit::SpawnClass{name}); });
    return row.withChildrenOf(recipe.arguments->fields, [](const Field& field) {
        return OutlineRow{{toQt(field.name + ": " + typeText(*field.type))}, OutlineRow::Tone::Muted};
    });
}

OutlineRow dataClassRow(Session& session, const SnapshotPtr& world, const DataClass& recipe)
{
    OutlineRow row{{classText(recipe.name, recipe.base)}};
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
    addSection(OutlineModel::tr("Resources"), offeredTypes(*world, Role::Resource), makeType);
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

} // namespace

TypesPanel::TypesPanel(Session& session)
    : Panel(session),
      m_view(new OutlineView(session, "typeList", tr("Types"), {tr("Name"), tr("Count")}, {"", "0000000"})),
      m_create(new QAction(namedIcon("add"), tr("New Type"), this))
{
    m_view->setHeaderHidden(true);
    m_view->setFrameShape(QFrame::NoFrame);
    column().addWidget(m_view);
    auto* kinds = new QMenu(this);
    addNewTypeActions(*kinds, session);
    m_create->setMenu(kinds);
    addTitleAction(m_create);
    connect(&session, &Session::pickChanged, this, [this] {
        const Picked::Kind kind = this->session().picked().kind;
        if (kind != Picked::Kind::Type && kind != Picked::Kind::Resources)
            m_view->clearSelection();
    });
}

void TypesPanel::refresh()
{
    m_view->showRows(worldOutline(session()));
    m_view->setColumnWidth(1, columnWidthFor(*m_view, QString::number(session().world().count(intrinsic::alive))));
    enableUnless(*m_create, session().whyNot(Ability::Restructure));
}

} // namespace orrery
