#include "plugins/flecs/rest/GameRows.h"

#include "ecs/base/Text.h"
#include "ecs/json/JsonWriter.h"
#include "plugins/flecs/BuiltInModules.h"

#include <algorithm>
#include <unordered_set>

namespace flecs {

using namespace orrery;

GameRows::GameRows(QueryPages::Rows rows)
{
    for (GameRow& row : rows) {
        if (m_byId.try_emplace(row.id, m_rows.size()).second)
            m_rows.push_back(std::move(row));
    }
    std::unordered_set<std::uint64_t> builtIn;
    for (const GameRow& row : m_rows) {
        if (isFlecsOwn(row))
            builtIn.insert(row.id);
    }
    // Modules such as flecs.components are the game's, and need their parent.
    const bool sharesRoot = std::ranges::any_of(
        m_rows, [&builtIn](const GameRow& row) { return row.parent == "flecs" && !builtIn.contains(row.id); });
    const auto rest = std::ranges::stable_partition(
        m_rows, [&](const GameRow& row) { return !builtIn.contains(row.id) || (sharesRoot && row.parent.empty()); });
    m_ownCount = m_rows.size() - rest.size();
    index();
}

void GameRows::index()
{
    for (std::size_t i = 0; i < m_rows.size(); ++i) {
        m_byId[m_rows[i].id] = i;
        if (!m_rows[i].name.starts_with('#'))
            m_byPath.try_emplace(m_rows[i].path(), i);
    }
}

/// A path starts afresh at an anonymous ancestor, so that one decides.
bool GameRows::isFlecsOwn(const GameRow& row) const
{
    constexpr int deepest = 128; // Rows of different pages could even form a ring.
    const GameRow* top = &row;
    for (int depth = 0; top->parent.starts_with('#') && depth < deepest; ++depth) {
        top = atPath(std::string_view(top->parent).substr(0, top->parent.find('.')));
        if (!top)
            return false;
    }
    return isBuiltIn(top->parent.empty() || top->parent == "flecs" ? top->path() : top->parent);
}

GameRow* GameRows::withId(std::uint64_t id)
{
    const auto found = m_byId.find(id);
    return found == m_byId.end() ? nullptr : &m_rows[found->second];
}

const GameRow* GameRows::atPath(std::string_view path) const
{
    if (const auto id = path.starts_with('#') ? detail::parseExactly<std::uint64_t>(path.substr(1)) : std::nullopt) {
        const auto found = m_byId.find(*id);
        return found == m_byId.end() ? nullptr : &m_rows[found->second];
    }
    const auto found = m_byPath.find(std::string(path));
    return found == m_byPath.end() ? nullptr : &m_rows[found->second];
}

std::pair<const GameRow*, const GameRow*> GameRows::pairIn(std::string_view key) const
{
    if (!key.starts_with('(') || !key.ends_with(')'))
        return {};
    // Names may hold commas too.
    for (std::size_t comma = key.find(','); comma != std::string_view::npos; comma = key.find(',', comma + 1)) {
        const GameRow* first = atPath(key.substr(1, comma - 1));
        const GameRow* second = atPath(key.substr(comma + 1, key.size() - comma - 2));
        if (first && second)
            return {first, second};
    }
    return {};
}

std::optional<GameId> GameRows::idOf(std::string_view key) const
{
    if (const auto [first, second] = pairIn(key); first && second)
        return GameId{first->reference(), second->reference()};
    const GameRow* type = atPath(key);
    return type ? std::optional(GameId{type->reference()}) : std::nullopt;
}

void GameRows::hidePause(const std::string& name)
{
    const GameRow* tag = atPath(name);
    if (!tag)
        return;
    m_hidden = tag->id;
    for (GameRow& row : own()) {
        if (row.text.find(name) == std::string::npos)
            continue;
        Value value = row.read();
        std::vector<std::string> tags = textsAt(&value, "tags");
        if (std::erase(tags, name) != 0) {
            std::erase(tags, "flecs.core.Disabled");
            value["tags"] = Value::List(tags.begin(), tags.end());
            row.write(value);
        }
    }
}

std::string GameRows::dump(const QueryPages::Schemas& schemas) const
{
    std::string text = R"({"type_info":{)";
    for (const auto& [type, schema] : schemas)
        text.append(text.ends_with('{') ? "" : ",").append(toJson(type)).append(":").append(schema);
    text += R"(}, "results":[)";
    for (const GameRow& row : std::span(m_rows).first(m_ownCount)) {
        if (row.id != m_hidden)
            text.append(text.ends_with('[') ? "" : ",\n").append(row.text);
    }
    return text + "]}";
}

} // namespace flecs
