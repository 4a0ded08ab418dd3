#include "inspector/panels/viewport/ScenePainter.h"

#include "ecs/entity/EntityNames.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>
#include <QPainter>

#include <cmath>

namespace orrery {
namespace {

constexpr std::size_t mostShapes = 1200;
constexpr std::size_t mostStrokes = 30'000;
constexpr QRgb sceneTextColor = 0xC5CCD6;

class ScenePainter {
    Q_DECLARE_TR_FUNCTIONS(ScenePainter)

public:
    ScenePainter(const Scene& scene, const SceneLook& look, QImage& image)
        : m_scene(scene), m_look(look), m_camera(look.camera), m_image(image), m_painter(&image)
    {
        m_painter.setFont(look.font);
    }

    void paint()
    {
        paintGrid();
        const QRectF view = QRectF({}, m_camera.size).adjusted(-10, -10, 10, 10);
        std::vector<const Marker*> visible;
        for (const Marker& marker : m_scene.markers) {
            if (view.contains(marker.pixel(m_camera)))
                visible.push_back(&marker);
        }
        std::ranges::stable_partition(visible, [](const Marker* marker) { return !marker->highlighted; });
        m_painter.setRenderHint(QPainter::Antialiasing, visible.size() <= mostShapes);
        for (const Marker* marker : visible) {
            if (visible.size() <= mostShapes || marker->screenSpace)
                paintShape(*marker);
            else if (visible.size() <= mostStrokes)
                paintStroke(*marker);
            else
                paintPixel(marker->pixel(m_camera), colorOf(*marker).rgb());
        }
        for (const Marker* marker : visible) {
            if (std::ranges::binary_search(m_look.selection, marker->entity))
                paintSelection(*marker);
        }
        paintNotes();
    }

private:
    [[nodiscard]] QColor colorOf(const Marker& marker) const
    {
        const QColor color(marker.color);
        return m_scene.highlighting && !marker.highlighted ? color.darker(190) : color.lighter(118);
    }

    void paintGrid()
    {
        constexpr double leastGap = 70;
        double step = std::pow(10, std::floor(std::log10(leastGap / m_camera.zoom)));
        for (const double factor : {2.0, 2.5, 2.0})
            step *= step * m_camera.zoom < leastGap ? factor : 1;
        const QPointF first = m_camera.toWorld({0, 0}) / step;
        const auto lineCount = static_cast<int>(std::max(m_camera.size.width(), m_camera.size.height()) / leastGap) + 1;
        const QRectF view({}, m_camera.size);
        for (int i = 0; i <= lineCount; ++i) {
            const QPointF at((std::ceil(first.x()) + i) * step, (std::ceil(first.y()) + i) * step);
            const QPointF pixel = m_camera.toScreen(at);
            if (pixel.x() >= 0 && pixel.x() < view.width())
                paintGridLine({pixel.x(), 0, pixel.x(), view.height()}, at.x(), {pixel.x() + 3, view.height() - 4});
            if (pixel.y() >= 0 && pixel.y() < view.height())
                paintGridLine({0, pixel.y(), view.width(), pixel.y()}, m_scene.isFlipped() ? -at.y() : at.y(),
                              {3, pixel.y() > 14 && pixel.y() < view.height() - 20 ? pixel.y() - 3 : -20});
        }
    }

    void paintGridLine(const QLineF& line, double coordinate, QPointF labelAt)
    {
        m_painter.setPen(QColor(coordinate == 0 ? 0x3C4452 : 0x242A33));
        m_painter.drawLine(line);
        m_painter.setPen(QColor(0x6D7787));
        m_painter.drawText(labelAt, QString::number(coordinate + 0.0, 'g', 9));
    }

    void paintShape(const Marker& marker)
    {
        const QPointF at = marker.pixel(m_camera);
        m_painter.setPen(marker.highlighted ? QPen(QColor(0xFFF3C4), 1) : QPen(Qt::NoPen));
        m_painter.setBrush(colorOf(marker));
        if (marker.angle) {
            const QPointF ahead(std::cos(*marker.angle), std::sin(*marker.angle));
            const QPointF aside(-ahead.y(), ahead.x());
            m_painter.drawPolygon(QPolygonF({at + (ahead * 7), at - (ahead * 5) + (aside * 4.5), at - (ahead * 2.5),
                                             at - (ahead * 5) - (aside * 4.5)}));
        } else if (marker.screenSpace) {
            m_painter.drawRect(QRectF(at.x() - 4, at.y() - 4, 8, 8));
        } else {
            m_painter.drawEllipse(at, 3.5, 3.5);
        }
    }

    void paintStroke(const Marker& marker)
    {
        const QPointF at = marker.pixel(m_camera);
        const QPointF ahead = marker.angle ? QPointF(std::cos(*marker.angle), std::sin(*marker.angle)) * 4 : QPointF();
        const QColor color = colorOf(marker);
        m_painter.setPen(QPen(color, 0));
        m_painter.drawLine(at - ahead, at);
        m_painter.fillRect(QRectF(at.x() - 1, at.y() - 1, 2, 2), color);
    }

    void paintPixel(QPointF at, QRgb color)
    {
        if (const QPoint pixel = (at * m_look.pixelRatio).toPoint(); m_image.valid(pixel))
            m_image.setPixel(pixel, color);
    }

    void paintSelection(const Marker& marker)
    {
        constexpr std::size_t mostLabelled = 8;
        const QPointF at = marker.pixel(m_camera);
        if (m_look.selection.size() > mostShapes) {
            paintPixel(at, qRgb(255, 255, 255));
            return;
        }
        m_painter.setRenderHint(QPainter::Antialiasing);
        m_painter.setPen(QPen(Qt::white, 1.4));
        m_painter.setBrush(Qt::NoBrush);
        const double radius = m_scene.markers.size() > mostShapes && m_look.selection.size() > mostLabelled ? 3 : 10;
        m_painter.drawEllipse(at, radius, radius);
        if (m_look.selection.size() > mostLabelled)
            return;
        const QString label = toQt(printable(entityLabel(*m_scene.world, marker.entity)));
        const QRectF box =
            QRectF(m_painter.fontMetrics().boundingRect(label)).translated(at + QPointF(15, 4)).adjusted(-3, 0, 3, 0);
        m_painter.fillRect(box, QColor(0, 0, 0, 190));
        m_painter.drawText(box, Qt::AlignCenter, label);
    }

    void paintNotes()
    {
        const QRectF area = QRectF({}, m_camera.size).adjusted(8, 6, -8, -6);
        if (m_scene.nonFinite != 0) {
            m_painter.setPen(QColor(0xFF8078));
            m_painter.drawText(
                area.adjusted(0, 28, 0, 0), Qt::AlignTop | Qt::AlignRight, // Below the button.

                tr("Not shown: %1 at NaN or infinity").arg(counted(m_scene.nonFinite, tr("entity"), tr("entities"))));
        } else if (m_scene.markers.empty()) {
            m_painter.setPen(QColor(sceneTextColor));
            m_painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap, tr("Entities with a position appear here."));
        }
    }

    const Scene& m_scene;
    const SceneLook& m_look;
    const Camera& m_camera;
    QImage& m_image;
    QPainter m_painter;
};

} // namespace

QImage paintScene(const Scene& scene, SceneLook look)
{
    QImage image((look.camera.size * look.pixelRatio).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
    image.setDevicePixelRatio(look.pixelRatio);
    image.fill(sceneBackground());
    std::ranges::sort(look.selection);
    ScenePainter(scene, look, image).paint();
    return image;
}

QColor sceneBackground()
{
    return {QRgb{0x161A21}};
}

} // namespace orrery
