#pragma once

#include "inspector/sdk/Panel.h"

namespace orrery {

class BatchChart;

class BatchesPanel final : public Panel {
    Q_OBJECT

public:
    explicit BatchesPanel(Session& session);

protected:
    void refresh() override;

private:
    BatchChart* m_chart;
    QLabel* m_summary;
};

} // namespace orrery
