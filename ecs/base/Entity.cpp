#include "ecs/base/Entity.h"

#include "ecs/base/Text.h"

namespace orrery {
namespace {
constexpr std::string_view placeholderPrefix = "new";
} // namespace

std::string toText(Entity entity)
{
    if (entity.isNull())
        return "null";
    std::string text(entity.isPlaceholder() ? placeholderPrefix : "");
    text += std::to_string(entity.index & ~Entity::placeholderBit);
    if (entity.generation != 0)
        text += 'v' + std::to_string(entity.generation);
    return text;
}

std::optional<Entity> parseEntity(std::string_view text)
{
    const bool placeholder = text.starts_with(placeholderPrefix);
    if (placeholder)
        text.remove_prefix(placeholderPrefix.size());
    const std::size_t separator = text.find('v');
    const auto index = detail::parseExactly<EntityIndex>(text.substr(0, separator));
    const auto generation = separator == std::string_view::npos
                                ? std::optional<std::uint32_t>(0)
                                : detail::parseExactly<std::uint32_t>(text.substr(separator + 1));
    if (!index || !generation || *index > maxEntityIndex || (*index == 0 && !placeholder))
        return std::nullopt;
    return Entity{placeholder ? *index | Entity::placeholderBit : *index, *generation};
}

} // namespace orrery
