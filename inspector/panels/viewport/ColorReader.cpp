#include "inspector/panels/viewport/ColorReader.h"

#include "ecs/reflect/Variants.h"
#include "inspector/panels/viewport/Camera.h"

#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>

#include <algorithm>

namespace orrery {
namespace {

bool speaksOfColor(const std::string& words)
{
    return hasAnyWord(words, {"color", "colour", "tint", "rgb", "rgba"});
}

std::optional<ColorReader::Channels> channelsIn(const Ref& value, const std::string& words, int depth)
{
    constexpr int deepest = 5;
    if (depth > deepest || value.childCount() > 4 * Numbers::most)
        return std::nullopt;
    using Names = std::array<std::string, 3>;
    for (const Names& names : {Names{"r", "g", "b"}, {"red", "green", "blue"}, {"hue", "saturation", "lightness"}}) {
        ColorReader::Channels found{.isHsl = names[0] == "hue"};
        std::ranges::transform(names, found.numbers.begin(), [&](const auto& name) { return value.at({&name, 1}); });
        if (std::ranges::all_of(found.numbers, holdsNumber))
            return found;
    }
    for (const std::size_t part : presentParts(value)) {
        const std::string name = nameInWords(value.childName(part));
        if (!speaksOfColor(name) && name != "0" && name != "value" && name != "base" && name != "material")
            continue;
        if (std::optional<ColorReader::Channels> found = channelsIn(value.child(part), name, depth + 1)) {
            found->isLinear = found->isLinear || hasAnyWord(nameInWords(variantName(value).value_or("")), {"linear"});
            return found;
        }
    }
    const std::vector<NumberPart> parts = speaksOfColor(words) ? numberParts(value) : std::vector<NumberPart>();
    if (parts.size() != 3 && parts.size() != 4)
        return std::nullopt;
    return ColorReader::Channels{{parts[0].number, parts[1].number, parts[2].number}};
}

} // namespace

ColorReader::ColorReader(FieldReader field, bool isLinear)
    : m_field(std::move(field)), m_words(m_field ? nameInWords(m_field.name()) : ""), m_isLinear(isLinear)
{
}

std::vector<ColorReader> ColorReader::guess(const FrozenView& world)
{
    std::vector<ColorReader> readers;
    for (const TypeId type : world.schema().withRole(Role::Component)) {
        const TypeInfo& info = world.schema()[type];
        const std::string words = world.count(type) == 0 ? "" : nameInWords(shortName(info.name));
        if (relationshipIn(info.name).empty() &&
            (speaksOfColor(words) || hasAnyWord(words, {"material", "sprite", "shape", "renderable", "appearance"})))
            readers.emplace_back(FieldReader(world, FieldRef{type, {}}), false);
    }
    return readers;
}

std::optional<QRgb> ColorReader::at(EntityIndex index)
{
    const Ref value = m_field.at(index);
    if (!value)
        return std::nullopt;
    if (value.type != m_whole.type) {
        m_channels = channelsIn(value, m_words, 0);
        m_whole = hasFixedParts(*value.type) ? value : Ref();
    }
    if (!m_channels)
        return std::nullopt;
    glm::dvec3 given(0);
    for (int i = 0; i < 3; ++i) {
        const Ref& number = m_channels->numbers[static_cast<std::size_t>(i)];
        given[i] = numberIn(m_whole ? samePartOf(value, m_whole, number) : number);
    }
    if (!isFinite(given))
        return std::nullopt;
    if (m_channels->isHsl) {
        const glm::vec3 hsl = glm::clamp(given / glm::dvec3(360, 1, 1), 0.0, 1.0);
        return QColor::fromHslF(hsl.x, hsl.y, hsl.z).rgb();
    }
    // A file's 1 may have been taken for an integer.
    const bool areBytes = m_channels->numbers[0].type->isInteger() && std::max({given.x, given.y, given.z}) > 1;
    glm::vec3 shares = glm::clamp(areBytes ? given / 255.0 : given, 0.0, 1.0);
    if (m_isLinear || m_channels->isLinear)
        shares = glm::convertLinearToSRGB(shares);
    const glm::ivec3 bytes = glm::round(shares * 255.0F);
    return qRgb(bytes.x, bytes.y, bytes.z);
}

} // namespace orrery
