#pragma once

#include "app/window/DockLayout.h"
#include "app/window/FileActions.h"
#include "app/window/Learning.h"
#include "app/window/PanelExports.h"
#include "app/window/RunActions.h"
#include "app/window/TextSize.h"
#include "app/window/Theme.h"
#include "inspector/session/Autosave.h"

#include <QMainWindow>
#include <QPointer>

namespace orrery {

/// Puts the debugger, its document, the menus and the docks together.
class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    /// The layout and recent files are kept in `settings`. Given a game's source, it shows that and nothing else.
    MainWindow(const Catalog& catalog, QSettings& settings, std::unique_ptr<Source> game = {});
    Q_DISABLE_COPY_MOVE(MainWindow)
    ~MainWindow() override;

    [[nodiscard]] Debugger& debugger() { return m_debugger; }
    [[nodiscard]] Document& document() { return m_document; }
    [[nodiscard]] FileActions& files() { return m_files; }
    [[nodiscard]] Learning& learning() { return m_learning; }

    /// For the first start: shows the welcome page, in the layout for learning unless the user has one of their own.
    void greet();

    /// Offers whatever unsaved work a crash has left behind.
    void offerRecovery();

    /// For an end that leaves no time to ask: the next start will offer what is unsaved.
    void keepUnsavedWork();

    /// True when every panel shows the result of everything asked so far.
    [[nodiscard]] bool isIdle() const;

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void buildMenus();
    void buildViewMenu(QMenu& menu);
    void restoreLayout();
    void updateTitle();
    void askBeforeDropping(const Question& question);

    QSettings& m_settings;
    bool m_isEmbedded;
    Theme m_theme;
    Debugger m_debugger;
    Document m_document;
    DockLayout m_docks;
    FileActions m_files;
    PanelExports m_exports;
    RunActions m_run;
    Tutor m_tutor;
    Learning m_learning;
    TextSize m_textSize;
    std::optional<Autosave> m_autosave; // A game keeps its own world.
    bool m_mayClose = false;
    QPointer<QWidget> m_question;
};

} // namespace orrery
