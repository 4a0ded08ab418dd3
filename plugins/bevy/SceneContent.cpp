#include "plugins/bevy/SceneContent.h"

#include "ecs/base/Text.h"
#include "ecs/world/BuiltIns.h"
#include "plugins/bevy/RonValue.h"
#include "plugins/bevy/RonWriter.h"
#include "plugins/bevy/SceneIds.h"
#include "plugins/bevy/SceneReader.h"

namespace bevy {

using namespace orrery;

namespace {

std::optional<std::uint64_t> keyIn(const WorldView& world, Entity entity)
{
    const std::string id = idText(world, entity).substr(entity.isUnresolved() ? 1 : 0);
    return id == placeholderText ? placeholderKey(world.info().provenance.idPacking)
                                 : detail::parseExactly<std::uint64_t>(id);
}

std::vector<TypeId> typesHeld(const WorldView& world, Entity owner)
{
    if (!owner.isNull())
        return world.componentsOf(owner);
    std::vector<TypeId> types;
    std::ranges::copy_if(world.schema().withRole(Role::Resource), std::back_inserter(types),
                         [&world](TypeId type) { return world.hasAt(type, 0); });
    return types;
}

Value ronValueOf(const WorldView& world, Entity owner, TypeId type)
{
    return ronValue({world.schema()[type].type.get(), world.valueAt(type, owner.index)});
}

/// Here it is still known whose value it is.
void requireSpelling(const Value& value)
{
    ronText(value, {.isInline = true});
}

} // namespace

SceneContent::SceneContent(const Snapshot& world, const WorldView* original)
    : m_world(world), m_original(original), m_losses(world), m_links(world, original, m_losses),
      m_dialect(world.info().provenance.format == formatName ? world.info().provenance.dialect : "")
{
    const auto take = [this](Entity entity) {
        if (const std::optional<std::uint64_t> key = keyInFile(entity))
            m_takenIndices.insert(static_cast<std::uint32_t>(*key));
    };
    for (const auto& entry : world.info().provenance.destroyedIds)
        take(parseEntity(entry.first).value_or(Entity()));
    for (std::uint32_t i = 0; i < world.info().unresolvedReferences.size(); ++i)
        take({0, i + 1});
    for (const WorldView* view : {static_cast<const WorldView*>(&world), original}) {
        if (view)
            view->forEachHolder(intrinsic::alive, [&](EntityIndex index) { take(view->entityAt(index)); });
    }
}

std::optional<std::uint64_t> SceneContent::keyInFile(Entity entity) const
{
    if (m_dialect.empty())
        return std::nullopt;
    if (m_original && m_original->isAlive(entity))
        return keyIn(*m_original, entity);
    return entity.isUnresolved() || m_world.count(intrinsic::sourceId) != 0 ? keyIn(m_world, entity) : std::nullopt;
}

std::uint64_t SceneContent::keyOf(Entity entity)
{
    if (const std::optional<std::uint64_t> key = keyInFile(entity))
        return *key;
    // A generation of 1 and an index that is not 0 make a valid id in every version that has generations.
    const bool isInverted = m_world.info().provenance.idPacking == IdPacking::InvertedIndex;
    const std::uint64_t generation = isInverted || m_dialect == dialect::withoutResources ? 0 : 1;
    std::uint64_t& made = m_madeKeys[entity];
    while (made == 0) {
        ++m_lastIndex;
        if (const std::uint32_t low = isInverted ? ~m_lastIndex : m_lastIndex; !m_takenIndices.contains(low))
            made = (generation << 32U) | low;
    }
    return made;
}

bool SceneContent::isWritten(Entity owner, TypeId type)
{
    const TypeInfo& info = m_world.schema()[type];
    if (owner.isNull() && (info.origin == Origin::BuiltIn || m_dialect == dialect::withoutResources)) {
        m_losses.dropResource(type);
        return false;
    }
    if (info.type->kind == Kind::Opaque) {
        m_losses.add(info.name + " has no value to write, and is left out", owner);
        return false;
    }
    if (info.name.find("::") == std::string::npos &&
        (!m_original || !m_original->schema().find(info.name, info.role) || info.origin == Origin::BuiltIn))
        m_losses.add("Bevy finds a type by its full Rust path, which " + info.name + " lacks", owner);
    return true;
}

Value::Object SceneContent::valuesOf(Entity entity)
{
    Value values = Value::Object();
    for (const TypeId type : typesHeld(m_world, entity)) {
        const std::string& name = m_world.schema()[type].name;
        try {
            if (isWritten(entity, type))
                requireSpelling(values[name] = ronValueOf(m_world, entity, type));
        } catch (const Error& error) {
            throw Error(name + (entity.isNull() ? "" : " of " + entityLabel(m_world, entity)) + ": " + error.what());
        }
    }
    if (!entity.isNull())
        m_links.complete(entity, values);
    forEachEntityIn(values, [&](Value& reference) {
        const Entity target = *reference.as<Entity>();
        if (!m_world.isAlive(target) && !keyInFile(target))
            m_losses.add("references to no entity, or to a destroyed one, get an id that no entity has", entity);
        reference = keyOf(target);
    });
    return std::move(*values.as<Value::Object>());
}

Value::Object SceneContent::originalValuesOf(Entity entity) const
{
    Value values = Value::Object();
    for (const TypeId type : typesHeld(*m_original, entity))
        values[m_original->schema()[type].name] = ronValueOf(*m_original, entity, type);
    forEachEntityIn(values,
                    [this](Value& reference) { reference = keyIn(*m_original, *reference.as<Entity>()).value_or(0); });
    return std::move(*values.as<Value::Object>());
}

} // namespace bevy
