#include "app/window/AttachActions.h"

#include "inspector/files/WorldFiles.h"
#include "inspector/widgets/Controls.h"

#include <QInputDialog>
#include <QMainWindow>
#include <QMenu>
#include <QSettings>

namespace orrery {
namespace {

constexpr const char* addressKey = "attach/address";

void askForAddress(QMainWindow& window, const std::vector<GameLink>& links, FileActions& files, QSettings& settings)
{
    QStringList hints;
    for (const GameLink& link : links)
        hints << link.hint;
    auto* dialog = new QInputDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(FileActions::tr("Attach to a Game"));
    dialog->setOkButtonText(FileActions::tr("Attach"));
    dialog->setLabelText(hints.join('\n') + "\n\n" + FileActions::tr("Address:"));
    dialog->setTextValue(settings.value(addressKey, links.front().defaultAddress).toString());
    const auto attach = [&first = links.front(), &files, &settings](const QString& text) {
        const QString typed = text.trimmed().isEmpty() ? first.defaultAddress : text.trimmed();
        files.open(isAddress(typed) ? typed : first.schemes.value(0) + "://" + typed,
                   [&settings, typed] { settings.setValue(addressKey, typed); });
    };
    QObject::connect(dialog, &QInputDialog::textValueSelected, &files, attach, Qt::QueuedConnection);
    dialog->open();
}

} // namespace

QAction* addAttachActions(QMenu& menu, QMainWindow& window, Session& session, FileActions& files, QSettings& settings)
{
    const std::vector<GameLink>& links = session.catalog().gameLinks;
    QAction* attach = makeAction(window, "", FileActions::tr("Attac&h…"), Qt::CTRL | Qt::SHIFT | Qt::Key_A,
                                 [&] { askForAddress(window, links, files, settings); });
    attach->setEnabled(!links.empty());
    menu.addAction(attach);
    QAction* detach =
        menu.addAction(FileActions::tr("&Detach"), &session, [&session] { session.submit(request::Detach{}); });
    const auto update = [detach, &session] { enableUnless(*detach, session.whyNot(Ability::Detach)); };
    QObject::connect(&session, &Session::statusChanged, detach, update);
    update();
    return attach;
}

} // namespace orrery
