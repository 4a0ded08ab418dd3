#pragma once

#include "app/window/FileActions.h"
#include "app/window/PaintInStep.h"
#include "app/window/PanelExports.h"
#include "app/window/PlotMemory.h"
#include "app/window/RunActions.h"
#include "app/window/TextSize.h"
#include "app/window/Theme.h"
#include "app/window/Workspace.h"
#include "app/window/teaching/Learning.h"
#include "inspector/session/Autosave.h"

#include <QMainWindow>
#include <QPointer>

namespace orrery {

/// Puts the debugger, its document, the menus and the workspace together.
class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    /// Sizes and recent files are kept in `settings`. Given a game's source, it shows that and nothing else.
    MainWindow(const Catalog& catalog, QSettings& settings, std::unique_ptr<Source> game = {});

    [[nodiscard]] Debugger& debugger() { return m_debugger; }
    [[nodiscard]] Document& document() { return m_document; }
    [[nodiscard]] FileActions& files() { return m_files; }
    [[nodiscard]] Workspace& workspace() { return m_workspace; }
    [[nodiscard]] Learning& learning() { return m_learning; }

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
    void restoreSize();
    void updateTitle();
    void askBeforeDropping(const Question& question);

    QSettings& m_settings;
    bool m_isEmbedded;
    Theme m_theme;
    Debugger m_debugger;
    Document m_document;
    PlotMemory m_plotMemory{m_debugger, m_document, m_settings, m_isEmbedded};
    Tutor m_tutor;
    Workspace m_workspace; // After the debugger, which its panels use to the end.
    FileActions m_files;
    PanelExports m_exports;
    RunActions m_run;
    Learning m_learning;
    TextSize m_textSize;
    PaintInStep m_painting{*this, m_debugger};
    std::optional<Autosave> m_autosave; // A game keeps its own world.
    bool m_mayClose = false;
    QPointer<QWidget> m_question;
};

} // namespace orrery
