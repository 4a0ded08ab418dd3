#include "inspector/panels/define/DefineMenu.h"

#include "ecs/detail/Named.h"
#include "ecs/entity/BuiltInUse.h"
#include "ecs/entity/DataClasses.h"
#include "inspector/panels/Panel.h"
#include "inspector/panels/define/ClassDialog.h"
#include "inspector/panels/define/SystemDialog.h"
#include "inspector/panels/define/TypeDialog.h"
#include "inspector/sdk/ValueText.h"

#include <QMenu>

namespace orrery {
namespace {

void listEditableTypes(QMenu& menu, Session& session, QWidget* window)
{
    menu.clear();
    const Schema& schema = session.world().schema();
    for (const Role role : {Role::Component, Role::Resource, Role::Event}) {
        menu.addSeparator();
        for (const TypeId type : offeredTypes(session.world(), role)) {
            QAction* action =
                menu.addAction(plainMenuText(schema.displayName(type)), &menu, [&session, window, role, type] {
                    (new TypeDialog(session, window, role, type))->open();
                });
            action->setStatusTip(toQt(whyNotRedefine(session.world(), type)));
            action->setEnabled(action->statusTip().isEmpty());
        }
    }
}

void listClasses(QMenu& menu, Session& session, QWidget* window)
{
    qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    for (const std::string& name : classNames(session.world())) {
        QMenu* choices = menu.addMenu(plainMenuText(name));
        choices->addAction(ClassDialog::tr("&Derive a Class…"), choices,
                           [&session, window, name] { (new ClassDialog(session, window, {{}, name, {}}))->open(); });
        if (const DataClass* recipe = detail::findNamed(session.world().info().classes, name)) {
            choices->addAction(ClassDialog::tr("&Edit…"), choices, [&session, window, copy = *recipe] {
                (new ClassDialog(session, window, copy))->open();
            });
            choices->addAction(ClassDialog::tr("&Remove"), choices,
                               [&session, name] { session.apply(edit::RemoveClass{name}); });
        }
    }
}

} // namespace

void fillDefineMenu(QMenu& menu, Session& session)
{

    QWidget* window = menu.parentWidget()->window();
    for (const auto& [text, role] : {std::pair(DefinitionDialog::tr("New &Component Type…"), Role::Component),
                                     {DefinitionDialog::tr("New &Resource Type…"), Role::Resource},
                                     {DefinitionDialog::tr("New E&vent Type…"), Role::Event}})
        menu.addAction(text, &menu,
                       [&session, window, chosen = role] { (new TypeDialog(session, window, chosen))->open(); });
    QMenu* types = menu.addMenu(DefinitionDialog::tr("&Edit Type"));
    menu.addSeparator();
    QAction* fromEntity = menu.addAction(DefinitionDialog::tr("New Class &from Entity…"), &menu, [&session, window] {
        (new ClassDialog(session, window, {}, session.current()))->open();
    });
    QMenu* classes = menu.addMenu(DefinitionDialog::tr("C&lasses"));
    menu.addSeparator();
    menu.addAction(DefinitionDialog::tr("New &System…"), &menu,
                   [&session, window] { askForNewSystem(session, window); });

    QObject::connect(&session, &Session::typeEditRequested, &menu, [&session, window](TypeId type) {
        (new TypeDialog(session, window, session.world().schema()[type].role, type))->open();
    });
    QObject::connect(types, &QMenu::aboutToShow, types,
                     [&session, types, window] { listEditableTypes(*types, session, window); });
    QObject::connect(classes, &QMenu::aboutToShow, classes,
                     [&session, classes, window] { listClasses(*classes, session, window); });
    QObject::connect(&menu, &QMenu::aboutToShow, &menu, [&session, &menu, fromEntity, classes] {
        const QString obstacle = session.whyNot(Source::Ability::Restructure);
        for (QAction* action : menu.actions())
            enableUnless(*action, obstacle);
        fromEntity->setEnabled(obstacle.isEmpty() && session.world().isAlive(session.current()));
        classes->menuAction()->setEnabled(obstacle.isEmpty() && !classNames(session.world()).empty());
    });
}

} // namespace orrery
