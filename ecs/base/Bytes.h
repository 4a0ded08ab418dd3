#pragma once

#include "ecs/base/Error.h"

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

namespace orrery::detail {

static_assert(std::endian::native == std::endian::little, "Files hold numbers as little-endian bytes.");

class ByteWriter {
public:
    std::string bytes;

    void fixed(const auto& number)
    {
        bytes.append(std::bit_cast<std::array<char, sizeof number>>(number).data(), sizeof number);
    }
    void text(std::string_view content)
    {
        varint(content.size());
        bytes += content;
    }
    void varint(std::uint64_t number)
    {
        for (; number >= 0x80U; number >>= 7U)
            bytes += static_cast<char>((number & 0x7FU) | 0x80U);
        bytes += static_cast<char>(number);
    }
};

/// Throws Error for bytes that no ByteWriter wrote.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : m_bytes(bytes) {}

    [[nodiscard]] std::size_t left() const { return m_bytes.size() - m_offset; }

    /// Where the last thing that was read begins.
    [[nodiscard]] std::size_t itemStart() const { return m_itemStart; }

    std::string_view take(std::size_t count)
    {
        m_itemStart = m_offset;
        if (count > left())
            throw Error("the data ends too early; it may have been cut short");
        m_offset += count;
        return m_bytes.substr(m_itemStart, count);
    }

    template <class Number>
    Number fixed()
    {
        Number number{};
        const std::string_view bytes = take(sizeof number);
        std::memcpy(&number, bytes.data(), bytes.size());
        return number;
    }

    std::uint64_t varint(unsigned maxBits = 64)
    {
        if (m_offset < m_bytes.size() && static_cast<std::uint8_t>(m_bytes[m_offset]) < 0x80U) // As most are.
            return static_cast<std::uint8_t>(m_bytes[m_itemStart = m_offset++]);
        const std::size_t start = m_offset;
        std::uint64_t number = 0;
        for (unsigned shift = 0;; shift += 7) {
            const std::uint64_t byte = fixed<std::uint8_t>();
            const std::uint64_t digit = byte & 0x7FU;
            m_itemStart = start;
            if (shift >= maxBits || std::cmp_greater(std::bit_width(digit), maxBits - shift))
                throw Error("this number has more than " + std::to_string(maxBits) + " bits");
            number |= digit << shift;
            if (byte == digit)
                return number;
        }
    }

    /// Of a list whose items take at least a byte each, so that memory follows the bytes that are really there.
    std::size_t length()
    {
        const std::uint64_t claimed = varint();
        if (claimed > left()) {
            throw Error("a length of " + std::to_string(claimed) + " does not fit the " + std::to_string(left()) +
                        " bytes left; the data may have been cut short");
        }
        return static_cast<std::size_t>(claimed);
    }

    std::string_view text() { return take(length()); }

private:
    std::string_view m_bytes;
    std::size_t m_offset = 0;
    std::size_t m_itemStart = 0;
};

} // namespace orrery::detail
