#pragma once

#include "inspector/panels/timings/TimingsModel.h"
#include "inspector/sdk/Panel.h"

class QSplitter;

namespace orrery {

class TimingChart;

class TimingsPanel final : public Panel {
    Q_OBJECT

public:
    explicit TimingsPanel(Session& session);

protected:
    void refresh() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    TimingsModel m_model;
    TimingChart* m_chart;
    QSplitter* m_splitter;
    QLabel* m_obstacle;
};

} // namespace orrery
