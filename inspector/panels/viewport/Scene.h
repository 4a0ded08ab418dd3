#pragma once

#include "ecs/query/Filter.h"
#include "ecs/query/Past.h"
#include "ecs/world/Snapshot.h"
#include "inspector/panels/viewport/Projection.h"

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
    std::uint8_t color = 0; ///< For `categoryColor`.
    bool screenSpace = false;
    bool highlighted = false;

    [[nodiscard]] QPointF pixel(const Camera& camera) const
    {
        return screenSpace ? position : camera.toScreen(position);
    }
};

/// The entities of one page that one projection places, by slot.
struct PlacedPage {
    std::size_t projection = 0;
    PageIndex index = 0;
    PageMask placed;
    PageMask screenSpace;
    PageMask highlighted;
    std::array<double, pageSize> across{};
    std::array<double, pageSize> down{}; ///< Negated in a scene that is flipped.

    [[nodiscard]] QPointF position(std::uint32_t slot) const { return {across[slot], down[slot]}; }

    [[nodiscard]] QPointF pixel(std::uint32_t slot, const Camera& camera) const
    {
        return screenSpace.test(slot) ? position(slot) : camera.toScreen(position(slot));
    }
};

struct SceneSettings {
    std::string highlightQuery = {};
    Definitions definitions = Definitions::Hidden;
    std::vector<Projection> projections = {}; ///< Found automatically when empty.

    friend bool operator==(const SceneSettings&, const SceneSettings&) = default;
};

/// The entities of one snapshot that have a position. It keeps nothing for each of them, and reads the snapshot's
/// pages whenever asked. Built off the GUI thread.
struct Scene {
    SnapshotPtr world;
    std::vector<Projection> projections;
    std::vector<RowSet> rows; ///< For each projection, those that have its component.
    std::optional<RowSet> matches;
    std::string whyNoMatches;             ///< Where the query to highlight is sound, but has no answer at this moment.
    std::optional<std::size_t> firstUsed; ///< The first projection that places anything.
    std::optional<QRectF> bounds;         ///< Of those in world space.
    std::size_t nonFinite = 0;            ///< Entities whose position is NaN or infinite, and that are not placed.

    static Scene build(SnapshotPtr world, const SceneSettings& settings, const std::stop_token& stop = {},
                       const Past& past = {});

    [[nodiscard]] bool isFlipped() const { return !projections.empty() && projections.front().isFlipped; }

    /// In the order of drawing. Returns how many were left out for not being finite.
    std::size_t forEachPage(const std::function<void(const PlacedPage&)>& visit) const;

    /// Without its colour.
    [[nodiscard]] Marker markerAt(const PlacedPage& page, std::uint32_t slot) const;

    /// The marker nearest to a pixel, if one is within reach of it.
    [[nodiscard]] std::optional<Marker> pick(QPointF pixel, const Camera& camera) const;

private:
    std::vector<FieldRef> m_angles;
    std::vector<TypeId> m_screenSpaceTags;
};

} // namespace orrery
