#include "plugins/flecs/EntityPaths.h"

#include "ecs/detail/Text.h"

#include <algorithm>

namespace flecs {

using orrery::Entity;

std::string childPath(std::string_view parentPath, std::string_view name)
{
    std::string path(parentPath);
    if (!path.empty())
        path += '.';
    for (const char byte : name) {
        if (byte == '.')
            path += '\\';
        path += byte;
    }
    return path;
}

std::optional<std::uint64_t> EntityPaths::seal()
{
    m_isSealed = true;
    if (!std::ranges::is_sorted(m_byId))
        std::ranges::sort(m_byId);
    const auto repeated = std::ranges::adjacent_find(m_byId, {}, &decltype(m_byId)::value_type::first);
    return repeated == m_byId.end() ? std::nullopt : std::optional(repeated->first);
}

std::optional<Entity> EntityPaths::find(std::string_view text) const
{
    const auto id = m_isSealed && text.starts_with('#') ? orrery::detail::parseExactly<std::uint64_t>(text.substr(1))
                                                        : std::nullopt;
    if (id == 0U)
        return Entity();
    if (id) {
        const auto found = std::ranges::lower_bound(m_byId, std::pair(*id, Entity()));
        return found != m_byId.end() && found->first == *id ? std::optional(found->second) : std::nullopt;
    }
    const auto found = m_byPath.find(text);
    return found == m_byPath.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::pair<std::string_view, std::string_view>> EntityPaths::splitPair(std::string_view key) const
{
    constexpr int mostTried = 64;
    std::optional<std::pair<std::string_view, std::string_view>> best;
    if (!key.starts_with('(') || !key.ends_with(')'))
        return best;
    int mostFound = -1;
    std::size_t comma = key.find(',');
    for (int tried = 0; comma != std::string_view::npos && tried < mostTried;
         ++tried, comma = key.find(',', comma + 1)) {
        const std::pair halves(key.substr(1, comma - 1), key.substr(comma + 1, key.size() - comma - 2));
        // Until all paths are known the answer must not change from row to row.
        const int found = m_isSealed ? (find(halves.first) ? 1 : 0) + (find(halves.second) ? 1 : 0) : 0;
        if (found > mostFound) {
            mostFound = found;
            best = halves;
        }
    }
    return best;
}

} // namespace flecs
