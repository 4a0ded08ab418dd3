#include "plugins/bevy/RonValue.h"

#include "ecs/base/Error.h"
#include "ecs/reflect/Variants.h"
#include "plugins/bevy/EnumLayout.h"
#include "plugins/bevy/Ron.h"

#include <algorithm>
#include <cmath>

namespace bevy {

using namespace orrery;

namespace {

Value ronVariant(const Ref& value, const std::string& variant)
{
    Value::Object members{{std::string(Node::wordKey), variant}};
    for (const std::size_t position : carriedParts(value)) {
        members.emplace_back(writtenName(value, position), ronValue(value.child(position)));
        if (members.back().second.isNull())
            throw Error(variant + " needs a value for its field " + members.back().first);
    }
    if (members.size() == 1 && hasEmptyBrackets(*value.type, variant))
        members.emplace_back(emptyBracketsKey, Value::Object());
    return members;
}

bool spellsNumber(const Value& written, const Value& number)
{
    if (written.isInteger() && number.isInteger())
        return written == number;
    double old = written.toDouble().value_or(0);
    const double fresh = number.toDouble().value_or(0);
    if (number.as<float>())
        old = static_cast<double>(static_cast<float>(old));
    return std::isnan(old) ? std::isnan(fresh) : old == fresh && std::signbit(old) == std::signbit(fresh);
}

} // namespace

Value ronValue(const Ref& value)
{
    if (value.type->isSequence()) {
        Value::List elements;
        for (std::size_t i = 0; i < value.childCount(); ++i)
            elements.push_back(ronValue(value.child(i)));
        return elements;
    }
    if (value.type->kind != Kind::Struct) {
        const Value leaf = value.read();
        const bool isWord = value.type->kind == Kind::Enum && leaf.as<std::string>();
        return isWord ? Value::Object{{std::string(Node::wordKey), leaf}} : leaf;
    }
    if (const std::optional<std::string> variant = variantName(value))
        return ronVariant(value, *variant);
    Value::Object members;
    for (std::size_t i = 0; i < value.childCount(); ++i)
        members.emplace_back(writtenName(value, i), ronValue(value.child(i)));
    return members;
}

void forEachEntityIn(Value& value, const std::function<void(Value&)>& visit)
{
    if (value.as<Entity>()) {
        visit(value);
    } else if (auto* elements = value.as<Value::List>()) {
        for (Value& element : *elements)
            forEachEntityIn(element, visit);
    } else if (auto* members = value.as<Value::Object>()) {
        for (auto& member : *members)
            forEachEntityIn(member.second, visit);
    }
}

const Value::List* mapEntries(const Value& value)
{
    const Value* entries = value.find(mapKey);
    const auto* list = entries && value.as<Value::Object>()->size() == 1 ? entries->as<Value::List>() : nullptr;
    const auto isEntry = [](const Value& entry) { return entry.find("key") && entry.find("value"); };
    return list && std::ranges::all_of(*list, isEntry) ? list : nullptr;
}

bool spells(const Node& written, const Value& value)
{
    if (written.form < Node::Form::List) {
        const Value old = written.toValue();
        return old.isNumber() && value.isNumber() ? spellsNumber(old, value) : old == value;
    }
    const auto* elements = written.form == Node::Form::List ? value.as<Value::List>() : nullptr;
    const auto* members = written.form == Node::Form::Object ? value.as<Value::Object>() : nullptr;
    if ((!elements || elements->size() != written.count) && (!members || members->size() != written.count))
        return false;
    std::size_t position = 0;
    for (const Node& part : written) {
        const Value* counterpart = elements ? &(*elements)[position++] : value.find(part.key);
        if (!counterpart || !spells(part, *counterpart))
            return false;
    }
    return true;
}

} // namespace bevy
