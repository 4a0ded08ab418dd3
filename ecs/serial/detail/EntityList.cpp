#include "ecs/serial/detail/EntityList.h"

#include "ecs/base/Text.h"
#include "ecs/runtime/NoteEdits.h"

namespace orrery::detail {

EntityList::EntityList(Reading& reading, ValueReader& values)
    : m_reading(reading), m_registry(reading.registry()), m_values(values), m_reader(reading.text(), reading.makeTree())
{
    if (const JsonParts* list = reading.text().topLevelList("entities"))
        m_entries = list->values;
}

void EntityList::createThoseWithIds()
{
    m_reading.spend(m_entries.size() * sizeof(Entity));
    m_ids.resize(m_entries.size());
    for (m_position = 0; m_position < m_entries.size(); ++m_position) {
        const TextSpan entry = m_entries[m_position];
        m_reading.reach(Reading::Pass::Survey, entry.offset);
        if (!m_reading.attempt(entry, [this] { return pathOfEntry(); }, [&] { create(entry); }))
            m_leftOut.insert(m_position);
    }
}

void EntityList::create(TextSpan entry)
{
    const JsonText& text = m_reading.text();
    const std::optional<TextSpan> id = text.memberOf(entry, "id");
    if (!id)
        return;
    const std::optional<EntityIndex> index = parseExactly<EntityIndex>(text.text(*id));
    const Value given = index ? Value(*index) : m_reader.read(*id).toValue();
    if (given.isNull())
        return;
    underPath("id", [&] {
        const Entity entity = toEntity(given);
        if (m_reading.goesPastDamage() && m_registry.hasAt(intrinsic::alive, entity.index)) {
            m_repeated[m_position] = entity;
            return;
        }
        m_registry.createAt(entity);
        m_ids[m_position] = entity;
    });
}

void EntityList::createTheRest()
{
    for (m_position = 0; m_position < m_ids.size(); ++m_position) {
        if (m_ids[m_position].isNull() && !m_leftOut.contains(m_position))
            m_ids[m_position] = m_values.createWithoutId();
    }
}

void EntityList::fill()
{
    m_reading.onMisfit = [this](const PathError& misfit) {
        m_reading.warnAt("unfit " + fieldSubject(std::string(m_component), misfit.path()), [&] {
            FieldPath path{"components", std::string(m_component)};
            path.insert(path.end(), misfit.path().begin(), misfit.path().end());
            return m_reading.text().placed({std::move(path), misfit.cause() + "; the default stands in"},
                                           m_entries[m_position].offset, pathOfEntry());
        });
    };
    for (m_position = 0; m_position < m_entries.size(); ++m_position) {
        const TextSpan span = m_entries[m_position];
        const Entity entity = m_ids[m_position];
        if (entity.isNull())
            continue;
        m_reading.reach(Reading::Pass::Fill, span.offset);
        const auto readEntry = [&] {
            const Node& entry = m_reader.read(span).require(Node::Form::Object);
            entry.requireDistinctKeys();
            fillEntity(entity, entry);
        };
        if (m_reading.attempt(span, [this] { return pathOfEntry(); }, readEntry))
            m_reading.place(entity, intrinsic::alive, span.offset);
        else
            m_leftOut.insert(m_position);
    }
    m_reading.onMisfit = {};
    for (const std::size_t position : m_leftOut) {
        // Its children stay, and refer to a parent that is dead.
        const std::vector<Entity> children = m_registry.childrenOf(m_ids[position]);
        for (const Entity child : children)
            m_registry.loadParent(child, {});
        m_registry.destroy(m_ids[position]);
        for (const Entity child : children)
            m_registry.loadParent(child, m_ids[position]);
    }
}

void EntityList::fillEntity(Entity entity, const Node& entry)
{
    Value::Object rest;
    Value unknownFields;
    const Node* components = nullptr;
    for (const Node& member : entry) {
        if (member.key == "components")
            components = &member;
        else if (member.key == "source" && member.form == Node::Form::Text)
            m_reading.store(entity, intrinsic::sourceId, member);
        else if (member.key == "parent" && member.form == Node::Form::Integer)
            underPath("parent", [&] { m_reading.linkParent(entity, m_values.reference(member.toValue())); });
        else if (member.key != "id")
            underPath(member.key, [&] { rest.emplace_back(member.key, member.toValue()); });
    }
    if (!rest.empty())
        fillRest(entity, std::move(rest));
    if (components && components->form != Node::Form::Null)
        underPath("components", [&] { fillComponents(entity, *components, unknownFields); });
    if (!unknownFields.isNull()) {
        Value extra = m_registry.valueOf(entity, intrinsic::extra).read();
        extra["components"] = std::move(unknownFields);
        m_registry.addValue(entity, intrinsic::extra, m_values.read(intrinsic::extra, extra));
    }
    if (const auto repeated = m_repeated.find(m_position); repeated != m_repeated.end()) {
        const std::string message = "the file gives it the id " + toText(repeated->second) +
                                    ", whose index an earlier entity has, so it is now " + toText(entity);
        m_reading.warnAt("repeated id", [&] {
            return m_reading.text().placed({{"id"}, message}, m_entries[m_position].offset, pathOfEntry());
        });
        addNotes(m_registry, entity, {{.message = message, .given = toText(repeated->second)}});
    }
}

void EntityList::fillComponents(Entity entity, const Node& components, Value& unknownFields)
{
    components.require(Node::Form::Object).requireDistinctKeys();
    for (const Node& component : components) {
        m_component = component.key;
        underPath(component.key, [&] {
            m_values.store(entity, m_values.typeNamed(component.key, Role::Component), component, unknownFields);
        });
    }
}

void EntityList::fillRest(Entity entity, Value::Object members)
{
    ObjectReader entry(std::move(members));
    const auto set = [&](TypeId type, const Value& value) {
        m_registry.addValue(entity, type, m_values.read(type, value));
    };
    if (std::optional<std::string> name = entry.take<std::string>("name"))
        m_registry.setName(entity, std::move(*name));
    if (const std::optional<Value> source = entry.take("source"))
        underPath("source", [&] { set(intrinsic::sourceId, *source); });
    if (const std::optional<Value> parent = entry.take("parent"))
        underPath("parent", [&] { m_reading.linkParent(entity, m_values.reference(*parent)); });
    if (entry.take<bool>("definition").value_or(false))
        set(intrinsic::definition, {});
    if (entry.take<bool>("pending").value_or(false))
        m_registry.queueDestroy(entity);
    if (const Value extra = m_reading.keep(entry.rest(), "an entity", {"id", "name", "parent", "components"});
        !extra.isNull())
        set(intrinsic::extra, extra);
}

} // namespace orrery::detail
