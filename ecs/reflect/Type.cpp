#include "ecs/reflect/Type.h"

#include "ecs/base/Error.h"
#include "ecs/base/Named.h"
#include "ecs/base/Text.h"
#include "ecs/reflect/Convert.h"
#include "ecs/reflect/Lifetime.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

namespace orrery {
namespace {

constexpr std::array<std::string_view, 20> kindNames = {"bool",   "i8",   "i16",   "i32",    "i64",    "u8",     "u16",
                                                        "u32",    "u64",  "f32",   "f64",    "string", "entity", "any",
                                                        "opaque", "enum", "flags", "struct", "array",  "list"};

template <class T>
TypePtr primitiveOf(Kind kind)
{
    Type type{.kind = kind, .size = sizeof(T), .alignment = alignof(T)};
    if constexpr (!std::is_trivially_copyable_v<T>) {
        type.trivial = type.unpadded = false;
        type.lifetime = &detail::nativeLifetime<T>;
    }
    return std::make_shared<const Type>(std::move(type));
}

std::size_t alignedUp(std::size_t offset, std::size_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

void inheritTraits(Type& whole, const Type& part)
{
    whole.alignment = std::max(whole.alignment, part.alignment);
    whole.trivial = whole.trivial && part.trivial;
    whole.unpadded = whole.unpadded && part.unpadded;
    whole.fullyVisible = whole.fullyVisible && part.fullyVisible;
    whole.copyable = whole.copyable && part.copyable;
}

template <class Named>
void requireDistinctNames(const std::vector<Named>& items, const std::string& noun)
{
    std::set<std::string_view> seen;
    for (const Named& item : items) {
        if (item.name.empty())
            throw Error("a " + noun + " needs a name");
        if (!seen.insert(item.name).second)
            throw Error("two " + noun + "s are named " + detail::inQuotes(item.name));
    }
}

[[noreturn]] void throwTooLarge()
{
    throw Error("a value of this type would take more than " + std::to_string(maxValueSize) +
                " bytes; use a list for large data");
}

TypePtr typeWithConstants(Kind kind, std::vector<Constant> constants, Kind integer)
{
    if (integer < Kind::I8 || integer > Kind::U64)
        throw Error("constants need an integer type, not " + std::string(kindName(integer)));
    requireDistinctNames(constants, "constant");
    const TypePtr& element = primitiveType(integer);
    auto type = std::make_shared<const Type>(Type{.kind = kind,
                                                  .size = element->size,
                                                  .alignment = element->alignment,
                                                  .element = element,
                                                  .constants = std::move(constants)});
    for (const Constant& constant : type->constants) {
        if (kind == Kind::Flags && constant.name.find('|') != std::string::npos)
            throw Error("the flag " + detail::inQuotes(constant.name) + " cannot have a | in its name");
        makeBox(type, constant.name); // Throws when the constant does not fit the integer type.
    }
    return type;
}

} // namespace

const Field* Type::field(std::string_view name) const
{
    if (fieldsByName.empty())
        return detail::findNamed(fields, name);
    const auto found = std::ranges::lower_bound(fieldsByName, name, {},
                                                [this](std::uint32_t i) { return std::string_view(fields[i].name); });
    return found != fieldsByName.end() && fields[*found].name == name ? &fields[*found] : nullptr;
}

const TypePtr& primitiveType(Kind kind)
{
    static const std::array types = {primitiveOf<bool>(Kind::Bool),         primitiveOf<std::int8_t>(Kind::I8),
                                     primitiveOf<std::int16_t>(Kind::I16),  primitiveOf<std::int32_t>(Kind::I32),
                                     primitiveOf<std::int64_t>(Kind::I64),  primitiveOf<std::uint8_t>(Kind::U8),
                                     primitiveOf<std::uint16_t>(Kind::U16), primitiveOf<std::uint32_t>(Kind::U32),
                                     primitiveOf<std::uint64_t>(Kind::U64), primitiveOf<float>(Kind::F32),
                                     primitiveOf<double>(Kind::F64),        primitiveOf<std::string>(Kind::String),
                                     primitiveOf<Entity>(Kind::Entity),     primitiveOf<Value>(Kind::Any),
                                     std::make_shared<const Type>()};
    if (kind > Kind::Opaque)
        throw Error(std::string(kindName(kind)) + " is not a primitive type");
    return types[static_cast<std::size_t>(kind)];
}

TypePtr structType(std::vector<Field> fields)
{
    requireDistinctNames(fields, "field");
    Type type{.kind = Kind::Struct, .fields = std::move(fields)};
    std::size_t usedBytes = 0;
    for (Field& field : type.fields) {
        field.offset = alignedUp(type.size, field.type->alignment);
        type.size = field.offset + field.type->size;
        usedBytes += field.type->size;
        inheritTraits(type, *field.type);
    }
    type.size = alignedUp(type.size, type.alignment);
    type.unpadded = type.unpadded && usedBytes == type.size;
    if (constexpr std::size_t mostSearched = 32; type.fields.size() > mostSearched) {
        type.fieldsByName.resize(type.fields.size());
        std::iota(type.fieldsByName.begin(), type.fieldsByName.end(), 0U);
        std::ranges::sort(type.fieldsByName, {},
                          [&type](std::uint32_t i) { return std::string_view(type.fields[i].name); });
    }
    if (type.size > maxValueSize)
        throwTooLarge();
    return std::make_shared<const Type>(std::move(type));
}

TypePtr arrayType(TypePtr element, std::size_t count)
{
    if (count == 0 || element->size == 0)
        throw Error("an array needs at least one element, of a type that holds data");
    if (count > maxValueSize / element->size)
        throwTooLarge();
    Type type{.kind = Kind::Array, .size = element->size * count, .element = std::move(element), .count = count};
    inheritTraits(type, *type.element);
    return std::make_shared<const Type>(std::move(type));
}

TypePtr listType(TypePtr element)
{
    Type type{.kind = Kind::List, .size = sizeof(detail::RuntimeList), .element = std::move(element)};
    inheritTraits(type, *type.element);
    type.alignment = alignof(detail::RuntimeList);
    type.trivial = type.unpadded = false;
    type.list = &detail::runtimeListAccess();
    return std::make_shared<const Type>(std::move(type));
}

TypePtr enumType(std::vector<Constant> constants, Kind integer)
{
    return typeWithConstants(Kind::Enum, std::move(constants), integer);
}

TypePtr flagsType(std::vector<Constant> constants, Kind integer)
{
    return typeWithConstants(Kind::Flags, std::move(constants), integer);
}

std::string_view kindName(Kind kind)
{
    return kindNames[static_cast<std::size_t>(kind)];
}

std::optional<Kind> parseKind(std::string_view name)
{
    const auto position = static_cast<std::size_t>(std::ranges::find(kindNames, name) - kindNames.begin());
    if (position == kindNames.size())
        return std::nullopt;
    return static_cast<Kind>(position);
}

std::string typeText(const Type& type)
{
    if (type.isTag())
        return "tag";
    if (type.kind == Kind::Array)
        return typeText(*type.element) + '[' + std::to_string(type.count) + ']';
    if (type.kind == Kind::List)
        return "list of " + typeText(*type.element);
    if (type.kind != Kind::Struct)
        return std::string(kindName(type.kind));
    std::vector<std::string> fields;
    fields.reserve(type.fields.size());
    for (const Field& field : type.fields)
        fields.push_back(field.name + ": " + typeText(*field.type));
    return '{' + detail::joined(fields, ", ") + '}';
}

bool sameShape(const Type& left, const Type& right)
{
    const auto sameField = [](const Field& first, const Field& second) {
        return first.name == second.name && sameShape(*first.type, *second.type);
    };
    return left.kind == right.kind && left.count == right.count && left.constants == right.constants &&
           std::ranges::equal(left.fields, right.fields, sameField) &&
           (!left.element || sameShape(*left.element, *right.element));
}

} // namespace orrery
