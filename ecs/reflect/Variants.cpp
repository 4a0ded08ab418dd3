#include "ecs/reflect/Variants.h"

#include <algorithm>

namespace orrery {
namespace {

const Value* fieldFact(const Field& field, std::string_view key)
{
    const Value* facts = field.extra.find("imported");
    return facts ? facts->find(key) : nullptr;
}

} // namespace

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

void setCarriers(Field& field, const std::vector<std::string>& variants, const std::string& writtenName)
{
    field.extra["imported"]["variants"] = Value::List(variants.begin(), variants.end());
    setWrittenName(field, writtenName);
}

bool isCarriedBy(const Field& field, std::string_view variant)
{
    const Value* fact = fieldFact(field, "variants");
    const auto* names = fact ? fact->as<Value::List>() : nullptr;
    return !names || std::ranges::any_of(*names, [variant](const Value& name) {
        return name.as<std::string>() && *name.as<std::string>() == variant;
    });
}

void setCarriedKind(Field& field, const std::string& variant, Kind kind)
{
    field.extra["imported"]["kinds"][variant] = std::string(kindName(kind));
}

std::optional<Kind> carriedKind(const Field& field, std::string_view variant)
{
    const Value* kinds = fieldFact(field, "kinds");
    const Value* name = kinds ? kinds->find(variant) : nullptr;
    const std::optional<Kind> kind =
        name && name->as<std::string>() ? parseKind(*name->as<std::string>()) : std::nullopt;
    return kind && *kind < Kind::Entity ? kind : std::nullopt;
}

void setWrittenName(Field& field, const std::string& name)
{
    if (name != field.name)
        field.extra["imported"]["written"] = name;
}

const std::string& writtenName(const Field& field)
{
    const Value* name = fieldFact(field, "written");
    return name && name->as<std::string>() ? *name->as<std::string>() : field.name;
}

std::string writtenName(const Ref& whole, std::size_t position)
{
    return whole.type->kind == Kind::Struct ? writtenName(whole.type->fields[position]) : whole.childName(position);
}

} // namespace orrery
