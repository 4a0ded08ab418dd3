#include "inspector/panels/viewport/ScenePainter.h"

#include "ecs/world/EntityNames.h"
#include "inspector/panels/viewport/DensityMap.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>
#include <QPainter>

#include <cmath>

namespace orrery {
namespace {

constexpr std::size_t mostShapes = 1200;
constexpr std::size_t mostNamed = 10;
constexpr std::size_t mostStrokes = 30'000;
constexpr QRgb sceneTextColor = 0xC5CCD6;

class ScenePainter {
    Q_DECLARE_TR_FUNCTIONS(ScenePainter)

public:
    ScenePainter(const Scene& scene, const SceneLook& look, QImage& image)
        : m_scene(scene), m_look(look), m_camera(look.camera), m_image(image), m_painter(&image), m_colors(*scene.world)
    {
        m_painter.setFont(look.font);
    }

    void paint()
    {
        paintGrid();
        m_scene.forEachPage([this](const PlacedPage& page) { gather(page); });
        if (m_density)
            m_density->paint(m_image);
        std::ranges::stable_partition(m_markers, [](const Marker& marker) { return !marker.highlighted; });
        const bool areFew = !m_density && m_markers.size() <= mostShapes;
        m_painter.setRenderHint(QPainter::Antialiasing, areFew);
        for (const Marker& marker : m_markers) {
            if (areFew || marker.screenSpace)
                paintShape(marker);
            else if (!m_density)
                paintStroke(marker);
        }
        for (const Marker& marker : m_markers) {
            if (m_look.selection->contains(marker.entity))
                paintSelection(marker, areFew);
            else if (!m_density && m_markers.size() <= mostNamed)
                paintName(marker);
        }
        paintNotes();
    }

private:
    [[nodiscard]] Emphasis emphasisOf(bool highlighted) const
    {
        return m_scene.matches && !highlighted ? Emphasis::Dimmed : Emphasis::Plain;
    }

    [[nodiscard]] QColor colorOf(const Marker& marker) const
    {
        return markerColor(marker.color, emphasisOf(marker.highlighted));
    }

    /// Those in view become markers until there are too many. From then on they are only counted, but for the few that
    /// must stand out.
    void gather(const PlacedPage& page)
    {
        const QRectF view = QRectF({}, m_camera.size).adjusted(-10, -10, 10, 10);
        m_colors.fill(page.index, page.placed);
        PageMask marked = page.placed;
        if (m_density) {
            const PageMask selected = selectedOn(page);
            PageMask counted = page.placed;
            counted.subtract(page.screenSpace);
            m_density->add(page, counted, m_colors, m_scene.matches ? page.highlighted : counted,
                           m_look.selection->isLarge() ? selected : PageMask());
            marked.subtract(counted);
            if (!m_look.selection->isLarge())
                marked.unite(selected);
        }
        marked.forEachSlot([&](std::uint32_t slot) {
            if (view.contains(page.pixel(slot, m_camera))) {
                m_markers.push_back(m_scene.markerAt(page, slot));
                m_markers.back().color = m_colors[slot];
            }
        });
        if (!m_density && m_markers.size() > mostStrokes)
            switchToDensity();
    }

    void switchToDensity()
    {
        DensityMap& density = m_density.emplace(m_camera, m_look.pixelRatio, m_image.size());
        std::erase_if(m_markers, [&](const Marker& marker) {
            const bool isSelected = m_look.selection->contains(marker.entity);
            const bool isWhite = isSelected && m_look.selection->isLarge();
            if (!marker.screenSpace)
                density.add(marker.position, marker.color,
                            isWhite ? Emphasis::Selected : emphasisOf(marker.highlighted));
            return !marker.screenSpace && isSelected == isWhite;
        });
    }

    [[nodiscard]] PageMask selectedOn(const PlacedPage& page) const
    {
        PageMask selected;
        const Snapshot& world = *m_scene.world;
        if (m_look.selection->isLarge()) {
            page.placed.forEachSlot([&](std::uint32_t slot) {
                if (m_look.selection->contains(world.entityAt((page.index * pageSize) + slot)))
                    selected.set(slot);
            });
            return selected;
        }
        for (const Entity entity : m_look.selection->entities()) {
            if (pageOf(entity.index) == page.index && page.placed.test(slotOf(entity.index)) && world.isAlive(entity))
                selected.set(slotOf(entity.index));
        }
        return selected;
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
        m_painter.setPen(QPen(QColor(coordinate == 0 ? 0x3C4452 : 0x242A33), m_look.scale));
        m_painter.drawLine(line);
        m_painter.setPen(QColor(0x6D7787));
        m_painter.drawText(labelAt, QString::number(coordinate + 0.0, 'g', 9));
    }

    [[nodiscard]] QRectF squareAround(QPointF at, double radius) const
    {
        const QPointF corner = QPointF(radius, radius) * m_look.scale;
        return {at - corner, at + corner};
    }

