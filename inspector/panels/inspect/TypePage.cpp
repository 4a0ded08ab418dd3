#include "inspector/panels/inspect/TypePage.h"

#include "ecs/query/QuerySyntax.h"
#include "ecs/runtime/Redefinition.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/define/DefineMenu.h"

#include <QFormLayout>
#include <QToolButton>

namespace orrery {

TypePage::TypePage(Session& session)
    : FactsPage(tr("The selected type")), m_session(session),
      m_holders(makeAction(
          *this, "search", tr("Query It"), {},
          [this] { m_session.show({"query", toQt(toText(TermSyntax::component(m_session.picked().name)))}); })),
      m_edit(makeAction(*this, "edit", tr("Edit…"), {},
                        [this] { m_session.show({.panel = {}, .type = typeIn(m_session.world())}); })),
      m_delete(makeAction(*this, "trash", tr("Delete…"), {}, [this] {
          if (const std::optional<TypeId> type = typeIn(*m_session.moment().program()))
              confirmDeleting(m_session, *window(), *type);
      }))
{
    auto* buttons = new QHBoxLayout;
    for (QAction* action : actions())
        buttons->addWidget(makeTextButton(action));
    buttons->addStretch();
    form().addRow(buttons);
}

std::optional<TypeId> TypePage::typeIn(const Snapshot& world) const
{
    const std::optional<TypeId> component = world.schema().find(m_session.picked().name);
    return component ? component : world.schema().find(m_session.picked().name, Role::Event);
}

void TypePage::refresh()
{
    const Snapshot& world = m_session.world();
    const std::optional<TypeId> type = typeIn(world);
    widget()->setVisible(type.has_value());
    if (!type)
        return;
    const Schema& schema = world.schema();
    const TypeInfo& info = schema[*type];
    const bool isComponent = info.role == Role::Component;
    const QString obstacle = m_session.whyNot(Ability::Restructure);
    m_holders->setEnabled(isComponent);
    enableUnless(*m_edit, obstacle.isEmpty() ? toQt(whyNotRedefine(world, *type)) : obstacle);
    enableUnless(*m_delete, obstacle.isEmpty() ? toQt(whyNotDelete(world, *type)) : obstacle);

    QStringList fields;
    for (const Field& field : info.type->fields)
        fields << toQt(printable(field.name + ": " + typeText(*field.type)));
    if (fields.isEmpty())
        fields << (info.type->isTag() ? tr("None: it is a tag") : toQt(printable(typeText(*info.type))));
    QStringList writers;
    QStringList readers;
    for (const SystemInfo& system : world.schedule().systems) {
        if (!system.access.exclusive && system.access.allows(schema, *type, Use::Read))
            (system.access.allows(schema, *type, Use::Write) ? writers : readers) << toQt(printable(system.name));
    }
    showFact("typeFields", tr("Fields"), fields.join('\n'));
    showFact("typeGuess", QString(),
             info.origin == Origin::Inferred ? tr("These types are guesses from the values.") : QString());
    showFact("typeBase", tr("Base"), info.base ? toQt(printable(schema.displayName(*info.base))) : QString());
    showFact("typeStorage", tr("Storage"), isComponent ? toQt(info.storage.value_or(vectorStorage()).name) : QString());
    showFact("typeHolders", tr("Held by"), isComponent ? Counts::entities(world.count(*type)) : QString());
    showFact("typeWriters", tr("Written by"), writers.join(", "));
    showFact("typeReaders", tr("Read by"), readers.join(", "));
}

} // namespace orrery
