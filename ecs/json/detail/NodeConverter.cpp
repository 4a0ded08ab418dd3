#include "ecs/json/detail/NodeConverter.h"

#include "ecs/reflect/detail/Numbers.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace orrery::detail {

void NodeConverter::convert(const Type& type, void* target, const Node& node)
{
    m_steps.clear();
    write(type, target, node);
}

void NodeConverter::write(const Type& type, void* target, const Node& node)
{
    if (writePlainly(type, target, node))
        return;
    FieldPath path;
    for (const Step& step : m_steps)
        path.push_back(step.field ? step.field->name : std::to_string(step.position));
    Value value;
    try {
        value = type.hasConstants() && node.form == Node::Form::Word ? std::string(node.text) : node.toValue();
    } catch (const PathError& error) {
        path.insert(path.end(), error.path().begin(), error.path().end());
        throw PathError(std::move(path), error.cause());
    }
    const Field* holder = m_steps.empty() ? nullptr : m_steps.back().field;
    convertInto(type, target, value, m_hooks, std::move(path), holder ? holder->initial : Value());
}

bool NodeConverter::writePlainly(const Type& type, void* target, const Node& node)
{
    switch (node.form) {
    case Node::Form::Object:
        return type.kind == Kind::Struct && writeFields(type, target, node);
    case Node::Form::List:
        return type.isSequence() && writeElements(type, target, node);
    case Node::Form::Text:
        if (type.kind == Kind::String)
            static_cast<std::string*>(target)->assign(node.text);
        return type.kind == Kind::String;
    case Node::Form::Real:
        if (type.kind == Kind::F64)
            storeNumber(target, node.bits);
        return type.kind == Kind::F64 ||
               (type.kind == Kind::F32 && writeSingle(target, std::bit_cast<double>(node.bits)));
    case Node::Form::Integer:
        return type.isNumber() && withNumberType(type.kind, [&]<class T>(T) {
                   constexpr std::int64_t exactInFloats = 1 << 24;
                   const auto number = static_cast<std::int64_t>(node.bits);
                   storeNumber(target, static_cast<T>(number));
                   if constexpr (std::integral<T>)
                       return std::in_range<T>(number);
                   else
                       return number >= -exactInFloats && number <= exactInFloats;
               });
    default:
        return false;
    }
}

bool NodeConverter::writeFields(const Type& type, void* target, const Node& node)
{
    if (node.count != type.fields.size())
        return false;
    auto field = type.fields.begin();
    bool isInOrder = true;
    for (const Node& member : node)
        isInOrder = (field++)->name == member.key && isInOrder;
    const auto isGiven = [&node](const Field& wanted) { return node.find(wanted.name) != nullptr; };
    if (!isInOrder && (!type.fieldsByName.empty() || !std::ranges::all_of(type.fields, isGiven)))
        return false;
    field = type.fields.begin();
    for (const Node& member : node) {
        const Field* part = isInOrder ? &*field++ : type.field(member.key);
        m_steps.push_back({part});
        write(*part->type, offsetBy(target, part->offset), member);
        m_steps.pop_back();
    }
    return true;
}

bool NodeConverter::writeElements(const Type& type, void* target, const Node& node)
{
    if (type.kind == Kind::List) {
        if (m_hooks.allocating)
            m_hooks.allocating(node.count * type.element->size);
        target = type.list->reset(type, target, node.count);
    } else if (node.count != type.count) {
        return false;
    }
    std::size_t position = 0;
    for (const Node& element : node) {
        m_steps.push_back({nullptr, position});
        write(*type.element, offsetBy(target, position++ * type.element->size), element);
        m_steps.pop_back();
    }
    return true;
}

bool NodeConverter::writeSingle(void* target, double real) const
{
    const auto single = static_cast<float>(real);
    storeNumber(target, single);
    return static_cast<double>(single) == real || (m_hooks.rounded ? readsBackAs(single, real) : std::isnormal(single));
}

} // namespace orrery::detail
