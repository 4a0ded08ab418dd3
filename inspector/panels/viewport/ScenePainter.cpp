#include "inspector/panels/viewport/ScenePainter.h"

#include "ecs/world/EntityNames.h"
#include "inspector/panels/viewport/Annotations.h"
#include "inspector/panels/viewport/Drawings.h"
#include "inspector/panels/viewport/Grid.h"
#include "inspector/panels/viewport/PointPainter.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>

#include <cmath>

namespace orrery {
namespace {

constexpr QRgb selectedOutline = 0xFFFF9E1F; // Neither white nor black is seen on a game's own colours.

class ScenePainter {
    Q_DECLARE_TR_FUNCTIONS(ScenePainter)

public:
    explicit ScenePainter(Picture& picture)
        : m_picture(picture), m_scene(*picture.scene), m_world(*m_scene.world), m_look(picture.look),
          m_canvas(picture.image, m_look), m_placer(m_world, m_scene.settings.layers)
    {
    }

    void paint(const std::stop_token& stop)
    {
        Legend& legend = m_picture.legend = m_scene.legend;
        paintGrid(m_canvas);
        paintSolids(stop);
        PointPainter points(m_canvas, m_scene, m_placer, m_picture.solids ? &*m_picture.solids : nullptr);
        points.gather(m_picture.image);
        std::optional<std::vector<EntityIndex>> inView = points.inView();
        m_picture.inView = points.countInView();
        for (const Solid* solid : m_picture.solids ? m_picture.solids->inView() : std::vector<const Solid*>()) {
            ++m_picture.inView;
            if (inView)
                inView->push_back(solid->index);
        }
        Annotations annotations(m_canvas, m_scene, m_placer, inView, legend);
        annotations.paintLines();
        points.paint();
        paintAxes(m_canvas);
        m_picture.takenByAxes = m_canvas.taken();
        paintSelection(annotations);
        std::ranges::move(paintDrawings(m_canvas, m_world.schedule()), std::back_inserter(legend));
        if (inView)
            placeLegend(*inView);
        if (m_look.hasLegend && !legend.empty())
            m_canvas.reserve(roomForLegend(m_look, legend));
        annotations.paintLabels();
        m_picture.taken = m_canvas.taken();
        std::ranges::move(points.legend(), std::back_inserter(legend));
        if (m_scene.nonFinite != 0) {
            legend.push_back({tr("Not shown: %1 at NaN or infinity").arg(Counts::entities(m_scene.nonFinite)),
                              LegendLine::Sign::Alarm});
        } else if (m_scene.rows.count() == 0 && m_look.shapes.empty()) {
            m_canvas.setPen(m_look.theme.text);
            m_canvas.painter().drawText(m_canvas.area(), Qt::AlignCenter | Qt::TextWordWrap,
                                        tr("Entities with a position appear here."));
        }
    }

private:
    /// Among a few entities, it goes to a corner where it hides none.
    void placeLegend(std::span<const EntityIndex> inView)
    {
        constexpr std::size_t mostAvoided = 200;
        if (inView.size() > mostAvoided)
            return;
        for (const Qt::Corner corner : {Qt::BottomRightCorner, Qt::TopRightCorner, Qt::BottomLeftCorner}) {
            m_picture.look.legendCorner = corner;
            const QRectF room = roomForLegend(m_look, m_picture.legend);
            if (std::ranges::none_of(inView, [&](EntityIndex index) {
                    const std::optional<glm::dvec3> at = m_placer.positionOf(m_world.entityAt(index));
                    return at && room.contains(m_look.camera.toScreen(*at));
                }))
                return;
        }
        m_picture.look.legendCorner = Qt::BottomRightCorner;
    }

    /// It is selected, or moves with something that is.
    [[nodiscard]] bool isPartOfSelection(EntityIndex index)
    {
        return !m_look.selection->entities().empty() &&
               std::ranges::any_of(m_placer.movedWith(m_world.entityAt(index)),
                                   [this](Entity entity) { return m_look.selection->contains(entity); });
    }

    /// The edges of selected solids that lie behind others.
    void paintHiddenSelection(const SolidRaster& raster)
    {
        constexpr std::size_t mostSeenThrough = 64;
        std::vector<const Solid*> hidden;
        for (const Solid* solid : raster.inView()) {
            const Solid* front = raster.at(m_look.camera.toScreen(solid->centre));
            if (hidden.size() < mostSeenThrough && front && front != solid && isPartOfSelection(solid->index) &&
                !isPartOfSelection(front->index))
                hidden.push_back(solid);
        }
        m_canvas.setPen(QColor(selectedOutline), 1, Qt::DashLine);
        for (const Solid* solid : hidden)
            m_canvas.box(solid->centre, solid->axes);
    }

