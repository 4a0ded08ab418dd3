#include "inspector/panels/viewport/Placer.h"

#include "ecs/reflect/References.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "inspector/panels/viewport/Camera.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

std::size_t columnLength(std::size_t count)
{
    return count / 4;
}

glm::dmat4 matrixFrom(const Numbers& numbers)
{
    glm::dmat4 matrix(1);
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 3; ++row)
            matrix[column][row] = numbers.values[(static_cast<std::size_t>(column) * columnLength(numbers.count)) +
                                                 static_cast<std::size_t>(row)];
    }
    return matrix;
}

glm::dmat4 rotationFrom(const Numbers& numbers, bool inDegrees, int loneAxis)
{
    const auto& values = numbers.values;
    if (numbers.count == 4)
        return glm::mat4_cast(glm::dquat(values[3], values[0], values[1], values[2]));
    glm::dmat4 matrix(1);
    const glm::dvec3 given = numbers.count == 1 ? glm::dmat3(values[0])[loneAxis] : numbers.vector();
    const glm::dvec3 angles = inDegrees ? glm::radians(given) : given;
    for (int axis = 0; axis < 3; ++axis) {
        if (angles[axis] != 0)
            matrix = glm::rotate(matrix, angles[axis], glm::dmat3(1)[axis]);
    }
    return matrix;
}

glm::dvec3 scaleFrom(const Numbers& numbers)
{
    return numbers.count == 1 ? glm::dvec3(numbers.values[0]) : numbers.vector(1);
}

/// Those of a vector, or of a matrix's last column.
void addAxes(const FieldReader& reader, EntityIndex index, std::vector<FieldRef>& axes)
{
    const std::vector<NumberPart> parts = numberParts(reader.at(index));
    const std::size_t first = parts.size() >= 12 ? 3 * columnLength(parts.size()) : 0;
    for (std::size_t i = first; i < parts.size() && axes.size() < 3; ++i) {
        FieldRef& axis = axes.emplace_back(reader.field());
        axis.path.insert(axis.path.end(), parts[i].path.begin(), parts[i].path.end());
    }
}

void addMove(const FrozenView& world, Entity entity, std::span<const FieldRef> axes, const glm::dvec3& way,
             std::vector<edit::SetFields>& edits)
{
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const Ref old = FieldReader(world, axes[i]).at(entity.index);
        const TypeId type = world.actualType(axes[i].type, entity.index).value_or(axes[i].type);
        if (edits.empty() || edits.back().type != type)
            edits.push_back({entity, type, {}});
        const double step = way[static_cast<int>(i)];
        const double number = numberIn(old) + step;
        // A turned parent leaves crumbs on the axes that were not moved along.
        if (std::abs(step) <= 1e-6 * glm::length(way))
            edits.back().values.emplace_back(axes[i].path, old.read());
        else
            edits.back().values.emplace_back(axes[i].path, old.type->isInteger() ? std::round(number) : number);
    }
}

} // namespace

Placer::Placer(const FrozenView& world, std::span<const Layer> layers) : m_world(world)
{
    for (const Layer& layer : layers) {
        const Placement& from = layer.placement;
        Fields fields{
            &from, {}, {world, from.rotation}, {world, from.scale}, {world, from.global}, {world, from.manual}};
        for (const std::string& text : from.position)
            fields.position.emplace_back(world, text);
        if (from.up == Placement::Up::Y && hasAnyWord(nameInWords(from.rotation), {"yaw", "heading", "facing"}))
            fields.loneAxis = 1;
        m_layers.push_back(std::move(fields));
        if (FieldReader family(world, from.family); family)
            m_families.push_back(std::move(family));
    }
}

std::vector<TypeId> Placer::types() const
{
    std::vector<TypeId> types = m_world.schema().withMeaning(Meaning::Prefab);
    types.push_back(intrinsic::parent);
    if (!m_families.empty())
        types.push_back(intrinsic::sourceId);
    const auto add = [&types](const FieldReader& reader) {
        if (reader)
            types.push_back(reader.field().type);
    };
    std::ranges::for_each(m_families, add);
    for (const Fields& fields : m_layers) {
        std::ranges::for_each(fields.position, add);
        for (const FieldReader* reader : {&fields.rotation, &fields.scale, &fields.global, &fields.manual})
            add(*reader);
    }
    return types;
}

Placer::Fields* Placer::fieldsOf(EntityIndex index)
{
    const auto found = std::ranges::find_if(
        m_layers, [index](const Fields& fields) { return static_cast<bool>(fields.position.front().at(index)); });
    return found == m_layers.end() ? nullptr : &*found;
}

