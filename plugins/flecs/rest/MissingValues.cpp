#include "plugins/flecs/rest/MissingValues.h"

#include "ecs/json/JsonText.h"
#include "ecs/runtime/NoteEdits.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/Notes.h"

#include <set>

namespace flecs {

using namespace orrery;

namespace {

class ValueGaps {
public:
    ValueGaps(GameRows& rows, const QueryPages::Schemas& schemas) : m_rows(rows)
    {
        for (const GameRow& row : rows.own()) {
            if (!row.lacksValues)
                continue;
            const Value& value = m_open[row.id] = row.read();
            const Value* components = value.find("components");
            if (!components || !components->as<Value::Object>())
                continue;
            for (const auto& [key, held] : *components->as<Value::Object>()) {
                if (held.isNull() && isReflected(key, schemas) && rows.idOf(key))
                    m_gaps[key].insert(row.id);
            }
        }
    }

    /// One query for each type that many lack.
    void fillByType(QueryPages& pages, const std::stop_token& stop)
    {
        constexpr std::size_t few = 6;
        std::vector<std::string> keys;
        std::vector<RowQuery> queries;
        for (const auto& [key, holders] : m_gaps) {
            if (holders.size() > few) {
                keys.push_back(key);
                queries.push_back({.terms = idOf(key).ownTerm(), .form = RowQuery::Form::Fields, .mayBeRefused = true});
            }
        }
        const std::vector<QueryPages::Rows> answers = pages.read(queries, stop);
        for (std::size_t i = 0; i < keys.size(); ++i) {
            for (const GameRow& match : answers[i]) {
                Value row = match.read();
                const auto* values = row["fields"]["values"].as<Value::List>();
                if (values && !values->empty() && m_gaps[keys[i]].erase(match.id) != 0)
                    m_open[match.id]["components"][keys[i]] = values->front();
            }
        }
    }

    /// One request for each value, as far as that is quick.
    std::vector<UnreadValue> fillOneByOne(RestClient& client, const std::stop_token& stop)
    {
        constexpr std::size_t mostOfOneType = 60;
        std::vector<UnreadValue> asked;
        std::vector<UnreadValue> unread;
        std::vector<Call> calls;
        for (const auto& [key, holders] : m_gaps) {
            const GameRow* relationship = m_rows.pairIn(key).first;
            const std::string typeName = relationship ? relationshipTypeName(relationship->path()) : key;
            const bool asks = holders.size() <= mostOfOneType;
            for (const std::uint64_t id : holders) {
                (asks ? asked : unread).push_back({id, key, typeName, asks});
                if (asks)
                    calls.push_back({"GET", "component/#" + std::to_string(id), {{"component", idOf(key).text()}}});
            }
        }
        const std::vector<Reply> replies = client.sendAll(calls, stop);
        for (std::size_t i = 0; i < asked.size(); ++i) {
            Value& components = m_open[asked[i].entity]["components"];
            if (replies[i].status != 200)
                components.take(asked[i].key); // It has lost that since, or is gone.
            else if (std::optional<Value> value = wholeValueIn(replies[i]))
                components[asked[i].key] = std::move(*value);
            else
                unread.push_back(asked[i]);
        }
        return unread;
    }

    void writeRows() const
    {
        for (const auto& [id, value] : m_open)
            m_rows.withId(id)->write(value);
    }

private:
    [[nodiscard]] GameId idOf(const std::string& key) const { return m_rows.idOf(key).value_or(GameId()); }

    /// A pair has the type of either half. Flecs 4.0 lists it under its own key.
    [[nodiscard]] bool isReflected(const std::string& key, const QueryPages::Schemas& schemas) const
    {
        const auto [first, second] = m_rows.pairIn(key);
        return schemas.contains(key) ||
               (first && second && (schemas.contains(first->path()) || schemas.contains(second->path())));
    }

    /// Flecs answers 200 with as much as it had written.
    static std::optional<Value> wholeValueIn(const Reply& reply)
    {
        try {
            return JsonText(reply.body).parse();
        } catch (const Error&) {
            return std::nullopt;
        }
    }

    GameRows& m_rows;
    std::map<std::uint64_t, Value> m_open;                 // The rows that are being filled.
    std::map<std::string, std::set<std::uint64_t>> m_gaps; // Who lacks the value of each key.
};

} // namespace

std::vector<UnreadValue> readMissingValues(GameRows& rows, RestClient& client, QueryPages& pages,
                                           const std::stop_token& stop)
{
    ValueGaps gaps(rows, pages.schemas());
    gaps.fillByType(pages, stop);
    std::vector<UnreadValue> unread = gaps.fillOneByOne(client, stop);
    gaps.writeRows();
    return unread;
}

void noteUnreadValues(Registry& world, const std::vector<UnreadValue>& unread)
{
    if (unread.empty())
        return;
    std::unordered_map<std::string, Entity> byId;
    world.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
        byId.emplace(idText(world, world.entityAt(index)), world.entityAt(index));
    });
    for (const UnreadValue& value : unread) {
        const Entity entity = byId[std::to_string(value.entity)];
        const std::optional<TypeId> component = world.schema().find(value.typeName);
        const bool isHeld = component && world.hasType(entity, *component);
        const std::optional<TypeId> type = isHeld ? component : world.schema().find(value.typeName, Role::Resource);
        if (!type)
            continue;
        const std::string message =
            value.isCertain
                ? "Flecs cannot write this " + value.key + ": an enum or bitmask in it has a value with no constant"
                : "this " + value.key + " was not read: too many hold an enum or bitmask value with no constant";
        const Entity holder = isHeld ? entity : Entity();
        for (const Note& note : notesOf(world, holder)) {
            if (note.type == value.typeName && note.field.empty()) // That the reader found null there.
                removeNote(world, holder, note);
        }
        const Ref held = isHeld ? world.valueOf(entity, *type) : world.resourceValue(*type);
        addNotes(world, holder, {{.message = message, .type = value.typeName, .held = held.read()}});
    }
}

} // namespace flecs
