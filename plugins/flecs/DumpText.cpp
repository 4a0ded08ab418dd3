#include "plugins/flecs/DumpText.h"

#include "ecs/detail/Text.h"
#include "plugins/flecs/QuickJson.h"
#include "plugins/flecs/RowsAhead.h"

namespace flecs {

using namespace orrery;

namespace {

std::uint64_t idIn(const Node& node)
{
    const bool isPlain = node.form == Node::Form::Integer && static_cast<std::int64_t>(node.bits) >= 0;
    return isPlain ? node.bits : Record::convert<std::uint64_t>(node.toValue());
}

void requireTexts(const Node& list)
{
    std::size_t position = 0;
    for (const Node& element : list.require(Node::Form::List)) {
        if (element.form != Node::Form::Text)
            underPath(std::to_string(position), [&] { element.require(Node::Form::Text); });
        ++position;
    }
}

void readHeadMember(const Node& member, RowHead& head)
{
    if (member.key == "name") {
        head.name = member.require(Node::Form::Text).text;
    } else if (member.key == "id") {
        head.id = idIn(member);
    } else if (member.key == "parent") {
        head.parent = member.require(Node::Form::Text).text;
    } else if (member.key == "components") {
        member.require(Node::Form::Object);
    } else if (member.key == "tags") {
        requireTexts(member);
    } else if (member.key == "pairs") {
        for (const Node& targets : member.require(Node::Form::Object)) {
            if (targets.form != Node::Form::Text)
                underPath(targets.key, [&] { requireTexts(targets); });
        }
    } else {
        head.rest[member.key] = member.toValue();
    }
}

/// Checks the form of the whole row too.
RowHead headOf(const Node& row, std::size_t offset)
{
    RowHead head{.offset = offset, .parent = {}, .name = {}, .id = {}, .rest = {}};
    row.require(Node::Form::Object).requireDistinctKeys();
    for (const Node& member : row) {
        if (member.form != Node::Form::Null)
            underPath(member.key, [&] { readHeadMember(member, head); });
    }
    if (head.name.empty() && !head.id)
        Record::throwMissing("name");
    if (const auto index =
            head.name.starts_with('#') ? detail::parseExactly<std::uint64_t>(head.name.substr(1)) : std::nullopt) {
        head.id = head.id.value_or(*index);
        head.name = {};
    }
    return head;
}

void requireSound(const JsonParts& parts)
{
    if (!parts.flaws.empty())
        throw OffsetError(parts.flaws.front().offset(), parts.flaws.front().what());
}

} // namespace

DumpText::DumpText(Reading& reading)
    : m_reading(reading), m_text(reading.text()),
      // Flecs 4.0 escapes a dot in a path with a single backslash, which JSON does not allow.
      m_reader(m_text, reading.makeTree(), makeQuickParser(), JsonReader::Escapes::AllowBackslashDot)
{
    if (const JsonParts* results = m_text.topLevelList("results"))
        m_results = results->values;
    m_hasTables = !m_results.empty() &&
                  (m_text.memberOf(m_results.front(), "entities") || m_text.memberOf(m_results.front(), "ids")) &&
                  !m_text.memberOf(m_results.front(), "name");
}

void DumpText::walk(Reading::Pass pass, RowVisitor& visitor)
{
    m_pass = pass;
    RowsAhead ahead(m_text.text(), m_hasTables ? std::span<const TextSpan>() : m_results);
    for (m_position = 0; m_position < m_results.size(); ++m_position) {
        m_reading.reach(pass, m_results[m_position].offset);
        if (m_hasTables)
            walkTable(m_results[m_position], visitor);
        else
            walkRow(m_results[m_position], ahead.next(), visitor);
    }
}

template <class Work>
bool DumpText::attempt(TextSpan span, std::initializer_list<std::string_view> steps, const Work& work)
{
    const auto name = [&] {
        FieldPath path{"results", std::to_string(m_position)};
        path.insert(path.end(), steps.begin(), steps.end());
        return path;
    };
    if (m_pass == Reading::Pass::Fill)
        return m_reading.attempt(span, name, work);
    try {
        work();
        return true;
    } catch (const OffsetError&) {
        return false;
    } catch (const PathError&) {
        return false;
    }
}

void DumpText::walkRow(TextSpan span, const Node* row, RowVisitor& visitor)
{
    RowHead head;
    if (!attempt(span, {}, [&] {
            row = row ? row : &m_reader.read(span);
            head = headOf(*row, span.offset);
        }))
        return;
    visitor.beginRow(head);
    walkItems(*row, span.offset, visitor);
    visitor.endRow();
}

/// In a fixed order, whatever that of the keys.
void DumpText::walkItems(const Node& row, std::size_t offset, RowVisitor& visitor)
{
    const auto add = [&](const Node& section, const RowItem& item) {
        try {
            visitor.addItem(item);
        } catch (const PathError&) {
            const std::size_t place = m_text.offsetOf({std::string(section.key), std::string(item.key)}, offset);
            attempt({static_cast<std::uint32_t>(place), 0}, {section.key, item.key}, [] { throw; });
        }
    };
    if (const Node* tags = row.find("tags")) {
        for (const Node& tag : *tags)
            add(*tags, {tag.text});
    }
    if (const Node* pairs = row.find("pairs")) {
        for (const Node& targets : *pairs) {
            if (targets.form == Node::Form::Text)
                add(*pairs, {targets.key, targets.text});
            for (const Node& target : targets)
                add(*pairs, {targets.key, target.text});
        }
    }
    if (const Node* components = row.find("components")) {
        for (const Node& component : *components)
            add(*components, {component.key, {}, &component});
    }
}

void DumpText::walkTable(TextSpan span, RowVisitor& visitor)
{
    JsonParts entities;
    std::vector<TableColumn> columns;
    std::string parent;
    const auto readTable = [&] {
        const JsonParts table = m_text.partsOf(span);
        requireSound(table);
        entities = listIn(table, "entities");
        columns = columnsOf(table, entities.values.size());
        if (const std::optional<TextSpan> path = m_text.memberOf(table, "parent"))
            underPath("parent", [&] { parent = m_reader.read(*path).require(Node::Form::Text).text; });
    };
    if (!attempt(span, {}, readTable))
        return;
    for (std::size_t i = 0; i < entities.values.size(); ++i) {
        RowHead head{.offset = entities.values[i].offset, .parent = parent, .name = {}, .id = {}, .rest = {}};
        const auto readEntity = [&] {
            const Node& entity = m_reader.read(entities.values[i]);
            head.name = entity.text;
            if (entity.text.empty())
                head.id = idIn(entity);
        };
        const std::string position = std::to_string(i);
        m_reading.reach(m_pass, span.offset + (span.size * i / entities.values.size()));
        if (!attempt(entities.values[i], {"entities", position}, readEntity))
            continue;
        const std::string label = head.id ? '#' + std::to_string(*head.id) : std::string(head.name);
        visitor.beginRow(head);
        for (const TableColumn& column : columns) {
            const TextSpan value = column.values ? column.values->values[i] : entities.values[i];
            attempt(value, {label, column.key}, [&] {
                visitor.addItem(
                    {column.key, column.target, column.values ? &m_reader.read(value) : nullptr, value.offset});
            });
        }
        visitor.endRow();
    }
}

std::vector<DumpText::TableColumn> DumpText::columnsOf(const JsonParts& table, std::size_t entityCount)
{
    const JsonParts ids = listIn(table, "ids");
    const JsonParts values = listIn(table, "values");
    if (values.form == JsonParts::Form::List && values.values.size() != ids.values.size())
        throw PathError({"values"}, "there are " + std::to_string(values.values.size()) + " for " +
                                        std::to_string(ids.values.size()) + " ids");
    std::vector<TableColumn> columns;
    for (std::size_t i = 0; i < ids.values.size(); ++i) {
        const Node& id = m_reader.read(ids.values[i]);
        underPath("ids", [&] { underPath(std::to_string(i), [&] { requireTexts(id); }); });
        if (id.count != 1 && id.count != 2)
            throw PathError({"ids", std::to_string(i)},
                            "an id is a list of one path, or of a relationship and its target");
        TableColumn column{std::string(id.begin()->text), {}, {}};
        if (id.count == 2)
            column.target = (++id.begin())->text;
        if (!values.values.empty() && m_text.text(values.values[i]).starts_with('[')) {
            column.values = m_text.partsOf(values.values[i]);
            requireSound(*column.values);
        }
        if (column.values && column.values->values.size() != entityCount)
            throw PathError({"values", std::to_string(i)}, "there are " + std::to_string(column.values->values.size()) +
                                                               " for " + std::to_string(entityCount) + " entities");
        // The table says both in other ways too.
        if (column.key != "flecs.core.ChildOf" &&
            (column.key != "flecs.core.Identifier" || column.target != "flecs.core.Name"))
            columns.push_back(std::move(column));
    }
    // Each entity must be given each tag, however briefly the table says so. That costs more time than memory.
    constexpr std::size_t costOfCell = 4;
    m_reading.spend(costOfCell * columns.size() * entityCount);
    return columns;
}

JsonParts DumpText::listIn(const JsonParts& table, std::string_view key) const
{
    if (table.form != JsonParts::Form::Object)
        throw PathError({}, "expected an object");
    const std::optional<TextSpan> value = m_text.memberOf(table, key);
    if (!value && key == "entities")
        Record::throwMissing(key);
    JsonParts list = value ? m_text.partsOf(*value) : JsonParts();
    requireSound(list);
    if (value && list.form != JsonParts::Form::List)
        throw PathError({std::string(key)}, "expected a list");
    return list;
}

} // namespace flecs
