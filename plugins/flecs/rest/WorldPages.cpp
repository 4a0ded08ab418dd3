#include "plugins/flecs/rest/WorldPages.h"

#include "ecs/serial/JsonText.h"

#include <algorithm>
#include <unordered_set>

namespace flecs {

using namespace orrery;

namespace {

constexpr std::size_t pageRows = 1000;
constexpr std::size_t mostPagesAtOnce = 4;

/// What a dump holds, and then the game's own modules, which a dump leaves out.
constexpr std::array<const char*, 2> worldQueries = {"!ChildOf(self|up, flecs), !Module(self|up), ?Prefab, ?Disabled",
                                                     "Module(self|up), !ChildOf(self|up, flecs), ?Prefab, ?Disabled"};

Call pageCall(const char* query, std::size_t page)
{
    return {"GET",
            "query",
            {{"expr", query},
             {"offset", std::to_string(page * pageRows)},
             {"limit", std::to_string(pageRows)},
             {"table", "true"},
             {"entity_ids", "true"},
             {"type_info", "true"}}};
}

class JoinedPages {
public:
    /// False if no page can follow it.
    bool add(const Reply& page)
    {
        page.requireSuccess();
        const JsonText text(page.body);
        const JsonParts* rows = text.topLevelList("results");
        if (!rows || !text.root().flaws.empty())
            page.throwUnexpected();
        const std::size_t knownBefore = m_ids.size();
        for (const TextSpan row : rows->values) {
            const std::optional<TextSpan> id = text.memberOf(row, "id");
            if (!id)
                page.throwUnexpected();
            // An entity that changed its table between two pages can be on both.
            if (m_ids.emplace(text.text(*id)).second && !isFlecsItself(text, row))
                m_rows.append(m_rows.empty() ? "" : ",\n").append(text.text(row));
        }
        if (const std::optional<TextSpan> schemas = text.memberOf(text.root(), "type_info")) {
            const JsonParts types = text.partsOf(*schemas);
            for (std::size_t i = 0; i < types.keys.size(); ++i)
                m_schemas.try_emplace(std::string(text.text(types.keys[i])), text.text(types.values[i]));
        }
        // Many entities may move up between two requests, but not again and again.
        constexpr std::size_t mostWithoutNews = 20;
        m_pagesWithoutNews = m_ids.size() == knownBefore ? m_pagesWithoutNews + 1 : 0;
        if (m_pagesWithoutNews == mostWithoutNews)
            throw Error("The game sends the same entities on every page.");
        return rows->values.size() >= pageRows;
    }

    [[nodiscard]] std::string dump() const
    {
        std::string schemas;
        for (const auto& [type, schema] : m_schemas)
            schemas.append(schemas.empty() ? "" : ",").append(type).append(":").append(schema);
        return "{\"type_info\":{" + schemas + "}, \"results\":[" + m_rows + "]}";
    }

private:
    static bool isFlecsItself(const JsonText& text, TextSpan row)
    {
        const std::optional<TextSpan> name = text.memberOf(row, "name");
        return name && text.text(*name) == "\"flecs\"" && !text.memberOf(row, "parent");
    }

    std::string m_rows;
    std::unordered_set<std::string> m_ids;
    std::map<std::string, std::string> m_schemas;
    std::size_t m_pagesWithoutNews = 0;
};

} // namespace

std::string WorldPages::read(const std::stop_token& stop)
{
    JoinedPages joined;
    for (std::size_t query = 0; query < worldQueries.size(); ++query) {
        std::size_t page = 0;
        for (bool hasMore = true; hasMore;) {
            const std::size_t expected = page < m_pageCounts[query] ? m_pageCounts[query] - page : page;
            std::vector<Call> calls(std::min(expected, mostPagesAtOnce));
            std::ranges::generate(calls, [&, next = page]() mutable { return pageCall(worldQueries[query], next++); });
            for (const Reply& reply : m_client.sendAll(calls, stop)) {
                page += hasMore ? 1 : 0;
                hasMore = hasMore && joined.add(reply);
            }
        }
        m_pageCounts[query] = page;
    }
    return joined.dump();
}

} // namespace flecs
