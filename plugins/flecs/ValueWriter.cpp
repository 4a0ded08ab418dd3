#include "plugins/flecs/ValueWriter.h"

#include "ecs/json/JsonWriter.h"

#include <array>
#include <charconv>
#include <cmath>

namespace flecs {

using namespace orrery;

namespace {

/// Flecs reads no exponent outside a string, and no bare integer through more than a double.
std::string numberJson(const Value& number, std::size_t width)
{
    const double real = number.toDouble().value_or(0);
    std::string digits = numberText(number);
    if (number.isInteger())
        return real >= (width == 4 ? 0x1p32 : 0x1p31) ? '"' + digits + '"' : digits;
    if (std::isfinite(real) && (digits.find('e') == std::string::npos && std::abs(real) < 0x1p31))
        return digits;
    std::array<char, 64> buffer{};
    const bool isOrdinary = std::abs(real) < 0x1p31 && std::abs(real) >= 1e-10;
    const auto print = [&](auto exact) {
        return std::string(buffer.data(),
                           std::to_chars(buffer.data(), buffer.data() + buffer.size(), exact,
                                         isOrdinary ? std::chars_format::fixed : std::chars_format::scientific)
                               .ptr);
    };
    if (std::isfinite(real))
        digits = number.as<float>() ? print(*number.as<float>()) : print(real);
    std::erase(digits, '+');
    return isOrdinary ? digits : '"' + digits + '"';
}

} // namespace

bool isJsonObject(const Ref& value)
{
    return value.type->kind == Kind::Struct ||
           (value.type->kind == Kind::Any && static_cast<const Value*>(value.data)->as<Value::Object>());
}

bool isJsonList(const Ref& value)
{
    return value.type->isSequence() ||
           (value.type->kind == Kind::Any && static_cast<const Value*>(value.data)->as<Value::List>());
}

bool isSameNumber(const Value& left, const Value& right)
{
    const std::optional<double> one = left.toDouble();
    const std::optional<double> other = right.toDouble();
    if (!one || !other)
        return false;
    if (std::isnan(*one) || std::isnan(*other))
        return std::isnan(*one) && std::isnan(*other);
    if (left.as<float>() || right.as<float>())
        return static_cast<float>(*one) == static_cast<float>(*other);
    return std::is_eq(compareValues(left, right));
}

bool hasEscapeUnknownToFlecs(std::string_view json)
{
    for (std::size_t i = json.find('\\'); i != std::string_view::npos; i = json.find('\\', i + 2)) {
        if (json.substr(i).starts_with("\\u"))
            return true;
    }
    return false;
}

std::string flecsJson(const Ref& value, const std::function<std::string(Entity)>& pathOf, const NumberText& textOf,
                      std::string_view field)
{
    if (const bool isObject = isJsonObject(value); isObject || isJsonList(value)) {
        std::string text(1, isObject ? '{' : '[');
        for (std::size_t i = 0; i < value.childCount(); ++i) {
            const std::string name = isObject ? value.childName(i) : std::string(field);
            text += (i == 0 ? "" : ", ") + (isObject ? toJson(name) + ':' : "") +
                    flecsJson(value.child(i), pathOf, textOf, name);
        }
        return text + (isObject ? '}' : ']');
    }
    const Value leaf = value.read();
    if (const auto* entity = leaf.as<Entity>())
        return toJson(pathOf(*entity));
    if (value.type->kind == Kind::Flags && leaf == Value(""))
        return "0";
    // In an `any` a quoted number would come back as text.
    if (!leaf.isNumber() || value.type->kind == Kind::Any)
        return toJson(leaf);
    const std::optional<std::string> text = textOf ? textOf(field, leaf) : std::nullopt;
    return text ? toJson(*text) : numberJson(leaf, value.type->size);
}

} // namespace flecs
