#include "plugins/flecs/rest/WorldSampler.h"

#include "plugins/flecs/BuiltInModules.h"
#include "plugins/flecs/rest/GameRows.h"

#include <set>

namespace flecs {

using namespace orrery;

namespace {

/// A game's types with the trait DontFragment, and who holds them. Before 4.1.6 rows leave them out. Since then Flecs
/// writes all rows of a table with the types of the first, and a number that it takes for a text crashes the game.
class SparseTypes {
public:
    SparseTypes(QueryPages& pages, const GameBuild& build, const std::stop_token& stop);

    /// The query that is safe for this game.
    [[nodiscard]] RowQuery everyEntity() const;

    /// Adds those that rows leave out. A row that gains a component then lacks its values.
    void complete(GameRows& rows) const;

private:
    /// A type by itself, or as a relationship.
    struct Use {
        GameId id;
        std::string path;
        bool hasData = false;
        std::vector<std::pair<std::uint64_t, std::string>> holders = {}; ///< Each with its target, for a pair.

        void addTo(GameRow& holder, const std::string& target) const;
    };

    std::vector<Use> m_uses;
    bool m_needsSplitting = false;
};

/// Of the pair that a row's first term matched.
std::string matchedTarget(const GameRow& match)
{
    Value row = match.read();
    const auto* ids = row["fields"]["ids"].as<Value::List>();
    const auto* pair = ids && !ids->empty() ? ids->front().as<Value::List>() : nullptr;
    return pair && pair->size() == 2 && pair->back().as<std::string>() ? *pair->back().as<std::string>() : "";
}

SparseTypes::SparseTypes(QueryPages& pages, const GameBuild& build, const std::stop_token& stop)
{
    for (const GameRow& type : pages.read({.terms = "flecs.core.DontFragment", .mayBeRefused = true}, stop)) {
        if (isBuiltIn(type.path()))
            continue;
        Value row = type.read();
        const bool hasData = row["components"]["flecs.core.Component"]["size"].toDouble().value_or(0) != 0;
        for (const char* target : {"", "*"})
            m_uses.push_back({{type.reference(), target}, type.path(), hasData});
    }
    if (build.writesSparseInRows()) {
        m_needsSplitting = !m_uses.empty();
        return;
    }
    std::vector<RowQuery> queries;
    queries.reserve(m_uses.size());
    for (const Use& use : m_uses)
        queries.push_back(
            {.terms = use.id.ownTerm(), .form = RowQuery::Form::Fields, .wantsValues = false, .mayBeRefused = true});
    const std::vector<QueryPages::Rows> answers = pages.read(queries, stop);
    for (std::size_t i = 0; i < m_uses.size(); ++i) {
        for (const GameRow& match : answers[i])
            m_uses[i].holders.emplace_back(match.id, m_uses[i].id.second.empty() ? "" : matchedTarget(match));
    }
}

RowQuery SparseTypes::everyEntity() const
{
    // The second term always holds. With $this as a target, Flecs takes one entity at a time instead of a table.
    return {m_needsSplitting ? "_, !flecs.core.DependsOn(flecs.core.World,$this)" : "_"};
}

void SparseTypes::complete(GameRows& rows) const
{
    for (const Use& use : m_uses) {
        for (const auto& [id, target] : use.holders) {
            if (GameRow* holder = rows.withId(id); holder && use.id.second.empty() == target.empty())
                use.addTo(*holder, target);
        }
    }
}

void SparseTypes::Use::addTo(GameRow& holder, const std::string& target) const
{
    Value row = holder.read();
    const std::string key = target.empty() ? path : '(' + path + ',' + target + ')';
    if (hasData) {
        row["components"][key] = Value();
        holder.lacksValues = true;
    } else if (target.empty()) {
        addText(row, "tags", path);
    } else {
        addText(row["pairs"], path, target);
    }
    holder.write(row);
}

/// A row has the flag "toggle|Shield" whether Shield is on or off.
void markToggledOff(GameRows& rows, QueryPages& pages, const std::stop_token& stop)
{
    constexpr std::string_view flag = "toggle|";
    std::set<std::string> flagged;
    for (const GameRow& row : rows.own()) {
        const Value value = row.text.find(flag) == std::string::npos ? Value() : row.read();
        for (const std::string& tag : textsAt(&value, "tags")) {
            if (tag.starts_with(flag))
                flagged.insert(tag.substr(flag.size()));
        }
    }
    std::vector<std::string> keys;
    std::vector<RowQuery> queries;
    for (const std::string& key : flagged) {
        if (const std::optional<GameId> id = rows.idOf(key)) {
            keys.push_back(key);
            queries.push_back({.terms = std::string(flag) + id->text() + ", !" + id->ownTerm(),
                               .form = RowQuery::Form::Fields,
                               .wantsValues = false,
                               .mayBeRefused = true, // The target of a pair may have gone since.
                               .isPaged = false});
        }
    }
    const std::vector<QueryPages::Rows> answers = pages.read(queries, stop);
    for (std::size_t i = 0; i < keys.size(); ++i) {
        for (const GameRow& match : answers[i]) {
            if (GameRow* row = rows.withId(match.id)) {
                Value value = row->read();
                addText(value, "tags", "toggled_off|" + keys[i]);
                row->write(value);
            }
        }
    }
}

} // namespace

WorldSample sampleWorld(RestClient& client, QueryPages& pages, const GameBuild& build, const std::stop_token& stop)
{
    pages.forgetSchemas();
    const SparseTypes sparse(pages, build, stop);
    GameRows rows(pages.read(sparse.everyEntity(), stop));
    sparse.complete(rows);
    markToggledOff(rows, pages, stop);
    std::vector<UnreadValue> unread = readMissingValues(rows, client, pages, stop);
    return {std::move(rows), std::move(unread)};
}

} // namespace flecs
