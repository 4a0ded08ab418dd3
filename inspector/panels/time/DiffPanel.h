#pragma once

#include "inspector/debugger/BackgroundJob.h"
#include "inspector/panels/Panel.h"

class QLineEdit;

namespace orrery {

class DiffSideBox;
class OutlineView;

/// Compares any two moments or files, or finds where two runs part.
class DiffPanel final : public Panel {
    Q_OBJECT

public:
    explicit DiffPanel(Session& session);

protected:
    void refresh() override;

private:
    void askAnew();

    DiffSideBox* m_before;
    DiffSideBox* m_after;
    QLineEdit* m_tolerance;
    QAction* m_divergence;
    OutlineView* m_view;
    BackgroundJob m_job;
};

} // namespace orrery
