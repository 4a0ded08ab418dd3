#include "plugins/flecs/rest/QueryPages.h"

#include "ecs/base/Text.h"
#include "ecs/json/JsonText.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace flecs {

using namespace orrery;

namespace {

constexpr std::size_t pageRows = 1000;
constexpr std::size_t callsInFlight = 6; // As Qt sends them, and so what the game serves in one frame.

/// How far one query's pages have come.
struct Paging {
    std::size_t asked = 0;
    std::size_t expected = 1;
    std::size_t pagesWithoutNews = 0;
    std::unordered_set<std::uint64_t> ids;

    /// Many entities may move up between two requests, but not again and again.
    void requireNews(const QueryPages::Rows& page)
    {
        constexpr std::size_t mostWithoutNews = 20;
        const std::size_t known = ids.size();
        for (const GameRow& row : page)
            ids.insert(row.id);
        pagesWithoutNews = ids.size() == known ? pagesWithoutNews + 1 : 0;
        if (pagesWithoutNews == mostWithoutNews)
            throw Error("The game sends the same entities on every page.");
    }

    [[nodiscard]] std::size_t nextBatch() const
    {
        return std::min(asked < expected ? expected - asked : asked, callsInFlight);
    }
};

void noteSchemas(const JsonText& text, JsonReader& reader, TextSpan object, QueryPages::Schemas& schemas)
{
    const JsonParts types = text.partsOf(object);
    for (std::size_t i = 0; i < types.keys.size() && i < types.values.size(); ++i) {
        if (text.text(types.values[i]) != "0")
            schemas.try_emplace(std::string(reader.read(types.keys[i]).text), text.text(types.values[i]));
    }
}

GameRow rowAt(const JsonText& text, JsonReader& reader, TextSpan span, QueryPages::Schemas& schemas)
{
    GameRow row;
    const JsonParts members = text.partsOf(span);
    for (std::size_t i = 0; i < members.keys.size() && i < members.values.size(); ++i) {
        const std::string_view key = text.text(members.keys[i]);
        const TextSpan value = members.values[i];
        if (key == R"("type_info")") { // Flecs 4.0 repeats it in each row.
            noteSchemas(text, reader, value, schemas);
            continue;
        }
        if (key == R"("id")")
            row.id = detail::parseExactly<std::uint64_t>(text.text(value)).value_or(0);
        else if (key == R"("name")")
            row.name = reader.read(value).text;
        else if (key == R"("parent")")
            row.parent = reader.read(value).text;
        row.text.append(row.text.empty() ? "{" : ",").append(key).append(":").append(text.text(value));
    }
    row.text += '}';
    return row;
}

} // namespace

std::vector<QueryPages::Rows> QueryPages::read(const std::vector<RowQuery>& queries, const std::stop_token& stop)
{
    std::vector<Rows> answers(queries.size());
    std::vector<Paging> paging(queries.size());
    std::vector<Range> waiting;
    std::vector<Range> failed;
    const auto askForMore = [&](std::size_t query) {
        for (std::size_t left = paging[query].nextBatch(); left != 0; --left)
            waiting.push_back({query, paging[query].asked++ * pageRows, pageRows, queries[query].wantsValues});
    };
    for (std::size_t query = 0; query < queries.size(); ++query) {
        if (auto known = m_pageCounts.extract(queries[query].terms))
            paging[query].expected = known.mapped();
        askForMore(query);
    }
    while (!waiting.empty()) {
        const std::vector<Range> ranges = std::exchange(waiting, {});
        Pages pages = fetch(queries, ranges, stop);
        for (std::size_t i = 0; i < ranges.size(); ++i) {
            const auto [query, offset, count, hasValues] = ranges[i];
            std::optional<Rows>& page = pages[i];
            if (!page) {
                waiting.push_back({query, offset, count, false});
                continue;
            }
            if (hasValues != queries[query].wantsValues)
                failed.push_back({query, offset, page->size()});
            if (page->size() >= pageRows && queries[query].isPaged) {
                paging[query].requireNews(*page);
                std::size_t& pageCount = m_pageCounts[queries[query].terms];
                pageCount = std::max(pageCount, (offset / pageRows) + 2);
                if (offset + count == paging[query].asked * pageRows)
                    askForMore(query);
            }
            std::ranges::move(*page, std::back_inserter(answers[query]));
        }
    }
    narrow(queries, std::move(failed), answers, stop);
    return answers;
}

