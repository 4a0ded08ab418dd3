#include "plugins/flecs/RowSpeller.h"

#include "ecs/base/Text.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "plugins/flecs/DumpReader.h"
#include "plugins/flecs/EntityPaths.h"
#include "plugins/flecs/TextGuesses.h"
#include "plugins/flecs/ValueWriter.h"

namespace flecs {

using namespace orrery;

RowSpeller::RowSpeller(const Snapshot& world, std::stop_token stop)
    : m_world(world), m_schema(world.schema()), m_stop(std::move(stop)),
      m_isFromFlecs(world.info().provenance.format == formatName), m_numberTexts(numberTextsOf(world))
{
    survey();
}

/// Flecs would make one entity of two siblings with the same name, and take "#5" for an id.
void RowSpeller::survey()
{
    std::set<std::pair<Entity, std::string_view>> names;
    m_world.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
        throwIfStopped(m_stop);
        const Entity entity = m_world.entityAt(index);
        m_lastId = std::max<std::uint64_t>(m_lastId, idInFile(entity).value_or(0));
        const std::string_view name = m_world.nameOf(entity);
        if (!name.empty() && (name.starts_with('#') || !names.emplace(m_world.parentOf(entity), name).second))
            m_nameless.insert(index);
    });
    for (const std::string& text : m_world.info().unresolvedReferences)
        m_lastId = std::max<std::uint64_t>(
            m_lastId, detail::parseExactly<std::uint32_t>(text.substr(text.starts_with('#') ? 1 : 0)).value_or(0));
    for (const TypeId type : m_schema.withRole(Role::Resource)) {
        if (m_world.hasAt(type, 0))
            m_singletons[m_schema[type].name] = type;
    }
}

std::optional<std::uint32_t> RowSpeller::idInFile(Entity entity) const
{
    return m_isFromFlecs ? detail::parseExactly<std::uint32_t>(idText(m_world, entity)) : std::nullopt;
}

std::uint64_t RowSpeller::idOf(Entity entity) const
{
    const std::optional<std::uint32_t> id = idInFile(entity);
    return id ? *id : m_lastId + entity.index;
}

std::string_view RowSpeller::nameOf(Entity entity) const
{
    return m_nameless.contains(entity.index) ? std::string_view() : m_world.nameOf(entity);
}

std::string RowSpeller::pathOf(Entity entity)
{
    std::vector<std::string_view> names;
    for (; m_world.isAlive(entity) && !nameOf(entity).empty(); entity = m_world.parentOf(entity))
        names.push_back(nameOf(entity));
    std::string path;
    if (entity.isUnresolved()) {
        path = idText(m_world, entity).substr(1);
        path.insert(0, detail::parseExactly<std::uint32_t>(path) ? "#" : "");
    } else if (m_world.isAlive(entity)) {
        path = '#' + std::to_string(idOf(entity));
    } else if (names.empty()) {
        if (!entity.isNull())
            m_losses.emplace("references to destroyed entities are cleared");
        return "#0";
    }
    for (; !names.empty(); names.pop_back())
        path = childPath(path, names.back());
    return path;
}

std::string RowSpeller::valueJson(const Ref& value, std::string_view type, std::string_view field)
{
    const auto textOf = [this, type](std::string_view holder, const Value& number) {
        return textOfNumber(m_numberTexts, type, holder, number);
    };
    return value ? flecsJson(value, [this](Entity entity) { return pathOf(entity); }, textOf, field) : "null";
}

void RowSpeller::addComponent(SpelledRow& row, const std::string& type, const Ref& value)
{
    row.items.push_back({SpelledItem::Section::Components, type, {}, {}, value, valueJson(value, type)});
}

void RowSpeller::addPairs(SpelledRow& row, const std::string& relationship, const Ref& pairs)
{
    using Section = SpelledItem::Section;
    for (std::size_t i = 0; i < pairs.childCount(); ++i) {
        const Ref data = pairs.child(i).at(FieldPath{"data"});
        const Value given = pairs.child(i).at(FieldPath{"target"}).read();
        const Entity target = given.as<Entity>() ? *given.as<Entity>() : Entity();
        const std::string path = pathOf(target);
        if (path == "#0")
            m_losses.emplace("pairs without a target are left out");
        else if (relationship == "toggled_off")
            m_losses.emplace("a dump cannot say that a component is toggled off");
        else if (std::ranges::count(idFlags, relationship) != 0)
            row.items.push_back({Section::Tags, relationship, target, path});
        else if (!data || (data.type->kind == Kind::Any && data.read().isNull()))
            row.items.push_back({Section::Pairs, relationship, target, path});
        else
            row.items.push_back({Section::Components, relationship, target, path, data, valueJson(data, relationship)});
    }
}

/// Flecs takes the keys in this order only.
Value::Object RowSpeller::headFor(Entity entity)
{
    Value::Object head;
    if (std::string parent = pathOf(m_world.parentOf(entity)); parent != "#0")
        head.emplace_back("parent", std::move(parent));
    const std::string name(nameOf(entity));
    head.emplace_back("name", name.empty() ? '#' + std::to_string(idOf(entity)) : name);
    Value rest = m_isFromFlecs
                     ? m_world.valueOf(entity, intrinsic::extra).at(FieldPath{std::string(provenanceKey)}).read()
                     : Value();
    const std::optional<Value> version = rest.take("version");
    // A named entity that came without an id is known by its path.
    if (name.empty() || idInFile(entity) || !m_isFromFlecs || !m_world.hasType(entity, intrinsic::sourceId)) {
        head.emplace_back("id", idOf(entity));
        if (version && idInFile(entity))
            head.emplace_back("version", *version);
    }
    if (const auto* others = rest.as<Value::Object>())
        head.insert(head.end(), others->begin(), others->end());
    return head;
}

SpelledRow RowSpeller::rowOf(Entity entity)
{
    throwIfStopped(m_stop);
    m_losses.clear();
    if (m_nameless.contains(entity.index))
        m_losses.emplace("names that a sibling already has, or that begin with #, are left out");
    SpelledRow row;
    row.head = headFor(entity);
    for (const TypeId type : m_world.componentsOf(entity)) {
        const TypeInfo& info = m_schema[type];
        const Ref value = m_world.valueOf(entity, type);
        if (const std::string_view relationship = relationshipIn(info.name); !relationship.empty() && value)
            addPairs(row, std::string(relationship), value);
        else if (info.type->isTag())
            row.items.push_back({SpelledItem::Section::Tags, info.name});
        else
            addComponent(row, info.name, value);
    }
    const bool mayBeType = !m_singletons.empty() && !nameOf(entity).empty();
    if (const auto own = mayBeType ? m_singletons.find(pathOf(entity)) : m_singletons.end();
        own != m_singletons.end() && m_schema[own->second].origin != Origin::BuiltIn) {
        addComponent(row, own->first, m_world.resourceValue(own->second));
        m_singletons.erase(own);
    }
    row.losses = std::exchange(m_losses, {});
    return row;
}

void RowSpeller::addWorldLosses(Losses& losses) const
{
    for (const auto& [path, type] : m_singletons)
        losses.dropResource(type);
    for (std::string& sentence : doubtsAboutNames(m_world))
        losses.add(std::move(sentence));
}

} // namespace flecs
