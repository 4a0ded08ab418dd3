#include "inspector/panels/systems/SchedulePanel.h"

#include "inspector/panels/systems/ScheduleView.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QLabel>
#include <QVBoxLayout>

namespace orrery {

SchedulePanel::SchedulePanel(Session& session)
    : Panel(session), m_view(new ScheduleView), m_summary(makePlainLabel("criticalPath"))
{
    setPaceWhilePlaying(std::chrono::milliseconds(500));
    m_summary->setWordWrap(true);
    column().addWidget(m_view, 1);
    column().addWidget(m_summary);
    setFocusProxy(m_view);
}

void SchedulePanel::refresh()
{
    // A frame that is under way has timed only some of its systems.
    const Moment& moment = session().moment();
    const MomentPtr& timed =
        moment.recorded()->inFrame() ? moment.timeline[moment.timeline.frameBefore(moment.index)] : moment.recorded();
    const ScheduleGraph graph(*moment.world, *timed->trace());
    QStringList path;
    Duration critical{};
    Duration total{};
    for (const ScheduleGraph::Node& node : graph.nodes()) {
        total += node.time.value_or(Duration());
        if (node.isCritical) {
            path << toQt(printable(node.system->name));
            critical += node.time.value_or(Duration());
        }
    }
    QString text = tr("Critical path (thick): %1").arg(path.join(" → "));
    if (total != Duration())
        text +=
            tr(", %1 of %2 ms").arg(millisecondsText(milliseconds(critical)), millisecondsText(milliseconds(total)));
    m_summary->setText(path.isEmpty() ? tr("No system runs. Define > New System adds one.") : text);
    m_view->showGraph(moment, graph);
}

} // namespace orrery
