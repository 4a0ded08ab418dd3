#include "inspector/panels/viewport/PictureOrder.h"

#include "ecs/world/Input.h"
#include "inspector/panels/viewport/Drawings.h"
#include "inspector/panels/viewport/SceneBuilder.h"
#include "inspector/sdk/BackgroundJob.h"

#include <glm/geometric.hpp>

namespace orrery {
namespace {

/// A box that is small beside the spread of the entities is only one of the game's pieces.
Bounds stageAmong(std::span<const DebugShape> shapes, const Scene& scene)
{
    Bounds largest;
    for (const DebugShape& shape : shapes) {
        Bounds box;
        if (shape.kind == DebugShape::Kind::Box)
            addToBounds({&shape, 1}, box);
        if (glm::length(box.size()) > glm::length(largest.size()))
            largest = box;
    }
    return 2 * glm::length(largest.size()) >= glm::length(scene.bounds.size()) ? largest : Bounds();
}

} // namespace

PictureOutcome fulfil(PictureOrder order, const std::stop_token& stop)
{
    const SnapshotPtr& world = order.moment.world;
    PictureOutcome outcome;
    outcome.found = order.found.empty() ? layersOf(*world, order.declared) : order.found;
    const std::optional<Placement>& chosen = order.settings.choice.placement;
    order.settings.layers = chosen ? correctedLayers(world->schema(), outcome.found, *chosen) : outcome.found;
    std::shared_ptr<const Scene> scene = order.known;
    if (!scene || scene->world != world || scene->settings != order.settings)
        scene = freedInBackground(buildScene(world, order.settings, stop, order.moment.past(), scene.get()));

    std::vector<DebugShape>& shapes = order.look.shapes = drawnSoFar(order.moment.timeline, order.moment.index, stop);
    for (const DebugShape& shape : shapes)
        outcome.drawingSystems.insert(shape.system);
    std::erase_if(shapes,
                  [&](const DebugShape& shape) { return std::ranges::count(order.hiddenSystems, shape.system) != 0; });

    Camera& camera = order.look.camera;
    const std::vector<Layer>& layers = scene->settings.layers;
    outcome.kind = (layers.empty() ? "" : layers.front().placement.position.front()) + (scene->isFlat ? " 2" : " 3");
    outcome.dropsView = order.formerKind && order.formerKind != outcome.kind;
    if (outcome.dropsView)
        order.view.reset();
    if (findInput(world->schema()))
        outcome.stage = stageAmong(shapes, *scene);
    if (order.mustFit) {
        outcome.fitted = outcome.stage.empty() ? scene->pieces() : std::vector{outcome.stage};
        if (scene->bounds.empty())
            addToBounds(shapes, outcome.fitted.front());
        const Placement::Up up = layers.empty() ? Placement::Up::MinusY : layers.front().placement.up;
        const View view = order.view.value_or(scene->isFlat ? View::AlongZ : View::Orbit);
        if (!order.view || up != camera.up() || view != camera.view())
            camera.look(view, up);
        camera.fit(outcome.fitted);
    }
    const std::optional<glm::dvec3> followed = scene->middleOf(order.followed);
    camera.centre = followed.value_or(camera.centre);
    outcome.hasFollowed = followed.has_value();
    outcome.picture = freedInBackground(paintScene(std::move(scene), std::move(order.look), stop));
    return outcome;
}

} // namespace orrery