    void paintSolids(const std::stop_token& stop)
    {
        constexpr std::size_t mostSmoothSolids = 20'000;
        constexpr double mostSmoothPixels = 1e6;
        if (m_scene.solids.empty())
            return;
        const bool isSmooth = m_scene.solids.size() <= mostSmoothSolids &&
                              m_canvas.area().width() * m_canvas.area().height() <= mostSmoothPixels;
        const SolidRaster& raster =
            m_picture.solids.emplace(m_scene, m_look.camera, std::max(m_look.pixelRatio, isSmooth ? 2.0 : 1.0), stop);
        const QImage image = raster.image([this](const Solid& solid) {
            const bool isDimmed = m_scene.matches && !m_scene.matches->contains(solid.index);
            SolidRaster::Look look{m_look.theme.shade(solid.color, isDimmed ? Emphasis::Dimmed : Emphasis::Plain)};
            if (isPartOfSelection(solid.index))
                look.outline = selectedOutline;
            return look;
        });
        m_canvas.painter().setRenderHint(QPainter::SmoothPixmapTransform);
        m_canvas.painter().drawImage(m_canvas.area(), image);
        m_canvas.painter().setRenderHint(QPainter::Antialiasing);
        if (isSmooth && !m_look.selection->entities().empty())
            paintHiddenSelection(raster);
        for (const Solid& shell : m_scene.shells) {
            m_canvas.setPen(QColor(isPartOfSelection(shell.index) ? selectedOutline : shell.color));
            m_canvas.box(shell.centre, shell.axes);
        }
    }

    [[nodiscard]] QString labelOf(Entity entity) const { return toQt(printable(entityLabel(m_world, entity))); }

    void paintSelection(const Annotations& annotations)
    {
        const std::vector<Entity>& selected = m_look.selection->entities();
        if (m_look.selection->isLarge())
            return;
        m_canvas.painter().setRenderHint(QPainter::Antialiasing);
        const bool areFew = selected.size() <= Annotations::mostNamedSelected;
        for (const Entity entity : selected) {
            const std::optional<glm::dvec3> at =
                m_scene.rows.contains(entity.index) ? m_placer.positionOf(entity) : std::nullopt;
            if (!at)
                continue;
            const QPointF pixel =
                m_scene.isInScreenSpace(entity.index) ? QPointF(at->x, at->y) : m_look.camera.toScreen(*at);
            m_canvas.setPen(m_look.theme.selection, 1.4);
            if (m_canvas.area().contains(pixel)) {
                const double radius = areFew ? 10 : 5;
                m_canvas.painter().drawEllipse(m_canvas.squareAround(pixel, radius));
                m_canvas.setPen(m_look.theme.background);
                m_canvas.painter().drawEllipse(m_canvas.squareAround(pixel, radius + 1.2));
                if (areFew)
                    m_canvas.label(labelOf(entity) + annotations.afterName(entity), pixel, 12, m_look.theme.selection);
            } else if (entity == selected.back()) {
                pointTo(entity, pixel);
            }
        }
    }

    void pointTo(Entity entity, QPointF pixel)
    {
        const double margin = 1.8 * QFontMetricsF(m_look.font).height();
        const QRectF inner = m_canvas.area().adjusted(1.5 * margin, 1.5 * margin, -margin / 2, -margin);
        const std::optional<QLineF> way = clipped({m_canvas.area().center(), pixel}, inner);
        if (!way || way->length() == 0)
            return;
        m_canvas.arrowHead(way->p2(), way->p2() - way->p1(), 16 * m_look.scale);
        const QPointF middle = way->pointAt(1 - (9 * m_look.scale / way->length()));
        m_picture.pointer = m_canvas.squareAround(middle, 12);
        m_picture.pointer |= m_canvas.label(labelOf(entity), middle, 12, m_look.theme.selection).value_or(QRectF());
    }

    Picture& m_picture;
    const Scene& m_scene;
    const Snapshot& m_world;
    const SceneLook& m_look;
    Canvas m_canvas;
    Placer m_placer;
};

} // namespace

std::optional<Picture::Hit> Picture::pick(QPointF pixel) const
{
    const Solid* solid = solids ? solids->at(pixel) : nullptr;
    std::optional<Hit> nearest;
    double reachSquared = (solid ? 30 : 100) * look.scale * look.scale;
    scene->forEachPage([&](const PointPage& page) {
        page.placed.forEachSlot([&](std::uint32_t slot) {
            const glm::dvec3 seen = page.seen(slot, look.camera);
            const QPointF gap = QPointF(seen.x, seen.y) - pixel;
            // Of several in one place, the last is the one drawn on top.
            if (QPointF::dotProduct(gap, gap) <= reachSquared && (!solids || !solids->hides(page, slot, seen))) {
                reachSquared = QPointF::dotProduct(gap, gap);
                nearest = Hit{scene->world->entityAt((page.index * pageSize) + slot), true};
            }
        });
    });
    if (!nearest && solids)
        solid = solids->at(pixel, 5);
    return nearest || !solid ? nearest : Hit{scene->world->entityAt(solid->index)};
}

Picture paintScene(std::shared_ptr<const Scene> scene, SceneLook look, const std::stop_token& stop)
{
    QImage image((look.camera.size * look.pixelRatio).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
    image.setDevicePixelRatio(look.pixelRatio);
    image.fill(look.theme.background);
    Picture picture{std::move(scene), std::move(look), std::move(image), {}, {}};
    ScenePainter(picture).paint(stop);
    return picture;
}

} // namespace orrery
