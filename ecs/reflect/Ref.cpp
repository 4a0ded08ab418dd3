#include "ecs/reflect/Ref.h"

#include "ecs/base/Text.h"
#include "ecs/reflect/Lifetime.h"
#include "ecs/reflect/Variants.h"
#include "ecs/reflect/detail/Numbers.h"

#include <algorithm>

namespace orrery {
namespace {

const Value& heldTree(const Ref& any)
{
    return *static_cast<const Value*>(any.data);
}

/// A vector's x, y, z and w also go by their positions.
const Field* fieldOrAxis(const Type& type, const std::string& name)
{
    constexpr std::string_view axes = "xyzw";
    if (const Field* field = type.field(name))
        return field;
    const std::size_t position = detail::parseExactly<std::size_t>(name).value_or(axes.size());
    const bool isAxis =
        position < std::min(axes.size(), type.fields.size()) && type.fields[position].name == axes.substr(position, 1);
    return isAxis ? &type.fields[position] : nullptr;
}

/// What another variant carries must not pass for a zero. Two kinds can be null instead.
bool isLeftOut(const Ref& whole, const Field& field)
{
    const bool canBeNull = field.type->kind == Kind::Any || field.type->kind == Kind::Entity;
    return !field.provenance.variants.empty() && !canBeNull && !isCarriedBy(field, variantName(whole).value_or(""));
}

Ref childNamed(const Ref& parent, const std::string& name)
{
    if (const Field* field = fieldOrAxis(*parent.type, name)) {
        if (isLeftOut(parent, *field))
            return {};
        return {field->type.get(), detail::offsetBy(parent.data, field->offset)};
    }
    if (parent.type->kind == Kind::Any && heldTree(parent).as<Value::Object>())
        return {parent.type, heldTree(parent).find(name)};
    const auto position = detail::parseExactly<std::size_t>(name);
    if (parent.type->kind == Kind::Struct || !position || *position >= parent.childCount())
        return {};
    return parent.child(*position);
}

Value flagNames(const Type& type, std::uint64_t bits)
{
    std::vector<std::string> names;
    for (const Constant& flag : type.constants) {
        const std::uint64_t flagBits = detail::withinWidth(type, static_cast<std::uint64_t>(flag.value));
        if (flagBits != 0 && (bits & flagBits) == flagBits) {
            names.push_back(flag.name);
            bits &= ~flagBits;
        }
    }
    std::ranges::sort(names);
    if (bits != 0)
        names.push_back(std::to_string(bits));
    return detail::joined(names, "|");
}

Value constantName(const Ref& ref)
{
    Value number = ref.readComparable();
    const std::uint64_t bits = detail::integerBits(number);
    if (ref.type->kind == Kind::Flags)
        return flagNames(*ref.type, detail::withinWidth(*ref.type, bits));
    const auto found = std::ranges::find(ref.type->constants, static_cast<std::int64_t>(bits), &Constant::value);
    if (found == ref.type->constants.end())
        return number;
    return found->name;
}

void collectLeafPaths(const Type& type, FieldPath& path, std::vector<FieldPath>& paths)
{
    constexpr std::size_t longestOpenedArray = 4;
    const auto descend = [&](std::string step, const Type& part) {
        path.push_back(std::move(step));
        collectLeafPaths(part, path, paths);
        path.pop_back();
    };
    if (!type.fields.empty()) {
        for (const Field& field : type.fields)
            descend(field.name, *field.type);
    } else if (type.kind == Kind::Array && type.count <= longestOpenedArray) {
        for (std::size_t i = 0; i < type.count; ++i)
            descend(std::to_string(i), *type.element);
    } else {
        paths.push_back(path);
    }
}

} // namespace

std::size_t Ref::childCount() const
{
    if (type->kind == Kind::List)
        return type->list->size(data);
    if (type->kind != Kind::Any)
        return type->kind == Kind::Array ? type->count : type->fields.size();
    if (const auto* object = heldTree(*this).as<Value::Object>())
        return object->size();
    const auto* list = heldTree(*this).as<Value::List>();
    return list ? list->size() : 0;
}

Ref Ref::child(std::size_t position) const
{
    if (type->kind == Kind::Struct)
        return {type->fields[position].type.get(), detail::offsetBy(data, type->fields[position].offset)};
    if (type->kind == Kind::Any) {
        if (const auto* object = heldTree(*this).as<Value::Object>())
            return {type, &(*object)[position].second};
        return {type, &std::get<Value::List>(heldTree(*this).variant())[position]};
    }
    const void* elements = type->kind == Kind::List ? type->list->elements(data) : data;
    return {type->element.get(), detail::offsetBy(elements, position * type->element->size)};
}

std::string Ref::childName(std::size_t position) const
{
    if (type->kind == Kind::Struct)
        return type->fields[position].name;
    if (const auto* object = type->kind == Kind::Any ? heldTree(*this).as<Value::Object>() : nullptr)
        return (*object)[position].first;
    return std::to_string(position);
}

Ref Ref::at(std::span<const std::string> path) const
{
    Ref part = *this;
    for (const std::string& step : path) {
        if (!part)
            break;
        part = childNamed(part, step);
    }
    return part;
}

Value Ref::read() const
{
    if (!data)
        return {};
    switch (type->kind) {
    case Kind::Opaque:
        return {};
    case Kind::Bool:
        return *static_cast<const bool*>(data);
    case Kind::String:
        return *static_cast<const std::string*>(data);
    case Kind::Entity:
        return *static_cast<const Entity*>(data);
    case Kind::Any:
        return heldTree(*this);
    case Kind::Enum:
    case Kind::Flags:
        return constantName(*this);
    case Kind::Struct: {
        Value::Object object;
        object.reserve(type->fields.size());
        for (std::size_t i = 0; i < type->fields.size(); ++i) {
            if (!isLeftOut(*this, type->fields[i]))
                object.emplace_back(type->fields[i].name, child(i).read());
        }
        return object;
    }
    case Kind::Array:
    case Kind::List: {
        Value::List list(childCount());
        for (std::size_t i = 0; i < list.size(); ++i)
            list[i] = child(i).read();
        return list;
    }
    default:
        return detail::withNumberType(type->kind, [this]<class T>(T) { return Value(detail::loadNumber<T>(data)); });
    }
}

Value Ref::readComparable() const
{
    return data && type->hasConstants() ? Ref{type->element.get(), data}.read() : read();
}

const Type* typeAt(const Type& type, std::span<const std::string> path)
{
    if (path.empty() || type.kind == Kind::Any)
        return &type;
    if (const Field* field = type.field(path.front()))
        return typeAt(*field->type, path.subspan(1));
    const auto position = detail::parseExactly<std::size_t>(path.front());
    if (!type.isSequence() || !position || (type.kind == Kind::Array && *position >= type.count))
        return nullptr;
    return typeAt(*type.element, path.subspan(1));
}

std::vector<FieldPath> leafPaths(const Type& type)
{
    std::vector<FieldPath> paths;
    FieldPath path;
    collectLeafPaths(type, path, paths);
    return paths;
}

} // namespace orrery
