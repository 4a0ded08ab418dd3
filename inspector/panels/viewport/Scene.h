#pragma once

#include "ecs/query/Filter.h"
#include "ecs/query/detail/NumberColumn.h"
#include "ecs/world/Snapshot.h"
#include "inspector/panels/viewport/Camera.h"
#include "inspector/panels/viewport/Layers.h"
#include "inspector/panels/viewport/PageColors.h"
#include "inspector/panels/viewport/ViewChoice.h"

#include <glm/common.hpp>

namespace orrery {

/// An entity that has an extent.
struct Solid {
    glm::dvec3 centre{0};
    glm::mat3 axes{1}; ///< From the centre to three of its sides.
    EntityIndex index = 0;
    QRgb color = 0;
    Figure shape = Figure::Box;
    bool isSizeless = false; ///< Only its shape has been chosen, so it is never drawn smaller than a point.

    /// From the centre, along the world's axes.
    [[nodiscard]] glm::dvec3 reach() const { return glm::abs(axes[0]) + glm::abs(axes[1]) + glm::abs(axes[2]); }
};

/// Entities of one page that are drawn as points, by slot.
struct PointPage {
    PageIndex index = 0;
    PageMask placed;
    PageMask screenSpace;
    PageMask highlighted;
    PageMask hidden; ///< Their parts are seen in their place.
    std::array<std::array<double, pageSize>, 3> axes{};

    [[nodiscard]] glm::dvec3 position(std::uint32_t slot) const
    {
        return {axes[0][slot], axes[1][slot], axes[2][slot]};
    }

    /// As `Camera::toView` has it.
    [[nodiscard]] glm::dvec3 seen(std::uint32_t slot, const Camera& camera) const
    {
        return screenSpace.test(slot) ? glm::dvec3(axes[0][slot], axes[1][slot], std::numeric_limits<double>::max())
                                      : camera.toView(position(slot));
    }
};

struct SceneSettings {
    std::string highlightQuery = {};
    Definitions definitions = Definitions::Hidden;
    std::vector<Layer> layers = {};
    ViewChoice choice = {};

    friend bool operator==(const SceneSettings&, const SceneSettings&) = default;
};

/// The entities of one snapshot that have a place. Of a plain point it keeps nothing, and reads the snapshot's pages
/// whenever asked. Built off the GUI thread.
struct Scene {
    static constexpr std::size_t mostSorted = 20'000;

    SnapshotPtr world;
    SceneSettings settings;
    RowSet rows;               ///< All that are drawn.
    std::vector<Solid> solids; ///< Up to `mostSorted`, the largest come first.
    std::vector<Solid> shells; ///< Those that enclose most others, such as a fog. Only their edges are drawn.
    std::optional<PageColors> colors;
    Legend legend;
    std::optional<RowSet> matches;
    std::string whyNoMatches;  ///< Where the query to highlight is sound, but has no answer at this moment.
    Bounds bounds;             ///< Of those in world space, but for a ground or a sky that dwarfs the rest.
    std::size_t nonFinite = 0; ///< Entities whose position is NaN or infinite, and that are not placed.
    bool isFlat = true;        ///< If there is a z, it only orders the layers.

    void forEachPage(const std::function<void(const PointPage&)>& visit) const;

    /// What a camera should fit: `bounds`, or of a few entities each one's own. There is at least one.
    [[nodiscard]] std::vector<Bounds> pieces() const;

    /// Of an entity and its parts. Empty if it has no place in the world.
    [[nodiscard]] std::optional<glm::dvec3> middleOf(Entity entity) const;

    [[nodiscard]] bool isInScreenSpace(EntityIndex index) const;

private:
    friend class SceneBuilder;

    /// Points whose position is just what their columns hold.
    struct Crowd {
        RowSet rows;
        std::vector<detail::NumberColumn> columns;
    };
    struct Spot {
        EntityIndex index = 0;
        glm::dvec3 position{0};
    };

    void markPage(PointPage& page) const;

    std::vector<Crowd> m_crowds;
    std::vector<Spot> m_spots; // The other points. Those of a page lie together.
    RowSet m_screenSpace;
    RowSet m_wholes; // Those with a solid among their parts.
};

} // namespace orrery
