#pragma once

#include "inspector/sdk/Panel.h"
#include "inspector/widgets/SystemsModel.h"

namespace orrery {

class SystemView;

/// The systems in run order, as a section of the outline.
class SystemsPanel final : public Panel {
    Q_OBJECT

public:
    explicit SystemsPanel(Session& session);

    [[nodiscard]] bool applies() const override;
    [[nodiscard]] QSize sizeHint() const override;

protected:
    void refresh() override;

private:
    SystemsModel m_model;
    SystemView* m_view;
    QAction* m_create;
    int m_rowHeight = 0; // Layouts ask for it many times a frame.
};

} // namespace orrery
