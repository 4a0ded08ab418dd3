#pragma once

#include "inspector/sdk/Panel.h"

class QComboBox;
class QLineEdit;
class QListWidget;
class QStringListModel;

namespace orrery {

/// Lists, adds and removes breakpoints, and searches the history for them.
class BreakpointsPanel final : public Panel {
    Q_OBJECT

public:
    explicit BreakpointsPanel(Session& session);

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
