#include "inspector/panels/viewport/Legend.h"

#include "inspector/panels/viewport/Canvas.h"
#include "inspector/panels/viewport/PageColors.h"

namespace orrery {
namespace {

using Sign = LegendLine::Sign;

constexpr double legendPadding = 4;

double roomForSign(const LegendLine& line, double height)
{
    if (line.sign == Sign::None || line.sign == Sign::Alarm)
        return 0;
    return height * (line.sign == Sign::Ramp ? 3.5 : 1.4);
}

void paintSign(Canvas& canvas, const LegendLine& line, const QRectF& box)
{
    QPainter& painter = canvas.painter();
    const QRectF square = canvas.squareAround(box.center(), line.sign == Sign::Cross ? 3 : 5);
    const QLineF across(box.left(), box.center().y(), box.right(), box.center().y());
    canvas.setPen(line.color, 1.5);
    if (line.sign == Sign::Swatch) {
        painter.fillRect(square, line.color);
    } else if (line.sign == Sign::Ramp) {
        QLinearGradient ramp(box.topLeft(), box.topRight());
        for (int stop = 0; stop <= 3; ++stop)
            ramp.setColorAt(stop / 3.0, rampColor(stop / 3.0));
        painter.fillRect(QRectF(box.left(), square.top(), box.width(), square.height()), ramp);
    } else if (line.sign == Sign::Cross) {
        canvas.cross(square);
    } else if (line.sign == Sign::Line || line.sign == Sign::Arrow) {
        painter.drawLine(across);
    }
    if (line.sign == Sign::Arrow)
        canvas.arrowHead(across.p2(), {1, 0}, 5 * canvas.look().scale);
}

QFont legendFont(const SceneLook& look)
{
    QFont font = look.font;
    font.setPointSizeF(font.pointSizeF() > 0 ? font.pointSizeF() * 0.9 : 8);
    return font;
}

QRectF legendBox(const SceneLook& look, const Legend& legend)
{
    const QFontMetricsF metrics(legendFont(look));
    const QSizeF size = look.camera.size;
    double width = 0;
    for (const LegendLine& line : legend)
        width = std::max(width, roomForSign(line, metrics.height()) + metrics.horizontalAdvance(line.text) + 1);
    QRectF box(0, 0, std::min(width, size.width() * 0.75), metrics.height() * static_cast<double>(legend.size()));
    const double below = look.camera.view() == View::Orbit ? 0 : QFontMetricsF(look.font).height();
    box.moveBottomRight({size.width() - (2 * legendPadding), size.height() - below - (1.5 * legendPadding)});
    if (look.legendCorner == Qt::TopRightCorner)
        box.moveTop(look.covered.bottom() + (2 * legendPadding));
    else if (look.legendCorner == Qt::BottomLeftCorner)
        box.moveLeft(5.5 * metrics.height()); // Beside the numbers or the tripod.
    return box;
}

} // namespace

QRectF roomForLegend(const SceneLook& look, const Legend& legend)
{
    Legend longer = legend;
    longer.insert(longer.end(), 2, {QString(16, 'M')});
    return legendBox(look, longer).adjusted(-legendPadding, -legendPadding, legendPadding, legendPadding);
}

void paintLegend(Canvas& canvas, const Legend& legend)
{
    if (legend.empty())
        return;
    const SceneLook& look = canvas.look();
    const QFont font = legendFont(look);
    const QFontMetricsF metrics(font);
    const double height = metrics.height();
    QRectF box = legendBox(look, legend);
    QColor behind = look.theme.background;
    behind.setAlpha(195);
    QPainter& painter = canvas.painter();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(font);
    painter.fillRect(box.adjusted(-legendPadding, -legendPadding / 2, legendPadding, legendPadding / 2), behind);
    box.setHeight(height);
    for (const LegendLine& line : legend) {
        const double room = roomForSign(line, height);
        paintSign(canvas, line, {box.topLeft(), QSizeF(room - legendPadding, height)});
        painter.setPen(line.sign == Sign::Alarm ? look.theme.alarm : look.theme.text);
        painter.drawText(box.adjusted(room, 0, 0, 0), Qt::AlignVCenter,
                         metrics.elidedText(line.text, Qt::ElideRight, box.width() - room));
        box.translate(0, height);
    }
}

} // namespace orrery
