#include "plugins/flecs/rest/SparseTypes.h"

#include "plugins/flecs/BuiltInModules.h"

namespace flecs {

using namespace orrery;

namespace {

/// Of the pair that a row's first term matched.
std::string matchedTarget(const GameRow& match)
{
    Value row = match.read();
    const auto* ids = row["fields"]["ids"].as<Value::List>();
    const auto* pair = ids && !ids->empty() ? ids->front().as<Value::List>() : nullptr;
    return pair && pair->size() == 2 && pair->back().as<std::string>() ? *pair->back().as<std::string>() : "";
}

} // namespace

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

} // namespace flecs
