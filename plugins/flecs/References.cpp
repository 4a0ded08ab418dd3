#include "plugins/flecs/References.h"

#include "ecs/base/Text.h"
#include "ecs/runtime/Registry.h"
#include "plugins/flecs/BuiltInModules.h"

namespace flecs {

using namespace orrery;

namespace {

std::optional<std::uint32_t> indexIn(std::string_view text)
{
    return text.starts_with('#') ? detail::parseExactly<std::uint32_t>(text.substr(1)) : std::nullopt;
}

} // namespace

void References::noteType(std::string_view path)
{
    if (!m_paths.find(path))
        noteScopeOf(path);
}

void References::noteScopeOf(std::string_view path)
{
    // Flecs 3 spells an anonymous child as its parent and its index, and may well have outlived both.
    if (m_isFlecs3 && detail::parseExactly<std::uint32_t>(lastNameIn(path)))
        return;
    for (path = parentPathOf(path); !path.empty() && !path.starts_with('#') && !m_paths.find(path);
         path = parentPathOf(path)) {
        m_reading.spend(path.size());
        if (!m_modules.emplace(path).second)
            break;
    }
}

bool References::isInModule(std::string_view path) const
{
    return isBuiltIn(path) || m_modules.contains(path) || m_modules.contains(parentPathOf(path));
}

/// A rank such as "#2" and a colour such as "#336699" are spelled like ids.
bool References::isLikelyId(std::string_view text) const
{
    constexpr std::uint64_t firstEntityId = 256;
    constexpr std::size_t lengthOfColour = 7;
    const std::optional<std::uint32_t> index = indexIn(text);
    const auto [lowest, highest] = m_paths.idRange();
    return index && !text.starts_with("#0") && *index >= std::min(lowest, firstEntityId) &&
           (text.size() < lengthOfColour || *index <= 2 * highest);
}

References::Evidence References::evidenceIn(const Shape& shape) const
{
    // Flecs 3 writes no entity as the number 0.
    const bool hasNone = m_isFlecs3 && shape.someIntegers == std::set<std::uint64_t>{0};
    if (!shape.someIntegers.empty() && !hasNone)
        return Evidence::None;
    Evidence evidence = Evidence::None;
    for (const std::string& text : shape.someTexts) {
        const bool resolves = m_paths.find(text).has_value();
        if (!resolves && !indexIn(text) && !isInModule(text))
            return Evidence::None;
        const bool isPath = !parentPathOf(text).empty() || hasNone ||
                            (m_isFlecs3 && detail::parseExactly<std::uint32_t>(text).has_value());
        if (text == "#0" || (!m_isFlecs3 && isLikelyId(text)) || (resolves && isPath))
            evidence = Evidence::Paths;
        else if (resolves && !indexIn(text))
            evidence = std::max(evidence, Evidence::Names);
    }
    return evidence;
}

Entity References::inValue(std::string_view text)
{
    const std::optional<Entity> entity = m_paths.find(text);
    // Flecs 4 writes a living entity that has a name by its path, so this index has been given out again.
    const bool isStale = entity && !m_isFlecs3 && indexIn(text) && !m_reading.registry().nameOf(*entity).empty();
    if (entity && !isStale)
        return *entity;
    if (!entity && !text.starts_with('#') && !m_unresolved.contains(text)) {
        m_unresolved.emplace(text);
        noteScopeOf(text);
    }
    return m_reading.unresolved(text);
}

Entity References::toParent(std::string_view path)
{
    if (const std::optional<Entity> entity = m_paths.find(path))
        return *entity;
    if (isBuiltIn(path))
        m_unresolved.emplace(path);
    return m_reading.unresolved(path);
}

std::vector<std::string> References::outsidePrefixes() const
{
    // "@1" is a number where a target would be, and a flag may stand before a pair or another flag.
    std::set<std::string> prefixes{"@", "(", "toggle|"};
    for (const std::string& path : m_unresolved) {
        if (m_modules.contains(parentPathOf(path)))
            prefixes.insert(std::string(parentPathOf(path)) + '.');
        else if (isInModule(path))
            prefixes.insert(path);
    }
    return {prefixes.begin(), prefixes.end()};
}

} // namespace flecs
