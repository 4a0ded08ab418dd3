#pragma once

#include "ecs/base/Bytes.h"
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

/// Keeps a small file from asking for much memory or time. Whatever reads one asks first.
class Allowance {
public:
    explicit Allowance(std::size_t bytes = 0) : m_left(bytes) {}

    void setLeft(std::size_t bytes) { m_left = bytes; }
    void grant(std::size_t bytes)
    {
        m_left += bytes;
        m_granted += bytes;
    }

    /// For memory that is freed again soon, or work in proportion to it.
    void use(std::size_t bytes);
    /// For memory that the moments keep.
    void spend(std::size_t bytes)
    {
        use(bytes);
        m_spent += bytes;
    }

    [[nodiscard]] std::size_t left() const { return m_left; }
    [[nodiscard]] std::size_t granted() const { return m_granted; }
    [[nodiscard]] std::size_t spent() const { return m_spent; }

private:
    std::size_t m_left;
    std::size_t m_granted = 0;
    std::size_t m_spent = 0;
};

/// The numbers that a stream has given its types.
using TypeNumbers = std::map<std::uint64_t, TypeId>;

/// Reads JSON, or the binary serializer's form of one value. No bytes are a null.
Value readDocument(std::string_view bytes, Allowance& allowance);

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

    /// Its parts in order, with no padding.
    void value(const Type& type, const void* data);

private:
    void one(double real) { fixed(real); }
    void one(const std::string& content) { text(content); }
    void one(const Value& value);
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
    InArchive(std::string_view bytes, Allowance& allowance) : m_in(bytes), m_allowance(allowance) {}

    /// Without numbers, a type is given by its id, which must be below the count.
    const TypeNumbers* typeNumbers = nullptr;
    std::size_t typeCount = 0;

    [[nodiscard]] bool atEnd() const { return m_in.left() == 0; }
    [[nodiscard]] ByteReader& bytes() { return m_in; }
    [[nodiscard]] Allowance& allowance() const { return m_allowance; }
    [[nodiscard]] TypeId typeOf(std::uint64_t number) const;

    template <class... Parts>
    void operator()(Parts&... parts)
    {
        (one(parts), ...);
    }

    /// For those at the end of a message, which may be left out.
    template <class... Parts>
    void unlessAtEnd(Parts&... parts)
    {
        ((atEnd() ? void() : one(parts)), ...);
    }

    template <class T>
    T read()
    {
        T value{};
        one(value);
        return value;
    }

    template <class Enum>
    void choice(Enum& value, Enum last, const char* what = "number")
    {
        value = static_cast<Enum>(below(static_cast<std::uint64_t>(last) + 1, what));
    }

    std::uint64_t below(std::uint64_t limit, const char* what = "number");

    /// The length of a list whose items take at least a byte each.
    std::size_t length(std::size_t bytesInMemory = 64);

    /// Into one that is already constructed.
    void value(const Type& type, void* data);
    /// Reads the length of a list, and gives it so many fresh elements.
    std::pair<void*, std::size_t> resizeList(const Type& type, void* list);

private:
    /// Three days, so that sums of times cannot overflow.
    static constexpr std::uint64_t longestTime = std::uint64_t{1} << 48U;

    void one(double& real) { real = m_in.fixed<double>(); }
    void one(std::string& text) { text = m_in.take(length(1)); }
    void one(Value& value) { value = readDocument(m_in.text(), m_allowance); }
    void one(TypeId& type) { type = typeOf(m_in.varint()); }
    void one(Entity& entity) { (*this)(entity.index, entity.generation); }
    void one(std::chrono::nanoseconds& time)
    {
        time = std::chrono::nanoseconds(std::min(read<std::uint64_t>(), longestTime));
    }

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
    Allowance& m_allowance;
};

/// Throws unless it is so.
void requireSound(bool isSound, const char* what);

/// Whether a value lies in memory just as it does in a message.
bool liesFlat(const Type& type);

/// Whether all of a value's bytes are its number.
inline bool isPlainBytes(const Type& type)
{
    return type.kind <= Kind::F64 || type.kind == Kind::Entity || type.hasConstants();
}

} // namespace orrery::detail
