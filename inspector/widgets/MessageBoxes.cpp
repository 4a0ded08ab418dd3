#include "inspector/widgets/MessageBoxes.h"

#include "inspector/sdk/ValueText.h"

#include <QAbstractButton>
#include <QCoreApplication>
#include <QFontDatabase>
#include <QGridLayout>
#include <QPlainTextEdit>

namespace orrery {
namespace {

struct BoxWords {
    Q_DECLARE_TR_FUNCTIONS(MessageBoxes)
};

} // namespace

QMessageBox* makeMessageBox(QWidget& parent, QMessageBox::Icon icon, const QString& text,
                            QMessageBox::StandardButtons buttons)
{
    auto* box = new QMessageBox(icon, "Orrery", {}, buttons, &parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(text);
    return box;
}

QMessageBox* makeListBox(QWidget& parent, const QString& heading, QStringList items,
                         QMessageBox::StandardButtons buttons)
{
    constexpr qsizetype mostShown = 8;
    for (QString& item : items)
        item = "• " + toQt(printable(item.toStdString()));
    QString text = items.isEmpty() ? heading : heading + "\n\n" + items.mid(0, mostShown).join('\n');
    if (items.size() > mostShown)
        text += '\n' + BoxWords::tr("and %1 more").arg(items.size() - mostShown);
    QMessageBox* box = makeMessageBox(parent, QMessageBox::Warning, text, buttons);
    if (items.size() > mostShown)
        box->setDetailedText(items.join('\n'));
    return box;
}

void addProgramOutput(QMessageBox& box, const QString& output)
{
    // The box's own details are too small for a compiler's errors, and break their lines.
    auto* view = new QPlainTextEdit(output, &box);
    view->setObjectName("programOutput");
    view->setAccessibleName(BoxWords::tr("What the program printed"));
    view->setReadOnly(true);
    view->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    view->setLineWrapMode(QPlainTextEdit::NoWrap);
    view->setMinimumSize(view->fontMetrics().averageCharWidth() * 100, view->fontMetrics().lineSpacing() * 22);
    view->moveCursor(QTextCursor::End);
    view->moveCursor(QTextCursor::StartOfLine);
    if (auto* grid = qobject_cast<QGridLayout*>(box.layout()))
        grid->addWidget(view, grid->rowCount(), 0, 1, -1);
}

QMessageBox* confirmLoss(QWidget& parent, const QString& heading, const QStringList& items, const QString& agree,
                         std::function<void()> proceed)
{
    QMessageBox* box = makeListBox(parent, heading, items, QMessageBox::Ok | QMessageBox::Cancel);
    box->button(QMessageBox::Ok)->setText(agree);
    box->setDefaultButton(QMessageBox::Cancel);
    QObject::connect(box, &QDialog::finished, &parent, [proceed = std::move(proceed)](int answer) {
        if (answer == QMessageBox::Ok)
            proceed();
    });
    box->open();
    return box;
}

QStringList editLines(const std::vector<MadeEdit>& edits)
{
    QStringList lines;
    for (const MadeEdit& edit : edits)
        lines.prepend(edit.part == MadeEdit::Part::Run
                          ? BoxWords::tr("%1, in frame %2").arg(edit.label, QString::number(edit.frame))
                          : edit.label);
    return lines;
}

} // namespace orrery
