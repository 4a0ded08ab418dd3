#include "plugins/flecs/EntityPaths.h"

namespace flecs {

std::string EntityPaths::pathOf(const std::string& parentPath, const std::string& name)
{
    if (name.starts_with('#'))
        return name;
    std::string path = parentPath.empty() ? std::string() : parentPath + '.';
    for (const char byte : name) {
        if (byte == '.')
            path += '\\';
        path += byte;
    }
    return path;
}

bool EntityPaths::add(const std::string& key, orrery::Entity entity)
{
    return m_entities.try_emplace(key, entity).first->second == entity;
}

std::optional<orrery::Entity> EntityPaths::find(const std::string& key) const
{
    const auto found = m_entities.find(key);
    return found == m_entities.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::pair<std::string, std::string>> EntityPaths::splitPair(const std::string& key) const
{
    std::optional<std::pair<std::string, std::string>> best;
    if (!key.starts_with('(') || !key.ends_with(')') || find(key))
        return best;
    int mostFound = -1;
    for (std::size_t comma = key.find(','); comma != std::string::npos; comma = key.find(',', comma + 1)) {
        std::pair halves(key.substr(1, comma - 1), key.substr(comma + 1, key.size() - comma - 2));
        if (const int found = (find(halves.first) ? 1 : 0) + (find(halves.second) ? 1 : 0); found > mostFound) {
            mostFound = found;
            best = std::move(halves);
        }
    }
    return best;
}

} // namespace flecs
