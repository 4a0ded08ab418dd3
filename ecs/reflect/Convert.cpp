#include "ecs/reflect/Convert.h"

#include "ecs/base/Named.h"
#include "ecs/reflect/detail/Numbers.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace orrery {
namespace {

/// Numbers may come as text: that is how files spell NaN, and how some engines spell large values.
std::optional<Value> numberIn(const Value& value)
{
    if (const auto* text = value.as<std::string>())
        return parseNumber(detail::trimmed(*text));
    return value.isNumber() ? std::optional(value) : std::nullopt;
}

std::size_t heapBytesOf(const Value& value)
{
    std::size_t bytes = value.as<std::string>() ? value.as<std::string>()->size() : 0;
    if (const auto* list = value.as<Value::List>()) {
        for (const Value& element : *list)
            bytes += sizeof element + heapBytesOf(element);
    } else if (const auto* object = value.as<Value::Object>()) {
        for (const auto& member : *object)
            bytes += sizeof member + member.first.size() + heapBytesOf(member.second);
    }
    return bytes;
}

class Converter {
public:
    Converter(const ConvertHooks& hooks, FieldPath path) : m_hooks(hooks), m_path(std::move(path)) {}

    /// `initial` is the default of the field that holds the value, if it has one.
    void writePart(const Type& type, void* target, const Value& value, const Value& initial = {})
    {
        const std::size_t depth = m_path.size();
        try {
            // A nested struct that is given in part takes the rest from that default.
            if (type.kind == Kind::Struct && value.as<Value::Object>() && !initial.isNull())
                write(type, target, overlaid(initial, value));
            else
                write(type, target, value);
        } catch (const PathError& error) {
            if (!m_hooks.misfit)
                throw;
            m_path.resize(depth);
            m_hooks.misfit(m_path, value, error.cause());
            write(type, target, initial.isNull() ? defaultValue(type) : initial);
        }
    }

private:
    void write(const Type& type, void* target, const Value& value)
    {
        if (m_hooks.allocating && (type.kind == Kind::String || type.kind == Kind::Any))
            m_hooks.allocating(heapBytesOf(value));
        switch (type.kind) {
        case Kind::Bool:
            *static_cast<bool*>(target) = expect<bool>(value, "true or false");
            break;
        case Kind::String:
            *static_cast<std::string*>(target) = expect<std::string>(value, "text");
            break;
        case Kind::Entity:
            *static_cast<Entity*>(target) = entityIn(value);
            break;
        case Kind::Any:
            *static_cast<Value*>(target) = m_hooks.any ? m_hooks.any(value) : value;
            break;
        case Kind::Opaque:
            expect<std::monostate>(value, "null, since the type is opaque");
            break;
        case Kind::Enum:
            write(*type.element, target, constantIn(type, value));
            break;
        case Kind::Flags:
            writeFlags(type, target, value);
            break;
        case Kind::Struct:
            writeStruct(type, target, value);
            break;
        case Kind::Array:
        case Kind::List:
            writeSequence(type, target, expect<Value::List>(value, "a list"));
            break;
        default:
            detail::withNumberType(type.kind,
                                   [&]<class T>(T) { detail::storeNumber(target, numberAs<T>(type, value)); });
        }
    }

    [[noreturn]] void fail(std::string cause) const { throw PathError(m_path, std::move(cause)); }

    template <class T>
    const T& expect(const Value& value, const char* expected) const
    {
        const T* held = value.as<T>();
        if (!held)
            fail(std::string("expected ") + expected + ", found " + describeValue(value));
        return *held;
    }

    template <class T>
    [[nodiscard]] T numberAs(const Type& type, const Value& value) const
    {
        const std::optional<Value> number = numberIn(value);
        if (!number)
            fail("expected a number (" + typeText(type) + "), found " + describeValue(value));
        if constexpr (std::integral<T>)
            return integerAs<T>(type, *number);
        else
            return realAs<T>(type, *number);
    }

    template <class T>
    [[nodiscard]] T integerAs(const Type& type, const Value& number) const
    {
        const Value lowest = std::numeric_limits<T>::min();
        const Value highest = std::numeric_limits<T>::max();
        if (!std::is_gteq(compareValues(number, lowest)) || !std::is_lteq(compareValues(number, highest))) {
            fail(numberText(number) + " does not fit " + typeText(type) + ", which holds " + numberText(lowest) +
                 " to " + numberText(highest));
        }
        if (number.isInteger())
            return static_cast<T>(detail::integerBits(number));
        const double real = number.toDouble().value_or(0);
        if (real != std::trunc(real))
            fail("expected a whole number (" + typeText(type) + "), found " + numberText(number));
        if (std::abs(real) >= 0x1p53)
            fail("a whole number as large as " + numberText(number) + " is exact only without a point or exponent");
        return static_cast<T>(real);
    }

