#pragma once

#include "inspector/panels/viewport/Canvas.h"
#include "inspector/panels/viewport/Legend.h"
#include "inspector/panels/viewport/Placer.h"
#include "inspector/panels/viewport/Scene.h"

namespace orrery {

/// What is drawn about entities, over the entities themselves. Each part adds to the legend.
class Annotations {
public:
    static constexpr std::size_t mostNamedSelected = 8;

    /// `inView` is empty where there are too many to list.
    Annotations(Canvas& canvas, const Scene& scene, Placer& placer, std::optional<std::vector<EntityIndex>> inView,
                Legend& legend);

    /// Movement, references, parents and arrows.
    void paintLines();
    /// The chosen field, or else the names of a few.
    void paintLabels();
    /// The chosen field of one of a few selected entities, which shares the label of its name.
    [[nodiscard]] QString afterName(Entity entity) const;

private:
    /// All, or else those in view, or else the selection: whichever are few enough.
    [[nodiscard]] std::vector<Entity> subjects(std::size_t most) const;
    [[nodiscard]] QString noteOnSubjects(std::size_t most) const;
    [[nodiscard]] std::optional<glm::dvec3> positionOf(Entity entity);
    [[nodiscard]] std::map<EntityIndex, double> gapsFor(std::span<const Entity> entities) const;
    void paintMovement();
    void paintLinks();
    void paintArrows();

    Canvas& m_canvas;
    const Scene& m_scene;
    Placer& m_placer;
    std::optional<std::vector<EntityIndex>> m_inView;
    Legend& m_legend;
};

} // namespace orrery