std::optional<glm::dmat4> Placer::localOf(Fields& fields, EntityIndex index)
{
    Numbers position = fields.position.front().numbersAt(index);
    if (position.isMatrix())
        return matrixFrom(position);
    for (std::size_t axis = 1; axis < fields.position.size() && position.count == axis; ++axis) {
        if (const Numbers next = fields.position[axis].numbersAt(index); next.count != 0)
            position.values[position.count++] = next.values[0];
    }
    if (position.count < 2)
        return std::nullopt;
    glm::dmat4 matrix = rotationFrom(fields.rotation.numbersAt(index), fields.placement->inDegrees,
                                     position.count > 2 ? fields.loneAxis : 2);
    const glm::dvec3 scale = scaleFrom(fields.scale.numbersAt(index));
    for (int axis = 0; axis < 3; ++axis)
        matrix[axis] *= scale[axis];
    matrix[3] = glm::dvec4(position.vector(), 1);
    return matrix;
}

Placer::Frame Placer::frameUnder(const Frame* parent, EntityIndex index)
{
    using State = Frame::State;
    Fields* fields = fieldsOf(index);
    const std::optional<glm::dmat4> local = fields ? localOf(*fields, index) : std::nullopt;
    if (!local)
        return {parent ? parent->matrix : glm::dmat4(1), State::Bare};
    const Placement::Space space = fields->placement->space;
    if (space == Placement::Space::World)
        return {*local, State::Placed};
    const State above = parent ? parent->state : State::Placed;
    const bool isStranded = space == Placement::Space::Parent && (above == State::Bare || above == State::Stranded);
    const State state = isStranded ? State::Stranded : State::Placed;
    if (isStranded || above == State::Lost || (fields->manual && m_world.hasAt(fields->manual.field().type, index))) {
        // A file may have been saved before its engine had worked anything out.
        if (const Numbers global = fields->global.numbersAt(index);
            global.isMatrix() && (above != State::Lost || matrixFrom(global) != glm::dmat4(1)))
            return {matrixFrom(global), state, true};
    }
    return {parent ? parent->matrix * *local : *local, state};
}

/// Without recursion, since a chain may be as long as the world is large.
void Placer::workOutAncestors(EntityIndex first)
{
    std::vector<EntityIndex> chain;
    const Frame* above = nullptr;
    std::size_t cycleStart = std::numeric_limits<std::size_t>::max();
    for (EntityIndex index = first;;) {
        const auto [known, isNew] = m_frames.try_emplace(index, Frame{glm::dmat4(1), Frame::State::Pending});
        if (!isNew) {
            above = &known->second;
            if (above->state == Frame::State::Pending)
                cycleStart = static_cast<std::size_t>(std::ranges::find(chain, index) - chain.begin());
            break;
        }
        chain.push_back(index);
        const Entity parent = parentOf(index);
        if (!m_world.isAlive(parent)) {
            above = parent == Entity() ? nullptr : &m_lost;
            break;
        }
        index = parent.index;
    }
    for (std::size_t i = chain.size(); i-- > 0;)
        above = &(m_frames[chain[i]] = frameUnder(i >= cycleStart ? &m_lost : above, chain[i]));
}

const Placer::Frame* Placer::frameAbove(EntityIndex index)
{
    const Entity parent = parentOf(index);
    if (!m_world.isAlive(parent))
        return parent == Entity() ? nullptr : &m_lost;
    if (const auto known = m_frames.find(parent.index); known != m_frames.end())
        return &known->second;
    workOutAncestors(parent.index);
    return &m_frames[parent.index];
}

Placer::Frame Placer::frameOf(EntityIndex index)
{
    const Frame* above = isRelative(index) ? frameAbove(index) : nullptr;
    const auto known = above ? m_frames.find(index) : m_frames.end();
    return known == m_frames.end() ? frameUnder(above, index) : known->second;
}

std::optional<glm::dmat4> Placer::placeOf(EntityIndex index)
{
    const Frame frame = frameOf(index);
    return frame.state == Frame::State::Bare ? std::nullopt : std::optional(frame.matrix);
}

std::optional<glm::dvec3> Placer::positionOf(Entity entity)
{
    const std::optional<glm::dmat4> place = m_world.isAlive(entity) ? placeOf(entity.index) : std::nullopt;
    return place && isFinite((*place)[3]) ? std::optional(glm::dvec3((*place)[3])) : std::nullopt;
}

std::optional<glm::dvec3> Placer::headingOf(EntityIndex index)
{
    Fields* fields = fieldsOf(index);
    const std::optional<glm::dmat4> place =
        fields && fields->rotation.numbersAt(index).count == 1 ? placeOf(index) : std::nullopt;
    const glm::dvec3 heading = glm::normalize(place ? glm::dvec3((*place)[0]) : glm::dvec3(NAN));
    return isFinite(heading) ? std::optional(heading) : std::nullopt;
}

