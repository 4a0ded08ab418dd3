#include "plugins/flecs/ExtractText.h"

#include "ecs/base/Text.h"
#include "plugins/flecs/EntityPaths.h"

#include <algorithm>

namespace flecs {

using namespace orrery;

namespace {

constexpr Node unreflectedValue;

} // namespace

ExtractText::ExtractText(Reading& reading, MendedJson& json, Extract kind) : m_reading(reading), m_json(json)
{
    if (kind == Extract::QueryResult)
        gatherResults();
    else
        gatherEntities();
}

void ExtractText::gatherResults()
{
    const JsonParts* unmended = m_json.outline().topLevelList("results");
    if (!unmended)
        throw PathError({"results"}, "expected a list");
    if (!unmended->values.empty())
        m_json.mend(unmended->values.front().offset);
    const JsonText& text = m_json.outline();
    const JsonParts* list = text.topLevelList("results");
    const std::span<const TextSpan> results = list ? list->values : std::span<const TextSpan>();
    const TextSpan file = spanBetween(skipBlanks(text.text(), 0), text.text().size());
    m_termIds = text.memberOf(text.root(), "ids");
    const auto hasTableKey = [&](std::string_view key) { return !results.empty() && member(results.front(), key); };
    m_isFlecs3 = m_termIds || std::ranges::any_of(std::array{"entities", "ids", "values"}, hasTableKey);
    m_reading.attempt(
        file, [] { return FieldPath{"the description of the fields"}; },
        [&] {
            gatherSchemas(file);
            gatherFieldInfo();
        });
    if (m_fields.empty() && !m_termIds && (hasTableKey("fields") || (m_isFlecs3 && !hasTableKey("ids"))))
        throw Error("this is a Flecs query result that does not name its components; write it with "
                    "serialize_field_info or serialize_table set, or add field_info=true or table=true to the request");
    for (std::size_t i = 0; i < results.size(); ++i) {
        m_reading.reach(Reading::Pass::Survey, results[i].offset);
        m_reading.attempt(
            results[i], [i] { return FieldPath{"results", std::to_string(i)}; },
            [&] { m_isFlecs3 ? gatherTable(results[i]) : gatherMatch(results[i]); });
    }
    for (const OffsetError& flaw : text.root().flaws)
        m_reading.reportDamage(flaw);
}

void ExtractText::gatherEntities()
{
    m_json.mend(0);
    const ObjectRun run = objectsIn(m_json.outline());
    m_isFlecs3 = !run.objects.empty() && member(run.objects.front(), "path");
    for (std::size_t i = 0; i < run.objects.size(); ++i) {
        m_reading.reach(Reading::Pass::Survey, run.objects[i].offset);
        m_reading.attempt(
            run.objects[i], [i] { return FieldPath{"entity " + std::to_string(i + 1)}; },
            [&] { gatherEntity(run.objects[i]); });
    }
    if (run.end < m_json.outline().text().size())
        m_reading.reportDamage({run.end, "expected an entity, which begins with '{'"}, "the rest");
}

void ExtractText::gatherFieldInfo()
{
    const JsonText& text = m_json.outline();
    for (const TextSpan span : elements(text.memberOf(text.root(), "field_info"))) {
        const Node& info = m_json.read(span);
        const Node* id = info.find("id");
        const Node* schema = info.find("schema");
        m_fields.push_back({std::string(id ? id->text : ""), info.find("not") != nullptr, info.find("type") != nullptr,
                            schema != nullptr});
        const auto pair = EntityPaths().splitPair(m_fields.back().id);
        if (schema)
            m_schemas[pair ? pair->first : m_fields.back().id] = schema->toValue();
    }
}

void ExtractText::gatherSchemas(TextSpan object)
{
    const Span schemas = member(object, "type_info");
    for (const auto& [type, schema] : members(schemas && spelling(*schemas).starts_with('{') ? schemas : Span()))
        m_schemas[type] = m_json.read(schema).toValue();
}

void ExtractText::gatherMatch(TextSpan result)
{
    const Span lists = member(result, "fields");
    if (!lists) {
        gatherEntity(result);
        return;
    }
    std::ignore = m_json.read(result);
    // A query that has no $this matches no entity, and has only sources.
    std::vector<Row*> matched;
    if (member(result, "name") || member(result, "id"))
        matched.push_back(&rowOf(result));
    gatherFields(*lists, matched);
}

void ExtractText::gatherTable(TextSpan result)
{
    std::ignore = m_json.read(result);
    const Span parentPath = member(result, "parent");
    const std::string parent = parentPath ? textAt(*parentPath) : std::string();
    const std::vector<TextSpan> ids = elements(member(result, "entity_ids"));
    std::vector<Row*> matched;
    for (const TextSpan entity : elements(member(result, "entities"))) {
        const bool isNamed = spelling(entity).starts_with('"');
        const std::string name = isNamed ? textAt(entity) : std::string();
        RowHead head{.offset = entity.offset, .parent = parent, .name = name};
        if (!isNamed || matched.size() < ids.size())
            head.id = idIn(m_json.read(isNamed ? ids[matched.size()] : entity));
        matched.push_back(&rowFor(head));
    }
    gatherFields(result, matched);
}

void ExtractText::gatherFields(TextSpan lists, std::span<Row* const> matched)
{
    const Span ownIds = member(lists, "ids");
    const std::vector<TextSpan> ids = elements(ownIds ? ownIds : m_termIds);
    const std::vector<TextSpan> isSet = elements(member(lists, "is_set"));
    const std::vector<TextSpan> sources = elements(member(lists, "sources"));
    const std::vector<TextSpan> values = elements(member(lists, "values"));
    const std::size_t count = m_isFlecs3 && !ids.empty() ? ids.size() : m_fields.size();
    if (values.size() > count)
        throw PathError({}, "there are " + std::to_string(values.size()) + " values for " + std::to_string(count) +
                                " fields");
    for (std::size_t field = 0; field < count; ++field) {
        const auto in = [field](const std::vector<TextSpan>& list) {
            return field < list.size() ? list[field] : Span();
        };
        const bool isExcluded = !m_isFlecs3 && m_fields[field].isExcluded;
        if (isExcluded || spelling(in(isSet).value_or(TextSpan())) == "false")
            continue;
        const Span value = in(values);
        if (const TextSpan source = in(sources).value_or(TextSpan()); spelling(source).starts_with('"')) {
            const std::string path = textAt(source);
            const Item item = itemFor(field, in(ids), value);
            if (!matched.empty() && path != item.key)
                m_reading.warn("what the query found on a prefab, a parent or another source is shown on that entity, "
                               "and not on the one that it matched");
            add(rowAt(path, source.offset), item);
            continue;
        }
        // Flecs 3 has a list of values for a whole table.
        const bool isColumn = m_isFlecs3 && value && spelling(*value).starts_with('[');
        const std::vector<TextSpan> column = elements(isColumn ? value : Span());
        for (std::size_t i = 0; i < matched.size() && (!isColumn || i < column.size()); ++i)
            add(*matched[i], itemFor(field, in(ids), isColumn ? column[i] : value));
    }
}

ExtractText::Item ExtractText::itemFor(std::size_t field, Span id, Span value)
{
    // With serialize_table, Flecs 3 lists a table's own ids, to which the fields do not correspond.
    Field info = field < m_fields.size() ? m_fields[field] : Field();
    Item item = id && spelling(*id).starts_with('[') ? itemNamedBy(*id) : Item{info.id};
    if (m_isFlecs3 && item.key != info.id)
        info = {};
    // A value that Flecs does not write is 0, which may also be a value.
    if (value && (spelling(*value) != "0" || info.isReflected))
        item.value = value;
    item.isOpaque = !item.value && info.hasData;
    return item;
}

ExtractText::Item ExtractText::itemNamedBy(TextSpan id)
{
    const std::vector<TextSpan> parts = elements(id);
    if (parts.empty() || parts.size() > 2)
        throw PathError({"ids"}, "an id is a list of one path, or of a relationship and its target");
    Item item{textAt(parts.front())};
    if (parts.size() == 2)
        item.target = textAt(parts.back());
    return item;
}

void ExtractText::gatherEntity(TextSpan entity)
{
    std::ignore = m_json.read(entity).require(Node::Form::Object);
    if (m_isFlecs3) {
        gatherFlecs3Entity(entity);
        return;
    }
    gatherSections(entity, rowOf(entity));
    for (const auto& [path, sections] : members(member(entity, "inherited")))
        gatherSections(sections, rowAt(path, sections.offset));
}

void ExtractText::gatherFlecs3Entity(TextSpan entity)
{
    const Span path = member(entity, "path");
    if (!path)
        ObjectReader::throwMissing("path");
    Row& row = rowAt(textAt(*path), entity.offset);
    const std::vector<TextSpan> ids = elements(member(entity, "ids"));
    const std::vector<TextSpan> values = elements(member(entity, "values"));
    const std::vector<TextSpan> schemas = elements(member(entity, "type_info"));
    if (values.empty() && !ids.empty())
        m_reading.warn("the file has no values, so components look like tags; write it with serialize_values set");
    for (std::size_t i = 0; i < ids.size(); ++i) {
        Item item = itemFor(i, ids[i], i < values.size() ? values[i] : Span());
        if (i < schemas.size())
            m_schemas[item.key] = m_json.read(schemas[i]).toValue();
        add(row, std::move(item));
    }
    for (const TextSpan base : elements(member(entity, "is_a"))) {
        gatherFlecs3Entity(base);
        add(row, {"flecs.core.IsA", textAt(member(base, "path").value_or(base))});
    }
}

void ExtractText::gatherSections(TextSpan object, Row& row)
{
    gatherSchemas(object);
    for (const TextSpan tag : elements(member(object, "tags")))
        add(row, {textAt(tag)});
    for (const auto& [relationship, targets] : members(member(object, "pairs"))) {
        for (const TextSpan target : spelling(targets).starts_with('[') ? elements(targets) : std::vector{targets})
            add(row, {relationship, textAt(target)});
    }
    for (const auto& [type, value] : members(member(object, "components")))
        add(row, {type, {}, value});
}

void ExtractText::add(Row& row, Item item)
{
    const auto pair = EntityPaths().splitPair(item.key);
    const bool isWildcard = pair && (pair->second == "*" || pair->second == "_");
    if (item.key.empty() || isWildcard ||
        (pair ? isInHead(pair->first, pair->second) : isInHead(item.key, item.target)))
        return;
    m_reading.spend(2 * (sizeof(Item) + item.key.size()));
    if (m_added.emplace(&row, item.key, item.target).second)
        row.items.push_back(std::move(item));
}

ExtractText::Row& ExtractText::rowOf(TextSpan result)
{
    return rowFor(headOf(m_json.read(result), result.offset));
}

ExtractText::Row& ExtractText::rowFor(const RowHead& head)
{
    const std::string number = std::to_string(head.id.value_or(0));
    const std::string path =
        head.name.empty() ? '#' + number : std::string(head.parent) + '\n' + std::string(head.name);
    m_reading.spend(sizeof(Row) + (2 * path.size()));
    Row*& row = m_byPath[path];
    if (!row)
        row = &m_rows.emplace_back(Row{.offset = head.offset, .name = std::string(head.name)});
    if (!head.parent.empty())
        row->parent = head.parent;
    if (head.id)
        row->id = head.id;
    if (const Value* version = head.rest.find("version"))
        row->version = *version;
    return *row;
}

ExtractText::Row& ExtractText::rowAt(std::string_view path, std::size_t offset)
{
    const std::string_view parent = parentPathOf(path);
    const std::string name = lastNameIn(path);
    const bool mayBeId = m_isFlecs3 || name.starts_with('#');
    const auto id = mayBeId ? detail::parseExactly<std::uint64_t>(name.substr(m_isFlecs3 ? 0 : 1)) : std::nullopt;
    if (name.empty())
        throw PathError({}, "a path needs a name");
    return rowFor({.offset = offset, .parent = parent, .name = id ? std::string_view() : name, .id = id});
}

ExtractText::Span ExtractText::member(TextSpan object, std::string_view key) const
{
    return m_json.outline().memberOf(object, key);
}

std::vector<TextSpan> ExtractText::elements(Span list) const
{
    if (!list)
        return {};
    if (!spelling(*list).starts_with('['))
        throw OffsetError(list->offset, "expected a list");
    return m_json.outline().partsOf(*list).values;
}

std::vector<std::pair<std::string, TextSpan>> ExtractText::members(Span object)
{
    if (object && !spelling(*object).starts_with('{'))
        throw OffsetError(object->offset, "expected an object");
    const JsonParts parts = object ? m_json.outline().partsOf(*object) : JsonParts();
    std::vector<std::pair<std::string, TextSpan>> found;
    found.reserve(parts.keys.size());
    for (std::size_t i = 0; i < parts.keys.size(); ++i)
        found.emplace_back(textAt(parts.keys[i]), parts.values[i]);
    return found;
}

std::string ExtractText::textAt(TextSpan span)
{
    const Node& node = m_json.read(span);
    if (node.form != Node::Form::Text)
        throw OffsetError(span.offset, "expected text");
    return std::string(node.text);
}

void ExtractText::walk(Reading::Pass pass, RowVisitor& visitor)
{
    for (const Row& row : m_rows) {
        m_reading.reach(pass, row.offset);
        visitor.beginRow({row.offset, row.parent, row.name, row.id,
                          row.version.isNull() ? Value() : Value::Object{{"version", row.version}}});
        for (const Item& item : row.items) {
            const TextSpan span = item.value.value_or(spanBetween(row.offset, row.offset));
            const auto visit = [&] {
                const Node* absent = item.isOpaque ? &unreflectedValue : nullptr;
                visitor.addItem({item.key, item.target, item.value ? &m_json.read(span) : absent, span.offset,
                                 m_json.has(Mend::Cause::Broken, span)});
            };
            if (pass == Reading::Pass::Fill)
                m_reading.attempt(span, [&] { return FieldPath{item.key}; }, visit);
            else
                succeeds(visit);
        }
        visitor.endRow();
    }
    if (pass == Reading::Pass::Fill)
        m_json.report(m_reading);
}

} // namespace flecs