    void paintShape(const Marker& marker)
    {
        const QPointF at = marker.pixel(m_camera);
        m_painter.setPen(marker.highlighted ? QPen(QColor(0xFFF3C4), m_look.scale) : QPen(Qt::NoPen));
        m_painter.setBrush(colorOf(marker));
        if (marker.angle) {
            const QPointF ahead = QPointF(std::cos(*marker.angle), std::sin(*marker.angle)) * m_look.scale;
            const QPointF aside(-ahead.y(), ahead.x());
            m_painter.drawPolygon(QPolygonF({at + (ahead * 7), at - (ahead * 5) + (aside * 4.5), at - (ahead * 2.5),
                                             at - (ahead * 5) - (aside * 4.5)}));
        } else if (marker.screenSpace) {
            m_painter.drawRect(squareAround(at, 4));
        } else {
            m_painter.drawEllipse(squareAround(at, 3.5));
        }
    }

    void paintStroke(const Marker& marker)
    {
        const QPointF at = marker.pixel(m_camera);
        const QPointF ahead =
            marker.angle ? QPointF(std::cos(*marker.angle), std::sin(*marker.angle)) * 4 * m_look.scale : QPointF();
        const QColor color = colorOf(marker);
        m_painter.setPen(QPen(color, 0));
        m_painter.drawLine(at - ahead, at);
        m_painter.fillRect(squareAround(at, 1), color);
    }

    void paintName(const Marker& marker)
    {
        const QString name = toQt(printable(m_scene.world->nameOf(marker.entity)));
        if (name.isEmpty())
            return;
        QRectF box = QRectF(m_painter.fontMetrics().boundingRect(name)).adjusted(-2, 0, 2, 0);
        box.moveCenter(marker.pixel(m_camera) - QPointF(0, box.height()));
        box.moveLeft(std::max(std::min(box.left(), m_camera.size.width() - box.width()), 0.0));
        const auto isInTheWay = [&box](const QRectF& taken) { return taken.intersects(box); };
        for (std::size_t lifts = 0; lifts < mostNamed && std::ranges::any_of(m_nameBoxes, isInTheWay); ++lifts)
            box.translate(0, -box.height() - 1);
        m_nameBoxes.push_back(box);
        m_painter.setPen(QColor(sceneTextColor));
        m_painter.drawText(box, Qt::AlignCenter, name);
    }

    void paintSelection(const Marker& marker, bool areFew)
    {
        constexpr std::size_t mostLabelled = 8;
        const bool isLabelled = m_look.selection->entities().size() <= mostLabelled;
        const QPointF at = marker.pixel(m_camera);
        if (m_look.selection->isLarge()) {
            m_painter.fillRect(squareAround(at, 1), Qt::white);
            return;
        }
        m_painter.setRenderHint(QPainter::Antialiasing);
        m_painter.setPen(QPen(Qt::white, 1.4 * m_look.scale));
        m_painter.setBrush(Qt::NoBrush);
        m_painter.drawEllipse(squareAround(at, areFew || isLabelled ? 10 : 3));
        if (!isLabelled)
            return;
        const QString label = toQt(printable(entityLabel(*m_scene.world, marker.entity)));
        const QRectF box = QRectF(m_painter.fontMetrics().boundingRect(label))
                               .translated(at + (QPointF(15, 4) * m_look.scale))
                               .adjusted(-3, 0, 3, 0);
        m_painter.fillRect(box, QColor(0, 0, 0, 190));
        m_painter.drawText(box, Qt::AlignCenter, label);
    }

    void paintNotes()
    {
        const QRectF area = QRectF({}, m_camera.size).adjusted(8, 6, -8, -6);
        if (m_density) {
            m_painter.setPen(QColor(sceneTextColor));
            m_painter.drawText(
                area.adjusted(0, 0, 0, -14), Qt::AlignBottom | Qt::AlignRight,
                tr("%1 in view, up to %2 in a pixel").arg(countText(m_density->total()), countText(m_density->most())));
        }
        if (m_scene.nonFinite != 0) {
            m_painter.setPen(QColor(0xFF8078));
            m_painter.drawText(area.adjusted(0, 28, 0, 0), Qt::AlignTop | Qt::AlignRight, // Below the button.

                               tr("Not shown: %1 at NaN or infinity").arg(Counts::entities(m_scene.nonFinite)));
        } else if (!m_scene.firstUsed) {
            m_painter.setPen(QColor(sceneTextColor));
            m_painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap, tr("Entities with a position appear here."));
        }
    }

    const Scene& m_scene;
    const SceneLook& m_look;
    const Camera& m_camera;
    QImage& m_image;
    QPainter m_painter;
    PageColors m_colors;
    std::vector<Marker> m_markers;
    std::vector<QRectF> m_nameBoxes;
    std::optional<DensityMap> m_density;
};

} // namespace

QImage paintScene(const Scene& scene, const SceneLook& look)
{
    QImage image((look.camera.size * look.pixelRatio).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
    image.setDevicePixelRatio(look.pixelRatio);
    image.fill(sceneBackground());

    ScenePainter(scene, look, image).paint();
    return image;
}

QColor sceneBackground()
{
    return {QRgb{0x161A21}};
}

} // namespace orrery
