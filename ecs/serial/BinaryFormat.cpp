#include "ecs/detail/Text.h"
#include "ecs/serial/JsonText.h"
#include "ecs/serial/SerialFormat.h"

#include <bit>
#include <set>

namespace orrery {
namespace {

constexpr std::string_view binarySignature = "ORRS";
constexpr std::uint64_t binaryVersion = 1;

/// The byte before each value. These numbers are in people's files, so new tags go at the end.
enum class BinaryTag : std::uint8_t { Null, False, True, Natural, Negative, F32, F64, Text, Entity, List, Object };

class BinaryWriter {
public:
    std::string writeAll(const Value::List& values)
    {
        m_bytes = binarySignature;
        varint(binaryVersion);
        elements(values);
        return std::move(m_bytes);
    }

private:
    void write(std::monostate /*null*/) { tag(BinaryTag::Null); }
    void write(bool truth) { tag(truth ? BinaryTag::True : BinaryTag::False); }
    void write(std::uint64_t number) { tag(BinaryTag::Natural).varint(number); }
    void write(float number) { tag(BinaryTag::F32).fixed(std::bit_cast<std::uint32_t>(number), 4); }
    void write(double number) { tag(BinaryTag::F64).fixed(std::bit_cast<std::uint64_t>(number), 8); }
    void write(const std::string& content) { tag(BinaryTag::Text).text(content); }
    void write(Entity entity) { tag(BinaryTag::Entity).varint(entity.index).varint(entity.generation); }
    void write(const Value::List& list) { tag(BinaryTag::List).elements(list); }

    void write(std::int64_t number)
    {
        const auto bits = static_cast<std::uint64_t>(number);
        if (number < 0)
            tag(BinaryTag::Negative).varint(~bits);
        else
            write(bits);
    }

    void write(const Value::Object& object)
    {
        tag(BinaryTag::Object).varint(object.size());
        for (const auto& [key, member] : object) {
            text(key);
            value(member);
        }
    }

    void value(const Value& any)
    {
        std::visit([this](const auto& held) { this->write(held); }, any.variant());
    }

    void elements(const Value::List& list)
    {
        varint(list.size());
        for (const Value& element : list)
            value(element);
    }

    void text(const std::string& content) { varint(content.size()).m_bytes += content; }

    BinaryWriter& tag(BinaryTag kind) { return fixed(static_cast<std::uint64_t>(kind), 1); }

    BinaryWriter& varint(std::uint64_t number)
    {
        for (; number >= 0x80U; number >>= 7U)
            fixed(number | 0x80U, 1);
        return fixed(number, 1);
    }

    BinaryWriter& fixed(std::uint64_t bits, unsigned width)
    {
        for (unsigned i = 0; i < width; ++i)
            m_bytes += static_cast<char>((bits >> (8 * i)) & 0xFFU);
        return *this;
    }

    std::string m_bytes;
};

/// Reserves nothing on the word of a length, so memory follows the bytes that are really there.
class BinaryReader {
public:
    explicit BinaryReader(std::string_view bytes) : m_bytes(bytes) {}

    Value::List readAll()
    {
        if (!binarySignature.starts_with(m_bytes.substr(0, binarySignature.size())))
            fail("this is not the binary format, which starts with " + detail::inQuotes(binarySignature));
        take(binarySignature.size());
        if (const std::uint64_t version = varint(); version != binaryVersion)
            fail("the data has version " + std::to_string(version) + ", and only version 1 can be read");
        Value::List values = elements(1);
        m_itemStart = m_offset;
        if (m_offset != m_bytes.size())
            fail("more data follows the last value");
        return values;
    }

private:
    [[noreturn]] void fail(const std::string& cause) const
    {
        throw Error("byte " + std::to_string(m_itemStart) + ": " + cause);
    }

    Value value(std::size_t depth)
    {
        const std::uint64_t tag = fixed(1);
        switch (static_cast<BinaryTag>(tag)) {
        case BinaryTag::Null:
            return {};
        case BinaryTag::False:
            return false;
        case BinaryTag::True:
            return true;
        case BinaryTag::Natural:
            return varint();
        case BinaryTag::Negative:
            return -1 - static_cast<std::int64_t>(varint(63));
        case BinaryTag::F32:
            return std::bit_cast<float>(static_cast<std::uint32_t>(fixed(4)));
        case BinaryTag::F64:
            return std::bit_cast<double>(fixed(8));
        case BinaryTag::Text:
            return std::string(text());
        case BinaryTag::Entity:
            return Entity{static_cast<EntityIndex>(varint(32)), static_cast<std::uint32_t>(varint(32))};
        case BinaryTag::List:
            return elements(deeper(depth));
        case BinaryTag::Object:
            return members(deeper(depth));
        }
        fail("no kind of value has the tag " + std::to_string(tag));
    }

    [[nodiscard]] std::size_t deeper(std::size_t depth) const
    {
        if (depth >= JsonText::maxDepth)
            fail("values can nest at most " + std::to_string(JsonText::maxDepth) + " levels deep");
        return depth + 1;
    }

    Value::List elements(std::size_t depth)
    {
        Value::List list;
        for (std::size_t left = length(); left != 0; --left)
            list.push_back(value(depth));
        return list;
    }

    Value::Object members(std::size_t depth)
    {
        Value::Object object;
        std::set<std::string_view> keys;
        for (std::size_t left = length(); left != 0; --left) {
            const std::string_view key = text();
            if (!keys.insert(key).second)
                fail("the key " + detail::inQuotes(key) + " appears twice in its object");
            object.emplace_back(key, value(depth));
        }
        return object;
    }

    std::string_view text() { return take(length()); }

    /// Whatever is counted takes at least a byte.
    std::size_t length()
    {
        const std::uint64_t claimed = varint();
        if (const std::size_t left = m_bytes.size() - m_offset; claimed > left) {
            fail("a length of " + std::to_string(claimed) + " does not fit the " + std::to_string(left) +
                 " bytes left; the data may have been cut short");
        }
        return static_cast<std::size_t>(claimed);
    }

    std::uint64_t varint(unsigned maxBits = 64)
    {
        const std::size_t start = m_offset;
        std::uint64_t number = 0;
        for (unsigned shift = 0;; shift += 7) {
            const std::uint64_t byte = fixed(1);
            const std::uint64_t digit = byte & 0x7FU;
            m_itemStart = start;
            if (shift >= maxBits || std::cmp_greater(std::bit_width(digit), maxBits - shift))
                fail("this number has more than " + std::to_string(maxBits) + " bits");
            number |= digit << shift;
            if (byte == digit)
                return number;
        }
    }

    std::uint64_t fixed(std::size_t width)
    {
        const std::string_view bytes = take(width);
        std::uint64_t bits = 0;
        for (std::size_t i = 0; i < width; ++i)
            bits |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
        return bits;
    }

    std::string_view take(std::size_t count)
    {
        m_itemStart = m_offset;
        if (count > m_bytes.size() - m_offset)
            fail("the data ends too early; it may have been cut short");
        m_offset += count;
        return m_bytes.substr(m_itemStart, count);
    }

    std::string_view m_bytes;
    std::size_t m_offset = 0;
    std::size_t m_itemStart = 0; // Where errors point.
};

} // namespace

std::string BinaryFormat::encode(const Value::List& values) const
{
    return BinaryWriter().writeAll(values);
}

Value::List BinaryFormat::decode(std::string_view bytes) const
{
    return BinaryReader(bytes).readAll();
}

} // namespace orrery
