#include "inspector/widgets/define/DefineMenu.h"

#include "ecs/base/Named.h"
#include "ecs/world/DataClasses.h"
#include "ecs/world/Input.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/NamesInUse.h"
#include "inspector/sdk/Panel.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/MessageBoxes.h"
#include "inspector/widgets/define/ClassDialog.h"
#include "inspector/widgets/define/SystemDialog.h"
#include "inspector/widgets/define/TypeDialog.h"

#include <QMenu>

namespace orrery {
namespace {

void listTypes(QMenu& menu, const Session& session, std::string (*whyNot)(const Snapshot&, TypeId),
               const std::function<void(TypeId)>& choose)
{
    menu.clear();
    const Snapshot& program = *session.moment().program();
    for (const Role role : {Role::Component, Role::Resource, Role::Event}) {
        menu.addSeparator();
        for (const TypeId type : offeredTypes(program, role)) {
            QAction* action = menu.addAction(plainMenuText(program.schema().displayName(type)), &menu,
                                             [choose, type] { choose(type); });
            enableUnless(*action, toQt(whyNot(program, type)));
        }
    }
}

void listClasses(QMenu& menu, Session& session, QWidget* window)
{
    qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    for (const std::string& name : classNames(*session.moment().program())) {
        QMenu* choices = menu.addMenu(plainMenuText(name));
        choices->addAction(ClassDialog::tr("&Derive a Class…"), choices,
                           [&session, window, name] { (new ClassDialog(session, window, {{}, name, {}}))->open(); });
        if (const DataClass* recipe = detail::findNamed(session.moment().program()->info().classes, name)) {
            choices->addAction(ClassDialog::tr("&Edit…"), choices, [&session, window, copy = *recipe] {
                (new ClassDialog(session, window, copy))->open();
            });
            choices->addAction(ClassDialog::tr("&Remove"), choices,
                               [&session, name] { session.apply(edit::RemoveClass{name}); });
        }
    }
}

} // namespace

void confirmDeleting(Session& session, QWidget& window, TypeId type)
{
    session.submit(request::SetPlaying{false});
    const Moment& moment = session.moment();
    const SnapshotPtr program = moment.program();
    const TypeInfo& info = program->schema()[type];
    QStringList losses = usesOf(*program, type, &session.catalog());
    const std::optional<TypeId> atStart = moment.work->start->schema().find(info.name, info.role);
    if (const std::size_t count = std::max(program->count(type), atStart ? moment.work->start->count(*atStart) : 0);
        count != 0)
        losses.prepend(info.role == Role::Resource
                           ? DefinitionDialog::tr("Its value is lost.")
                           : DefinitionDialog::tr("It is taken from %1.").arg(Counts::entities(count)));
    confirmLoss(window, DefinitionDialog::tr("Delete the type %1?").arg(toQt(printable(info.name))), losses,
                DefinitionDialog::tr("Delete"),
                [&session, program, type] { session.applyWithTypesOf(program, edit::DeleteType{type}); });
}

void addNewTypeActions(QMenu& menu, Session& session)
{
    for (const auto& [text, role] : {std::pair(DefinitionDialog::tr("New &Component Type…"), Role::Component),
                                     {DefinitionDialog::tr("New &Resource Type…"), Role::Resource},
                                     {DefinitionDialog::tr("New E&vent Type…"), Role::Event}})
        menu.addAction(text, &menu, [&session, &menu, chosen = role] {
            (new TypeDialog(session, menu.parentWidget()->window(), chosen))->open();
        });
}

void addInput(Session& session)
{
    if (const Schema& schema = session.moment().program()->schema(); !findInput(schema))
        session.apply(edit::DefineType{inputTypeFor(schema)});
}

void fillDefineMenu(QMenu& menu, Session& session)
{
    QWidget* window = menu.parentWidget()->window();
    addNewTypeActions(menu, session);
    QAction* input = menu.addAction(DefinitionDialog::tr("Add &Keys and Pointer"), &menu, [&session] {
        addInput(session);
        session.pick({Picked::Kind::Resources});
    });
    QMenu* types = menu.addMenu(DefinitionDialog::tr("&Edit Type"));
    QMenu* deletable = menu.addMenu(DefinitionDialog::tr("&Delete Type"));
    menu.addSeparator();
    QAction* fromEntity = menu.addAction(DefinitionDialog::tr("New Class &from Entity…"), &menu, [&session, window] {
        (new ClassDialog(session, window, {}, session.current()))->open();
    });
    QMenu* classes = menu.addMenu(DefinitionDialog::tr("C&lasses"));
    menu.addSeparator();
    menu.addAction(DefinitionDialog::tr("New &System…"), &menu,
                   [&session, window] { askForNewSystem(session, window); });

    const auto editType = [&session, window](TypeId type) {
        (new TypeDialog(session, window, session.moment().program()->schema()[type].role, type))->open();
    };
    QObject::connect(&session, &Session::placeRequested, &menu, [&session, editType](const Place& place) {
        if (!place.panel.isEmpty() || !place.type)
            return;
        const TypeInfo& info = session.world().schema()[*place.type];
        if (const std::optional<TypeId> type = session.moment().program()->schema().find(info.name, info.role))
            editType(*type);
        else
            session.notify(Notice::Level::Warning,
                           DefinitionDialog::tr("%1 has since been renamed or deleted.").arg(toQt(info.name)));
    });
    QObject::connect(types, &QMenu::aboutToShow, types,
                     [&session, types, editType] { listTypes(*types, session, whyNotRedefine, editType); });
    QObject::connect(deletable, &QMenu::aboutToShow, deletable, [&session, deletable, window] {
        listTypes(*deletable, session, whyNotDelete,
                  [&session, window](TypeId type) { confirmDeleting(session, *window, type); });
    });
    QObject::connect(classes, &QMenu::aboutToShow, classes,
                     [&session, classes, window] { listClasses(*classes, session, window); });
    QObject::connect(&menu, &QMenu::aboutToShow, &menu, [&session, &menu, input, fromEntity, classes] {
        const QString obstacle = session.whyNot(Ability::Restructure);
        for (QAction* action : menu.actions())
            enableUnless(*action, obstacle);
        const Schema& schema = session.moment().program()->schema();
        if (const std::optional<TypeId> type = findInput(schema); type && obstacle.isEmpty())
            enableUnless(*input, DefinitionDialog::tr("The world has them, as the resource %1.")
                                     .arg(toQt(printable(schema.displayName(*type)))));
        fromEntity->setEnabled(obstacle.isEmpty() && session.world().isAlive(session.current()));
        classes->menuAction()->setEnabled(obstacle.isEmpty() && !classNames(*session.moment().program()).empty());
    });
}

} // namespace orrery