/// Asks for ever smaller parts of the pages that failed, and gives their rows the values that come.
void QueryPages::narrow(const std::vector<RowQuery>& queries, std::vector<Range> failed, std::vector<Rows>& answers,
                        const std::stop_token& stop)
{
    // A table's values can also be had type by type, which is quicker once many rows fail.
    const bool hasTables = std::ranges::count(queries, RowQuery::Form::Table, &RowQuery::form) != 0;
    const std::size_t mostFailures = hasTables ? 6 : 40;
    std::vector<std::unordered_map<std::uint64_t, GameRow>> whole(queries.size());
    while (!failed.empty() && failed.size() <= mostFailures) {
        std::vector<Range> parts;
        for (const auto& [query, offset, count, hasValues] : std::exchange(failed, {})) {
            const std::size_t step = (count + callsInFlight - 1) / callsInFlight;
            for (std::size_t done = 0; count > 1 && done < count; done += step)
                parts.push_back({query, offset + done, std::min(step, count - done)});
        }
        Pages pages = fetch(queries, parts, stop);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            if (!pages[i])
                failed.push_back(parts[i]);
            for (GameRow& row : std::move(pages[i]).value_or(Rows()))
                whole[parts[i].query][row.id] = std::move(row);
        }
    }
    for (std::size_t query = 0; query < queries.size(); ++query) {
        for (GameRow& row : answers[query]) {
            if (const auto found = whole[query].find(row.id); found != whole[query].end())
                row = found->second;
        }
    }
}

QueryPages::Pages QueryPages::fetch(const std::vector<RowQuery>& queries, const std::vector<Range>& ranges,
                                    const std::stop_token& stop)
{
    std::vector<Call> calls;
    calls.reserve(ranges.size());
    for (const Range& range : ranges) {
        const RowQuery& query = queries[range.query];
        // By their full paths, since a game's own Disabled would win.
        calls.push_back({"GET",
                         "query",
                         {{"expr", query.terms + ", ?flecs.core.Prefab, ?flecs.core.Disabled"},
                          {"offset", std::to_string(range.offset)},
                          {"limit", std::to_string(query.isPaged ? range.count : 0)},
                          {"table", query.form == RowQuery::Form::Table ? "true" : "false"},
                          {"values", range.hasValues ? "true" : "false"},
                          {"entity_ids", "true"},
                          {"type_info", "true"},
                          {"try", "true"}}}); // That keeps errors off the game's console.
    }
    Pages pages;
    for (const Reply& reply : m_client.sendAll(calls, stop)) {
        const Range& range = ranges[pages.size()];
        if (reply.status == 400 && range.hasValues) {
            pages.emplace_back();
            continue;
        }
        Rows rows = rowsIn(reply, queries[range.query]);
        for (GameRow& row : rows)
            row.lacksValues = !range.hasValues;
        pages.emplace_back(std::move(rows));
    }
    return pages;
}

QueryPages::Rows QueryPages::rowsIn(const Reply& reply, const RowQuery& query)
{
    reply.requireSuccess();
    try {
        const JsonText text(reply.body);
        const JsonParts* results = text.topLevelList("results");
        if (!results && query.mayBeRefused && text.hasTopLevelKey("error"))
            return {};
        if (results && text.root().flaws.empty()) {
            JsonReader reader(text);
            if (const std::optional<TextSpan> schemas = text.memberOf(text.root(), "type_info"))
                noteSchemas(text, reader, *schemas, m_schemas);
            Rows rows;
            for (const TextSpan span : results->values)
                rows.push_back(rowAt(text, reader, span, m_schemas));
            if (std::ranges::count(rows, 0U, &GameRow::id) == 0)
                return rows;
        }
    } catch (const Error&) {
        reply.throwUnexpected();
    }
    reply.throwUnexpected();
}

} // namespace flecs
