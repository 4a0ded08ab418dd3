#include "plugins/bevy/SceneLinks.h"

#include "ecs/reflect/Convert.h"
#include "ecs/world/BuiltIns.h"
#include "plugins/bevy/KnownTypes.h"
#include "plugins/bevy/RonValue.h"
#include "plugins/bevy/SceneIds.h"
#include "plugins/bevy/SceneReader.h"

#include <algorithm>

namespace bevy {

using namespace orrery;

namespace {

/// The value itself if it is of that kind, or else the last part that is.
template <class T>
T* innermost(Value& value)
{
    T* found = value.as<T>();
    if (auto* members = value.as<Value::Object>()) {
        for (auto& member : *members)
            found = innermost<T>(member.second) ? innermost<T>(member.second) : found;
    }
    return found;
}

Value referringTo(Value pattern, Entity entity)
{
    if (auto* reference = innermost<Entity>(pattern))
        *reference = entity;
    return pattern;
}

const TypeInfo* bevysType(const Schema& schema, Meaning meaning)
{
    for (const TypeId type : schema.withMeaning(meaning)) {
        if (meaningOfType(schema[type].name) == meaning)
            return &schema[type];
    }
    return nullptr;
}

Value defaultRon(const TypePtr& type)
{
    return ronValue(makeBox(type).ref());
}

TypePtr listedType(const Type& type)
{
    return type.fields.empty() ? type.element : listedType(*type.fields.back().type);
}

} // namespace

SceneLinks::SceneLinks(const Snapshot& world, const WorldView* original, Losses& losses)
    : m_world(world), m_original(original), m_losses(losses), m_mirrors(world.schema()),
      m_originalMirrors((original ? *original : world).schema())
{
    chooseKinds();
    surveyFamilies();
}

/// The scene's own types where it has them, and otherwise those of the version that its other types are from.
void SceneLinks::chooseKinds()
{
    const Schema& schema = m_world.schema();
    const auto hasType = [&schema](const auto& matches) {
        return std::ranges::any_of(schema.withRole(Role::Component),
                                   [&](TypeId type) { return matches(schema[type].name); });
    };
    const bool isRecent = hasType(isRecentType) || m_world.info().provenance.idPacking == IdPacking::InvertedIndex;
    const bool hasIndexKeys = !isRecent && m_world.info().provenance.dialect == dialect::withoutResources;
    const bool isOld = !isRecent && (hasIndexKeys || hasType([](const std::string& path) {
                                         return path.starts_with("bevy_core::") || path.starts_with("bevy_hierarchy::");
                                     }));
    const bool isAssumed = !isRecent && !isOld;
    const Value reference = hasIndexKeys ? Value(Value::Object{{"generation", 0}, {"index", Entity()}}) : Entity();
    m_name = {isOld ? "bevy_core::name::Name" : "bevy_ecs::name::Name",
              isOld ? Value(Value::Object{{"hash", 0}, {"name", ""}}) : "",
              {},
              isAssumed};
    m_parent = {isOld ? "bevy_hierarchy::components::parent::Parent" : "bevy_ecs::hierarchy::ChildOf",
                Value::Object{{"0", reference}},
                {},
                isAssumed};
    m_children = {isOld ? "bevy_hierarchy::components::children::Children" : "bevy_ecs::hierarchy::Children",
                  Value::Object{{"0", Value::List()}}, reference, isAssumed};
    if (const TypeInfo* own = bevysType(schema, Meaning::Name))
        m_name = {own->name, defaultRon(own->type)};
    if (const TypeInfo* own = bevysType(schema, Meaning::Parent))
        m_parent = {own->name, defaultRon(own->type)};
    if (const TypeInfo* own = bevysType(schema, Meaning::Children); own && listedType(*own->type))
        m_children = {own->name, defaultRon(own->type), defaultRon(listedType(*own->type))};
}

/// A script may have written the component, and not the world's own link.
Entity SceneLinks::parentOf(Entity entity) const
{
    const Entity parent = m_world.parentOf(entity);
    if (!m_original || !m_original->isAlive(entity) || parent != m_original->parentOf(entity))
        return parent;
    const Entity said = m_mirrors.parentOf(m_world, entity);
    const Entity saidFirst = m_originalMirrors.parentOf(*m_original, entity);
    return said == saidFirst || said.isUnresolved() ? parent : said;
}

void SceneLinks::surveyFamilies()
{
    const auto rewrite = [this](Entity parent) {
        if (m_world.isAlive(parent))
            m_families.try_emplace(parent);
    };
    m_world.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
        const Entity entity = m_world.entityAt(index);
        const Entity before = m_original ? m_original->parentOf(entity) : m_mirrors.parentOf(m_world, entity);
        const Entity now = parentOf(entity);
        if (now != before && !now.isUnresolved())
            m_moved.insert(entity);
        if (now != before || !m_original) {
            rewrite(before);
            rewrite(now);
        }
        if ((!m_original || !m_original->isAlive(entity)) && !m_mirrors.childrenOf(m_world, entity).empty())
            rewrite(entity);
    });
    if (m_original) {
        m_original->forEachHolder(intrinsic::parent, [&](EntityIndex index) {
            if (const Entity child = m_original->entityAt(index); !m_world.isAlive(child))
                rewrite(m_original->parentOf(child));
        });
    }
    m_world.forEachHolder(intrinsic::alive, [this](EntityIndex index) {
        if (const auto family = m_families.find(parentOf(m_world.entityAt(index))); family != m_families.end())
            family->second.push_back(m_world.entityAt(index));
    });
}

