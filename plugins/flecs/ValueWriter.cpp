#include "plugins/flecs/ValueWriter.h"

#include "ecs/serial/JsonWriter.h"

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

std::string flecsJson(const Ref& value, const std::function<std::string(Entity)>& pathOf)
{
    const auto* tree = value.type->kind == Kind::Any ? static_cast<const Value*>(value.data) : nullptr;
    const bool isObject = value.type->kind == Kind::Struct || (tree && tree->as<Value::Object>());
    if (isObject || value.type->isSequence() || (tree && tree->as<Value::List>())) {
        std::string text(1, isObject ? '{' : '[');
        for (std::size_t i = 0; i < value.childCount(); ++i)
            text += (i == 0 ? "" : ", ") + (isObject ? toJson(value.childName(i)) + ':' : "") +
                    flecsJson(value.child(i), pathOf);
        return text + (isObject ? '}' : ']');
    }
    const Value leaf = value.read();
    if (const auto* entity = leaf.as<Entity>())
        return toJson(pathOf(*entity));
    if (value.type->kind == Kind::Flags && leaf == Value(""))
        return "0";
    // In an `any` a quoted number would come back as text.
    if (leaf.isNumber() && !tree)
        return numberJson(leaf, value.type->size);
    return toJson(leaf);
}

} // namespace flecs
