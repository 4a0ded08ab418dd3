#pragma once

#include "inspector/session/Document.h"

class QAction;
class QFileDialog;
class QMainWindow;
class QMenu;
class QSettings;

namespace orrery {

/// The File menu, with the dialogs and the questions that keep changes from being lost.
class FileActions final : public QObject {
    Q_OBJECT

public:
    FileActions(QMainWindow& window, Debugger& debugger, Document& document, QSettings& settings);

    /// For a window that belongs to a game: nothing else can be opened in it. Call it before `addTo`.
    void keepWorld() { m_keepsWorld = true; }

    /// `keep` is asked before the user is, and returns whether it has put the unsaved changes in a safe place.
    void setKeeper(std::function<bool()> keep) { m_keep = std::move(keep); }

    void addTo(QMenu& menu);

    /// Asks first if there are unsaved changes. A lesson goes to `lessonChosen` instead.
    void open(const Document::Files& files, const std::function<void()>& onOpened = {});
    void open(const QString& path, const std::function<void()>& onOpened = {})
    {
        open(Document::Files{{path}}, onOpened);
    }

    void openEmpty();
    void chooseFilesToOpen();
    void offerFileOrGame();
    void showExamples();
    void playExample(const QString& name);

    /// Opens the document's files again, and shows what has changed.
    void reload();

    void exportAs(Document::Export kind);

    /// Goes on at once if nothing would be lost; otherwise once the user has saved or chosen to discard.
    void confirmLeaving(const std::function<void()>& proceed);

    /// It starts in the folder of the last file, and deletes itself when closed.
    QFileDialog* makeFileDialog(const QString& title, const QStringList& filters, QWidget* parent = nullptr);

    /// The first filter is chosen at first. `onChosen` gets the path and the position of its filter.
    void askWhereToSave(const QString& title, const QStringList& filters,
                        const std::function<void(const QString&, std::size_t)>& onChosen,
                        const QString& nameEnding = {});

Q_SIGNALS:
    void lessonChosen(const QString& folder);

private:
    void showFailure(const QString& message, const QString& output = {});
    void addOpeningTo(QMenu& menu);
    void openAgain();

    void chooseFolderToOpen();
    void offerSchema(const Document::Files& files, const QString& message);
    void confirmLosses(const QString& path, const QStringList& losses, const std::function<void()>& saveAnyway);
    void save(const std::function<void()>& onSaved = {});
    void saveAs(const std::function<void()>& onSaved = {}, Document::Contents contents = Document::Contents::Work);
    void askWhatToSave(const std::vector<MadeEdit>& edits, const std::function<void(bool)>& answer);
    void saveTo(const Document::Target& target, const std::function<void()>& onSaved);

    [[nodiscard]] std::function<void()> rememberingFile(const std::function<void()>& next);
    void listRecent(QMenu& menu);
    [[nodiscard]] QString startFolder() const;
    void commitOpenEditor();

    QMainWindow& m_window;
    Debugger& m_debugger;
    Document& m_document;
    QSettings& m_settings;
    QList<QAction*> m_openers; // Open, Run Game and Attach.
    std::function<bool()> m_keep;
    bool m_keepsWorld = false;
};

QStringList exampleNames();
QString examplePath(const QString& name);

} // namespace orrery
