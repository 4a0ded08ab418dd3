#include "inspector/panels/timings/BatchesPanel.h"

#include "inspector/panels/timings/BatchChart.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QLabel>
#include <QVBoxLayout>

namespace orrery {

BatchesPanel::BatchesPanel(Session& session)
    : Panel(session), m_chart(new BatchChart), m_summary(makePlainLabel("batchSummary"))
{
    setTextColor(*m_summary, mutedColor());
    m_summary->setToolTip(tr("Click a bar to select its entities. Use the wheel to zoom."));
    column().addWidget(m_chart, 1);
    column().addWidget(m_summary);
    connect(m_chart, &BatchChart::entitiesPicked, &session, &Session::select);
}

void BatchesPanel::refresh()
{
    const FrameTrace& trace = *session().moment().trace;
    const QString obstacle = session().whyNot(Ability::ShowBatches);
    m_chart->setVisible(obstacle.isEmpty());
    m_summary->setAlignment(obstacle.isEmpty() ? Qt::AlignLeft : Qt::AlignCenter);
    m_summary->setWordWrap(!obstacle.isEmpty());
    if (!obstacle.isEmpty()) {
        m_summary->setText(obstacle);
        return;
    }
    m_chart->setMoment(session().moment());
    const QString summary =
        trace.stepped ? tr("Frame %1, stepped: %2 ms. Hatched is idle.") : tr("Frame %1: %2 ms. Hatched is idle.");
    m_summary->setText(
        trace.runs.empty() ? QString() : summary.arg(trace.frame).arg(millisecondsText(milliseconds(trace.duration))));
}

} // namespace orrery
