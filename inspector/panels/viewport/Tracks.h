#pragma once

#include "ecs/world/Timeline.h"
#include "inspector/panels/viewport/Canvas.h"
#include "inspector/panels/viewport/Layers.h"
#include "inspector/panels/viewport/Legend.h"

#include <deque>
#include <map>

namespace orrery {

/// What the frames before one moment have left on the ground: the ways of some entities, and where any died.
struct Tracks {
    static constexpr std::uint64_t trailFrames = 120;
    static constexpr std::uint64_t deathFrames = 30;
    static constexpr std::size_t mostTrails = 16;
    static constexpr std::size_t mostDeaths = 200;

    struct Question {
        std::vector<Layer> layers;
        std::vector<Entity> trailed;
        bool hasDeaths = true;
        std::string query = {}; ///< Only the deaths of its matches count, unless it is empty.

        friend bool operator==(const Question&, const Question&) = default;
    };
    struct Step {
        std::uint64_t frame = 0;
        std::optional<glm::dvec3> position; ///< Empty while it had none.
    };
    struct Death {
        Entity entity;
        std::uint64_t frame = 0;
        glm::dvec3 position{0};
    };

    Question question;
    MomentId upTo;
    std::uint64_t frame = 0;
    std::vector<std::deque<Step>> trails; ///< For each entity, every place at which a moment left it.
    std::deque<Death> deaths;             ///< Oldest first.
    /// For each of those trailed that is dead, however long ago. Empty for one that died nowhere, or is not yet born.
    std::map<Entity, std::optional<Death>> ends = {};
    std::uint64_t lastCrowdedFrame = 0; ///< The latest in which a death has had to be left out.

    /// Goes on from `known` where that is of an earlier moment of the same history. It may be null.
    static Tracks upToMoment(const Timeline& timeline, std::size_t index, Question question, const Tracks* known,
                             const std::stop_token& stop = {});

    /// Returns what it adds to the legend.
    Legend paint(Canvas& canvas) const;
    void paintEnds(Canvas& canvas, const WorldView& world) const;

    /// The entity that died at that pixel. Null for none.
    [[nodiscard]] Entity crossAt(QPointF pixel, const Camera& camera) const;
};

} // namespace orrery
