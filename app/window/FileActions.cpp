#include "app/window/FileActions.h"

#include "inspector/debugger/WorldFiles.h"
#include "inspector/panels/Panel.h"
#include "inspector/sdk/ValueText.h"

#include <QApplication>
#include <QFileDialog>
#include <QMainWindow>
#include <QMenu>
#include <QMessageBox>
#include <QSettings>
#include <QToolBar>

namespace orrery {
namespace {

constexpr const char* recentFilesKey = "recentFiles";
constexpr const char* worldSuffix = ".world.json";

QMessageBox* makeMessageBox(QWidget& parent, QMessageBox::Icon icon, const QString& text,
                            QMessageBox::StandardButtons buttons)
{
    auto* box = new QMessageBox(icon, "Orrery", {}, buttons, &parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(text);
    return box;
}

} // namespace

QString examplePath(const QString& name)
{
    return ":/worlds/" + name + worldSuffix;
}

FileActions::FileActions(QMainWindow& window, Debugger& debugger, Document& document, QSettings& settings)
    : m_window(window), m_debugger(debugger), m_document(document), m_settings(settings)
{
    connect(&document, &Document::failed, this, &FileActions::showFailure);
}

void FileActions::addTo(QMenu& menu, QToolBar& toolBar)
{
    QAction* openAction =
        makeAction(m_window, "open", tr("&Open…"), QKeySequence::Open, [this] { chooseFileToOpen(); });
    QAction* saveAction = makeAction(m_window, "save", tr("&Save"), QKeySequence::Save, [this] { save(); });
    menu.addAction(makeAction(m_window, "", tr("&New"), QKeySequence::New,
                              [this] { confirmLeaving([this] { m_document.openEmpty(); }); }));
    menu.addAction(openAction);
    QMenu* recent = menu.addMenu(tr("Open &Recent"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { listRecent(*recent); });
    QMenu* examples = menu.addMenu(tr("Open &Example"));
    for (const QFileInfo& file : QDir(":/worlds").entryInfoList(QDir::Files, QDir::Name))
        examples->addAction(file.baseName(), this, [this, path = file.filePath()] {
            open(path, [this] { m_debugger.submit(request::SetPlaying{true}); });
        });
    menu.addSeparator();
    menu.addAction(saveAction);
    menu.addAction(makeAction(m_window, "", tr("Save &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] { saveAs(); }));
    menu.addAction(tr("Save Re&cording…"), this, [this] { exportAs(Document::Export::Recording); });
    menu.addAction(tr("Export &Timings…"), this, [this] { exportAs(Document::Export::Timings); });
    menu.addSeparator();
    menu.addAction(makeAction(m_window, "", tr("&Quit"), Qt::CTRL | Qt::Key_Q, [this] { m_window.close(); }));
    toolBar.addActions({openAction, saveAction});
}

void FileActions::open(const QString& path, const std::function<void()>& onOpened)
{
    confirmLeaving([this, path, onOpened] { m_document.open(path, rememberingFile(onOpened)); });
}

void FileActions::confirmLeaving(const std::function<void()>& proceed)
{
    commitOpenEditor();
    m_debugger.whenSettled([this, proceed] {
        if (!m_document.isModified() && !m_document.isSaving()) {
            proceed();
            return;
        }
        const bool liesAhead = m_document.hasUnsavedEditsAhead();
        QString question = liesAhead ? tr("There are unsaved changes later on the timeline. Save the latest moment?")
                                     : tr("This world has unsaved changes. Save them?");
        if (m_document.hasNewlyAbandonedEdits())
            question += ' ' + tr("Edits in the abandoned future are saved only if you return to it first.");
        QMessageBox* box = makeMessageBox(m_window, QMessageBox::Warning, question,

                                          QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
        box->setDefaultButton(QMessageBox::Save);
        connect(box, &QDialog::finished, this, [this, proceed, liesAhead](int answer) {
            if (answer == QMessageBox::Save && liesAhead)
                m_debugger.submit(request::Seek{m_debugger.moment().timeline.back()->position});

            if (answer == QMessageBox::Save)
                save([this, proceed] { confirmLeaving(proceed); }); // It may be edited again while it saves.

            else if (answer == QMessageBox::Discard)
                proceed();
        });
        box->open();
    });
}

void FileActions::chooseFileToOpen()
{
    // Formats are told by content, and games give their files any extension.
    QStringList filters{tr("All files (*)")};
    for (const auto& format : m_debugger.catalog().formats)
        filters << format->fileFilter();
    auto* dialog = new QFileDialog(&m_window, tr("Open World"), startFolder(), filters.join(";;"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(
        dialog, &QFileDialog::fileSelected, this, [this](const QString& path) { open(path); }, Qt::QueuedConnection);
    dialog->open();
}

void FileActions::save(const std::function<void()>& onSaved)
{
    if (m_document.canSaveInPlace())
        saveTo(m_document.path(), onSaved);
    else
        saveAs(onSaved);
}

void FileActions::saveAs(const std::function<void()>& onSaved)
{
    askWhereToSave(tr("Save World As"), m_debugger.catalog().format(orreryFormatName).fileFilter(), worldSuffix,
                   [this, onSaved](const QString& path) { saveTo(path, onSaved); });
}

void FileActions::exportAs(Document::Export kind)
{
    const auto write = [this, kind](const QString& path) { m_document.exportTimeline(kind, path); };
    if (kind == Document::Export::Recording)
        askWhereToSave(tr("Save Recording"), m_debugger.catalog().format("recording").fileFilter(), ".orrery", write);
    else
        askWhereToSave(tr("Export Timings for Perfetto"), tr("Chrome traces (*.trace.json)"), ".trace.json", write);
}

void FileActions::askWhereToSave(const QString& title, const QString& filter, const QString& suffix,
                                 const std::function<void(const QString&)>& onChosen)
{
    const QString name = QFileInfo(m_document.path()).fileName();
    const QString stem =
        name.endsWith(worldSuffix) ? name.chopped(QString(worldSuffix).size()) : QFileInfo(name).completeBaseName();
    auto* dialog = new QFileDialog(&m_window, title, startFolder(), filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suffix);
    dialog->selectFile((name.isEmpty() ? tr("untitled") : stem) + suffix);
    connect(dialog, &QFileDialog::fileSelected, this, onChosen);
    dialog->open();
}

void FileActions::saveTo(const QString& path, const std::function<void()>& onSaved)
{
    commitOpenEditor();
    m_document.save(path, rememberingFile(onSaved));
}

std::function<void()> FileActions::rememberingFile(const std::function<void()>& next)
{
    return [this, next] {
        constexpr int mostRecent = 10;
        if (!m_document.isExample()) {
            QStringList paths = m_settings.value(recentFilesKey).toStringList();
            paths.removeAll(m_document.path());
            paths.prepend(m_document.path());
            m_settings.setValue(recentFilesKey, paths.mid(0, mostRecent));
        }
        if (next)
            next();
    };
}

void FileActions::listRecent(QMenu& menu)
{
    menu.clear();
    for (const QString& path : m_settings.value(recentFilesKey).toStringList())
        menu.addAction(plainMenuText(QDir::toNativeSeparators(path).toStdString()), this, [this, path] { open(path); });
    if (menu.isEmpty())
        menu.addAction(tr("No recent files"))->setEnabled(false);
}

QString FileActions::startFolder() const
{
    const QString latest = m_settings.value(recentFilesKey).toStringList().value(0);
    return latest.isEmpty() ? QDir::currentPath() : QFileInfo(latest).path();
}

void FileActions::commitOpenEditor()
{
    // A cell editor commits when it loses the focus, which a shortcut does not take from it.
    for (QWidget* widget = QApplication::focusWidget(); widget; widget = widget->parentWidget()) {
        if (widget->inherits("QAbstractItemView"))
            widget->setFocus();
    }
    Q_EMIT m_debugger.commitRequested();
}

void FileActions::showFailure(const QString& message)
{
    makeMessageBox(m_window, QMessageBox::Critical, toQt(printable(message.toStdString())), QMessageBox::Ok)->open();
}

} // namespace orrery
