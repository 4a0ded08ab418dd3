#pragma once

#include "ecs/base/Entity.h"

#include <concepts>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace orrery {

/// A tree of plain data: what any reflected value reads as, and what `any` fields hold.
/// An integer is held as `uint64_t` only when `int64_t` cannot hold it, so equal numbers have one form.
class Value {
public:
    /// No reader takes a tree that nests deeper.
    static constexpr std::size_t maxDepth = 200;

    using List = std::vector<Value>;
    using Object = std::vector<std::pair<std::string, Value>>; ///< Keeps its keys in order.
    using Variant = std::variant<std::monostate, bool, std::int64_t, std::uint64_t, float, double, std::string, Entity,
                                 List, Object>;

    Value() noexcept;
    Value(const Value& other);
    Value(Value&& other) noexcept;
    Value& operator=(const Value& other);
    Value& operator=(Value&& other) noexcept;
    ~Value();

    Value(bool truth);
    Value(float number);
    Value(double number);
    Value(std::string text);
    Value(const char* text);
    Value(Entity entity);
    Value(List list);
    Value(Object object);

    template <std::integral Integer>
    Value(Integer number) : Value()
    {
        if (std::in_range<std::int64_t>(number))
            m_data.emplace<std::int64_t>(static_cast<std::int64_t>(number));
        else
            m_data.emplace<std::uint64_t>(static_cast<std::uint64_t>(number));
    }

    /// Null unless the value holds exactly this alternative.
    template <class T>
    [[nodiscard]] const T* as() const
    {
        return std::get_if<T>(&m_data);
    }
    template <class T>
    [[nodiscard]] T* as()
    {
        return std::get_if<T>(&m_data);
    }

    [[nodiscard]] const Variant& variant() const { return m_data; }
    [[nodiscard]] bool isNull() const { return as<std::monostate>() != nullptr; }
    [[nodiscard]] bool isInteger() const { return as<std::int64_t>() || as<std::uint64_t>(); }
    [[nodiscard]] bool isNumber() const { return isInteger() || as<float>() || as<double>(); }

    /// The nearest double to any kind of number.
    [[nodiscard]] std::optional<double> toDouble() const;

    /// Null when this is not an object or lacks the key.
    [[nodiscard]] const Value* find(std::string_view key) const;

    /// Adds the key if it is missing. Anything but an object is first replaced by an empty one.
    Value& operator[](std::string_view key);

    /// Removes a key and returns its value.
    std::optional<Value> take(std::string_view key);

    /// Identity rather than arithmetic: a NaN equals the same NaN, and 0.0 differs from -0.0.
    bool operator==(const Value& right) const;

private:
    Variant m_data;
};

/// Orders numbers of any kind exactly, following IEEE 754, and texts, Booleans and entities among themselves.
std::partial_ordering compareValues(const Value& left, const Value& right);

/// Reads an integer, a decimal, `NaN`, `Inf` or `-Inf`. Empty for anything else, and when a double cannot hold it.
std::optional<Value> parseNumber(std::string_view text);

/// The shortest digits that read back as the same number, or `NaN`, `Inf` or `-Inf`.
std::string numberText(const Value& number);

/// Whether the float's shortest digits read as this double, as 0.1F's do as 0.1.
bool readsBackAs(float single, double real);

/// The texts that stand for NaN and infinity in JSON count too, since untyped data holds them that way.
bool containsNonFinite(const Value& value);

/// Names a value in a message: `the text "abc"`, `a list`.
std::string describeValue(const Value& value);

} // namespace orrery
