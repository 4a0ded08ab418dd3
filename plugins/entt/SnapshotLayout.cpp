#include "plugins/entt/SnapshotLayout.h"

#include "ecs/base/Text.h"

#include <algorithm>

namespace enttreader {
namespace {

using namespace orrery;

/// A tool that rewrites JSON may quote a large number, or give it a point.
std::optional<std::uint64_t> wholeNumberIn(std::string_view text)
{
    if (text.size() > 2 && text.starts_with('"'))
        text = text.substr(1, text.size() - 2);
    if (text.ends_with(".0"))
        text.remove_suffix(2);
    return detail::parseExactly<std::uint64_t>(text);
}

bool accountsForAll(const SnapshotLayout& layout, const JsonText& text, std::span<const TextSpan> values,
                    const SnapshotSchema& schema)
{
    std::size_t next = layout.headerLength;
    const auto take = [&] { return next < values.size() ? wholeNumberIn(text.text(values[next++])) : std::nullopt; };
    const std::optional<std::uint64_t> slots = take();
    const std::optional<std::uint64_t> alive = take();
    if (!slots || !alive || *alive > *slots)
        return false;
    for (std::uint64_t slot = 0; slot < *slots; ++slot) {
        if (!take())
            return false;
    }
    for (const SnapshotSchema::Component& component : schema.components) {
        const std::optional<std::uint64_t> count = take();
        if (!count || (*count != 0 && *slots == 0))
            return false;
        for (std::uint64_t left = *count; left != 0; --left) {
            const std::optional<std::uint64_t> id = take();
            if (!id)
                return false;
            const bool hasValue =
                schema.isHole(*id)
                    ? next < values.size() && layout.belongsToHole(text.text(values[next]), *component.type)
                    : !component.type->isTag();
            next += hasValue ? 1 : 0;
        }
    }
    return next == values.size();
}

} // namespace

SnapshotLayout SnapshotLayout::find(const JsonText& text, std::span<const TextSpan> values,
                                    const SnapshotSchema& schema)
{
    constexpr std::size_t longestSought = 64;
    const std::size_t shortest = schema.headerLength.value_or(0);
    for (std::size_t length = shortest; length <= schema.headerLength.value_or(longestSought); ++length) {
        for (const bool holesHaveNumbers : {false, true}) {
            if (const SnapshotLayout layout{length, holesHaveNumbers}; accountsForAll(layout, text, values, schema))
                return layout;
        }
    }
    const auto firstNumber =
        std::ranges::find_if(values, [&text](TextSpan value) { return wholeNumberIn(text.text(value)).has_value(); });
    return {schema.headerLength.value_or(
        firstNumber == values.end() ? 0 : static_cast<std::size_t>(firstNumber - values.begin()))};
}

bool SnapshotLayout::belongsToHole(std::string_view next, const Type& type) const
{
    const bool mayBeNumber = type.kind != Kind::Struct && !type.isSequence();
    return !type.isTag() && (!wholeNumberIn(next) || (holesHaveNumbers && mayBeNumber));
}

} // namespace enttreader
