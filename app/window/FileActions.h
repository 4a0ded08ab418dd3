#pragma once

#include "inspector/debugger/Document.h"

class QMainWindow;
class QMenu;
class QSettings;
class QToolBar;

namespace orrery {

/// The File menu, with the dialogs and the questions that keep changes from being lost.
class FileActions final : public QObject {
    Q_OBJECT

public:
    FileActions(QMainWindow& window, Debugger& debugger, Document& document, QSettings& settings);

    void addTo(QMenu& menu, QToolBar& toolBar);

    /// Asks first if there are unsaved changes.
    void open(const QString& path, const std::function<void()>& onOpened = {});

    /// Goes on at once if nothing would be lost; otherwise once the user has saved or chosen to discard.
    void confirmLeaving(const std::function<void()>& proceed);

private:
    void chooseFileToOpen();
    void save(const std::function<void()>& onSaved = {});
    void saveAs(const std::function<void()>& onSaved = {});
    void saveTo(const QString& path, const std::function<void()>& onSaved);
    void exportAs(Document::Export kind);
    void askWhereToSave(const QString& title, const QString& filter, const QString& suffix,
                        const std::function<void(const QString&)>& onChosen);
    [[nodiscard]] std::function<void()> rememberingFile(const std::function<void()>& next);
    void listRecent(QMenu& menu);
    [[nodiscard]] QString startFolder() const;
    void commitOpenEditor();
    void showFailure(const QString& message);

    QMainWindow& m_window;
    Debugger& m_debugger;
    Document& m_document;
    QSettings& m_settings;
};

QString examplePath(const QString& name);

} // namespace orrery
