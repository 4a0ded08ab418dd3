#include "ecs/serial/detail/Codec.h"

#include "ecs/base/Text.h"
#include "ecs/serial/Serializer.h"

#include <algorithm>

namespace orrery::detail {
namespace {

[[noreturn]] void throwOpaque()
{
    throw Error("its type is not reflected; reflect it, or name it to the serializer with use<T>()");
}

const ConvertHooks& exactConversion()
{
    static const ConvertHooks hooks{
        .entity = savedEntity, .rounded = [](const FieldPath& path, const Value& given, const Value& stored) {
            throw PathError(path, numberText(given) + " would be rounded to " + numberText(stored));
        }};
    return hooks;
}

} // namespace

void Codec::add(const Native& native)
{
    if (!nativeFor(*native.type))
        m_natives.push_back(native);
}

Codec Codec::mapping(EntityMap map) const
{
    Codec copy = *this;
    copy.m_mapEntity = std::move(map);
    return copy;
}

Value Codec::encode(Ref value) const
{
    const Type& type = *value.type;
    if (const Native* native = nativeFor(type))
        return native->encode(*this, value.data);
    if (type.kind == Kind::Opaque)
        throwOpaque();
    if (type.kind == Kind::Struct) {
        Value::Object members;
        for (std::size_t i = 0; i < type.fields.size(); ++i) {
            const std::string& name = type.fields[i].name;
            members.emplace_back(name, underPath(name, [&] { return encode(value.child(i)); }));
        }
        return members;
    }
    if (!type.isSequence())
        return value.read();
    Value::List elements(value.childCount());
    for (std::size_t i = 0; i < elements.size(); ++i)
        elements[i] = underPath(std::to_string(i), [&] { return encode(value.child(i)); });
    return elements;
}

Box Codec::decode(const TypePtr& type, const Value& tree) const
{
    if (const Native* native = nativeFor(*type); native && native->decode)
        return native->decode(*this, type, tree);
    if (!knows(*type))
        throwOpaque();
    Box box = makeBox(type);
    decodeInto(type, box.data(), tree);
    return box;
}

void Codec::decodeInto(const TypePtr& type, void* target, const Value& tree) const
{
    if (const Native* native = nativeFor(*type)) {
        native->decodeInto(*this, target, tree);
    } else if (type->kind == Kind::Opaque) {
        throwOpaque();
    } else if (type->kind == Kind::Struct) {
        decodeFields(*type, target, tree);
    } else if (type->isSequence()) {
        decodeElements(*type, target, tree);
    } else {
        Box leaf = makeBox(type, tree, exactConversion());
        if (m_mapEntity)
            leaf.forEachEntity([this](Entity& entity) { entity = m_mapEntity(entity); });
        replaceValue(target, std::move(leaf));
    }
}

Value Codec::encodeWith(const Hook& hook) const
{
    Serializer parts(*this, {});
    hook(parts);
    return std::move(parts.m_values);
}

void Codec::decodeWith(const Hook& hook, const Value& tree) const
{
    Serializer parts(*this, elementsOf(tree));
    hook(parts);
    if (!parts.atEnd()) {
        throw Error("its hook read " + std::to_string(parts.m_position) + " of the " +
                    std::to_string(parts.m_values.size()) + " saved values");
    }
}

const Codec::Native* Codec::nativeFor(const Type& type) const
{
    const auto found =
        std::ranges::find_if(m_natives, [&type](const Native& native) { return sameNativeType(*native.type, type); });
    return found == m_natives.end() ? nullptr : &*found;
}

void Codec::decodeFields(const Type& type, void* target, const Value& tree) const
{
    const auto* members = tree.as<Value::Object>();
    if (!members)
        throw Error("expected an object, found " + describeValue(tree));
    for (const auto& member : *members) {
        const Field* field = type.field(member.first);
        if (!field) {
            std::vector<std::string> names(type.fields.size());
            std::ranges::transform(type.fields, names.begin(), &Field::name);
            throw PathError({member.first}, "there is no such field" + suggestion(member.first, names));
        }
        underPath(member.first, [&] { decodeInto(field->type, offsetBy(target, field->offset), member.second); });
    }
}

void Codec::decodeElements(const Type& type, void* target, const Value& tree) const
{
    const bool isList = type.kind == Kind::List;
    const Value::List& elements = isList ? elementsOf(tree) : elementsOf(tree, type.count);
    void* first = isList ? type.list->reset(type, target, elements.size()) : target;
    for (std::size_t i = 0; i < elements.size(); ++i) {
        void* element = offsetBy(first, i * type.element->size);
        // Without a C++ constructor, a fresh element holds zeroes rather than its fields' defaults.
        if (isList && !type.element->lifetime && type.element->size != 0 &&
            (type.element->kind == Kind::Struct || type.element->kind == Kind::Array))
            replaceValue(element, makeBox(type.element));
        underPath(std::to_string(i), [&] { decodeInto(type.element, element, elements[i]); });
    }
}

bool sameNativeType(const Type& left, const Type& right)
{
    return &left == &right || (left.lifetime && left.lifetime == right.lifetime);
}

void replaceValue(void* target, Box fresh)
{
    destroyValues(*fresh.type(), target);
    moveValue(*fresh.type(), target, fresh.data());
}

Entity savedEntity(const Value& id)
{
    if (const auto* entity = id.as<Entity>())
        return *entity;
    if (const auto* text = id.as<std::string>()) {
        if (*text == toText(Entity()))
            return {};
        if (text->starts_with("0v")) {
            if (const auto generation = parseExactly<std::uint32_t>(std::string_view(*text).substr(2)))
                return {0, *generation};
        }
    }
    return toEntity(id);
}

const Value::List& elementsOf(const Value& tree, std::optional<std::size_t> size)
{
    const auto* elements = tree.as<Value::List>();
    if (!elements)
        throw Error("expected a list, found " + describeValue(tree));
    if (size && elements->size() != *size)
        throw Error("expected " + std::to_string(*size) + " elements, found " + std::to_string(elements->size()));
    return *elements;
}

void sortElements(Value::List& elements)
{
    std::vector<std::pair<std::string, Value>> keyed;
    keyed.reserve(elements.size());
    for (const Value& element : elements)
        keyed.emplace_back(BinaryFormat().encode(Value::List(1, element)), element);
    std::ranges::sort(keyed, {}, &std::pair<std::string, Value>::first);
    for (std::size_t i = 0; i < keyed.size(); ++i)
        elements[i] = std::move(keyed[i].second);
}

} // namespace orrery::detail
