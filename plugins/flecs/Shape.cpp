#include "plugins/flecs/Shape.h"

#include <algorithm>
#include <cmath>

namespace flecs {

using orrery::Value;

void Shape::observe(const Value& value, const EntityPaths& paths)
{
    constexpr std::size_t mostTextsKept = 256;
    if (const auto* object = value.as<Value::Object>()) {
        observeObject(*object, paths);
    } else if (const auto* list = value.as<Value::List>()) {
        seen.insert(Seen::List);
        lengths.insert(list->size());
        if (!element)
            element = std::make_unique<Shape>();
        for (const Value& item : *list)
            element->observe(item, paths);
    } else if (const auto* text = value.as<std::string>()) {
        allTextsResolve = allTextsResolve && paths.find(*text);
        if (someTexts.size() < mostTextsKept)
            someTexts.insert(*text);
        if (const std::optional<Value> number = orrery::parseNumber(*text))
            observeNumber(*number);
        else
            seen.insert(Seen::Text);
    } else if (value.isNumber()) {
        hasBareNumber = true;
        observeNumber(value);
    } else {
        seen.insert(value.isNull() ? Seen::Null : Seen::Boolean);
    }
}

bool Shape::isOnly(const std::set<Seen>& kinds) const
{
    return !seen.empty() && std::ranges::includes(kinds, seen);
}

std::optional<std::size_t> Shape::leafCount() const
{
    if (seen.contains(Seen::List) || keysVary)
        return std::nullopt;
    std::size_t total = seen.contains(Seen::Object) ? 0 : 1;
    for (const auto& field : fields) {
        const std::optional<std::size_t> count = field.second->leafCount();
        if (!count)
            return std::nullopt;
        total += *count;
    }
    return total;
}

void Shape::observeNumber(const Value& number)
{
    seen.insert(number.isInteger() ? Seen::Integer : Seen::Real);
    const double real = number.toDouble().value_or(0);
    if (!std::isfinite(real))
        return;
    // Flecs prints ten decimals, of the number or of its mantissa.
    const double tolerance = number.isInteger() ? 0 : std::max(1.0, std::abs(real)) * 1e-10;
    fitsSingle = fitsSingle && std::abs(static_cast<double>(static_cast<float>(real)) - real) <= tolerance &&
                 (!number.isInteger() || std::is_eq(compareValues(number, real)));
    if (!std::is_lteq(compareValues(lowest, number)))
        lowest = number;
    if (!std::is_gteq(compareValues(highest, number)))
        highest = number;
}

void Shape::observeObject(const Value::Object& object, const EntityPaths& paths)
{
    const bool first = seen.insert(Seen::Object).second;
    keysVary = keysVary || (!first && object.size() != fields.size());
    for (const auto& member : object) {
        auto field = std::ranges::find(fields, member.first, &decltype(fields)::value_type::first);
        keysVary = keysVary || member.first.empty() || (!first && field == fields.end());
        if (keysVary)
            return;
        if (field == fields.end())
            field = fields.emplace(fields.end(), member.first, std::make_unique<Shape>());
        field->second->observe(member.second, paths);
    }
}

} // namespace flecs
