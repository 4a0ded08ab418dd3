#include "ecs/reflect/Value.h"

#include "ecs/base/Text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace orrery {
namespace {

template <class Integer>
std::partial_ordering compareWithReal(Integer integer, double real)
{
    // Rounding keeps order, so only a tie needs the exact comparison.
    const auto rounded = static_cast<double>(integer);
    if (rounded != real)
        return rounded <=> real;
    if (real >= static_cast<double>(std::numeric_limits<Integer>::max()))
        return std::partial_ordering::less;
    return integer <=> static_cast<Integer>(real);
}

template <class T>
concept HeldInteger = std::same_as<T, std::int64_t> || std::same_as<T, std::uint64_t>;

template <class Left, class Right>
std::partial_ordering compareHeld(const Left& left, const Right& right)
{
    if constexpr (HeldInteger<Left> && HeldInteger<Right>) {
        if (std::cmp_equal(left, right))
            return std::partial_ordering::equivalent;
        return std::cmp_less(left, right) ? std::partial_ordering::less : std::partial_ordering::greater;
    } else if constexpr (HeldInteger<Left> && std::floating_point<Right>) {
        return compareWithReal(left, static_cast<double>(right));
    } else if constexpr (std::floating_point<Left> && HeldInteger<Right>) {
        return 0 <=> compareWithReal(right, static_cast<double>(left));
    } else if constexpr (std::floating_point<Left> && std::floating_point<Right>) {
        return static_cast<double>(left) <=> static_cast<double>(right);
    } else if constexpr (std::same_as<Left, Right> && !std::same_as<Left, Value::List> &&
                         !std::same_as<Left, Value::Object>) {
        return left <=> right;
    } else {
        return std::partial_ordering::unordered;
    }
}

template <class Real>
std::string shortestDigits(Real number)
{
    if (std::isnan(number))
        return "NaN";
    if (std::isinf(number))
        return number > 0 ? "Inf" : "-Inf";
    if (number == 0 && std::signbit(number))
        return "-0.0"; // "-0" would read back as the integer zero.
    std::array<char, 32> buffer{};
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), number).ptr};
}

} // namespace

Value::Value() noexcept = default;
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

Value::Value(bool truth) : m_data(truth) {}
Value::Value(float number) : m_data(number) {}
Value::Value(double number) : m_data(number) {}
Value::Value(std::string text) : m_data(std::move(text)) {}
Value::Value(const char* text) : m_data(std::string(text)) {}
Value::Value(Entity entity) : m_data(entity) {}
Value::Value(List list) : m_data(std::move(list)) {}
Value::Value(Object object) : m_data(std::move(object)) {}

std::optional<double> Value::toDouble() const
{
    return std::visit(
        []<class T>(const T& held) -> std::optional<double> {
            if constexpr (HeldInteger<T> || std::floating_point<T>)
                return static_cast<double>(held);
            else
                return std::nullopt;
        },
        m_data);
}

const Value* Value::find(std::string_view key) const
{
    if (const auto* object = as<Object>()) {
        for (const auto& [name, member] : *object) {
            if (name == key)
                return &member;
        }
    }
    return nullptr;
}

Value& Value::operator[](std::string_view key)
{
    Object& object = as<Object>() ? std::get<Object>(m_data) : m_data.emplace<Object>();
    for (auto& [name, member] : object) {
        if (name == key)
            return member;
    }
    return object.emplace_back(std::string(key), Value()).second;
}

std::optional<Value> Value::take(std::string_view key)
{
    auto* object = as<Object>();
    if (!object)
        return std::nullopt;
    const auto member = std::ranges::find(*object, key, &Object::value_type::first);
    if (member == object->end())
        return std::nullopt;
    Value taken = std::move(member->second);
    object->erase(member);
    return taken;
}

bool Value::operator==(const Value& right) const
{
    return std::visit(
        [&right]<class T>(const T& held) {
            const T* other = right.as<T>();
            if constexpr (std::floating_point<T>) {
                using Bytes = std::array<std::byte, sizeof(T)>;
                return other && std::bit_cast<Bytes>(held) == std::bit_cast<Bytes>(*other);
            } else {
                return other && held == *other;
            }
        },
        m_data);
}

std::partial_ordering compareValues(const Value& left, const Value& right)
{
    return std::visit([](const auto& first, const auto& second) { return compareHeld(first, second); }, left.variant(),
                      right.variant());
}

std::optional<Value> parseNumber(std::string_view text)
{
    if (text.starts_with('+') && !text.starts_with("+-"))
        text.remove_prefix(1);
    if (const auto integer = detail::parseExactly<std::int64_t>(text); integer && text != "-0")
        return *integer;
    if (const auto integer = detail::parseExactly<std::uint64_t>(text))
        return *integer;
    if (const auto real = detail::parseExactly<double>(text); real && !text.ends_with(')'))
        return *real;
    return std::nullopt;
}

std::string numberText(const Value& number)
{
    if (const auto* integer = number.as<std::int64_t>())
        return std::to_string(*integer);
    if (const auto* integer = number.as<std::uint64_t>())
        return std::to_string(*integer);
    const double real = number.toDouble().value_or(std::numeric_limits<double>::quiet_NaN());
    if (const auto* single = number.as<float>(); single && std::isfinite(real)) {
        // Readers go through a double, and for a very few floats that second rounding lands on a neighbour.
        std::string digits = shortestDigits(*single);
        if (static_cast<float>(detail::parseExactly<double>(digits).value_or(0)) == *single)
            return digits;
    }
    return shortestDigits(real);
}

bool readsBackAs(float single, double real)
{
    std::array<char, 32> buffer{};
    const char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), single).ptr;
    return detail::parseExactly<double>({buffer.data(), end}) == real;
}

bool containsNonFinite(const Value& value)
{
    if (const auto* list = value.as<Value::List>())
        return std::ranges::any_of(*list, containsNonFinite);
    if (const auto* object = value.as<Value::Object>())
        return std::ranges::any_of(*object, containsNonFinite, &Value::Object::value_type::second);
    if (const auto* text = value.as<std::string>())
        return *text == "NaN" || *text == "Inf" || *text == "-Inf";
    return !std::isfinite(value.toDouble().value_or(0));
}

std::string describeValue(const Value& value)
{
    if (value.isNumber())
        return numberText(value);
    if (const auto* truth = value.as<bool>())
        return *truth ? "true" : "false";
    if (const auto* text = value.as<std::string>())
        return "the text " + detail::inQuotes(*text);
    if (const auto* entity = value.as<Entity>())
        return "entity " + toText(*entity);
    if (value.as<Value::List>())
        return "a list";
    return value.isNull() ? "null" : "an object";
}

} // namespace orrery
