#include "app/window/teaching/LessonChooser.h"

#include "inspector/lessons/Package.h"

#include <QCoreApplication>
#include <QFileDialog>

namespace orrery {
namespace {

class LessonChooser final : public QFileDialog {
public:
    using QFileDialog::QFileDialog;

protected:
    /// Qt's dialog would only look into a folder.
    void accept() override
    {
        const QString path = selectedFiles().value(0);
        if (!QFileInfo(path).isDir() || lessonAt(path).isEmpty()) {
            QFileDialog::accept();
            return;
        }
        Q_EMIT fileSelected(path);
        done(Accepted);
    }
};

} // namespace

void askForLesson(QWidget& parent, const QString& title, const std::function<void(const QString&)>& onChosen)
{
    auto* dialog = new LessonChooser(
        &parent, title, {},
        QCoreApplication::translate("LessonChooser", "Lessons (*%1 lesson.md);;All files (*)").arg(packageSuffix));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    QObject::connect(
        dialog, &QFileDialog::fileSelected, &parent,
        [onChosen](const QString& path) { onChosen(lessonAt(path).isEmpty() ? path : lessonAt(path)); },
        Qt::QueuedConnection);
    dialog->open();
}

} // namespace orrery
