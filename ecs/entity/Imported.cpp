#include "ecs/entity/Imported.h"

#include "ecs/BuiltIns.h"
#include "ecs/entity/EntityNames.h"

#include <algorithm>
#include <ranges>

namespace orrery {
namespace {

constexpr std::array<std::string_view, 8> meaningNames = {"",       "name",      "parent",   "children",
                                                          "prefab", "inherited", "inactive", "switchedOff"};

const Value* factIn(const Value* extra, std::string_view key)
{
    const Value* facts = extra ? extra->find("imported") : nullptr;
    return facts ? facts->find(key) : nullptr;
}

void visitReferences(const Ref& value, FieldPath& path, const std::function<void(const FieldPath&, Entity)>& visit)
{
    if (value.type->kind == Kind::Entity) {
        visit(path, *static_cast<const Entity*>(value.data));
    } else if (holdsReferences(*value.type)) {
        for (std::size_t i = 0; i < value.childCount(); ++i) {
            path.push_back(value.childName(i));
            visitReferences(value.child(i), path, visit);
            path.pop_back();
        }
    }
}

} // namespace

Meaning meaningOf(const TypeInfo& type)
{
    const Value* name = factIn(&type.extra, "meaning");
    const auto* text = name ? name->as<std::string>() : nullptr;
    const auto position = static_cast<std::size_t>(
        std::ranges::find(meaningNames, text ? std::string_view(*text) : "") - meaningNames.begin());
    return position == meaningNames.size() ? Meaning::None : static_cast<Meaning>(position);
}

void setMeaning(TypeInfo& type, Meaning meaning)
{
    if (meaning != Meaning::None)
        type.extra["imported"]["meaning"] = std::string(meaningNames[static_cast<std::size_t>(meaning)]);
}

std::vector<TypeId> typesMeaning(const Schema& schema, Meaning meaning)
{
    std::vector<TypeId> types;
    std::ranges::copy_if(schema.withRole(Role::Component), std::back_inserter(types),
                         [&](TypeId type) { return meaningOf(schema[type]) == meaning; });
    return types;
}

Value importedFact(const WorldView& world, std::string_view key)
{
    const Value* fact = factIn(&world.info().extra, key);
    return fact ? *fact : Value();
}

Value importedFact(const WorldView& world, Entity entity, std::string_view key)
{
    const Value* fact = factIn(static_cast<const Value*>(world.valueOf(entity, intrinsic::extra).data), key);
    return fact ? *fact : Value();
}

std::string identityOf(const WorldView& world, Entity entity)
{
    const Value version = importedFact(world, entity, "version");
    return idText(world, entity) + (version.isNull() || version == Value(0) ? "" : '\n' + describeValue(version));
}

bool isOutsideReference(const WorldView& world, Entity reference)
{
    const std::vector<std::string>& texts = world.info().unresolvedReferences;
    const Value* prefixes = factIn(&world.info().extra, "outside");
    if (!reference.isUnresolved() || reference.generation > texts.size() || !prefixes || !prefixes->as<Value::List>())
        return false;
    const std::string& text = texts[reference.generation - 1];
    return world.schema().find(text) || std::ranges::any_of(*prefixes->as<Value::List>(), [&text](const Value& prefix) {
               return prefix.as<std::string>() && text.starts_with(*prefix.as<std::string>());
           });
}

std::vector<InheritedComponent> inheritedComponents(const WorldView& world, Entity entity)
{
    return Inheritance(world).of(entity);
}

Inheritance::Inheritance(const WorldView& world)
    : m_world(world), m_links(typesMeaning(world.schema(), Meaning::Prefab))
{
    if (!m_links.empty())
        m_inheritable = typesMeaning(world.schema(), Meaning::Inherited);
}

std::vector<InheritedComponent> Inheritance::of(Entity entity)
{
    if (prefabsOf(entity).empty())
        return {};
    // Each is met twice: on the way up, and again once its prefabs are known. That also ends a cycle.
    std::vector<std::pair<Entity, bool>> waiting{{entity, false}};
    while (!waiting.empty()) {
        const auto [holder, isReturning] = waiting.back();
        waiting.pop_back();
        const std::vector<Entity> prefabs = prefabsOf(holder);
        if (isReturning) {
            m_offered[holder.index] = offeredBy(holder, prefabs);
        } else if (m_offered.try_emplace(holder.index).second) {
            waiting.emplace_back(holder, true);
            for (const Entity prefab : prefabs | std::views::reverse)
                waiting.emplace_back(prefab, false);
        }
    }
    std::vector<InheritedComponent> found = m_offered[entity.index];
    std::erase_if(found, [entity](const InheritedComponent& one) { return one.from == entity; });
    return found;
}

std::vector<Entity> Inheritance::prefabsOf(Entity entity) const
{
    std::vector<Entity> prefabs;
    for (const TypeId link : m_links)
        std::ranges::copy_if(referencesIn(m_world.valueOf(entity, link)), std::back_inserter(prefabs),
                             [this](Entity prefab) { return m_world.isAlive(prefab); });
    return prefabs;
}

std::vector<InheritedComponent> Inheritance::offeredBy(Entity holder, const std::vector<Entity>& prefabs)
{
    std::vector<InheritedComponent> offered;
    for (const TypeId type : m_inheritable) {
        if (m_world.hasAt(type, holder.index))
            offered.push_back({type, holder});
    }
    for (const Entity prefab : prefabs)
        std::ranges::copy(m_offered[prefab.index], std::back_inserter(offered));
    std::ranges::stable_sort(offered, {}, &InheritedComponent::type);
    offered.erase(std::ranges::unique(offered, {}, &InheritedComponent::type).begin(), offered.end());
    return offered;
}

bool holdsReferences(const Type& type)
{
    return type.kind == Kind::Entity || (type.isSequence() && holdsReferences(*type.element)) ||
           std::ranges::any_of(type.fields, [](const Field& field) { return holdsReferences(*field.type); });
}

void forEachReference(const Ref& value, const std::function<void(const FieldPath&, Entity)>& visit)
{
    if (FieldPath path; value)
        visitReferences(value, path, visit);
}

std::vector<Entity> referencesIn(const Ref& value)
{
    std::vector<Entity> found;
    forEachReference(value, [&found](const FieldPath&, Entity entity) { found.push_back(entity); });
    return found;
}

} // namespace orrery