    template <class T>
    [[nodiscard]] T realAs(const Type& type, const Value& number) const
    {
        if (const T* exact = number.as<T>())
            return *exact;
        const double real = number.toDouble().value_or(0);
        const auto stored = static_cast<T>(real);
        if (std::isfinite(real) && (std::isinf(stored) || (stored == 0 && real != 0)))
            fail(numberText(number) + " is too " + (stored == 0 ? "small" : "large") + " for " + typeText(type));
        if (m_hooks.rounded && std::isfinite(real) && std::is_neq(compareValues(stored, number)) &&
            std::is_neq(compareValues(parseNumber(numberText(stored)).value_or(Value()), number)))
            m_hooks.rounded(m_path, number, stored);
        return stored;
    }

    [[nodiscard]] Entity entityIn(const Value& value) const
    {
        if (value.isNull())
            return {};
        if (const auto* entity = value.as<Entity>())
            return *entity;
        try {
            return m_hooks.entity ? m_hooks.entity(value) : toEntity(value);
        } catch (const Error& error) {
            fail(error.what());
        }
    }

    [[nodiscard]] Value constantIn(const Type& type, const Value& value) const
    {
        const auto* name = value.as<std::string>();
        if (!name)
            return value;
        const auto found = std::ranges::find(type.constants, *name, &Constant::name);
        if (found != type.constants.end())
            return type.element->kind == Kind::U64 ? Value(static_cast<std::uint64_t>(found->value)) : found->value;
        if (!numberIn(value))
            fail(detail::inQuotes(*name) + " is not one of " + detail::joined(detail::namesOf(type.constants), ", ") +
                 detail::suggestion(*name, detail::namesOf(type.constants)));
        return value;
    }

    void writeFlags(const Type& type, void* target, const Value& value)
    {
        Value::List flags;
        if (const auto* text = value.as<std::string>()) {
            for (std::string_view rest = *text; !rest.empty();) {
                const std::string_view name = rest.substr(0, rest.find('|'));
                rest.remove_prefix(std::min(rest.size(), name.size() + 1));
                flags.emplace_back(std::string(detail::trimmed(name)));
            }
        } else {
            flags = value.as<Value::List>() ? *value.as<Value::List>() : Value::List(1, value);
        }
        detail::withNumberType(type.element->kind, [&]<class T>(T bits) {
            if constexpr (std::integral<T>) {
                for (const Value& flag : flags) {
                    // Unnamed bits are written unsigned, whatever the type's sign.
                    const Value number = constantIn(type, flag);
                    const auto* small = number.as<std::int64_t>();
                    bits |= small && *small < 0
                                ? numberAs<T>(*type.element, number)
                                : static_cast<T>(numberAs<std::make_unsigned_t<T>>(*type.element, number));
                }
                detail::storeNumber(target, bits);
            }
        });
    }

    void writeStruct(const Type& type, void* target, const Value& value)
    {
        if (type.isTag() && value.isNull())
            return;
        std::vector<const Value*> placed(type.fieldsByName.size());
        for (const auto& [key, member] : expect<Value::Object>(value, "an object")) {
            if (const Field* field = type.field(key)) {
                if (const auto i = static_cast<std::size_t>(field - type.fields.data()); !placed.empty() && !placed[i])
                    placed[i] = &member;
                continue;
            }
            m_path.push_back(key);
            if (!m_hooks.unknownField)
                fail("there is no such field" + detail::suggestion(key, detail::namesOf(type.fields)));
            m_hooks.unknownField(m_path, member);
            m_path.pop_back();
        }
        for (const Field& field : type.fields) {
            void* part = detail::offsetBy(target, field.offset);
            m_path.push_back(field.name);
            if (const Value* given = placed.empty() ? value.find(field.name)
                                                    : placed[static_cast<std::size_t>(&field - type.fields.data())])
                writePart(*field.type, part, *given, field.initial);
            else
                write(*field.type, part, field.initial.isNull() ? defaultValue(*field.type) : field.initial);
            m_path.pop_back();
        }
    }

