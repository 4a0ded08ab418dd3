#pragma once

#include "inspector/sdk/Panel.h"

class QMenu;
class QTabWidget;
class QToolButton;

namespace orrery {

class OutlineView;
class ValueView;

/// The current entity's components on one tab, the resources on another, and what the world declares on a third.
class InspectorPanel final : public Panel {
    Q_OBJECT

public:
    explicit InspectorPanel(Session& session);

protected:
    void refresh() override;

private:
    QWidget* makeEntityTab();
    void listAttachable(QMenu& menu);
    [[nodiscard]] QString titleText() const;
    [[nodiscard]] QString matchingSystemsText() const;

    QTabWidget* m_tabs;
    ValueView* m_components;
    ValueView* m_resources;
    OutlineView* m_declarations;
    QLabel* m_title;
    QLabel* m_systems;
    QToolButton* m_parent;
    QToolButton* m_attach;
};

} // namespace orrery
