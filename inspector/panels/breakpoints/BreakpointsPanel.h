#pragma once

#include "inspector/sdk/Panel.h"

class QComboBox;
class QLineEdit;
class QListWidget;
class QStringListModel;

namespace orrery {

/// Lists, adds and removes breakpoints, searches the history for them, and cuts a test from one.
class BreakpointsPanel final : public Panel {
    Q_OBJECT

public:
    explicit BreakpointsPanel(Session& session);

Q_SIGNALS:
    /// For a test that was just cut, and the breakpoint to set in it.
    void openingWanted(const QString& path, const orrery::Breakpoint& breakpoint);

protected:
    void refresh() override;

private:
    [[nodiscard]] Breakpoint::Kind chosenKind() const;
    void prompt();
    void add();
    void removeCurrent();
    void toggleTrap();
    void listBreakpoints();
    [[nodiscard]] QString describe(const Breakpoint& breakpoint) const;

    QComboBox* m_kinds;
    QLineEdit* m_text;
    QStringListModel* m_suggestions;
    QLabel* m_hint;
    QListWidget* m_list;
    QAction* m_trap = nullptr;
};

} // namespace orrery
