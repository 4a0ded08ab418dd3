#include "ecs/serial/detail/ValueReader.h"

#include "ecs/detail/Text.h"
#include "ecs/reflect/Convert.h"

#include <algorithm>

namespace orrery::detail {
namespace {

/// Names a field without list positions, so that a long list gives one warning.
std::string fieldSubject(std::string name, const FieldPath& path)
{
    for (const std::string& step : path)
        name += parseExactly<std::size_t>(step) ? "[]" : '.' + step;
    return name;
}

} // namespace

TypeId ValueReader::typeNamed(const std::string& name, Role role)
{
    const Schema& schema = m_registry.schema();
    if (const std::optional<TypeId> type = schema.find(name, role))
        return *type;
    // A resource or an event may take its fields from a component's declaration.
    if (const std::optional<TypeId> component = schema.find(name);
        component && schema[*component].origin != Origin::Undeclared)
        return m_registry.declareType({name, schema[*component].type, role});
    std::vector<std::string> names;
    for (const TypeId type : schema.withRole(role)) {
        if (schema[type].origin != Origin::Undeclared)
            names.push_back(schema[type].name);
    }
    m_log.warn("the " + roleName(role) + ' ' + inQuotes(name) + " is not declared, so its values are kept as they are" +
               suggestion(name, names));
    return m_registry.declareType({.name = name,
                                   .type = primitiveType(Kind::Any),
                                   .role = role,
                                   .storage = mapStorage(),
                                   .origin = Origin::Undeclared});
}

Box ValueReader::read(TypeId type, const Value& value, Value* extra)
{
    const TypeInfo& info = m_registry.schema()[type];
    ConvertHooks hooks;
    hooks.entity = [this](const Value& id) { return reference(id); };
    hooks.rounded = [&](const FieldPath& path, const Value& given, const Value& stored) {
        const std::string field = fieldSubject(info.name, path);
        m_log.warn("rounded " + field, field + " cannot hold " + numberText(given) + " exactly, and holds " +
                                           numberText(stored) + "; its other values are rounded likewise");
    };
    if (extra) {
        hooks.unknownField = [&](const FieldPath& path, const Value& member) {
            Value* place = &(*extra)[info.name];
            for (const std::string& step : path)
                place = &(*place)[step];
            *place = member;
            std::vector<std::string> names;
            for (const Field& field : typeAt(*info.type, std::span(path).first(path.size() - 1))->fields)
                names.push_back(field.name);
            m_log.warn(fieldSubject(info.name, path) + " is not a declared field, so it is kept but not used" +
                       suggestion(path.back(), names));
        };
    }
    return makeBox(info.type, value, hooks);
}

Entity ValueReader::reference(const Value& id)
{
    if (const auto* text = id.as<std::string>(); text && text->starts_with('?'))
        return unresolved(text->substr(1));
    const Entity entity = toEntity(id);
    if (std::ranges::binary_search(m_withoutId, entity)) {
        m_log.warn(
            "reference without id",
            "a reference to " + toText(entity) +
                " leads to an entity that has no id in the file and was given that one; give it an id to be sure");
    }
    if (entity.isPlaceholder() || m_registry.isAlive(entity))
        return entity;
    m_registry.retire(entity);
    // Its index is in use by an earlier generation, which would one day count up to it.
    if (m_registry.entityAt(entity.index).generation < entity.generation)
        return unresolved(toText(entity));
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

Entity ValueReader::unresolved(const std::string& text)
{
    const auto [entry, added] = m_unresolved.try_emplace(text);
    if (added)
        entry->second = m_registry.editInfo().addUnresolved(text);
    return entry->second;
}

} // namespace orrery::detail
