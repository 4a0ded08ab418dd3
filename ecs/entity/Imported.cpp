#include "ecs/entity/Imported.h"

#include "ecs/BuiltIns.h"
#include "ecs/entity/EntityNames.h"

#include <algorithm>
#include <set>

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
    const std::vector<TypeId> links = typesMeaning(world.schema(), Meaning::Prefab);
    std::vector<InheritedComponent> found;
    std::set<Entity> visited;
    for (std::vector<Entity> waiting{entity}; !links.empty() && !waiting.empty();) {
        const Entity holder = waiting.back();
        waiting.pop_back();
        if (!visited.insert(holder).second)
            continue;
        for (const TypeId type : world.componentsOf(holder)) {
            if (meaningOf(world.schema()[type]) == Meaning::Inherited && !world.hasType(entity, type) &&
                std::ranges::count(found, type, &InheritedComponent::type) == 0)
                found.push_back({type, holder});
        }
        for (const TypeId link : links) {
            const std::vector<Entity> prefabs = referencesIn(world.valueOf(holder, link));
            waiting.insert(waiting.end(), prefabs.rbegin(), prefabs.rend());
        }
    }
    std::ranges::sort(found, {}, &InheritedComponent::type);
    return found;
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
