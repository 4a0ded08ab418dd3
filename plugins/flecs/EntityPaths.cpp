#include "plugins/flecs/EntityPaths.h"

#include "ecs/base/Text.h"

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

std::string_view parentPathOf(std::string_view path)
{
    std::size_t dot = path.rfind('.');
    while (dot != std::string_view::npos && dot != 0 && path[dot - 1] == '\\')
        dot = path.rfind('.', dot - 1);
    return path.substr(0, dot == std::string_view::npos ? 0 : dot);
}

std::string lastNameIn(std::string_view path)
{
    const std::size_t parent = parentPathOf(path).size();
    std::string name;
    for (std::size_t i = parent == 0 ? 0 : parent + 1; i < path.size(); ++i) {
        if (!path.substr(i).starts_with("\\."))
            name += path[i];
    }
    return name;
}

std::string withRawBackslashes(std::string_view text)
{
    constexpr std::string_view controls = "\b\f\n\r\t";
    constexpr std::string_view letters = "bfnrt";
    std::string raw(text);
    for (std::size_t i = 0; i < raw.size(); ++i) {
        if (const std::size_t control = raw[i] <= '\r' ? controls.find(raw[i]) : std::string_view::npos;
            control != std::string_view::npos)
            raw.replace(i, 1, {'\\', letters[control]});
    }
    return raw;
}

std::pair<std::uint64_t, std::uint64_t> EntityPaths::idRange() const
{
    if (m_byId.empty())
        return {};
    return {m_byId.front().first, m_byId.back().first};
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
    auto found = m_byPath.find(text);
    if (found == m_byPath.end())
        found = m_byPath.find(withRawBackslashes(text));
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
