#include "app/window/Recovery.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/MessageBoxes.h"

#include <QFileInfo>
#include <QMessageBox>
#include <QPushButton>

namespace orrery {

void offerRecovery(QWidget& window, Autosave& autosave, FileActions& files, std::size_t skipped)
{
    const std::vector<Autosave::Leftover> leftovers = autosave.leftovers();
    if (skipped >= leftovers.size())
        return;
    const Autosave::Leftover& leftover = leftovers[skipped];
    const QString name = leftover.origin.isEmpty() ? FileActions::tr("a world without a file")
                                                   : toQt(printable(leftover.origin.toStdString()));
    QMessageBox* box =
        makeMessageBox(window, QMessageBox::Question,
                       FileActions::tr("Orrery ended with unsaved changes to %1.\n\nRestore them as they were on %2?")
                           .arg(name, QLocale().toString(leftover.time, QLocale::ShortFormat)),
                       QMessageBox::Open | QMessageBox::Discard | QMessageBox::Cancel);
    box->button(QMessageBox::Open)->setText(FileActions::tr("Restore"));
    box->button(QMessageBox::Discard)->setText(FileActions::tr("Discard"));
    box->button(QMessageBox::Cancel)->setText(FileActions::tr("Ask Next Time"));
    if (!leftover.start.isEmpty()) {
        box->setInformativeText(
            FileActions::tr("Entities were edited during a run. Restore opens the moment that has those edits. Restore "
                            "the Start opens the world as it began, without them."));
        box->addButton(QMessageBox::Reset)->setText(FileActions::tr("Restore the Start"));
    }
    box->setDefaultButton(QMessageBox::Open);
    QObject::connect(box, &QDialog::finished, &autosave, [&window, &autosave, &files, leftover, skipped](int answer) {
        if (answer == QMessageBox::Open || answer == QMessageBox::Reset) {
            files.open(Document::Files{.paths = {answer == QMessageBox::Open ? leftover.copy : leftover.start},
                                       .recoveredFrom = leftover.origin},
                       [&autosave, leftover] { autosave.takeOver(leftover); });
            return;
        }
        if (answer == QMessageBox::Discard)
            Autosave::discard(leftover);
        offerRecovery(window, autosave, files, skipped + (QFileInfo::exists(leftover.copy) ? 1 : 0));
    });
    box->open();
}

} // namespace orrery
