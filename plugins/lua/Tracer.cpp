#include "plugins/lua/Tracer.h"

#include "plugins/lua/Limits.h"
#include "plugins/lua/Values.h"

namespace orrery::lua {
namespace {

/// Adds the names on the way to the path.
Ref follow(const View& view, std::optional<std::size_t> part, FieldPath& path)
{
    Ref value{view.layout->type.get(), view.root};
    const auto enter = [&](std::size_t position) {
        path.push_back(value.childName(position));
        value = value.child(position);
    };
    std::ranges::for_each(std::span(view.steps).first(view.depth), enter);
    if (part)
        enter(*part);
    return value;
}

} // namespace

void Tracer::beginRow(const WorldView& world, const Plan& plan, Entity row)
{
    m_world = &world;
    m_plan = &plan;
    m_row = {row};
    m_roots.clear();
    m_usesHeap.clear();
    m_bytes = 0;
    const std::uint32_t nothing = addStep({});
    m_lastSteps.assign(plan.flow->variableCount, nothing);
    m_step = m_lastSteps[Flow::reached] = addStep({});
    readConditions(plan.conditionFields, row, 0);
}

void Tracer::endRow()
{
    if (std::exchange(m_plan, nullptr))
        m_listener(std::move(m_row));
}

void Tracer::beginStatement(std::size_t position)
{
    const Flow::Statement& statement = m_plan->flow->statements.at(position);
    std::vector<std::uint32_t> earlier;
    earlier.reserve(statement.uses.size());
    for (const Flow::Variable variable : statement.uses)
        earlier.push_back(m_lastSteps[variable]);
    m_step = addStep(std::move(earlier), statement.usesHeap);
    // After a call of its own, the last statement to begin is not the one that is running.
    m_line = statement.usesHeap ? 0 : statement.line;
    for (const Flow::Variable variable : statement.amends)
        m_lastSteps[variable] = addStep({m_lastSteps[variable], m_step});
    for (const Flow::Variable variable : statement.sets)
        m_lastSteps[variable] = m_step;

    // These are plain Lua values, so nothing else tells that they are read.
    const Schema& schema = m_world->schema();
    if (const std::optional<TypeId> time = schema.find("Time", Role::Resource);
        time && statement.bareNames.contains("dt")) {
        const FieldRef dt{*time, {"dt"}};
        if (const Ref value = dt.at(*m_world, 0))
            add({.entity = {}, .type = *time, .path = dt.path, .value = value.read(), .line = statement.line});
    }
    for (const Plan::Variable& variable : m_plan->variables) {
        if (!statement.bareNames.contains(variable.name))
            continue;
        const EntityIndex own = schema[variable.type].role == Role::Resource ? 0 : m_row.row.index;
        const std::optional<Held> held = variable.elsewhere.value_or(Fetch{variable.type}).at(*m_world, own);
        const Held place = held.value_or(Held{variable.type, own});
        test(place.index == 0 ? Entity() : m_world->entityAt(place.index), place.type, held.has_value(),
             statement.line);
    }
}

void Tracer::noteRoot(const void* root, Entity entity, TypeId type, std::size_t event)
{
    m_roots[root] = {.entity = entity, .type = type, .event = event};
}

void Tracer::noteReplaced(const void* root, const View& place)
{
    ScriptAccess whole = m_roots.at(place.root);
    View above = place;
    const std::size_t last = above.steps[--above.depth];
    // It may be an element that is no longer there.
    const Ref holder = follow(above, std::nullopt, whole.path);
    whole.path.push_back(last < holder.childCount() ? holder.childName(last) : std::to_string(last));
    m_roots[root] = std::move(whole);
}

ScriptAccess Tracer::accessTo(const View& view, std::optional<std::size_t> part, int line) const
{
    ScriptAccess access = m_roots.at(view.root);
    access.value = follow(view, part, access.path).read();
    access.line = line;
    return access;
}

void Tracer::read(const View& view, std::optional<std::size_t> part, int line)
{
    add(accessTo(view, part, line));
}

std::function<void()> Tracer::beginWrite(const View& view, std::optional<std::size_t> part, int line)
{
    return [this, view, part, line, old = accessTo(view, part, line).value] {
        ScriptAccess access = accessTo(view, part, line);
        access.kind = ScriptAccess::Kind::Write;
        access.old = old;
        add(std::move(access));
    };
}

void Tracer::test(Entity entity, TypeId type, bool isThere, int line)
{
    add({.kind = ScriptAccess::Kind::Test, .entity = entity, .type = type, .value = isThere, .line = line});
}

void Tracer::readConditions(std::span<const QueryField> fields, Entity match, int line)
{
    for (const QueryField& field : fields) {
        const bool isResource = m_world->schema()[field.fetch.type].role == Role::Resource;
        const std::optional<Held> held = field.fetch.at(*m_world, isResource ? 0 : match.index);
        if (!held || field.isPairData)
            continue;
        if (const Ref value = field.in(*m_world, held)) {
            add({.entity = held->index == 0 ? Entity() : m_world->entityAt(held->index),
                 .type = held->type,
                 .path = field.path,
                 .value = value.read(),
                 .line = line});
        }
    }
}

void Tracer::add(ScriptAccess access)
{
    charge(sizeof(ScriptAccess) + bytesIn(access.value) + bytesIn(access.old));
    access.step = !access.isInput() && m_usesHeap[m_step] ? addStep({m_step, m_lastSteps[Flow::heap]}) : m_step;
    access.line = access.isInput() || m_line == 0 ? access.line : m_line;
    m_row.accesses.push_back(std::move(access));
}

std::uint32_t Tracer::addStep(std::vector<std::uint32_t> earlier, bool usesHeap)
{
    constexpr std::size_t bytesOfAStep = 56;
    charge(bytesOfAStep);
    m_usesHeap.push_back(usesHeap ||
                         std::ranges::any_of(earlier, [this](std::uint32_t step) { return bool{m_usesHeap[step]}; }));
    m_row.steps.push_back(std::move(earlier));
    return static_cast<std::uint32_t>(m_row.steps.size() - 1);
}

void Tracer::charge(std::size_t bytes)
{
    m_bytes += bytes;
    if (m_bytes > limits::tracedBytes)
        throw Error("the row does too much to be traced");
}

} // namespace orrery::lua
