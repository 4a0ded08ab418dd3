#include "plugins/flecs/DumpText.h"

#include "plugins/flecs/RowsAhead.h"

namespace flecs {

using namespace orrery;

namespace {

void requireTexts(const Node& list)
{
    std::size_t position = 0;
    for (const Node& element : list.require(Node::Form::List)) {
        if (element.form != Node::Form::Text)
            underPath(std::to_string(position), [&] { element.require(Node::Form::Text); });
        ++position;
    }
}

void requireSound(const JsonParts& parts)
{
    if (!parts.flaws.empty())
        throw OffsetError(parts.flaws.front().offset(), parts.flaws.front().what());
}

} // namespace

DumpText::DumpText(Reading& reading, MendedJson& json) : m_reading(reading), m_json(json)
{
    findResults();
    if (!text().root().flaws.empty())
        mend();
    m_hasTables = !m_results.empty() &&
                  (text().memberOf(m_results.front(), "entities") || text().memberOf(m_results.front(), "ids")) &&
                  !text().memberOf(m_results.front(), "name");
    m_json.isStrict = m_hasTables;
}

void DumpText::findResults()
{
    if (const JsonParts* results = text().topLevelList("results"); results && !results->values.empty())
        m_results = results->values;
}

bool DumpText::mend()
{
    if (m_results.empty() || !m_json.mend(m_results.front().offset))
        return false;
    findResults();
    return true;
}

template <class Work>
bool DumpText::attempt(TextSpan span, std::initializer_list<std::string_view> steps, const Work& work)
{
    const auto name = [&] {
        FieldPath path{"results", std::to_string(m_position)};
        path.insert(path.end(), steps.begin(), steps.end());
        return path;
    };
    return m_pass == Reading::Pass::Fill ? m_reading.attempt(span, name, work) : succeeds(work);
}

template <class Work>
void DumpText::mendingIfNeeded(const Work& work)
{
    try {
        work();
    } catch (const Error&) {
        if (!mend())
            throw;
        work();
    }
}

Value DumpText::otherMembers()
{
    ObjectReader file = m_reading.readMembersExcept("results", text(), std::bind_front(&MendedJson::read, &m_json));
    file.eachElement("results", {}); // A list was left in the text; this rejects anything else.
    return file.rest();
}

void DumpText::walk(Reading::Pass pass, RowVisitor& visitor)
{
    m_pass = pass;
    std::optional<RowsAhead> ahead;
    const TextSpan* aheadOf = nullptr; // Mending finds the rows anew.
    for (m_position = 0; m_position < m_results.size(); ++m_position) {
        m_reading.reach(pass, current().offset);
        if (m_hasTables) {
            walkTable(visitor);
            continue;
        }
        if (std::exchange(aheadOf, m_results.data()) != m_results.data() || !ahead)
            ahead.emplace(m_reading.text().text(), m_results.subspan(m_position));
        walkRow(ahead->next(), visitor);
    }
    if (pass != Reading::Pass::Fill)
        return;
    m_json.report(m_reading);
    for (const OffsetError& flaw : text().root().flaws)
        m_reading.reportDamage(flaw);
}

const Node& DumpText::readRow()
{
    if (const auto known = m_unreadableRows.find(m_position); known != m_unreadableRows.end())
        throw OffsetError(known->second);
    try {
        const Node* row = nullptr;
        mendingIfNeeded([&] { row = &m_json.read(current()); });
        return *row;
    } catch (const OffsetError& error) {
        m_unreadableRows.emplace(m_position, error);
        throw;
    }
}

void DumpText::walkRow(const Node* row, RowVisitor& visitor)
{
    RowHead head;
    const auto readHead = [&] {
        if (!row)
            row = &readRow();
        head = headOf(*row, current().offset);
    };
    if (!attempt(current(), {}, readHead))
        return;
    visitor.beginRow(head);
    if (m_pass == Reading::Pass::Fill)
        m_json.report(m_reading, current().offset + current().size);
    walkItems(*row, visitor);
    visitor.endRow();
}

/// In a fixed order, whatever that of the keys.
void DumpText::walkItems(const Node& row, RowVisitor& visitor)
{
    const bool mayBeBroken = m_json.has(Mend::Cause::Broken, current());
    const auto guarded = [&](std::initializer_list<std::string_view> steps, const auto& work) {
        try {
            work();
        } catch (const PathError&) {
            const std::size_t place = text().offsetOf(FieldPath(steps.begin(), steps.end()), current().offset);
            attempt({static_cast<std::uint32_t>(place), 0}, steps, [] { throw; });
        }
    };
    const auto eachIn = [&](std::string_view key, Node::Form form, const auto& add) {
        const Node* section = row.find(key);
        if (!section || section->form == Node::Form::Null)
            return;
        guarded({key}, [&] {
            std::size_t position = 0;
            for (const Node& part : section->require(form)) {
                const std::string number = form == Node::Form::List ? std::to_string(position++) : std::string();
                guarded({key, form == Node::Form::List ? number : part.key}, [&] { add(part); });
            }
        });
    };
    // What is broken has been reported already.
    const auto isThere = [mayBeBroken](const Node& node) { return !mayBeBroken || node.form != Node::Form::Null; };
    eachIn("tags", Node::Form::List, [&](const Node& tag) {
        if (isThere(tag))
            visitor.addItem({tag.require(Node::Form::Text).text});
    });
    eachIn("pairs", Node::Form::Object, [&](const Node& targets) {
        const auto addPair = [&](const Node& target) {
            if (isThere(target))
                visitor.addItem({targets.key, target.require(Node::Form::Text).text});
        };
        if (targets.form != Node::Form::List) {
            addPair(targets);
            return;
        }
        for (const Node& target : targets)
            guarded({"pairs", targets.key}, [&] { addPair(target); });
    });
    eachIn("components", Node::Form::Object,
           [&](const Node& component) { visitor.addItem({component.key, {}, &component, {}, mayBeBroken}); });
}

void DumpText::walkTable(RowVisitor& visitor)
{
    JsonParts entities;
    std::vector<TableColumn> columns;
    std::string parent;
    const auto readTable = [&] {
        const JsonParts table = text().partsOf(current());
        requireSound(table);
        entities = listIn(table, "entities");
        columns = columnsOf(table, entities.values.size());
        if (const std::optional<TextSpan> path = text().memberOf(table, "parent"))
            underPath("parent", [&] { parent = m_json.read(*path).require(Node::Form::Text).text; });
    };
    if (!attempt(current(), {}, [&] { mendingIfNeeded(readTable); }))
        return;
    const auto read = [this](TextSpan span) {
        const Node* node = nullptr;
        mendingIfNeeded([&] { node = &m_json.read(span); });
        return node;
    };
    for (std::size_t i = 0; i < entities.values.size(); ++i) {
        RowHead head{.offset = entities.values[i].offset, .parent = parent};
        const auto readEntity = [&] {
            const Node& entity = *read(entities.values[i]);
            head.name = entity.text;
            if (entity.text.empty())
                head.id = idIn(entity);
        };
        const std::string position = std::to_string(i);
        m_reading.reach(m_pass, current().offset + (current().size * i / entities.values.size()));
        if (!attempt(entities.values[i], {"entities", position}, readEntity))
            continue;
        const std::string label = head.id ? '#' + std::to_string(*head.id) : std::string(head.name);
        visitor.beginRow(head);
        for (const TableColumn& column : columns) {
            const TextSpan value = column.values ? column.values->values[i] : entities.values[i];
            attempt(value, {label, column.key}, [&] {
                visitor.addItem({column.key, column.target, column.values ? read(value) : nullptr, value.offset,
                                 m_json.has(Mend::Cause::Broken, value)});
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
        const Node& id = m_json.read(ids.values[i]);
        underPath("ids", [&] { underPath(std::to_string(i), [&] { requireTexts(id); }); });
        if (id.count != 1 && id.count != 2)
            throw PathError({"ids", std::to_string(i)},
                            "an id is a list of one path, or of a relationship and its target");
        TableColumn column{std::string(id.begin()->text), {}, {}};
        if (id.count == 2)
            column.target = (++id.begin())->text;
        if (!values.values.empty() && text().text(values.values[i]).starts_with('[')) {
            column.values = text().partsOf(values.values[i]);
            requireSound(*column.values);
        }
        if (column.values && column.values->values.size() != entityCount)
            throw PathError({"values", std::to_string(i)}, "there are " + std::to_string(column.values->values.size()) +
                                                               " for " + std::to_string(entityCount) + " entities");
        if (!isInHead(column.key, column.target))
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
    const std::optional<TextSpan> value = text().memberOf(table, key);
    if (!value && key == "entities")
        ObjectReader::throwMissing(key);
    JsonParts list = value ? text().partsOf(*value) : JsonParts();
    requireSound(list);
    if (value && list.form != JsonParts::Form::List)
        throw PathError({std::string(key)}, "expected a list");
    return list;
}

} // namespace flecs
