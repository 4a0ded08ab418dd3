#include "ecs/reflect/Variants.h"

#include <algorithm>

namespace orrery {
std::optional<std::string> variantName(const Ref& value)
{
    if (!value || value.childCount() == 0 || value.childName(0) != "enum")
        return std::nullopt;
    const Value name = value.child(0).read();
    return name.as<std::string>() ? std::optional(*name.as<std::string>()) : std::nullopt;
}

std::vector<std::size_t> carriedParts(const Ref& value)
{
    const std::string variant = variantName(value).value_or("");
    std::vector<std::size_t> positions;
    for (std::size_t i = 1; i < value.childCount(); ++i) {
        if (value.type->kind != Kind::Struct || isCarriedBy(value.type->fields[i], variant))
            positions.push_back(i);
    }
    return positions;
}

bool isCarriedBy(const Field& field, std::string_view variant)
{
    return field.provenance.variants.empty() || std::ranges::count(field.provenance.variants, variant) != 0;
}

std::optional<Kind> carriedKind(const Field& field, std::string_view variant)
{
    for (const auto& [name, kind] : field.provenance.kinds) {
        if (name == variant && kind < Kind::Entity)
            return kind;
    }
    return std::nullopt;
}

const std::string& writtenName(const Field& field)
{
    return field.provenance.writtenName.empty() ? field.name : field.provenance.writtenName;
}

std::string writtenName(const Ref& whole, std::size_t position)
{
    return whole.type->kind == Kind::Struct ? writtenName(whole.type->fields[position]) : whole.childName(position);
}

} // namespace orrery