bool Placer::isScaled(EntityIndex index)
{
    constexpr double rounding = 1e-3; // An editor's gizmos leave such.
    Fields* fields = fieldsOf(index);
    return fields && glm::distance(glm::abs(scaleFrom(fields->scale.numbersAt(index))), glm::dvec3(1)) > rounding;
}

bool Placer::isRelative(EntityIndex index)
{
    const Fields* fields = fieldsOf(index);
    return fields && fields->placement->space != Placement::Space::World;
}

std::vector<Entity> Placer::movedWith(Entity entity)
{
    constexpr std::size_t most = 200;
    std::vector<Entity> line;
    for (; m_world.isAlive(entity) && line.size() < most && std::ranges::count(line, entity) == 0;
         entity = parentOf(entity.index)) {
        line.push_back(entity);
        if (fieldsOf(entity.index) && !isRelative(entity.index))
            break;
    }
    return line;
}

void Placer::readFamily(const FieldReader& family)
{
    std::unordered_map<std::string, Entity> byId;
    const auto entityIn = [&](const Ref& value) {
        if (value.type->kind == Kind::Entity)
            return referencesIn(value).empty() ? Entity() : referencesIn(value).front();
        if (byId.empty()) {
            for (const Entity entity : m_world.holdersOf(intrinsic::alive))
                byId.emplace(sourceIdOf(m_world, entity), entity);
        }
        const auto found = holdsNumber(value) ? byId.find(numberText(value.read())) : byId.end();
        return found == byId.end() ? Entity() : found->second;
    };
    auto& parents = m_parents ? *m_parents : m_parents.emplace();
    m_world.forEachHolder(family.field().type, [&](EntityIndex index) {
        Ref value = family.at(index);
        while (value && !isNumbered(value) && presentParts(value).size() == 1)
            value = value.child(presentParts(value).front());
        if (value && value.childCount() == 0 && !isNumbered(value))
            parents[index] = entityIn(value);
        for (std::size_t i = 0; value && isNumbered(value) && i < value.childCount(); ++i) {
            if (const Entity child = entityIn(value.child(i)); m_world.isAlive(child))
                parents[child.index] = m_world.entityAt(index);
        }
    });
}

Entity Placer::parentOf(EntityIndex index)
{
    if (const void* parent = m_world.valueAt(intrinsic::parent, index))
        return static_cast<const Parent*>(parent)->entity;
    if (!m_parents) {
        for (const FieldReader& family : m_families)
            readFamily(family);
    }
    if (!m_parents)
        return {};
    const auto found = m_parents->find(index);
    return found == m_parents->end() ? Entity() : found->second;
}

RowSet Placer::children()
{
    if (m_families.empty())
        return selectRows(m_world, Filter::has(intrinsic::parent), Definitions::Shown);
    return selectRows(m_world, Filter::has(intrinsic::alive), Definitions::Shown).filtered([this](EntityIndex index) {
        return parentOf(index) != Entity();
    });
}

std::vector<FieldRef> Placer::axesOf(EntityIndex index)
{
    std::vector<FieldRef> axes;
    if (const Fields* fields = fieldsOf(index)) {
        for (const FieldReader& reader : fields->position)
            addAxes(reader, index, axes);
    }
    return axes;
}

std::vector<edit::SetFields> Placer::moved(Entity entity, const glm::dvec3& way)
{
    Fields* fields = fieldsOf(entity.index);
    const std::optional<glm::dmat4> local = fields ? localOf(*fields, entity.index) : std::nullopt;
    if (!local)
        return {};
    const Frame frame = frameOf(entity.index);
    const Frame* parent = isRelative(entity.index) ? frameAbove(entity.index) : nullptr;
    glm::dmat3 intoParent(1);
    if (frame.isGlobal)
        intoParent = glm::dmat3(*local) * glm::inverse(glm::dmat3(frame.matrix));
    else if (parent && frame.matrix != *local)
        intoParent = glm::inverse(glm::dmat3(parent->matrix));
    std::vector<edit::SetFields> edits;
    if (!isFinite(intoParent * way))
        return edits;
    addMove(m_world, entity, axesOf(entity.index), intoParent * way, edits);
    if (frame.isGlobal) { // No engine will bring it up to date.
        std::vector<FieldRef> axes;
        addAxes(fields->global, entity.index, axes);
        addMove(m_world, entity, axes, way, edits);
    }
    return edits;
}

} // namespace orrery
