#pragma once

#include "inspector/sdk/Panel.h"
#include "inspector/widgets/SystemsModel.h"

class QLabel;
class QToolButton;

namespace orrery {

class ScheduleHeadings;
class SystemView;

/// The systems in run order, as a section of the outline. An engine's own are listed only on request.
class SystemsPanel final : public Panel {
    Q_OBJECT

public:
    explicit SystemsPanel(Session& session);

    [[nodiscard]] bool applies() const override;
    [[nodiscard]] QSize sizeHint() const override;

protected:
    void refresh() override;

private:
    void arrangeRows();

    SystemsModel m_model;
    SystemView* m_view;
    ScheduleHeadings* m_headings;
    QAction* m_create;
    QAction* m_showBuiltIn;
    QToolButton* m_builtInButton;
    QLabel* m_hint;
    int m_shownCount = 0;
    int m_rowHeight = 0; // Layouts ask for it many times a frame.
};

} // namespace orrery
