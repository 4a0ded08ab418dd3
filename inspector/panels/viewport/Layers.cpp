#include "inspector/panels/viewport/Layers.h"

#include "ecs/reflect/References.h"
#include "ecs/world/BuiltIns.h"
#include "inspector/panels/viewport/Camera.h"
#include "inspector/panels/viewport/FieldReader.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>

namespace orrery {
namespace {

constexpr std::size_t mostSampled = 2000;

/// A part of a component, as the first entity that has one shows it.
struct SampledPart {
    FieldRef field;
    std::string words; ///< Of the type and the path.
    std::string own;   ///< Of its own name.
    std::size_t numberCount = 0;
    bool isReference = false;
};

void sampleParts(const Ref& value, const SampledPart& part, std::vector<SampledPart>& found)
{
    constexpr std::size_t deepest = 2;
    found.push_back(part);
    found.back().numberCount = numberParts(value).size();
    found.back().isReference = value.type->kind == Kind::Entity;
    if (part.field.path.size() >= deepest || value.type->isSequence())
        return;
    for (const std::size_t position : presentParts(value)) {
        const std::string name = value.childName(position);
        SampledPart child{part.field, part.words + ' ' + nameInWords(name), nameInWords(name)};
        child.field.path.push_back(name);
        sampleParts(value.child(position), child, found);
    }
}

std::vector<SampledPart> sampleParts(const FrozenView& world)
{
    std::vector<SampledPart> found;
    for (const TypeId type : world.schema().withRole(Role::Component)) {
        const std::string words = nameInWords(shortName(world.schema()[type].name));
        if (const Ref value = firstValueOf(world, type))
            sampleParts(value, {{type, {}}, words, words}, found);
    }
    return found;
}

bool speaksOfTheWorld(const SampledPart& part)
{
    return hasAnyWord(part.words, {"world", "global", "absolute"});
}

/// Lower is likelier. Empty for what is no position.
std::optional<int> positionRank(const SampledPart& part)
{
    const bool isVector = part.numberCount >= 2 && part.numberCount <= 4;
    const bool isMatrix = Numbers::makeAMatrix(part.numberCount);
    const bool isOfTransform = hasAnyWord(part.words, {"transform", "xform", "pose"});
    const int detour = hasAnyWord(part.words, {"target", "goal", "last", "prev", "previous", "old", "next", "start",
                                               "home", "spawn", "aim", "camera", "light", "window", "mouse", "cursor"})
                           ? 10
                           : 0;
    if (isVector && hasAnyWord(part.own, {"position", "pos", "translation", "location"}))
        return detour + (part.field.path.empty() || isOfTransform ? 1 : 3) - (speaksOfTheWorld(part) ? 1 : 0);
    if (isOfTransform && part.field.path.empty() && (isVector || isMatrix))
        return detour + (isVector ? 4 : 5);
    return std::nullopt;
}

/// Beside the position, or else a component of its own.
std::string companionOf(const Schema& schema, const SampledPart& position, std::span<const SampledPart> parts,
                        std::initializer_list<std::string_view> words, std::initializer_list<std::size_t> counts)
{
    const SampledPart* best = nullptr;
    for (const SampledPart& part : parts) {
        if (!hasAnyWord(part.own, words) || std::ranges::count(counts, part.numberCount) == 0 ||
            speaksOfTheWorld(part) != speaksOfTheWorld(position) ||
            hasAnyWord(part.own, {"speed", "rate", "velocity", "target", "time"}))
            continue;
        if (part.field.type == position.field.type && !part.field.path.empty())
            return fullFieldText(schema, part.field);
        if (part.field.path.empty() && !best)
            best = &part;
    }
    return best ? fullFieldText(schema, best->field) : "";
}

std::vector<EntityIndex> someHoldersOf(const FrozenView& world, TypeId type)
{
    std::vector<EntityIndex> found;
    for (PageIndex page = 0; page < world.pageCount() && found.size() < mostSampled; ++page) {
        if (const PageMask* holders = world.presence(type, page))
            holders->forEachSlot([&](std::uint32_t slot) { found.push_back((page * pageSize) + slot); });
    }
    return found;
}

Placement::Up guessUp(const FrozenView& world, FieldReader& position, bool isOurs)
{
    Bounds bounds;
    std::size_t count = 0;
    for (const EntityIndex index : someHoldersOf(world, position.field().type)) {
        const Numbers numbers = position.numbersAt(index);
        count = std::max(count, numbers.count);
        if (!numbers.isMatrix() && isFinite(numbers.vector()))
            bounds.add(numbers.vector());
    }
    const glm::dvec3 size = bounds.size();
    if (count < 3 || (isOurs && size.z == 0))
        return Placement::Up::MinusY;
    // A level is wider than it is high.
    return size.z > 0 && size.z < 0.35 * std::min(size.x, size.y) ? Placement::Up::Z : Placement::Up::Y;
}

/// Radians may add up without end, but seldom stop between a few turns and 360.
bool seemsToBeDegrees(const FrozenView& world, FieldReader rotation)
{
    if (!rotation)
        return false;
    double most = 0;
    for (const EntityIndex index : someHoldersOf(world, rotation.field().type)) {
        const glm::dvec3 angles = glm::abs(rotation.numbersAt(index).vector());
        most = std::max({most, angles.x, angles.y, angles.z});
    }
    return hasAnyWord(nameInWords(rotation.text()), {"deg", "degrees"}) || (most >= 20 && most <= 360);
}

/// A child lies near its parent. So if its own numbers are nearer to zero than to the parent's, they are an offset.
std::optional<bool> childrenHoldOffsets(const FrozenView& world, FieldReader& position, const FieldReader& family)
{
    int offsets = 0;
    int places = 0;
    for (const EntityIndex index : someHoldersOf(world, family ? family.field().type : intrinsic::parent)) {
        const std::vector<Entity> named = referencesIn(family.at(index));
        const Entity parent = named.empty() ? world.parentOf(world.entityAt(index)) : named.front();
        const Numbers own = position.numbersAt(index);
        if (own.count < 2 || own.isMatrix() || !world.isAlive(parent))
            continue;
        const double toZero = glm::length(own.vector());
        const double toParent = glm::distance(own.vector(), position.numbersAt(parent.index).vector());
        offsets += toZero < toParent ? 1 : 0;
        places += toParent < toZero ? 1 : 0;
    }
    return offsets + places == 0 ? std::nullopt : std::optional(offsets > places);
}

Layer guessLayer(const FrozenView& world, const SampledPart& place, std::span<const SampledPart> parts)
{
    const Schema& schema = world.schema();
    const bool isOurs = world.info().provenance == Provenance();
    const bool isBuiltIn = schema[place.field.type].origin == Origin::BuiltIn;
    FieldReader position(world, place.field);
    Layer layer{{{fullFieldText(schema, place.field)}}, isBuiltIn ? Layer::Source::Engine : Layer::Source::Guess};
    Placement& placement = layer.placement;
    placement.up = guessUp(world, position, isOurs);
    if (place.numberCount <= 4) {
        placement.rotation = companionOf(
            schema, place, parts, {"rotation", "rot", "orientation", "angle", "yaw", "heading", "facing"}, {1, 3, 4});
        placement.inDegrees = !isBuiltIn && seemsToBeDegrees(world, {world, placement.rotation});
        placement.scale = companionOf(schema, place, parts, {"scale"}, {1, 2, 3});
    }
    if (const std::optional<FieldRef> angle = fieldIfAny(schema, "Rotation.angle"); angle && placement.rotation.empty())
        placement.rotation = fullFieldText(schema, *angle);
    if (isBuiltIn || speaksOfTheWorld(place))
        return layer;
    const auto link = std::ranges::find_if(
        parts, [](const SampledPart& part) { return part.isReference && hasAnyWord(part.words, {"parent"}); });
    if (link != parts.end() && world.count(intrinsic::parent) == 0)
        placement.family = fullFieldText(schema, link->field);
    if (isOurs && placement.family.empty())
        return layer;
    const std::optional<bool> areOffsets = childrenHoldOffsets(world, position, {world, placement.family});
    if (hasAnyWord(place.words, {"local", "relative"}) || areOffsets.value_or(false))
        placement.space = Placement::Space::Ancestor;
    layer.isSettled = areOffsets.has_value();
    return layer;
}

bool isInUse(const FrozenView& world, const Layer& layer)
{
    return isHeldIn(world, resolveField(world.schema(), layer.placement.position.front()).type);
}

/// Empty if the world lacks its position.
std::optional<Layer> layerFrom(const Schema& schema, Placement placement, Layer::Source source)
{
    const auto isMissing = [&schema](const std::string& text) { return !fieldIfAny(schema, text); };
    if (placement.position.empty() || std::ranges::any_of(placement.position, isMissing))
        return std::nullopt;
    for (std::string* text :
         {&placement.rotation, &placement.scale, &placement.family, &placement.global, &placement.manual}) {
        if (isMissing(*text))
            text->clear();
    }
    for (std::vector<std::string>* texts : {&placement.shapes, &placement.colors, &placement.flatSigns})
        std::erase_if(*texts, isMissing);
    return Layer{std::move(placement), source};
}

} // namespace

std::vector<Layer> correctedLayers(const Schema& schema, const std::vector<Layer>& found, Placement chosen)
{
    const Placement usual = found.empty() ? Placement() : found.front().placement;
    const bool isSamePosition =
        chosen.position.size() == 1 && usual.position.size() == 1 &&
        fieldIfAny(schema, chosen.position.front()) == fieldIfAny(schema, usual.position.front());
    chosen.global = isSamePosition ? usual.global : "";
    chosen.manual = isSamePosition ? usual.manual : "";
    for (const auto part : {&Placement::rotation, &Placement::scale, &Placement::family}) {
        if (isSamePosition && !(chosen.*part).empty() && !fieldIfAny(schema, chosen.*part))
            chosen.*part = usual.*part;
    }
    chosen.shapes = usual.shapes;
    chosen.colors = usual.colors;
    chosen.colorsAreLinear = usual.colorsAreLinear;
    chosen.flatSigns = usual.flatSigns;
    const std::optional<Layer> own = layerFrom(schema, std::move(chosen), Layer::Source::User);
    return own ? std::vector{*own} : found;
}

std::vector<Layer> layersOf(const FrozenView& world, std::span<const Placement> declared)
{
    const Schema& schema = world.schema();
    std::vector<Layer> layers;
    for (const Placement& placement : declared) {
        if (std::optional<Layer> layer = layerFrom(schema, placement, Layer::Source::Engine))
            layers.push_back(std::move(*layer));
    }
    const std::vector<SampledPart> parts = sampleParts(world);
    for (const TypeId type : schema.withRole(Role::Component)) {
        const Type& layout = *schema[type].type;
        if (shortName(schema[type].name) == "Position" && layout.field("x") && layout.field("y"))
            layers.push_back(guessLayer(world, {{type, {}}, "position", "position", 2}, parts));
    }
    const auto used = [&world](const Layer& layer) { return isInUse(world, layer); };
    if (std::ranges::none_of(layers, used)) {
        const auto likeliest = std::ranges::min_element(parts, {}, [&world](const SampledPart& part) {
            return std::pair(positionRank(part).value_or(std::numeric_limits<int>::max()),
                             ~world.count(part.field.type));
        });
        if (likeliest != parts.end() && positionRank(*likeliest))
            layers.push_back(guessLayer(world, *likeliest, parts));
    }
    std::ranges::stable_partition(layers, used);
    return layers;
}

} // namespace orrery
