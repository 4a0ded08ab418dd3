#include "tests/bench/Boxes.h"

#include "ecs/Ecs.h"
#include "inspector/panels/viewport/ViewportPanel.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/Plugin.h"

#include <cmath>
#include <numbers>

namespace orrery::bench::boxes {
namespace {

struct Vec3 {
    float x = 0;
    float y = 0;
    float z = 0;
};
ORRERY_REFLECT(Vec3, x, y, z)

struct Quat {
    float x = 0;
    float y = 0;
    float z = 0;
    float w = 1;
};
ORRERY_REFLECT(Quat, x, y, z, w)

struct Transform {
    Vec3 translation;
    Quat rotation;
    Vec3 scale = {1, 1, 1};
};
ORRERY_REFLECT(Transform, translation, rotation, scale)

struct Box {
    float width = 1;
    float height = 1;
    float depth = 1;
};
ORRERY_REFLECT(Box, width, height, depth)

/// Counted from 0.
struct Part {
    std::int32_t number = 0;
};
ORRERY_REFLECT(Part, number)

constexpr int limbs = 4;
constexpr int joints = 6;
constexpr int figures = static_cast<int>(boxCount) / (1 + (limbs * joints));

Quat aboutY(float angle)
{
    return {.y = std::sin(angle / 2), .w = std::cos(angle / 2)};
}

/// They fill a block, so that many hide one another.
Vec3 placeOfFigure(int figure)
{
    constexpr int side = 20;
    constexpr float gap = 12;
    const auto along = [](int steps) { return gap * static_cast<float>(steps % side); };
    return {.x = along(figure), .y = along(figure / side / side), .z = along(figure / side)};
}

void assemble(Registry& registry)
{
    if (registry.query<const Part>().count() != 0)
        return;
    constexpr Quat bend{.z = 0.28F, .w = 0.96F};
    constexpr Vec3 taper{0.95F, 0.9F, 0.9F};
    std::int32_t number = 0;
    for (int figure = 0; figure < figures; ++figure) {
        const Entity body = registry.spawn(
            Part{number++}, Box{2, 3, 2},
            Transform{.translation = placeOfFigure(figure), .rotation = aboutY(static_cast<float>(figure))});
        for (int limb = 0; limb < limbs; ++limb) {
            const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(limb) / limbs;
            Transform local{.translation = {.x = 2 * std::cos(angle), .z = -2 * std::sin(angle)},
                            .rotation = aboutY(angle)};
            Entity parent = body;
            for (int joint = 0; joint < joints; ++joint) {
                parent = registry.spawn(Parent{parent}, Part{number++}, Box{1.5F, 1, 1}, local);
                local = {.translation = {.x = 1.5F}, .rotation = bend, .scale = taper};
            }
        }
    }
}

void turn(const Query<Transform>& parts)
{
    parts.splitThreads([step = aboutY(0.02F)](Transform& transform) {
        const auto [x, y, z, w] = transform.rotation;
        transform.rotation = {.x = (x * step.w) - (z * step.y),
                              .y = (y * step.w) + (w * step.y),
                              .z = (z * step.w) + (x * step.y),
                              .w = (w * step.w) - (y * step.y)};
    });
}

class BoxesPlugin final : public Plugin {
public:
    void install(Registry& registry) const override
    {
        constexpr std::size_t batches = 8; // As in the swarm.
        registry.registerComponent<Transform>({.name = "bevy_transform::components::transform::Transform"});
        registry.registerComponent<Box>();
        registry.registerComponent<Part>();
        registry.addSystem("Assemble", assemble).inPhase(Phase::OnLoad);
        registry.addSystem("Turn", turn).inBatchesOf(boxCount / batches);
    }
};

} // namespace
} // namespace orrery::bench::boxes

namespace orrery::bench {

void addBoxesPlugin(Catalog& catalog)
{
    static const boxes::BoxesPlugin plugin;
    catalog.plugins["boxes"] = &plugin;
}

void requireAllBoxes(const ViewportPanel& viewport)
{
    const std::size_t drawn = viewport.scene() ? viewport.scene()->solids.size() : 0;
    if (drawn != boxCount)
        throw Error("the viewport has " + std::to_string(drawn) + " boxes");
}

} // namespace orrery::bench
