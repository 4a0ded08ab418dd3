#include "inspector/panels/viewport/Grid.h"

#include "inspector/widgets/Appearance.h"

#include <QCoreApplication>

#include <cmath>

namespace orrery {
namespace {

constexpr double leastGridGap = 70;

double gridStep(const Camera& camera)
{
    double step = std::pow(10, std::floor(std::log10(leastGridGap / camera.zoom)));
    for (const double factor : {2.0, 2.5, 2.0})
        step *= step * camera.zoom < leastGridGap ? factor : 1;
    return step;
}

/// The world's axis that runs across the screen (0) or down it (1), in a view along another.
int axisOnScreen(const Camera& camera, int direction)
{
    int found = 0;
    for (int axis = 1; axis < 3; ++axis)
        found = camera.turn()[axis][direction] != 0 ? axis : found;
    return found;
}

/// Calls `visit(coordinate, pixel)` for each line that crosses that direction of the screen.
void forEachGridLine(const Camera& camera, int direction, const auto& visit)
{
    const int axis = axisOnScreen(camera, direction);
    const double step = gridStep(camera);
    const double length = direction == 0 ? camera.size.width() : camera.size.height();
    const auto count = static_cast<int>(length / leastGridGap / 2) + 1;
    for (int i = -count; i <= count; ++i) {
        glm::dvec3 point = camera.centre;
        point[axis] = (std::round(point[axis] / step) + i) * step;
        if (const double pixel = camera.toView(point)[direction]; pixel >= 0 && pixel < length)
            visit(point[axis], pixel);
    }
}

void paintGround(Canvas& canvas)
{
    const Camera& camera = canvas.look().camera;
    const double step = gridStep(camera);
    const int up = camera.upAxis();
    // Under the middle of the picture, which is not under the centre unless that lies on the ground.
    glm::dvec3 middle = camera.centre;
    middle[up] = 0;
    middle += camera.alongGround(canvas.area().center() - camera.toScreen(middle));
    middle[up] = 0;
    const auto count = static_cast<int>((camera.size.width() + (2 * camera.size.height())) / leastGridGap / 2) + 2;
    for (const int axis : {0, 3 - up}) {
        glm::dvec3 reach(0);
        reach[3 - up - axis] = count * step;
        for (int i = -count; i <= count; ++i) {
            glm::dvec3 point = middle;
            point[axis] = (std::round(point[axis] / step) + i) * step;
            canvas.setPen(point[axis] == 0 ? canvas.look().theme.axis : canvas.look().theme.grid);
            canvas.line(point - reach, point + reach);
        }
    }
}

QString axisName(int axis)
{
    return QString("xyz").mid(axis, 1);
}

void putAxisText(Canvas& canvas, const QString& text, QPointF bottomLeft, const QColor& color)
{
    const QFontMetricsF metrics(canvas.look().font);
    const QRectF box(bottomLeft.x(), bottomLeft.y() - metrics.height(), metrics.horizontalAdvance(text) + 4,
                     metrics.height());
    if (!canvas.isFree(box))
        return;
    canvas.reserve(box);
    QColor behind = canvas.look().theme.background;
    behind.setAlpha(215);
    canvas.painter().fillRect(box, behind);
    canvas.painter().setPen(color);
    canvas.painter().drawText(box, Qt::AlignCenter, text);
}

void paintTripod(Canvas& canvas)
{
    const SceneLook& look = canvas.look();
    const double height = QFontMetricsF(look.font).height();
    putAxisText(canvas, QCoreApplication::translate("Grid", "a square is %1").arg(gridStep(look.camera)),
                {2, canvas.area().height() - 1}, look.theme.muted);
    const double length = 1.5 * height;
    const QPointF origin(length + height, canvas.area().height() - length - (1.7 * height));
    canvas.reserve({origin - QPointF(1, 1) * (length + height), origin + QPointF(1, 1) * (length + height)});
    QColor behind = look.theme.background;
    behind.setAlpha(215);
    canvas.painter().setPen(Qt::NoPen);
    canvas.painter().setBrush(behind);
    canvas.painter().drawEllipse(origin, length + (0.8 * height), length + (0.8 * height));
    for (int axis = 0; axis < 3; ++axis) {
        const QPointF way(look.camera.turn()[axis].x, look.camera.turn()[axis].y);
        canvas.setPen(categoryColor(std::array<std::size_t, 3>{7, 2, 0}[static_cast<std::size_t>(axis)]), 2);
        canvas.painter().drawLine(origin, origin + (way * length));
        canvas.painter().drawText(canvas.squareAround(origin + (way * (length + (height / 2))), height),
                                  Qt::AlignCenter, axisName(axis));
    }
}

} // namespace

void paintGrid(Canvas& canvas)
{
    const SceneLook& look = canvas.look();
    canvas.painter().setRenderHint(QPainter::Antialiasing, look.camera.view() == View::Orbit);
    if (look.camera.view() == View::Orbit) {
        paintGround(canvas);
        return;
    }
    for (const int direction : {0, 1}) {
        forEachGridLine(look.camera, direction, [&](double coordinate, double pixel) {
            canvas.setPen(coordinate == 0 ? look.theme.axis : look.theme.grid);
            canvas.painter().drawLine(direction == 0 ? QLineF(pixel, 0, pixel, canvas.area().height())
                                                     : QLineF(0, pixel, canvas.area().width(), pixel));
        });
    }
}

void paintAxes(Canvas& canvas)
{
    const SceneLook& look = canvas.look();
    canvas.painter().setRenderHint(QPainter::Antialiasing);
    if (look.camera.view() == View::Orbit) {
        paintTripod(canvas);
        return;
    }
    const QFontMetricsF metrics(look.font);
    const double bottom = canvas.area().height() - 1;
    for (const int direction : {0, 1}) {
        const int axis = axisOnScreen(look.camera, direction);
        const bool isForwards = look.camera.turn()[axis][direction] > 0;
        const QString name = axisName(axis) + QString("←→↑↓").at((2 * direction) + (isForwards ? 1 : 0));
        putAxisText(canvas, name,
                    direction == 0 ? QPointF(canvas.area().width() - metrics.horizontalAdvance(name) - 6, bottom)
                                   : QPointF(1, metrics.height() + 1),
                    look.theme.text);
        forEachGridLine(look.camera, direction, [&](double coordinate, double pixel) {
            putAxisText(canvas, QString::number(coordinate + 0.0, 'g', 9),
                        direction == 0 ? QPointF(pixel + 1, bottom) : QPointF(1, pixel - 1), look.theme.muted);
        });
    }
}

} // namespace orrery
