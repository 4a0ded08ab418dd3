#pragma once

#include "plugins/flecs/rest/GameRow.h"
#include "plugins/flecs/rest/RestClient.h"

#include <map>

namespace flecs {

struct RowQuery {
    enum class Form : std::uint8_t {
        Fields, ///< Each row has what the terms matched.
        Table,  ///< Each row has all that the entity holds.
    };

    std::string terms; ///< Prefabs and disabled entities match too.
    Form form = Form::Table;
    bool wantsValues = true;
    bool mayBeRefused = false; ///< It then has no rows.

    /// Flecs's paging skips and repeats rows where a toggle splits a table.
    bool isPaged = true;
};

/// Asks a running game's queries a page at a time, since one large reply would stall it. It runs on between pages.
class QueryPages {
public:
    using Rows = std::vector<GameRow>;
    using Schemas = std::map<std::string, std::string, std::less<>>; ///< JSON, by the type's path.

    explicit QueryPages(RestClient& client) : m_client(client) {}

    /// The rows of each query. Flecs fails a whole page over one value that it cannot write, such as an enum's with no
    /// constant; the row that has it then lacks its values, and so do others if very many have one.
    std::vector<Rows> read(const std::vector<RowQuery>& queries, const std::stop_token& stop);
    Rows read(const RowQuery& query, const std::stop_token& stop)
    {
        return std::move(read(std::vector{query}, stop).front());
    }

    /// Those of the types with reflection that the replies had since the last `forgetSchemas`.
    [[nodiscard]] const Schemas& schemas() const { return m_schemas; }
    void forgetSchemas() { m_schemas.clear(); }

private:
    struct Range {
        std::size_t query = 0;
        std::size_t offset = 0;
        std::size_t count = 0;
        bool hasValues = true;
    };

    using Pages = std::vector<std::optional<Rows>>; // Empty where Flecs could not write a value.

    Pages fetch(const std::vector<RowQuery>& queries, const std::vector<Range>& ranges, const std::stop_token& stop);
    Rows rowsIn(const Reply& reply, const RowQuery& query);
    void narrow(const std::vector<RowQuery>& queries, std::vector<Range> failed, std::vector<Rows>& answers,
                const std::stop_token& stop);

    RestClient& m_client;
    Schemas m_schemas;
    std::map<std::string, std::size_t> m_pageCounts; // That queries of several pages had the last time.
};

} // namespace flecs
