#pragma once

#include <QColor>
#include <QRectF>
#include <QString>

#include <vector>

namespace orrery {

class Canvas;
struct SceneLook;

/// Says what something in the picture stands for.
struct LegendLine {
    enum class Sign : std::uint8_t { None, Swatch, Ramp, Line, Arrow, Cross, Alarm };

    QString text;
    Sign sign = Sign::None;
    QColor color = {};
};

using Legend = std::vector<LegendLine>;

/// With some to spare, for lines that are still to come.
QRectF roomForLegend(const SceneLook& look, const Legend& legend);

/// In the corner that the look names, clear of the axes.
void paintLegend(Canvas& canvas, const Legend& legend);

} // namespace orrery
