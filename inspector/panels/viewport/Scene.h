#pragma once

#include "ecs/history/Snapshot.h"
#include "ecs/query/Filter.h"
#include "inspector/panels/viewport/Projection.h"

#include <QColor>
#include <QRectF>

namespace orrery {

/// Which part of the world the viewport shows. As on a screen, y grows downwards.
struct Camera {
    QPointF centre;
    double zoom = 1; ///< Pixels for each unit.
    QSizeF size;

    [[nodiscard]] QPointF toScreen(QPointF point) const { return ((point - centre) * zoom) + middle(); }
    [[nodiscard]] QPointF toWorld(QPointF pixel) const { return ((pixel - middle()) / zoom) + centre; }

    /// Keeps the point under `pixel` where it is.
    void zoomAround(QPointF pixel, double factor);
    void fit(const QRectF& area);

private:
    [[nodiscard]] QPointF middle() const { return {size.width() / 2, size.height() / 2}; }
};

struct Marker {
    Entity entity;
    std::size_t projection = 0; ///< Its place among the scene's.
    QPointF position;           ///< With y negated in a scene that is flipped.
    std::optional<float> angle;
    QRgb color = 0;
    bool screenSpace = false;
    bool highlighted = false;

    [[nodiscard]] QPointF pixel(const Camera& camera) const
    {
        return screenSpace ? position : camera.toScreen(position);
    }
};

struct SceneSettings {
    std::string highlightQuery = {};
    Definitions definitions = Definitions::Hidden;
    std::vector<Projection> projections = {}; ///< Found automatically when empty.

    friend bool operator==(const SceneSettings&, const SceneSettings&) = default;
};

/// The entities of one snapshot that have a position. Built off the GUI thread.
struct Scene {
    SnapshotPtr world;
    std::vector<Projection> projections;
    std::vector<Marker> markers;
    std::optional<QRectF> bounds; ///< Of those in world space.
    std::size_t nonFinite = 0;    ///< Entities whose position is NaN or infinite, and that have no marker.
    bool highlighting = false;

    static Scene build(SnapshotPtr world, const SceneSettings& settings, const std::stop_token& stop = {});

    [[nodiscard]] bool isFlipped() const { return !projections.empty() && projections.front().isFlipped; }

    /// The marker nearest to a pixel, if one is within reach of it.
    [[nodiscard]] const Marker* pick(QPointF pixel, const Camera& camera) const;
};

} // namespace orrery
