#include "inspector/panels/viewport/PointPainter.h"

#include "inspector/sdk/CountText.h"

#include <QCoreApplication>

#include <cmath>

namespace orrery {
namespace {

constexpr std::size_t mostStems = 100;
constexpr std::size_t mostShapes = 1200;
constexpr std::size_t mostStrokes = 30'000;

} // namespace

PointPainter::PointPainter(Canvas& canvas, const Scene& scene, Placer& placer, const SolidRaster* solids)
    : m_canvas(canvas), m_look(canvas.look()), m_scene(scene), m_placer(placer), m_solids(solids)
{
}

void PointPainter::gather(QImage& image)
{
    if (!m_scene.colors)
        return;
    PageColors colors = *m_scene.colors;
    m_scene.forEachPage([&](const PointPage& page) { gather(page, colors, image.size()); });
    if (m_density)
        m_density->paint(image, m_look.theme);
}

/// Those in view become markers until there are too many. From then on they are only counted, but for those in screen
/// space.
void PointPainter::gather(const PointPage& page, PageColors& colors, QSize pixels)
{
    const QRectF view = m_canvas.area().adjusted(-10, -10, 10, 10);
    const PageMask selected = selectedOn(page);
    const PageMask& plain = m_scene.matches ? page.highlighted : page.placed;
    PageMask marked = page.placed;
    colors.fill(page.index, page.placed);
    if (m_density) {
        PageMask counted = page.placed;
        counted.subtract(page.screenSpace);
        m_density->add(page, counted, colors, plain, selected);
        marked.subtract(counted);
    }
    marked.forEachSlot([&](std::uint32_t slot) {
        const glm::dvec3 seen = page.seen(slot, m_look.camera);
        if (seen.x >= view.left() && seen.x <= view.right() && seen.y >= view.top() && seen.y <= view.bottom()) {
            const Emphasis usual = plain.test(slot) ? Emphasis::Plain : Emphasis::Dimmed;
            m_markers.push_back({(page.index * pageSize) + slot, page.position(slot), QPointF(seen.x, seen.y),
                                 colors[slot], selected.test(slot) ? Emphasis::Selected : usual,
                                 page.screenSpace.test(slot), m_solids && m_solids->hides(page, slot, seen)});
        }
    });
    if (m_density || m_markers.size() <= mostStrokes)
        return;
    DensityMap& density = m_density.emplace(m_look.camera, m_look.pixelRatio, pixels);
    std::erase_if(m_markers, [&density](const Marker& marker) {
        if (!marker.screenSpace)
            density.add(marker.position, marker.color, marker.emphasis);
        return !marker.screenSpace;
    });
}

/// Only of a selection that is too large for each to get a ring.
PageMask PointPainter::selectedOn(const PointPage& page) const
{
    PageMask selected;
    if (m_look.selection->isLarge()) {
        page.placed.forEachSlot([&](std::uint32_t slot) {
            if (m_look.selection->contains(m_scene.world->entityAt((page.index * pageSize) + slot)))
                selected.set(slot);
        });
    }
    return selected;
}

std::optional<std::vector<EntityIndex>> PointPainter::inView() const
{
    if (m_density)
        return std::nullopt;
    std::vector<EntityIndex> indices(m_markers.size());
    std::ranges::transform(m_markers, indices.begin(), &Marker::index);
    return indices;
}

Legend PointPainter::legend() const
{
    if (!m_density)
        return {};
    return {{QCoreApplication::translate("PointPainter", "%1 in view, up to %2 in a pixel")
                 .arg(countText(m_density->total()), countText(m_density->most()))}};
}

void PointPainter::paint()
{
    std::ranges::stable_sort(m_markers, {}, &Marker::emphasis);
    const bool areFew = m_markers.size() <= mostShapes;
    m_canvas.painter().setRenderHint(QPainter::Antialiasing, areFew);
    if (m_look.camera.view() == View::Orbit && m_markers.size() <= mostStems)
        paintStems();
    for (const Marker& marker : m_markers) {
        if (marker.isHidden)
            continue;
        if (areFew || marker.screenSpace)
            paintShape(marker);
        else
            paintStroke(marker);
    }
}

/// Without them, a point's height could not be told from its distance.
void PointPainter::paintStems()
{
    for (const Marker& marker : m_markers) {
        glm::dvec3 foot = marker.position;
        foot[m_look.camera.upAxis()] = 0;
        QColor color(m_look.theme.shade(marker.color, marker.emphasis));
        color.setAlpha(110);
        m_canvas.setPen(color);
        if (!marker.isHidden && !marker.screenSpace)
            m_canvas.line(marker.position, foot);
    }
}

/// One mark long, or null.
QPointF PointPainter::headingOf(const Marker& marker)
{
    const std::optional<glm::dvec3> heading = m_placer.headingOf(marker.index);
    if (!heading)
        return {};
    const glm::dvec3 seen = marker.screenSpace ? *heading : m_look.camera.turn() * *heading;
    const double length = std::hypot(seen.x, seen.y);
    return length < 0.1 ? QPointF() : QPointF(seen.x, seen.y) * (m_look.scale / length);
}

void PointPainter::paintShape(const Marker& marker)
{
    QPainter& painter = m_canvas.painter();
    const QPointF at = marker.pixel;
    const bool isMatch = m_scene.matches && marker.emphasis == Emphasis::Plain;
    if (isMatch || m_solids)
        m_canvas.setPen(isMatch ? m_look.theme.text : m_look.theme.background, 0.8);
    else
        painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(m_look.theme.shade(marker.color, marker.emphasis)));
    if (const QPointF ahead = headingOf(marker); !ahead.isNull()) {
        const QPointF aside(-ahead.y(), ahead.x());
        painter.drawPolygon(QPolygonF({at + (ahead * 7), at - (ahead * 5) + (aside * 4.5), at - (ahead * 2.5),
                                       at - (ahead * 5) - (aside * 4.5)}));
    } else if (marker.screenSpace) {
        painter.drawRect(m_canvas.squareAround(at, 4));
    } else {
        painter.drawEllipse(m_canvas.squareAround(at, 3.5));
    }
}

void PointPainter::paintStroke(const Marker& marker)
{
    const QColor color(m_look.theme.shade(marker.color, marker.emphasis));
    m_canvas.painter().setPen(QPen(color, 0));
    m_canvas.painter().drawLine(marker.pixel - (headingOf(marker) * 4), marker.pixel);
    m_canvas.painter().fillRect(m_canvas.squareAround(marker.pixel, 1), color);
}

} // namespace orrery
