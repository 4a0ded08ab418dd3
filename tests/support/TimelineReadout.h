#pragma once

#include "inspector/panels/timeline/FrameChart.h"
#include "tests/support/WindowDriver.h"

#include <QMouseEvent>

namespace orrery::test {

/// What the timeline says when the pointer is on the icons at that place of its axis.
inline QString timelineReadoutAt(const WindowDriver& ui, double place)
{
    const auto& chart = ui.find<FrameChart>();
    const QPointF point(chart.xOf(place), 8);
    QMouseEvent move(QEvent::MouseMove, point, point, Qt::NoButton, {}, {});
    QCoreApplication::sendEvent(chart.viewport(), &move);
    return ui.label("chartReadout");
}

} // namespace orrery::test
