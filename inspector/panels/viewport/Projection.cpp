#include "inspector/panels/viewport/Projection.h"

#include "ecs/base/Text.h"
#include "ecs/world/BuiltIns.h"

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

constexpr int unlikelyPosition = 3;

/// Lower is likelier.
int positionRank(const Schema& schema, const FieldRef& field)
{
    const std::string type = shortName(schema[field.type].name);
    const auto isPositionWord = [](const std::string& name) {
        const auto begins = [&name](std::string_view word) {
            return detail::equalIgnoringCase(std::string_view(name).substr(0, word.size()), word);
        };
        return detail::equalIgnoringCase(name, "pos") ||
               std::ranges::any_of(std::array{"position", "translation", "location"}, begins);
    };
    if (type == "Position" && field.path.empty())
        return 0;
    if (!isPositionWord(type) && std::ranges::none_of(field.path, isPositionWord))
        return unlikelyPosition;
    return type == "Transform" || isPositionWord(type) ? 1 : 2;
}

void collectVectors(const Ref& value, const FieldRef& field, std::vector<VectorField>& found)
{
    constexpr std::size_t deepest = 3;
    constexpr std::size_t longestList = 4;
    const std::size_t count = value.childCount();
    const bool isNumbered = count != 0 && value.childName(0) == "0";
    if (field.path.size() > deepest || (isNumbered && count > longestList))
        return;
    VectorField vector{field, {}};
    for (std::size_t i = 0; i < count; ++i) {
        FieldRef part = field;
        part.path.push_back(value.childName(i));
        if (value.child(i).childCount() != 0 && value.type->kind != Kind::List)
            collectVectors(value.child(i), part, found);
        else if (value.child(i).childCount() == 0 && value.child(i).read().isNumber())
            vector.axes.push_back(part.path.back());
    }
    const auto isAxis = [](const std::string& name) {
        return name.size() == 1 && std::string_view("xyzXYZ").find(name) != std::string_view::npos;
    };
    if (std::ranges::count_if(vector.axes, isAxis) >= 2) {
        std::erase_if(vector.axes, std::not_fn(isAxis));
        std::ranges::sort(vector.axes);
    }
    vector.axes.resize(std::min<std::size_t>(vector.axes.size(), 3));
    if (vector.axes.size() >= 2)
        found.push_back(std::move(vector));
}

/// What an engine says of its types, such as their size and alignment, places nothing.
Ref firstValueOf(const WorldView& world, TypeId type)
{
    for (PageIndex page = 0; page < world.pageCount(); ++page) {
        const PageMask* holders = world.presence(type, page);
        if (!holders)
            continue;
        PageMask mask = *holders;
        if (const PageMask* definitions = world.presence(intrinsic::definition, page))
            mask.subtract(*definitions);
        if (mask.empty())
            continue;
        const auto word = static_cast<std::uint32_t>(std::countr_zero(mask.summary));
        const auto slot = (word * wordBits) + static_cast<std::uint32_t>(std::countr_zero(mask.words[word]));
        return {world.schema()[type].type.get(), world.valueAt(type, (page * pageSize) + slot)};
    }
    return {};
}

double spreadOf(const WorldView& world, const FieldRef& field)
{
    double lowest = std::numeric_limits<double>::max();
    double highest = std::numeric_limits<double>::lowest();
    world.forEachHolder(field.type, [&](EntityIndex index) {
        if (const double number = field.at(world, index).read().toDouble().value_or(NAN); std::isfinite(number)) {
            lowest = std::min(lowest, number);
            highest = std::max(highest, number);
        }
    });
    return highest - lowest;
}

} // namespace

std::vector<VectorField> vectorFields(const WorldView& world)
{
    const Schema& schema = world.schema();
    std::vector<VectorField> found;
    for (const TypeId type : schema.withRole(Role::Component)) {
        if (const Ref value = firstValueOf(world, type); value)
            collectVectors(value, {type, {}}, found);
    }
    std::ranges::stable_sort(found, {}, [&](const VectorField& vector) {
        return std::pair(positionRank(schema, vector.field), ~world.count(vector.field.type));
    });
    return found;
}

Projection Projection::of(const VectorField& vector, Plane plane, bool isFlipped)
{
    const auto axis = [&vector](std::size_t position) {
        FieldRef field = vector.field;
        field.path.push_back(vector.axes[position]);
        return field;
    };
    const bool hasDepth = vector.axes.size() > 2;
    return {axis(hasDepth && plane == Plane::ZY ? 2 : 0), axis(hasDepth && plane == Plane::XZ ? 2 : 1), isFlipped};
}

std::vector<Projection> Projection::automatic(const WorldView& world)
{
    const Schema& schema = world.schema();
    std::vector<Projection> chosen;
    for (const TypeId type : schema.withRole(Role::Component)) {
        const Type& layout = *schema[type].type;
        const auto isNumber = [&layout](std::string_view name) {
            return layout.field(name) && layout.field(name)->type->isNumber();
        };
        const bool isFlat = !layout.field("z") || world.info().provenance.format.empty();
        if (shortName(schema[type].name) == "Position" && isNumber("x") && isNumber("y") && isFlat)
            chosen.push_back({{type, {"x"}}, {type, {"y"}}});
    }
    const auto isHeld = [&](const Projection& one) {
        return std::ranges::any_of(schema.familyOf(one.across.type),
                                   [&world](TypeId type) { return world.count(type) != 0; });
    };
    const std::vector<VectorField> vectors =
        std::ranges::any_of(chosen, isHeld) ? std::vector<VectorField>() : vectorFields(world);
    if (vectors.empty() || positionRank(schema, vectors.front().field) == unlikelyPosition)
        return chosen;
    const Projection front = of(vectors.front(), Plane::XY, vectors.front().axes.size() > 2);
    const Projection ground = of(vectors.front(), Plane::XZ, false);
    // In a flat game z only orders the layers; in others y is mostly the height.
    return {spreadOf(world, ground.down) > spreadOf(world, front.down) ? ground : front};
}

} // namespace orrery
