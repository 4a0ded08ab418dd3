#include "plugins/flecs/rest/WorldSampler.h"

#include "plugins/flecs/rest/SparseTypes.h"

#include <set>

namespace flecs {

using namespace orrery;

namespace {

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
