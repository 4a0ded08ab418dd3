#include "ecs/stream/detail/Archive.h"

#include "ecs/base/Error.h"
#include "ecs/reflect/Lifetime.h"
#include "ecs/reflect/ValueBytes.h"

#include <cstring>

namespace orrery::detail {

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
            varint(type.list->size(value));
            if (type.list->size(value) != 0)
                values(*type.element, type.list->elements(value), type.list->size(value), type.element->size);
        }
    }
}

void OutArchive::one(const Value& value)
{
    one(value.isNull() ? std::string() : valuesToBytes({value}));
}

void OutArchive::one(const PageMask& mask)
{
    varint(mask.summary);
    forEachBit(mask.summary, [&](std::uint32_t word) { fixed(mask.words[word]); });
}

std::uint64_t InArchive::below(std::uint64_t limit)
{
    const std::uint64_t value = m_in.varint();
    if (value >= limit)
        throw Error("it holds the number " + std::to_string(value) + " where one below " + std::to_string(limit) +
                    " belongs");
    return value;
}

std::size_t InArchive::length(std::size_t bytesInMemory)
{
    const auto count = m_in.length();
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
            *static_cast<bool*>(value) = m_in.take(1).front() != 0;
        } else if (isPlainBytes(type)) {
            m_in.take(type.size).copy(static_cast<char*>(value), type.size);
        } else if (type.kind == Kind::String) {
            one(*static_cast<std::string*>(value));
        } else if (type.kind == Kind::Any) {
            one(*static_cast<Value*>(value));
        } else if (type.kind == Kind::List) {
            const auto size =
                static_cast<std::size_t>(below(type.element->size == 0 ? maxEntityIndex : m_in.left() + 1));
            // Even elements without data each become a Value when they are shown or saved.
            spend(size * (type.element->size == 0 ? sizeof(Value) : type.element->size));
            values(*type.element, type.list->reset(type, value, size), size, type.element->size);
        }
    }
}

void InArchive::one(Value& value)
{
    const std::string_view encoded = m_in.take(length(sizeof(Value) / 4));
    Value::List decoded = encoded.empty() ? Value::List(1) : valuesFromBytes(encoded);
    if (decoded.size() != 1)
        throw Error("it holds a list where one value belongs");
    value = std::move(decoded.front());
}

void InArchive::one(PageMask& mask)
{
    mask = {};
    forEachBit(m_in.varint(), [&](std::uint32_t word) { mask.words[word] = m_in.fixed<std::uint64_t>(); });
    mask.summarise();
}

} // namespace orrery::detail
