#pragma once

#include "inspector/sdk/Panel.h"
#include "inspector/widgets/SystemsModel.h"

class QSpinBox;
class QTreeView;

namespace orrery {

class SystemsPanel final : public Panel {
    Q_OBJECT

public:
    explicit SystemsPanel(Session& session);

protected:
    void refresh() override;

private:
    void buildToolBar();
    [[nodiscard]] const SystemInfo* currentSystem() const;
    void moveCurrent(int rows);
    void toggleBreakpoint();
    void updateControls();

    SystemsModel m_model;
    QTreeView* m_view;
    QLabel* m_detail;
    QSpinBox* m_threads;
    QAction* m_run = nullptr;
    QAction* m_earlier = nullptr;
    QAction* m_later = nullptr;
    QAction* m_showQuery = nullptr;
    QAction* m_remove = nullptr;
    QAction* m_sync = nullptr;
    QAction* m_explain = nullptr;
    QAction* m_break = nullptr;
};

} // namespace orrery
