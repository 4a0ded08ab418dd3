#include "app/window/teaching/HandInDialog.h"

#include "inspector/lessons/HandIn.h"
#include "inspector/widgets/Controls.h"

#include <QCoreApplication>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QSettings>

namespace orrery {
namespace {

constexpr const char* studentNameKey = "lessons/student";

class HandInDialog final : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(orrery::HandInDialog)

public:
    HandInDialog(QWidget& window, Tutor& tutor, FileActions& files, Document& document, QSettings& settings)
        : QDialog(&window), m_tutor(tutor), m_files(files), m_document(document), m_settings(settings),
          m_name(new QLineEdit(settings.value(studentNameKey).toString())), m_state(makePlainLabel("handInState"))
    {
        setWindowTitle(tr("Hand In"));
        setAttribute(Qt::WA_DeleteOnClose);
        setMinimumWidth(columnWidthFor(*this, QString(56, 'n')));
        m_name->setObjectName("handInName");
        m_state->setWordWrap(true);
        QLabel* contents = makePlainLabel("handInContents");
        contents->setWordWrap(true);
        contents->setText(tr("The file has your world, your name, your predictions and the help that you used. Send it "
                             "to your teacher. You can go on working, and hand in again."));
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
        m_save = buttons->button(QDialogButtonBox::Save);
        m_save->setObjectName("handInSave");
        auto* form = new QFormLayout(this);
        form->addRow(m_state);
        form->addRow(tr("Your &name:"), m_name);
        form->addRow(contents);
        form->addRow(buttons);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(buttons, &QDialogButtonBox::accepted, this, &HandInDialog::chooseFile);
        connect(m_name, &QLineEdit::textChanged, this, &HandInDialog::showState);
        connect(&tutor, &Tutor::attemptChanged, this, &HandInDialog::showState);
        connect(&tutor, &Tutor::stepChanged, this, &QDialog::reject);
        connect(&tutor, &Tutor::lessonChanged, this, &QDialog::reject);
        showState();
    }

private:
    void showState()
    {
        QStringList open;
        for (const TaskVerdict& verdict : m_tutor.verdicts()) {
            if (!verdict.isDone() && verdict.kind != TaskVerdict::Kind::LeftToTeacher)
                open << verdict.step;
        }
        const QString& failure = m_tutor.attempt().hint;
        if (!m_tutor.judgedWorld())
            m_state->setText(failure.isEmpty() ? tr("Checking every task…") : failure);
        else if (open.isEmpty())
            m_state->setText(tr("✓ Every task that can be checked here is done."));
        else
            m_state->setText(tr("✗ Not done in the world as it is now: %1.").arg(open.join("; ")));
        m_save->setEnabled(m_tutor.judgedWorld() && !m_name->text().trimmed().isEmpty());
    }

    void chooseFile()
    {
        static const QRegularExpression unsafe(R"([\x00-\x1f/\\:*?"<>|]|^\.)");
        const Lesson& lesson = *m_tutor.lesson();
        const HandIn handIn{m_name->text().simplified(), lesson.id, lesson.title, m_tutor.progress().record};
        m_settings.setValue(studentNameKey, handIn.student);
        QFileDialog* dialog = m_files.makeFileDialog(tr("Hand In"), {tr("Hand-ins (*%1)").arg(handInSuffix)});
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->setDefaultSuffix(handInSuffix);
        dialog->selectFile(QString(handIn.student + " - " + lesson.title).remove(unsafe).left(60) + handInSuffix);
        connect(dialog, &QFileDialog::fileSelected, &m_document,
                [&document = m_document, handIn, world = m_tutor.judgedWorld()](const QString& path) {
                    document.exportFile(path, writerOf(handIn.fileText(*world)));
                });
        accept();
        dialog->open();
    }

    Tutor& m_tutor;
    FileActions& m_files;
    Document& m_document;
    QSettings& m_settings;
    QLineEdit* m_name;
    QLabel* m_state;
    QPushButton* m_save = nullptr;
};

} // namespace

void openHandInDialog(QWidget& window, Tutor& tutor, FileActions& files, Document& document, QSettings& settings)
{
    tutor.showSummary();
    (new HandInDialog(window, tutor, files, document, settings))->open();
}

} // namespace orrery
