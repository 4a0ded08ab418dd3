#include "inspector/panels/viewport/BodyReader.h"

#include "ecs/reflect/Variants.h"
#include "inspector/panels/viewport/Camera.h"

#include <glm/common.hpp>

#include <algorithm>
#include <map>

namespace orrery {
namespace {

using Measures = BodyReader::Measures;
using Form = Measures::Form;

Form formNamedBy(const std::string& words)
{
    if (hasAnyWord(words, {"cube", "cuboid", "box", "hitbox", "aabb", "bounds"}))
        return Form::Box;
    if (hasAnyWord(words, {"rect", "rectangle", "quad", "square"}))
        return Form::Upright;
    if (hasAnyWord(words, {"plane"}))
        return Form::Ground;
    if (hasAnyWord(words, {"circle", "disc", "ball"}))
        return Form::Disc;
    if (hasAnyWord(words, {"sphere", "icosphere", "uvsphere"}))
        return Form::Ball;
    if (hasAnyWord(words, {"cylinder"}))
        return Form::Cylinder;
    if (hasAnyWord(words, {"capsule"}))
        return Form::Capsule;
    return hasAnyWord(words, {"cone"}) ? Form::Cone : Form::Unknown;
}

std::optional<std::pair<Measures::Role, std::size_t>> roleOfNumber(const std::string& words)
{
    using enum Measures::Role;
    static const std::map<std::string, std::pair<Measures::Role, std::size_t>> roles = {
        {"w", {Size, 0}},          {"width", {Size, 0}},       {"x length", {Size, 0}}, {"h", {Size, 1}},
        {"height", {Size, 1}},     {"y length", {Size, 1}},    {"length", {Size, 1}},   {"d", {Size, 2}},
        {"depth", {Size, 2}},      {"z length", {Size, 2}},    {"hx", {Half, 0}},       {"half width", {Half, 0}},
        {"hy", {Half, 1}},         {"half height", {Half, 1}}, {"hz", {Half, 2}},       {"half length", {Half, 1}},
        {"half depth", {Half, 2}}, {"x", {Bare, 0}},           {"y", {Bare, 1}},        {"z", {Bare, 2}},
        {"0", {Bare, 0}},          {"1", {Bare, 1}},           {"2", {Bare, 2}},        {"r", {Radius, 0}},
        {"radius", {Radius, 0}},   {"size", {Side, 0}},        {"side", {Side, 0}},     {"diameter", {Side, 0}},
        {"value", {Bare, 0}}};
    const auto found = roles.find(words);
    return found == roles.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Measures::Role> roleOfVector(const std::string& words)
{
    using enum Measures::Role;
    if (hasAnyWord(words, {"size", "extent", "extents", "dimensions"}))
        return hasAnyWord(words, {"half"}) ? Half : Size;
    if (words == "min" || words == "mins")
        return Low;
    if (words == "max" || words == "maxs")
        return High;
    if (words == "center" || words == "centre" || words == "offset" || words == "pos")
        return Centre;
    return std::nullopt;
}

bool leadsToAShape(const std::string& words)
{
    return words == "0" || words == "value" || formNamedBy(words) != Form::Unknown ||
           hasAnyWord(words, {"shape", "primitive", "collider", "kind", "type"});
}

/// Takes the value for what its name says, if it has the right count of numbers for that.
bool takeMeasure(const Ref& value, const std::string& words, bool isWhole, Measures& found)
{
    if (const auto role = holdsNumber(value) ? roleOfNumber(words) : std::nullopt) {
        found.numbers[role->first][role->second] = value;
        return true;
    }
    const std::optional<Measures::Role> role = hasAnyWord(words, {"radius"}) ? Measures::Radius : roleOfVector(words);
    const std::vector<NumberPart> parts = role ? numberParts(value) : std::vector<NumberPart>();
    if (!role || parts.empty() || parts.size() > (role == Measures::Radius ? 1 : 3) ||
        (role == Measures::Radius && !isWhole))
        return false;
    for (std::size_t axis = 0; axis < parts.size(); ++axis)
        found.numbers[parts.size() == 1 && role == Measures::Size ? Measures::Side : *role][axis] = parts[axis].number;
    return true;
}

void measure(const Ref& value, const std::string& words, int depth, Measures& found)
{
    constexpr int deepest = 5;
    if (const Form form = formNamedBy(words); form != Form::Unknown)
        found.form = form;
    if (takeMeasure(value, words, depth == 0, found) || depth > deepest || (depth != 0 && !leadsToAShape(words)))
        return;
    const Value plain = value.childCount() == 0 ? value.read() : Value(variantName(value).value_or(""));
    if (const auto* name = plain.as<std::string>(); name && !name->empty()) {
        found.isByValue = true;
        if (const Form form = formNamedBy(nameInWords(*name)); form != Form::Unknown)
            found.form = form;
    }
    if (holdsNumber(value))
        found.numbers[Measures::Bare][0] = value;
    if (value.type->kind == Kind::List)
        return;
    for (const std::size_t part : presentParts(value))
        measure(value.child(part), nameInWords(value.childName(part)), depth + 1, found);
}

/// The measures as numbers, with how many each role has.
struct Lengths {
    std::array<glm::dvec3, Measures::RoleCount> of = {};
    std::array<int, Measures::RoleCount> count = {};
};

Body roundBody(const Lengths& given, Form form)
{
    using enum Measures::Role;
    double radius = form == Form::Capsule ? 0.25 : 0.5;
    if (given.count[Radius] != 0 || given.count[Bare] != 0)
        radius = given.of[given.count[Radius] != 0 ? Radius : Bare].x;
    else if (given.count[Side] != 0)
        radius = given.of[Side].x / 2;
    if (form != Form::Cylinder && form != Form::Capsule && form != Form::Cone)
        return {Figure::Sphere, glm::dvec3(radius), given.of[Centre], form == Form::Ball};
    // A capsule's length leaves out its ends.
    const double ends = form == Form::Capsule ? radius : 0;
    const double shaft = given.of[Half].y + ((given.of[Size].y + given.of[Size].z + given.of[Bare].y) / 2);
    const Figure blunt = form == Form::Cylinder ? Figure::Cylinder : Figure::Capsule;
    const Figure shape = form == Form::Cone ? Figure::Cone : blunt;
    return {shape, {radius, shaft == 0 ? 0.5 : shaft + ends, radius}, given.of[Centre], form != Form::Capsule};
}

std::optional<Body> squareBody(const Lengths& given, Form form, bool isByValue)
{
    using enum Measures::Role;
    Body body{Figure::Box, glm::dvec3(0.5), given.of[Centre]};
    const bool isNamed = form != Form::Unknown;
    if (given.count[Low] >= 2 && given.count[High] >= 2) {
        body.half = (given.of[High] - given.of[Low]) / 2.0;
        body.centre = given.of[Low] + body.half;
    } else if (given.count[Half] >= 2) {
        body.half = given.of[Half];
    } else if (given.count[Size] >= 2 || (isNamed && given.count[Bare] >= 2)) {
        body.half = given.of[given.count[Size] >= 2 ? Size : Bare] / 2.0;
    } else if (given.count[Side] != 0 || (isNamed && given.count[Bare] != 0)) {
        body.half = glm::dvec3(given.of[given.count[Side] != 0 ? Side : Bare].x / 2);
    } else if (!isNamed || !isByValue) {
        return std::nullopt;
    } else if (form == Form::Ground) {
        body.half = glm::dvec3(1); // As editors make them.
    }
    if (form == Form::Ground)
        body.half = {body.half.x, 0, body.half.z == 0 ? body.half.y : body.half.z};
    else if (form == Form::Upright)
        body.half.z = 0;
    body.isDeep = body.half.z != 0 && (isNamed || given.count[Side] == 0);
    return body;
}

/// Its size is in a file of the game's, so a cube stands in for it.
bool namesAModel(const std::string& words)
{
    return hasAnyWord(words, {"gltf", "blueprint name", "blueprint info", "scene root", "asset root"});
}

/// Lower is likelier. Empty for a component that says nothing of an extent.
std::optional<int> extentRank(const std::string& words, const Ref& value)
{
    if (hasAnyWord(words, {"orbit", "light", "range", "vision", "sight", "sensor", "query", "spawner", "camera", "ui",
                           "window", "text", "font", "node", "frustum", "cascades", "audio", "sound", "flocking"}))
        return std::nullopt;
    if (hasAnyWord(words, {"collider", "collision", "hitbox", "bounds", "bounding", "aabb"}))
        return 1;
    if (formNamedBy(words) != Form::Unknown ||
        hasAnyWord(words, {"shape", "primitive", "mesh", "sprite", "size", "extent", "extents", "dimensions"}) ||
        words == "radius")
        return 0;
    if (namesAModel(words))
        return 3;
    for (const std::size_t part : value.type->isSequence() ? std::vector<std::size_t>() : presentParts(value)) {
        const std::string name = nameInWords(value.childName(part));
        if (name == "radius" || name == "bounds" || name == "aabb" || name == "shape" || name == "collider" ||
            name == "half extents" || (name == "size" && value.child(part).childCount() >= 2))
            return 2;
    }
    return std::nullopt;
}

} // namespace

BodyReader::BodyReader(FieldReader field, bool isGuessed)
    : m_field(std::move(field)), m_words(m_field ? nameInWords(m_field.name()) : ""), m_isGuessed(isGuessed),
      m_isModel(namesAModel(m_words))
{
}

std::vector<BodyReader> BodyReader::guess(const FrozenView& world)
{
    std::multimap<int, TypeId> ranked;
    for (const TypeId type : world.schema().withRole(Role::Component)) {
        const Ref value = firstValueOf(world, type);
        const std::string& name = world.schema()[type].name;
        if (const auto rank =
                value && relationshipIn(name).empty() ? extentRank(nameInWords(shortName(name)), value) : std::nullopt)
            ranked.emplace(*rank, type);
    }
    std::vector<BodyReader> readers;
    readers.reserve(ranked.size());
    for (const auto& [rank, type] : ranked)
        readers.emplace_back(FieldReader(world, FieldRef{type, {}}), true);
    return readers;
}

std::optional<Body> BodyReader::at(EntityIndex index)
{
    const Ref value = m_field.at(index);
    if (!value)
        return std::nullopt;
    if (m_isModel)
        return Body{.isDeep = true};
    if (value.type != m_whole.type) {
        m_measures = {};
        measure(value, m_words, 0, m_measures);
        m_whole = !m_measures.isByValue && hasFixedParts(*value.type) ? value : Ref();
    }
    Lengths given;
    for (std::size_t role = 0; role < Measures::RoleCount; ++role) {
        for (int axis = 0; axis < 3; ++axis) {
            if (const Ref& number = m_measures.numbers[role][static_cast<std::size_t>(axis)]) {
                given.of[role][axis] = numberIn(m_whole ? samePartOf(value, m_whole, number) : number);
                ++given.count[role];
            }
        }
    }
    const bool hasRadius = given.count[Measures::Radius] != 0;
    const bool isRound =
        m_measures.form >= Form::Disc
            ? hasRadius || m_measures.isByValue || given.count[Measures::Side] != 0 || given.count[Measures::Bare] == 1
            : hasRadius && given.count[Measures::Size] < 2 && given.count[Measures::Half] < 2;
    std::optional<Body> body =
        isRound
            ? roundBody(given, m_measures.form)
            : squareBody(given, m_measures.form >= Form::Disc ? Form::Unknown : m_measures.form, m_measures.isByValue);
    if (!body || !isFinite(body->half) || !isFinite(body->centre) || body->half == glm::dvec3(0))
        return std::nullopt;
    body->half = glm::abs(body->half);
    return body;
}

} // namespace orrery
