#include "ecs/serial/detail/ValueReader.h"

#include "ecs/base/Named.h"
#include "ecs/json/detail/AnyText.h"
#include "ecs/reflect/Convert.h"

#include <algorithm>

namespace orrery::detail {

std::string fieldSubject(std::string name, const FieldPath& path)
{
    for (const std::string& step : path)
        name += parseExactly<std::size_t>(step) ? "[]" : '.' + step;
    return name;
}

ValueReader::ValueReader(Reading& reading) : m_reading(reading), m_registry(reading.registry())
{
    reading.hooks.entity = [this](const Value& id) { return reference(id); };
    reading.hooks.any = unescapedAny;
    reading.hooks.unknownField = [this](const FieldPath& path, const Value& member) { keepUnknownField(path, member); };
    reading.hooks.rounded = [this](const FieldPath& path, const Value& given, const Value& stored) {
        const std::string field = fieldSubject(m_registry.schema()[m_current].name, path);
        m_reading.warn("rounded " + field, field + " cannot hold " + numberText(given) + " exactly, and holds " +
                                               numberText(stored) + "; its other values are rounded likewise");
    };
}

TypeId ValueReader::typeNamed(std::string_view name, Role role)
{
    if (role != Role::Component)
        return findOrDeclare(std::string(name), role);
    const auto known = m_components.find(name);
    return known != m_components.end()
               ? known->second
               : m_components.emplace(name, findOrDeclare(std::string(name), role)).first->second;
}

TypeId ValueReader::findOrDeclare(const std::string& name, Role role)
{
    const Schema& schema = m_registry.schema();
    if (const std::optional<TypeId> type = schema.find(name, role))
        return *type;
    // A resource or an event may take its fields from a component's declaration.
    if (const std::optional<TypeId> component = schema.find(name);
        component && schema[*component].origin != Origin::Undeclared)
        return m_reading.declare({name, schema[*component].type, role});
    std::vector<std::string> names;
    for (const TypeId type : schema.withRole(role)) {
        if (schema[type].origin != Origin::Undeclared)
            names.push_back(schema[type].name);
    }
    m_reading.warn("the " + roleName(role) + ' ' + inQuotes(name) +
                   " is not declared, so its values are kept as they are" + suggestion(name, names));
    return m_reading.declare({.name = name,
                              .type = primitiveType(Kind::Any),
                              .role = role,
                              .storage = mapStorage(),
                              .origin = Origin::Undeclared});
}

Box ValueReader::read(TypeId type, const Value& value)
{
    m_current = type;
    const ConvertHooks& all = m_reading.hooks;
    return makeBox(m_registry.schema()[type].type, value,
                   {.entity = all.entity, .rounded = all.rounded, .allocating = all.allocating});
}

void ValueReader::store(Entity entity, TypeId type, const Node& value, Value& extra)
{
    m_current = type;
    m_extra = &extra;
    m_reading.store(entity, type, value);
}

void ValueReader::keepUnknownField(const FieldPath& path, const Value& member)
{
    const TypeInfo& info = m_registry.schema()[m_current];
    Value* place = &(*m_extra)[info.name];
    for (const std::string& step : path)
        place = &(*place)[step];
    *place = member;
    const Type& owner = *typeAt(*info.type, std::span(path).first(path.size() - 1));
    m_reading.warn(fieldSubject(info.name, path) + " is not a declared field, so it is kept but not used" +
                   suggestion(path.back(), namesOf(owner.fields)));
}

Entity ValueReader::reference(const Value& id)
{
    if (const auto* text = id.as<std::string>(); text && text->starts_with('?'))
        return m_reading.unresolved(text->substr(1));
    const Entity entity = toEntity(id);
    if (std::ranges::binary_search(m_withoutId, entity)) {
        m_reading.warn(
            "reference without id",
            "a reference to " + toText(entity) +
                " leads to an entity that has no id in the file and was given that one; give it an id to be sure");
    }
    if (entity.isPlaceholder() || m_registry.isAlive(entity))
        return entity;
    m_registry.retire(entity);
    // Its index is in use by an earlier generation, which would one day count up to it.
    if (m_registry.entityAt(entity.index).generation < entity.generation)
        return m_reading.unresolved(toText(entity));
    return entity;
}

void ValueReader::noteDefaults(const Type& type)
{
    for (const Field& field : type.fields) {
        noteReferences(field.initial);
        noteDefaults(*field.type);
    }
    if (type.element)
        noteDefaults(*type.element);
}

void ValueReader::noteReferences(const Value& value)
{
    if (const auto* entity = value.as<Entity>()) {
        m_registry.retire(*entity);
    } else if (const auto* list = value.as<Value::List>()) {
        for (const Value& element : *list)
            noteReferences(element);
    } else if (const auto* object = value.as<Value::Object>()) {
        for (const auto& member : *object)
            noteReferences(member.second);
    }
}

Entity ValueReader::createWithoutId()
{
    return m_withoutId.emplace_back(m_registry.createBare());
}

} // namespace orrery::detail
