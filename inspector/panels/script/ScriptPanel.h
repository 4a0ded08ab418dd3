#pragma once

#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/Panel.h"

class QComboBox;
class QLineEdit;
class QPushButton;

namespace orrery {

class OutlineView;
class ScriptEditor;

/// Edits script systems and shows where one is paused. What is typed stays a draft, at any moment, until it is applied.
class ScriptPanel final : public Panel {
    Q_OBJECT

public:
    explicit ScriptPanel(Session& session);

    void goTo(const Place& place) override;

    /// From when a script is picked until it is closed, and for as long as any is not applied.
    [[nodiscard]] bool applies() const override { return m_isOpen || !m_drafts.empty(); }

protected:
    void refresh() override;

private:
    struct Script {
        const SystemKind* kind = nullptr;
        ScriptDefinition definition;
        SystemSettings settings = {}; ///< For when the system has gone by the time that its draft is applied.
        bool isSubmitted = false;     ///< A draft goes once the world has it.
    };

    void addCommands();
    void addEditors();
    void connectToSession();

    /// As the current program has it, whichever moment is on show.
    [[nodiscard]] const SystemInfo* currentSystem(const std::string& name) const;
    [[nodiscard]] std::optional<Script> appliedScript(const std::string& system) const;
    [[nodiscard]] std::optional<Script> shownScript() const;
    void changeDraft(const std::function<void(ScriptDefinition&)>& change);
    void publishDrafts();
    void applyDraft(const std::string& system);
    void askForHandler();
    void toggleBreakpoint(int line, Entity entity);

    void listSystems();
    void showScript(const ScriptDefinition& script);
    void showMarks();
    void checkScript(const Script& script);
    void showProblem(const ScriptProblem& problem);

    std::string m_system;
    std::string m_wanted;  // To be shown as soon as the world has it.
    std::string m_handler; // Empty for the body.
    std::map<std::string, Script> m_drafts;
    std::string m_undeclaredWrite;
    bool m_isOpen = false;
    bool m_isShowing = false; // The editors are being filled, not typed in.

    QComboBox* m_systems;
    QComboBox* m_pieces;
    QWidget* m_editors;
    QLineEdit* m_query;
    QLineEdit* m_writes;
    QLineEdit* m_reads;
    ScriptEditor* m_code;
    OutlineView* m_locals;
    QLabel* m_status;
    QPushButton* m_declare;
    QPushButton* m_addInput;
    QAction* m_apply = nullptr;
    QAction* m_revert = nullptr;
    QAction* m_close = nullptr;
    QList<QAction*> m_onScript;
    QList<QAction*> m_onHandler;
    Moment m_paused; // These two are empty unless a script is paused.
    Moment m_pausedBefore;
    BackgroundJob m_job;
};

} // namespace orrery
