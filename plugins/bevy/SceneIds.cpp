#include "plugins/bevy/SceneIds.h"

#include <algorithm>

namespace bevy {

using namespace orrery;

namespace {

constexpr std::uint32_t allBits = std::numeric_limits<std::uint32_t>::max();
constexpr std::uint32_t highestBit = 1U << 31U;

std::uint32_t lowHalf(std::uint64_t number)
{
    return static_cast<std::uint32_t>(number);
}

/// No game gets further than this, in entities or in generations.
bool couldBeId(std::uint64_t number)
{
    constexpr std::uint32_t most = 1U << 26U;
    return number >= highestBit && number >> 32U < most && std::min(lowHalf(number), ~lowHalf(number)) < most;
}

bool beginsWithAny(std::string_view path, std::initializer_list<std::string_view> prefixes)
{
    return std::ranges::any_of(prefixes, [path](std::string_view prefix) { return path.starts_with(prefix); });
}

/// Whether a word of a name in snake case or camel case is one of these, or its plural.
bool hasWord(std::string_view name, std::initializer_list<std::string_view> words)
{
    std::string spaced = " ";
    for (const char byte : name) {
        const bool isCapital = byte >= 'A' && byte <= 'Z';
        spaced.append(isCapital || byte == '_' ? " " : "");
        if (byte != '_')
            spaced += isCapital ? static_cast<char>(byte - 'A' + 'a') : byte;
    }
    spaced += ' ';
    return std::ranges::any_of(words, [&spaced](std::string_view word) {
        const std::string start = ' ' + std::string(word);
        return spaced.find(start + ' ') != std::string::npos || spaced.find(start + "s ") != std::string::npos;
    });
}

bool isFromInvertingVersion(std::string_view path)
{
    return beginsWithAny(path, {"bevy_camera::", "bevy_light::", "bevy_world_serialization::"});
}

} // namespace

std::optional<std::uint64_t> placeholderKey(IdPacking packing)
{
    if (packing == IdPacking::Unknown)
        return std::nullopt;
    return packing == IdPacking::Plain ? (std::uint64_t{1} << 32U) | allBits : 1;
}

bool isRecentType(std::string_view path)
{
    return isFromInvertingVersion(path) ||
           beginsWithAny(path, {"bevy_ecs::name::", "bevy_ecs::hierarchy::", "bevy_ecs::entity_disabling::"});
}

bool SceneIds::add(std::uint64_t key, Entity entity)
{
    if (!m_entities.try_emplace(key, entity).second)
        return false;
    m_inverted += lowHalf(key) >= highestBit ? 1U : 0U;
    m_withoutGeneration += key <= allBits ? 1U : 0U;
    return true;
}

Entity SceneIds::find(std::uint64_t key) const
{
    const auto found = m_entities.find(key);
    return found == m_entities.end() ? Entity() : found->second;
}

IdPacking SceneIds::packing(const std::vector<std::string>& types) const
{
    if (m_inverted != 0 || m_entities.empty())
        return m_inverted != 0 && m_inverted == m_entities.size() ? IdPacking::InvertedIndex : IdPacking::Unknown;
    if (std::ranges::any_of(types, isFromInvertingVersion))
        return IdPacking::Unknown;
    if (m_withoutGeneration == 0)
        return IdPacking::Plain;
    // Only 0.11 and 0.12 have a generation 0 here. Otherwise someone has numbered the entities by hand.
    const bool hasBevyTypes =
        std::ranges::any_of(types, [](const std::string& path) { return path.starts_with("bevy_"); });
    return hasBevyTypes && std::ranges::none_of(types, isRecentType) ? IdPacking::Plain : IdPacking::Unknown;
}

bool SceneIds::areReferences(const Shape& shape, std::string_view name, IdPacking packing) const
{
    const std::set<std::uint64_t>& numbers = shape.someIntegers;
    // Small numbers are keys by coincidence, and so is a mask with every bit set.
    if (shape.has(Node::Form::Text) || numbers.empty() || numbers == std::set<std::uint64_t>{allBits})
        return false;
    // From 0.17 the first ids are the masks with nearly every bit set.
    const bool soundsLikeEntity = hasWord(name, {"entity", "entities", "target", "owner"});
    if (!soundsLikeEntity && *numbers.rbegin() <= allBits &&
        hasWord(name, {"mask", "filter", "membership", "layer", "flag", "bit", "color", "colour", "tint", "argb",
                       "rgba", "seed", "hash"}))
        return false;
    if (soundsLikeEntity && packing != IdPacking::Unknown && std::ranges::all_of(numbers, couldBeId))
        return true;
    if (std::ranges::all_of(numbers,
                            [this](std::uint64_t one) { return one >= highestBit && m_entities.contains(one); }))
        return true;
    const bool hasSmallKeys = m_withoutGeneration != 0 && m_inverted == 0;
    const auto fits = [&](std::uint64_t one) {
        return couldBeId(one) || m_entities.contains(one) || one == placeholderKey(packing) ||
               (hasSmallKeys && one < highestBit);
    };
    const auto isRound = [](std::uint64_t one) {
        return one < highestBit || lowHalf(one) == 0 || lowHalf(one) == allBits;
    };
    return std::ranges::all_of(numbers, fits) && !std::ranges::all_of(numbers, isRound) &&
           std::ranges::any_of(numbers, [this](std::uint64_t one) { return couldBeId(one) && hasIndexOf(one); });
}

/// In any generation: a stale reference is a reference too.
bool SceneIds::hasIndexOf(std::uint64_t number) const
{
    if (m_sortedIndices.size() != m_entities.size()) {
        m_sortedIndices.clear();
        for (const auto& [key, entity] : m_entities)
            m_sortedIndices.push_back(lowHalf(key));
        std::ranges::sort(m_sortedIndices);
    }
    return std::ranges::binary_search(m_sortedIndices, lowHalf(number));
}

} // namespace bevy
