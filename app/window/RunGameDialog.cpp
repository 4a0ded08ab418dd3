#include "app/window/RunGameDialog.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenu>
#include <QProcess>
#include <QPushButton>
#include <QRegularExpression>
#include <QSettings>
#include <QStandardPaths>

namespace orrery {
namespace {

QString pathIn(const QLineEdit& line)
{
    const QString text = line.text().trimmed();
    return text == "~" || text.startsWith("~/") ? QDir::homePath() + text.mid(1) : text;
}

/// Such a program is a tool, as cargo is, and its own folder has nothing to do with the game.
bool isOnSearchPath(const QFileInfo& program)
{
    const QString found = QStandardPaths::findExecutable(program.fileName());
    return !found.isEmpty() && QFileInfo(found).dir() == program.dir();
}

class RunGameDialog final : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(RunGameDialog)

public:
    RunGameDialog(QWidget& parent, QSettings& settings) : QDialog(&parent), m_settings(settings)
    {
        setAttribute(Qt::WA_DeleteOnClose);
        setWindowTitle(tr("Run Game"));
        m_form->addRow(new QLabel(tr("The game needs Orrery's probe, or the adapter for its engine.\n"
                                     "“Your own game” in the manual has the lines to add.")));
        m_program = addLine(tr("&Program:"), "gameProgram", QFileDialog::ExistingFile);
        m_arguments = addLine(tr("&Arguments:"), "gameArguments", std::nullopt);
        m_folder = addLine(tr("&Folder:"), "gameFolder", QFileDialog::Directory);
        m_folder->setPlaceholderText(tr("The program's own, or for one on PATH, %1").arg(QDir::currentPath()));
        m_waits = addTick(tr("&Wait before the first frame"), "gameWaits");
        m_timingsOnly = addTick(tr("&Timings only: keep the game's threads"), "gameTimingsOnly");

        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        QPushButton* run = buttons->button(QDialogButtonBox::Ok);
        run->setText(tr("Run"));
        run->setDefault(true);
        const auto offerRun = [this, run] { run->setEnabled(!m_program->text().trimmed().isEmpty()); };
        connect(m_program, &QLineEdit::textChanged, run, offerRun);
        offerRun();
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        m_form->addRow(buttons);
        resize(fontMetrics().averageCharWidth() * 80, height());
    }

    /// For a game that runs in this folder, as one from the command line does.
    void showCommand(const GameCommand& command)
    {
        QStringList words;
        for (const std::string& word : command.words) {
            const QString text = toQt(word).replace('"', R"(""")");
            words << (text.contains(QRegularExpression(R"(\s)")) ? '"' + text + '"' : text);
        }
        m_program->setText(toQt(command.words.front()));
        m_arguments->setText(words.mid(1).join(' '));
        m_folder->setText(QDir::currentPath());
        m_timingsOnly->setChecked(command.timingsOnly);
    }

    /// The next dialog begins with it.
    Document::Files takeChoice()
    {
        for (const QLineEdit* line : {m_program, m_arguments, m_folder})
            m_settings.setValue("game/" + line->objectName(), line->text());
        for (const QCheckBox* tick : {m_waits, m_timingsOnly})
            m_settings.setValue("game/" + tick->objectName(), tick->isChecked());

        const QString folder = pathIn(*m_folder);
        const QFileInfo file(QDir(folder).filePath(pathIn(*m_program)));
        QStringList words{file.isFile() ? file.absoluteFilePath() : pathIn(*m_program)};
        // "cargo run" may well be typed as the program.
        if (const QStringList parts = QProcess::splitCommand(words.front());
            !file.isFile() && parts.size() > 1 && !QStandardPaths::findExecutable(parts.front()).isEmpty())
            words = parts;
        const bool usesOwnFolder = folder.isEmpty() && file.isFile() && !isOnSearchPath(file);
        GameCommand command{.words = {},
                            .folder = (usesOwnFolder ? file.absolutePath() : folder).toStdString(),
                            .timingsOnly = m_timingsOnly->isChecked()};
        for (const QString& word : words + QProcess::splitCommand(m_arguments->text()))
            command.words.push_back(word.toStdString());
        if (m_waits->isChecked())
            command.stopAt = 0;
        return {.paths = {words.front()}, .game = command};
    }

private:
    QLineEdit* addLine(const QString& title, const QString& name, std::optional<QFileDialog::FileMode> browses)
    {
        auto* line = new QLineEdit(m_settings.value("game/" + name).toString());
        line->setObjectName(name);
        auto* label = new QLabel(title);
        label->setBuddy(line);
        auto* row = new QHBoxLayout;
        row->addWidget(line);
        m_form->addRow(label, row);
        if (!browses)
            return line;
        auto* browse = new QPushButton(tr("Browse…"));
        browse->setAutoDefault(false);
        row->addWidget(browse);
        connect(browse, &QPushButton::clicked, this, [this, line, mode = *browses] {
            auto* chooser = new QFileDialog(this, {}, line->text());
            chooser->setAttribute(Qt::WA_DeleteOnClose);
            chooser->setFileMode(mode);
            connect(chooser, &QFileDialog::fileSelected, line, &QLineEdit::setText);
            chooser->open();
        });
        return line;
    }

    QCheckBox* addTick(const QString& title, const QString& name)
    {
        auto* tick = new QCheckBox(title);
        tick->setObjectName(name);
        tick->setChecked(m_settings.value("game/" + name).toBool());
        m_form->addRow(QString(), tick);
        return tick;
    }

    QSettings& m_settings;
    QFormLayout* m_form = new QFormLayout(this);
    QLineEdit* m_program = nullptr;
    QLineEdit* m_arguments = nullptr;
    QLineEdit* m_folder = nullptr;
    QCheckBox* m_waits = nullptr;
    QCheckBox* m_timingsOnly = nullptr;
};

/// The new run has the old one's breakpoints from its start.
void runAgain(Session& session, FileActions& files, Document::Files again)
{
    if (!again.game)
        return;
    again.game->breakpoints = session.breakpoints();
    if (session.status().holdsGame)
        session.submit(request::Detach{true});
    files.open(again, [&session, breakpoints = session.breakpoints()] { session.setBreakpoints(breakpoints); });
}

} // namespace

QAction* addRunGameActions(QMenu& menu, QMainWindow& window, Session& session, const Document& document,
                           FileActions& files, QSettings& settings)
{
    QAction* run = makeAction(window, "", FileActions::tr("Run &Game…"), Qt::CTRL | Qt::SHIFT | Qt::Key_G, [&] {
        auto* dialog = new RunGameDialog(window, settings);
        if (const std::optional<GameCommand> game = document.files().game; game && game->folder.empty())
            dialog->showCommand(*game);
        QObject::connect(dialog, &QDialog::accepted, &files, [dialog, &files] {
            QMetaObject::invokeMethod(
                &files, [&files, game = dialog->takeChoice()] { files.open(game); }, Qt::QueuedConnection);
        });
        dialog->open();
    });
    QAction* again = makeAction(window, "", FileActions::tr("Run Game Again"), Qt::CTRL | Qt::SHIFT | Qt::Key_R,
                                [&] { runAgain(session, files, document.files()); });
    menu.addActions({run, again});
    QAction* end =
        menu.addAction(FileActions::tr("End Game"), &session, [&session] { session.submit(request::Detach{true}); });
    const auto update = [again, end, &session, &document] {
        again->setEnabled(document.files().game.has_value());
        end->setEnabled(session.status().holdsGame);
    };
    QObject::connect(&document, &Document::changed, end, update);
    update();
    return run;
}

} // namespace orrery
