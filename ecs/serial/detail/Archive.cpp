#include "ecs/serial/detail/Archive.h"

#include "ecs/Error.h"
#include "ecs/reflect/Lifetime.h"
#include "ecs/serial/SerialFormat.h"

#include <cstring>

namespace orrery::detail {

static_assert(std::endian::native == std::endian::little, "Recordings hold numbers as little-endian bytes.");

namespace {

bool isPlainBytes(const Type& type)
{
    return type.kind <= Kind::F64 || type.kind == Kind::Entity || type.hasConstants();
}

} // namespace

void OutArchive::values(const Type& type, const void* first, std::size_t count, std::size_t stride)
{
    for (const Field& field : type.fields)
        values(*field.type, offsetBy(first, field.offset), count, stride);
    for (std::size_t i = 0; type.kind == Kind::Array && i < type.count; ++i)
        values(*type.element, offsetBy(first, i * type.element->size), count, stride);
    if (isPlainBytes(type)) {
        const std::size_t start = bytes.size();
        bytes.resize(start + (count * type.size));
        for (std::size_t i = 0; i < count; ++i)
            std::memcpy(&bytes[start + (i * type.size)], offsetBy(first, i * stride), type.size);
        return;
    }
    for (std::size_t i = 0; i < count; ++i) {
        const void* value = offsetBy(first, i * stride);
        if (type.kind == Kind::String) {
            one(*static_cast<const std::string*>(value));
        } else if (type.kind == Kind::Any) {
            one(*static_cast<const Value*>(value));
        } else if (type.kind == Kind::List) {
            number(type.list->size(value));
            if (type.list->size(value) != 0)
                values(*type.element, type.list->elements(value), type.list->size(value), type.element->size);
        }
    }
}

void OutArchive::number(std::uint64_t value)
{
    for (; value >= 0x80U; value >>= 7U)
        bytes += static_cast<char>((value & 0x7FU) | 0x80U);
    bytes += static_cast<char>(value);
}

void OutArchive::one(double real)
{
    values(*primitiveType(Kind::F64), &real, 1, 0);
}

void OutArchive::one(const std::string& text)
{
    number(text.size());
    bytes += text;
}

void OutArchive::one(const Value& value)
{
    one(value.isNull() ? std::string() : BinaryFormat().encode({value}));
}

void OutArchive::one(const PageMask& mask)
{
    number(mask.summary);
    forEachBit(mask.summary, [&](std::uint32_t word) { values(*primitiveType(Kind::U64), &mask.words[word], 1, 0); });
}

std::uint64_t InArchive::below(std::uint64_t limit)
{
    const std::uint64_t value = number();
    if (value >= limit)
        throw Error("it holds the number " + std::to_string(value) + " where one below " + std::to_string(limit) +
                    " belongs");
    return value;
}

std::size_t InArchive::length(std::size_t bytesInMemory)
{
    const auto count = static_cast<std::size_t>(below(m_bytes.size() + 1));
    spend(count * bytesInMemory);
    return count;
}

void InArchive::spend(std::size_t bytes)
{
    if (bytes > m_allowance)
        throw Error("one frame would take more memory than the limit for a file of this size");
    m_allowance -= bytes;
}

void InArchive::values(const Type& type, void* first, std::size_t count, std::size_t stride)
{
    for (const Field& field : type.fields)
        values(*field.type, offsetBy(first, field.offset), count, stride);
    for (std::size_t i = 0; type.kind == Kind::Array && i < type.count; ++i)
        values(*type.element, offsetBy(first, i * type.element->size), count, stride);
    for (std::size_t i = 0; i < count; ++i) {
        void* value = offsetBy(first, i * stride);
        if (type.kind == Kind::Bool) {
            *static_cast<bool*>(value) = take(1).front() != 0;
        } else if (isPlainBytes(type)) {
            take(type.size).copy(static_cast<char*>(value), type.size);
        } else if (type.kind == Kind::String) {
            one(*static_cast<std::string*>(value));
        } else if (type.kind == Kind::Any) {
            one(*static_cast<Value*>(value));
        } else if (type.kind == Kind::List) {
            const auto size =
                static_cast<std::size_t>(below(type.element->size == 0 ? maxEntityIndex : m_bytes.size() + 1));
            // Even elements without data each become a Value when they are shown or saved.
            spend(size * (type.element->size == 0 ? sizeof(Value) : type.element->size));
            values(*type.element, type.list->reset(type, value, size), size, type.element->size);
        }
    }
}

std::uint64_t InArchive::number()
{
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const auto byte = static_cast<unsigned char>(take(1).front());
        value |= std::uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80U)
            return value;
    }
    throw Error("it holds a number that is too long");
}

std::string_view InArchive::take(std::size_t size)
{
    if (size > m_bytes.size())
        throw Error("a frame ends in the middle of a value");
    const std::string_view taken = m_bytes.substr(0, size);
    m_bytes.remove_prefix(size);
    return taken;
}

void InArchive::one(double& real)
{
    values(*primitiveType(Kind::F64), &real, 1, 0);
}

void InArchive::one(std::string& text)
{
    text = take(length(1));
}

void InArchive::one(Value& value)
{
    const std::string_view encoded = take(length(sizeof(Value) / 4));
    Value::List decoded = encoded.empty() ? Value::List(1) : BinaryFormat().decode(encoded);
    if (decoded.size() != 1)
        throw Error("it holds a list where one value belongs");
    value = std::move(decoded.front());
}

void InArchive::one(PageMask& mask)
{
    mask = {};
    forEachBit(number(), [&](std::uint32_t word) { values(*primitiveType(Kind::U64), &mask.words[word], 1, 0); });
    mask.summarise();
}

} // namespace orrery::detail