void SceneLinks::complete(Entity entity, Value& components)
{
    completeName(entity, components);
    completeParent(entity, components);
    completeChildren(entity, components);
}

Value& SceneLinks::componentFor(const Kind& kind, const std::string& what, Entity entity, Value& components)
{
    if (components.find(kind.path))
        return components[kind.path];
    if (kind.isAssumed)
        m_losses.add(what + " are written with the types of Bevy 0.16 and later, as the scene had none", entity);
    return components[kind.path] = kind.pattern;
}

void SceneLinks::completeName(Entity entity, Value& components)
{
    const std::string name(m_world.nameOf(entity));
    const bool isRenamed = !m_original || name != m_original->nameOf(entity);
    const bool isUnsaid = isRenamed && name != m_mirrors.nameOf(m_world, entity);
    if (isUnsaid && name.empty()) {
        components.take(m_name.path);
    } else if (isRenamed && !name.empty() && (isUnsaid || !components.find(m_name.path))) {
        if (auto* text = innermost<std::string>(componentFor(m_name, "names", entity, components)))
            *text = name;
    }
    const Value* written = components.find(m_name.path);
    if (written && written->find("hash") && ((isUnsaid && !m_original) || !hasKnownHash(entity, *written)))
        m_losses.add("a name's hash depends on the game's build, so a new name does not have the right one, and the "
                     "game will not find it equal to the same name made in code",
                     entity);
}

bool SceneLinks::hasKnownHash(Entity entity, const Value& name) const
{
    if (!m_original) {
        const auto& renamed = m_world.info().provenance.namesInFile;
        const auto first = renamed.find(idText(m_world, entity));
        return m_world.hasType(entity, intrinsic::sourceId) &&
               (first == renamed.end() || first->second == m_mirrors.nameOf(m_world, entity));
    }
    const std::optional<TypeId> type = m_original->schema().find(m_name.path);
    const auto hasIt = [&](Entity holder) {
        const Ref old = type ? m_original->valueOf(holder, *type) : Ref();
        return old && old.read() == name;
    };
    bool isKnown = hasIt(entity);
    if (type && !isKnown)
        m_original->forEachHolder(*type,
                                  [&](EntityIndex index) { isKnown = isKnown || hasIt(m_original->entityAt(index)); });
    return isKnown;
}

void SceneLinks::completeParent(Entity entity, Value& components)
{
    const Entity parent = parentOf(entity);
    if (!m_moved.contains(entity) && !m_families.contains(parent))
        return;
    if (parent.isNull()) {
        components.take(m_parent.path);
    } else {
        Value& component = componentFor(m_parent, "parents", entity, components);
        component = referringTo(component, parent);
    }
}

void SceneLinks::completeChildren(Entity entity, Value& components)
{
    const auto family = m_families.find(entity);
    if (family == m_families.end() || (family->second.empty() && !components.find(m_children.path)))
        return;
    auto* list = innermost<Value::List>(componentFor(m_children, "parents", entity, components));
    if (!list)
        return;
    std::set<Entity> unlisted(family->second.begin(), family->second.end());
    Value::List children;
    for (Value& element : *list) {
        const Entity* child = innermost<Entity>(element);
        // What is not in the scene may be in the game.
        if (!child || child->isUnresolved() || m_world.parentOf(*child).isUnresolved() || unlisted.erase(*child) != 0)
            children.push_back(std::move(element));
    }
    for (const Entity child : unlisted)
        children.push_back(referringTo(m_children.element, child));
    *list = std::move(children);
    if (list->empty())
        components.take(m_children.path);
}

} // namespace bevy
