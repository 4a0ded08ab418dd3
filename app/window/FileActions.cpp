#include "app/window/FileActions.h"

#include "app/window/AttachActions.h"
#include "app/window/RunGameDialog.h"
#include "app/window/Welcome.h"
#include "ecs/world/EntityNames.h"
#include "inspector/files/WorldFiles.h"
#include "inspector/lessons/Lesson.h"
#include "inspector/sdk/Panel.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/MessageBoxes.h"

#include <QApplication>
#include <QFileDialog>
#include <QMainWindow>
#include <QMenu>
#include <QPushButton>
#include <QRegularExpression>
#include <QSettings>

namespace orrery {
namespace {

constexpr const char* recentFilesKey = "recentFiles";
constexpr const char* worldSuffix = ".world.json";

/// ".world.json" for "Orrery worlds (*.world.json)".
QString suffixOf(const QString& filter)
{
    return filter.section('*', 1, 1).section(' ', 0, 0).remove(')');
}

} // namespace

QStringList exampleNames()
{
    return QDir(":/worlds").entryList(QDir::Files, QDir::Name).replaceInStrings(worldSuffix, "");
}

QString examplePath(const QString& name)
{
    return ":/worlds/" + name + worldSuffix;
}

FileActions::FileActions(QMainWindow& window, Debugger& debugger, Document& document, QSettings& settings)
    : m_window(window), m_debugger(debugger), m_document(document), m_settings(settings)
{
    connect(&document, &Document::failed, this, &FileActions::showFailure);
    connect(&document, &Document::schemaNeeded, this, &FileActions::offerSchema);
    connect(&document, &Document::lossesFound, this, &FileActions::confirmLosses);
    connect(&document, &Document::runEditsFound, this, &FileActions::askWhatToSave);
    connect(&document, &Document::openedInPart, this, [this](const QStringList& damage) {
        m_debugger.show({"problems"});
        makeListBox(m_window,
                    tr("The file is damaged, and was opened as far as it could be. Save will ask for a new name."),
                    damage, QMessageBox::Ok)
            ->open();
    });
}

void FileActions::addOpeningTo(QMenu& menu)
{
    QAction* openAction =
        makeAction(m_window, "open", tr("&Open…"), QKeySequence::Open, [this] { chooseFilesToOpen(); });

    menu.addAction(makeAction(m_window, "", tr("&New"), QKeySequence::New, [this] { openEmpty(); }));
    menu.addAction(openAction);
    menu.addAction(tr("Open &Folder of Dumps…"), this, &FileActions::chooseFolderToOpen);
    QMenu* recent = menu.addMenu(tr("Open &Recent"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { listRecent(*recent); });
    QMenu* examples = menu.addMenu(tr("Open &Example"));
    examples->addAction(tr("By &Picture…"), this, &FileActions::showExamples);
    examples->addSeparator();
    for (const QString& name : exampleNames())
        examples->addAction(name, this, [this, name] { playExample(name); });
    menu.addSeparator();
    m_openers = {openAction, addRunGameActions(menu, m_window, m_debugger, m_document, *this, m_settings),
                 addAttachActions(menu, m_window, m_debugger, *this, m_settings)};
    menu.addSeparator();
}

void FileActions::addTo(QMenu& menu)
{
    if (!m_keepsWorld)
        addOpeningTo(menu);
    QAction* saveAction = makeAction(m_window, "save", tr("&Save"), QKeySequence::Save, [this] { save(); });
    menu.addAction(saveAction);
    menu.addAction(makeAction(m_window, "", tr("Save &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] { saveAs(); }));
    menu.addAction(tr("Save This &Moment…"), this, [this] { saveAs({}, Document::Contents::MomentOnShow); });
    menu.addAction(tr("Save Re&cording…"), this, [this] { exportAs(Document::Export::Recording); });
    menu.addAction(tr("Export &Timings…"), this, [this] { exportAs(Document::Export::Timings); });
}

void FileActions::open(const Document::Files& files, const std::function<void()>& onOpened)
{
    if (const QString lesson = files.paths.size() == 1 && !files.game ? lessonAt(files.paths.front()) : QString();
        !lesson.isEmpty())
        Q_EMIT lessonChosen(lesson);
    else
        confirmLeaving([this, files, onOpened] { m_document.open(files, rememberingFile(onOpened)); });
}

void FileActions::openEmpty()
{
    confirmLeaving([this] { m_document.openEmpty(); });
}

void FileActions::offerFileOrGame()
{
    auto* menu = new QMenu(&m_window);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("A world, a recording or a dump of Flecs, Bevy or EnTT…"), m_openers.front(), &QAction::trigger);
    menu->addAction(tr("A game that has the probe…"), m_openers.at(1), &QAction::trigger);
    menu->addAction(tr("A game that is running…"), m_openers.back(), &QAction::trigger)
        ->setEnabled(m_openers.back()->isEnabled());
    menu->popup(QCursor::pos());
}

void FileActions::showExamples()
{
    auto* gallery = new ExampleGallery(&m_window);
    connect(gallery, &ExampleGallery::chosen, this, &FileActions::playExample, Qt::QueuedConnection);
    gallery->open();
}

void FileActions::playExample(const QString& name)
{
    open(examplePath(name), [this] { m_debugger.submit(request::SetPlaying{true}); });
}

void FileActions::reload()
{
    if (m_document.notInFile().isEmpty()) {
        openAgain();
        return;
    }
    confirmLoss(m_window, tr("Reloading drops what the file could not hold:"), m_document.notInFile(),
                tr("Reload Anyway"), [this] { openAgain(); });
}

void FileActions::openAgain()
{
    // Of a series it is the last dump that new ones follow.
    const Moment& moment = m_debugger.moment();
    const MomentPtr before = m_debugger.whyNot(Ability::Change).isEmpty() ? moment.recorded() : moment.timeline.back();
    open(m_document.files(),
         [this, before, id = idText(*moment.world, m_debugger.current()), query = m_debugger.highlightQuery()] {
             if (const std::optional<Entity> entity = entityWithId(m_debugger.world(), id))
                 m_debugger.select({*entity});
             if (!query.empty())
                 m_debugger.show({"query", toQt(query)});
             m_debugger.show({.panel = "diff", .earlier = before});
         });
}

void FileActions::confirmLeaving(const std::function<void()>& proceed)
{
    if (m_keepsWorld) {
        showFailure(tr("This window is part of the game. Open other worlds in Orrery itself."));
        return;
    }
    commitOpenEditor();
    m_debugger.whenSettled([this, proceed] {
        if (const QStringList crash = m_document.unsavedCrash(); !crash.isEmpty()) {
            confirmLoss(m_window, tr("The history of this crash is not saved. File > Save Recording keeps it."), crash,
                        tr("Drop It"), proceed);
            return;
        }
        if (const std::vector<Mark> marks = m_document.unsavedBookmarks(); !marks.empty()) {
            QStringList labels;
            for (const Mark& mark : marks)
                labels << toQt(printable(mark.label));
            confirmLoss(m_window,
                        tr("These bookmarks are not in the recording's file. File > Save Recording keeps them."),
                        labels, tr("Drop Them"), proceed);
            return;
        }
        if ((!m_document.isModified() || (m_keep && m_keep())) && !m_document.isSaving()) {
            proceed();
            return;
        }
        QStringList unsaved = editLines(m_document.unsavedEdits());
        for (const edit::DefineSystem& draft : m_debugger.drafts())
            unsaved.prepend(tr("What is typed in %1").arg(toQt(draft.name)));
        QMessageBox* box = makeListBox(m_window, tr("This world has unsaved changes. Save them?"), unsaved,
                                       QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
        box->setDefaultButton(QMessageBox::Save);
        connect(box, &QDialog::finished, this, [this, proceed](int answer) {
            if (answer == QMessageBox::Save)
                save([this, proceed] { confirmLeaving(proceed); }); // It may be edited again while it saves.
            else if (answer == QMessageBox::Discard)
                proceed();
        });
        box->open();
    });
}

QFileDialog* FileActions::makeFileDialog(const QString& title, const QStringList& filters, QWidget* parent)
{
    auto* dialog = new QFileDialog(parent ? parent : &m_window, title, startFolder(), filters.join(";;"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    return dialog;
}

void FileActions::chooseFilesToOpen()
{
    // Formats are told by content, and games give their files any extension.
    QStringList filters{tr("All files (*)")};
    for (const auto& format : m_debugger.catalog().formats)
        filters << format->fileFilter();
    QFileDialog* dialog = makeFileDialog(tr("Open a World, or Several Dumps"), filters);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    connect(
        dialog, &QFileDialog::filesSelected, this, [this](const QStringList& paths) { open(Document::Files{paths}); },
        Qt::QueuedConnection);
    dialog->open();
}

void FileActions::chooseFolderToOpen()
{
    QFileDialog* dialog = makeFileDialog(tr("Open a Folder of Dumps"), {});
    dialog->setFileMode(QFileDialog::Directory);
    connect(
        dialog, &QFileDialog::fileSelected, this, [this](const QString& path) { open(path); }, Qt::QueuedConnection);
    dialog->open();
}

void FileActions::offerSchema(const Document::Files& files, const QString& message)
{
    QMessageBox* box = makeMessageBox(m_window, QMessageBox::Information, toQt(printable(message.toStdString())),
                                      QMessageBox::Open | QMessageBox::Cancel);
    box->button(QMessageBox::Open)->setText(tr("Choose Schema…"));
    const auto choose = [this, files](int answer) {
        if (answer != QMessageBox::Open)
            return;
        QFileDialog* dialog = makeFileDialog(tr("Choose Schema"), {tr("Schemas (*.json)")});
        dialog->setFileMode(QFileDialog::ExistingFile);
        connect(
            dialog, &QFileDialog::fileSelected, this,
            [this, files](const QString& schema) { open(Document::Files{files.paths, schema}); }, Qt::QueuedConnection);
        dialog->open();
    };
    connect(box, &QDialog::finished, this, choose);
    box->open();
}

void FileActions::confirmLosses(const QString& path, const QStringList& losses, const std::function<void()>& saveAnyway)
{
    confirmLoss(m_window,
                tr("Saving %1 loses or changes this:").arg(toQt(printable(QFileInfo(path).fileName().toStdString()))),
                losses, tr("Save Anyway"), saveAnyway);
}

void FileActions::askWhatToSave(const std::vector<MadeEdit>& edits, const std::function<void(bool)>& answer)
{
    const std::uint64_t frame = edits.back().frame;
    QMessageBox* box =
        makeListBox(m_window,
                    tr("Save writes the start of the world, which does not have the edits below. If you save frame %1 "
                       "instead, the file has them, but begins there and no longer has the start.")
                        .arg(frame),
                    editLines(edits), QMessageBox::Yes | QMessageBox::No | QMessageBox::Cancel);
    box->button(QMessageBox::Yes)->setText(tr("Save Frame %1").arg(frame));
    box->button(QMessageBox::No)->setText(tr("Save the Start Without Them"));
    box->setDefaultButton(QMessageBox::Yes);
    connect(box, &QDialog::finished, this, [answer](int button) {
        if (button == QMessageBox::Yes || button == QMessageBox::No)
            answer(button == QMessageBox::Yes);
    });
    box->open();
}

void FileActions::save(const std::function<void()>& onSaved)
{
    if (const Format* format = m_document.formatInPlace())
        saveTo({m_document.path(), format}, onSaved);
    else
        saveAs(onSaved);
}

void FileActions::saveAs(const std::function<void()>& onSaved, Document::Contents contents)
{
    std::vector<const Format*> formats;
    for (const auto& format : m_debugger.catalog().formats) {
        if (format->canWrite())
            formats.insert(format.get() == m_document.formatInPlace() ? formats.begin() : formats.end(), format.get());
    }
    QStringList filters;
    for (const Format* format : formats)
        filters << format->fileFilter();
    const bool isMoment = contents == Document::Contents::MomentOnShow;
    const auto write = [this, formats, onSaved, contents](const QString& path, std::size_t filter) {
        saveTo({path, formats[filter], contents, filter == 0}, onSaved);
    };
    askWhereToSave(isMoment ? tr("Save This Moment") : tr("Save World As"), filters, write,
                   isMoment ? tr("-frame-%1").arg(m_debugger.moment().recorded()->frame()) : QString());
}

void FileActions::exportAs(Document::Export kind)
{
    const auto write = [this, kind](const QString& path, std::size_t) { m_document.exportTimeline(kind, path); };
    const QString recordings = m_debugger.catalog().format("recording").fileFilter();
    if (const std::optional<FrameRange>& range = m_debugger.range(); kind == Document::Export::Clip && range)
        askWhereToSave(tr("Save Clip"), {recordings}, write, QString("-%1-%2").arg(range->first).arg(range->last));
    else if (kind != Document::Export::Timings)
        askWhereToSave(tr("Save Recording"), {recordings}, write);
    else
        askWhereToSave(tr("Export Timings for Perfetto"), {tr("Chrome traces (*.trace.json)")}, write);
}

void FileActions::askWhereToSave(const QString& title, const QStringList& filters,
                                 const std::function<void(const QString&, std::size_t)>& onChosen,
                                 const QString& nameEnding)
{
    static const QRegularExpression suffixes(R"((\.(world|scn))?(\.[^.]*?)?(\.(gz|zst))?$)");
    const QString& lesson = m_document.files().lesson;
    QString stem = isAddress(m_document.path()) ? tr("game") : QFileInfo(m_document.path()).fileName().remove(suffixes);
    if (!lesson.isEmpty())
        stem = tr("my-%1").arg(lesson.startsWith(':') ? QFileInfo(lesson).fileName() : tr("lesson"));
    stem = (stem.isEmpty() ? tr("untitled") : stem) + nameEnding;
    QFileDialog* dialog = makeFileDialog(title, filters);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    const auto suggestName = [dialog, stem](const QString& filter) {
        dialog->setDefaultSuffix(suffixOf(filter));
        dialog->selectFile(stem + suffixOf(filter));
    };
    suggestName(filters.front());
    connect(dialog, &QFileDialog::filterSelected, dialog, suggestName);
    connect(dialog, &QFileDialog::fileSelected, this, [dialog, filters, onChosen](const QString& path) {
        // A name such as "a.world.json" says more than the filter does.
        const auto named = std::ranges::find_if(filters, [&path](const QString& filter) {
            return suffixOf(filter).count('.') > 1 && QFileInfo(path).fileName().contains(suffixOf(filter));
        });
        const qsizetype chosen =
            named == filters.end() ? filters.indexOf(dialog->selectedNameFilter()) : named - filters.begin();
        onChosen(path, static_cast<std::size_t>(std::max<qsizetype>(chosen, 0)));
    });
    dialog->open();
}

void FileActions::saveTo(const Document::Target& target, const std::function<void()>& onSaved)
{
    commitOpenEditor();
    m_document.save(target, rememberingFile(onSaved));
}

std::function<void()> FileActions::rememberingFile(const std::function<void()>& next)
{
    return [this, next] {
        constexpr int mostRecent = 10;
        if (!m_document.isExample() && !m_document.files().game && m_document.files().paths.size() == 1) {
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
    const QStringList recent = m_settings.value(recentFilesKey).toStringList();
    const auto latest = std::ranges::find_if_not(recent, isAddress);
    return latest == recent.end() ? QDir::currentPath() : QFileInfo(*latest).path();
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

void FileActions::showFailure(const QString& message, const QString& output)
{
    QMessageBox* box =
        makeMessageBox(m_window, QMessageBox::Critical, toQt(printable(message.toStdString())), QMessageBox::Ok);
    if (!output.isEmpty())
        addProgramOutput(*box, output);
    box->open();
}

} // namespace orrery
