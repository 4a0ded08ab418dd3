#include "ecs/stream/detail/Archive.h"

#include "ecs/json/JsonText.h"
#include "ecs/reflect/Lifetime.h"
#include "ecs/reflect/ValueBytes.h"

namespace orrery::detail {

void requireSound(bool isSound, const char* what)
{
    if (!isSound)
        throw Error(std::string("its ") + what + " do not fit together");
}

bool liesFlat(const Type& type)
{
    if (type.kind == Kind::Array)
        return liesFlat(*type.element);
    std::size_t size = 0;
    for (const Field& field : type.fields) {
        if (field.offset != std::exchange(size, size + field.type->size) || !liesFlat(*field.type))
            return false;
    }
    return type.kind == Kind::Struct ? size == type.size : isPlainBytes(type) && type.kind != Kind::Bool;
}

void Allowance::use(std::size_t bytes)
{
    if (bytes > m_left)
        throw Error("it would take more memory than the limit for so few bytes");
    m_left -= bytes;
}

Value readDocument(std::string_view bytes, Allowance& allowance)
{
    if (bytes.empty())
        return {};
    allowance.spend(bytes.size() * sizeof(Value) / 2);
    if (!bytes.starts_with('O'))
        return JsonText(std::string(bytes)).parse();
    Value::List values = valuesFromBytes(bytes);
    if (values.size() != 1)
        throw Error("it holds a list where one value belongs");
    return std::move(values.front());
}

void OutArchive::value(const Type& type, const void* data)
{
    for (const Field& field : type.fields)
        value(*field.type, offsetBy(data, field.offset));
    if (isPlainBytes(type)) {
        bytes.append(static_cast<const char*>(data), type.size);
    } else if (type.kind == Kind::String) {
        one(*static_cast<const std::string*>(data));
    } else if (type.kind == Kind::Any) {
        one(*static_cast<const Value*>(data));
    } else if (type.isSequence()) {
        const bool isList = type.kind == Kind::List;
        const std::size_t size = isList ? type.list->size(data) : type.count;
        if (isList)
            varint(size);
        for (std::size_t i = 0; i < size; ++i)
            value(*type.element, offsetBy(isList ? type.list->elements(data) : data, i * type.element->size));
    }
}

void OutArchive::one(const Value& value)
{
    one(value.isNull() ? std::string() : valuesToBytes({value}));
}

TypeId InArchive::typeOf(std::uint64_t number) const
{
    if (!typeNumbers && number < typeCount)
        return static_cast<TypeId>(number);
    if (typeNumbers) {
        if (const auto found = typeNumbers->find(number); found != typeNumbers->end())
            return found->second;
    }
    throw Error("no type has the number " + std::to_string(number));
}

std::uint64_t InArchive::below(std::uint64_t limit, const char* what)
{
    const std::uint64_t value = m_in.varint();
    if (value >= limit)
        throw Error(std::string("it holds the ") + what + ' ' + std::to_string(value) + " where one below " +
                    std::to_string(limit) + " belongs");
    return value;
}

std::size_t InArchive::length(std::size_t bytesInMemory)
{
    const auto count = m_in.length();
    m_allowance.spend(count * bytesInMemory);
    return count;
}

std::pair<void*, std::size_t> InArchive::resizeList(const Type& type, void* list)
{
    const auto size = static_cast<std::size_t>(below(type.element->size == 0 ? maxEntityIndex : m_in.left() + 1));
    // Even elements without data each become a Value when they are shown or saved.
    m_allowance.spend(size * (type.element->size == 0 ? sizeof(Value) : type.element->size));
    return {type.list->reset(type, list, size), size};
}

void InArchive::value(const Type& type, void* data)
{
    m_allowance.use(type.fields.size());
    for (const Field& field : type.fields)
        value(*field.type, offsetBy(data, field.offset));
    if (type.kind == Kind::Bool) {
        *static_cast<bool*>(data) = m_in.take(1).front() != 0;
    } else if (isPlainBytes(type)) {
        m_in.take(type.size).copy(static_cast<char*>(data), type.size);
    } else if (type.kind == Kind::String) {
        one(*static_cast<std::string*>(data));
    } else if (type.kind == Kind::Any) {
        one(*static_cast<Value*>(data));
    } else if (type.isSequence()) {
        const auto [elements, size] = type.kind == Kind::List ? resizeList(type, data) : std::pair(data, type.count);
        for (std::size_t i = 0; i < size; ++i)
            value(*type.element, offsetBy(elements, i * type.element->size));
    }
}

} // namespace orrery::detail
