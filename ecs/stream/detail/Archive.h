#pragma once

#include "ecs/base/Bytes.h"
#include "ecs/storage/PageMask.h"
#include "ecs/world/Schema.h"

#include <chrono>
#include <set>

/// The bytes inside a recording. `io(a, b)` writes or reads, so that one function can list a struct's parts for both.
namespace orrery::detail {

template <class T, class Plain>
concept MaybeConst = std::same_as<const T, const Plain>;

template <class T>
concept IsPair = std::same_as<T, std::pair<typename T::first_type, typename T::second_type>>;

template <class T>
concept IsOptional = std::same_as<T, std::optional<typename T::value_type>>;

template <class T>
concept IsCollection = requires(T& items) { items.insert(items.end(), *items.begin()); };

class OutArchive : public ByteWriter {
public:
    template <class... Parts>
    void operator()(const Parts&... parts)
    {
        (one(parts), ...);
    }

    /// An enum whose values run from 0 to `last`.
    template <class Enum>
    void choice(Enum value, Enum /*last*/)
    {
        varint(static_cast<std::uint64_t>(value));
    }

    /// Field by field across all the values, which compresses better than value by value.
    void values(const Type& type, const void* first, std::size_t count, std::size_t stride);

private:
    void one(double real) { fixed(real); }
    void one(const std::string& content) { text(content); }
    void one(const Value& value);
    void one(const PageMask& mask);
    void one(Entity entity) { (*this)(entity.index, entity.generation); }
    void one(std::chrono::nanoseconds time) { one(time.count()); }

    template <class T>
    void one(const T& value)
    {
        if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
            varint(static_cast<std::uint64_t>(value));
        } else if constexpr (IsPair<T>) {
            (*this)(value.first, value.second);
        } else if constexpr (IsOptional<T>) {
            one(value.has_value());
            if (value)
                one(*value);
        } else if constexpr (IsCollection<T>) {
            varint(value.size());
            for (const typename T::value_type& item : value)
                one(item);
        } else {
            listParts(*this, value);
        }
    }
};

/// Throws Error for bytes that no OutArchive wrote.
class InArchive {
public:
    /// What is read may take no more memory than `allowance`.
    InArchive(std::string_view bytes, std::size_t allowance) : m_in(bytes), m_allowance(allowance) {}

    std::size_t typeCount = 0; ///< Every TypeId must be below it.

    [[nodiscard]] bool atEnd() const { return m_in.left() == 0; }

    template <class... Parts>
    void operator()(Parts&... parts)
    {
        (one(parts), ...);
    }

    template <class T>
    T read()
    {
        T value{};
        one(value);
        return value;
    }

    template <class Enum>
    void choice(Enum& value, Enum last)
    {
        value = static_cast<Enum>(below(static_cast<std::uint64_t>(last) + 1));
    }

    std::uint64_t below(std::uint64_t limit);

    /// The length of a list whose items take at least a byte each.
    std::size_t length(std::size_t bytesInMemory = 64);

    /// Comes before allocating.
    void spend(std::size_t bytes);

    /// Into values that are already constructed.
    void values(const Type& type, void* first, std::size_t count, std::size_t stride);

private:
    void one(double& real) { real = m_in.fixed<double>(); }
    void one(std::string& text) { text = m_in.take(length(1)); }
    void one(Value& value);
    void one(PageMask& mask);
    void one(TypeId& type) { type = static_cast<TypeId>(below(typeCount)); }
    void one(Entity& entity) { (*this)(entity.index, entity.generation); }
    void one(std::chrono::nanoseconds& time) { time = std::chrono::nanoseconds(read<std::int64_t>()); }

    template <class T>
    void one(T& value)
    {
        if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
            value = static_cast<T>(m_in.varint());
        } else if constexpr (IsPair<T>) {
            (*this)(value.first, value.second);
        } else if constexpr (IsOptional<T>) {
            value = read<bool>() ? T(read<typename T::value_type>()) : std::nullopt;
        } else if constexpr (IsCollection<T>) {
            value.clear();
            for (std::size_t left = length(sizeof(typename T::value_type)); left != 0; --left)
                value.insert(value.end(), read<typename T::value_type>());
        } else {
            listParts(*this, value);
        }
    }

    ByteReader m_in;
    std::size_t m_allowance;
};

} // namespace orrery::detail