    void writeSequence(const Type& type, void* target, const Value::List& elements)
    {
        if (type.kind == Kind::List && m_hooks.allocating)
            m_hooks.allocating(elements.size() * type.element->size);
        if (type.kind == Kind::List)
            target = type.list->reset(type, target, elements.size());
        else if (elements.size() != type.count)
            fail("expected " + std::to_string(type.count) + " elements, found " + std::to_string(elements.size()));
        for (std::size_t i = 0; i < elements.size(); ++i) {
            m_path.push_back(std::to_string(i));
            writePart(*type.element, detail::offsetBy(target, i * type.element->size), elements[i]);
            m_path.pop_back();
        }
    }

    const ConvertHooks& m_hooks;
    FieldPath m_path;
};

} // namespace

PathError::PathError(FieldPath path, std::string cause)
    : Error(path.empty() ? cause : detail::joined(path, ".") + ": " + cause),
      m_details(std::make_shared<const Details>(Details{std::move(path), std::move(cause)}))
{
}

Box makeBox(const TypePtr& type)
{
    return makeBox(type, defaultValue(*type));
}

Box makeBox(const TypePtr& type, const Value& value, const ConvertHooks& hooks)
{
    Box box(type);
    assignPart(box, {}, value, hooks);
    return box;
}

void assignPart(Box& box, const FieldPath& path, const Value& value, const ConvertHooks& hooks)
{
    const Ref part = box.ref().at(path);
    if (!part)
        throw PathError(path, "there is no such field");
    // The box owns this memory; Ref only lends its navigation.
    Converter(hooks, path).writePart(*part.type, const_cast<void*>(part.data), value);
}

void detail::convertInto(const Type& type, void* target, const Value& value, const ConvertHooks& hooks, FieldPath path,
                         const Value& initial)
{
    Converter(hooks, std::move(path)).writePart(type, target, value, initial);
}

Value defaultValue(const Type& type)
{
    switch (type.kind) {
    case Kind::Struct: {
        Value::Object object;
        for (const Field& field : type.fields)
            object.emplace_back(field.name, field.initial.isNull() ? defaultValue(*field.type) : field.initial);
        return object;
    }
    case Kind::Array:
        return Value::List(type.count, defaultValue(*type.element));
    case Kind::List:
        return Value::List();
    case Kind::Enum:
        return type.constants.empty() ? Value(0) : Value(type.constants.front().name);
    case Kind::Flags:
        return "";
    default:
        return Box(primitiveType(type.kind)).ref().read();
    }
}

Entity toEntity(const Value& id)
{
    const std::optional<Value> number = numberIn(id);
    const auto* text = id.as<std::string>();
    std::optional<Entity> entity = text ? parseEntity(detail::trimmed(*text)) : std::nullopt;
    if (const double index = number ? number->toDouble().value_or(0) : 0;
        index >= 1 && index <= maxEntityIndex && index == std::trunc(index))
        entity = Entity{static_cast<EntityIndex>(index)};
    if (!entity) {
        throw Error("expected an entity id such as 12 or \"12v3\", with an index from 1 to " +
                    std::to_string(maxEntityIndex) + ", found " + describeValue(id));
    }
    return *entity;
}

Value givenPartsOf(const Ref& typed, const Value& given)
{
    if (typed.type->kind != Kind::Struct)
        return typed.read();
    Value::Object parts;
    for (std::size_t i = 0; i < typed.childCount(); ++i) {
        if (const Value* part = given.find(typed.childName(i)))
            parts.emplace_back(typed.childName(i), givenPartsOf(typed.child(i), *part));
    }
    return parts;
}

Value overlaid(Value base, const Value& top)
{
    const auto* members = top.as<Value::Object>();
    if (!members || !base.as<Value::Object>())
        return top;
    for (const auto& [key, member] : *members)
        base[key] = overlaid(base[key], member);
    return base;
}

void mergeMissing(Value& value, const Value& extra)
{
    const auto* members = extra.as<Value::Object>();
    if (!members)
        return;
    for (const auto& [key, member] : *members) {
        if (auto* list = value.as<Value::List>()) {
            if (const auto position = detail::parseExactly<std::size_t>(key); position && *position < list->size())
                mergeMissing((*list)[*position], member);
        } else if (value.find(key)) {
            mergeMissing(value[key], member);
        } else if (value.isNull() || value.as<Value::Object>()) {
            value[key] = member;
        }
    }
}

} // namespace orrery
