#include "ecs/reflect/ObjectReader.h"

#include "ecs/base/Text.h"
#include "ecs/reflect/Reflect.h"

namespace orrery {

ObjectReader::ObjectReader(Value object) : m_object(std::move(object))
{
    if (!m_object.as<Value::Object>())
        throw PathError({}, "expected an object, found " + describeValue(m_object));
}

std::optional<Value> ObjectReader::take(std::string_view key)
{
    std::optional<Value> value = m_object.take(key);
    if (value && value->isNull())
        value.reset();
    return value;
}

void ObjectReader::eachElement(std::string_view key, const std::function<void(Value)>& visit)
{
    Value value = take(key).value_or(Value::List());
    auto* list = value.as<Value::List>();
    if (!list)
        throw PathError({std::string(key)}, "expected a list, found " + describeValue(value));
    for (std::size_t i = 0; i < list->size(); ++i)
        visitPart(key, std::to_string(i), [&] { visit(std::move((*list)[i])); });
}

void ObjectReader::eachMember(std::string_view key, const std::function<void(const std::string&, Value)>& visit)
{
    ObjectReader members = underPath(key, [&] { return ObjectReader(take(key).value_or(Value::Object())); });
    for (auto& member : *members.m_object.as<Value::Object>())
        visitPart(key, member.first, [&] { visit(member.first, std::move(member.second)); });
}

void ObjectReader::visitPart(std::string_view key, std::string step, const std::function<void()>& visit) const
{
    try {
        underPath(key, [&] { underPath(step, visit); });
    } catch (const PathError& error) {
        if (!onFailedVisit)
            throw;
        onFailedVisit(error, {std::string(key), std::move(step)});
    }
}

Value ObjectReader::rest() const
{
    return m_object.as<Value::Object>()->empty() ? Value() : m_object;
}

void ObjectReader::requireNothingLeft() const
{
    if (const Value::Object& left = *m_object.as<Value::Object>(); !left.empty())
        throw PathError({left.front().first}, "unknown key");
}

void ObjectReader::throwMissing(std::string_view key)
{
    throw PathError({}, "the key " + detail::inQuotes(key) + " is missing");
}

template <class T>
T ObjectReader::convert(const Value& value)
{
    return std::move(*static_cast<T*>(makeBox(typeOf<T>(), value).data()));
}

template bool ObjectReader::convert(const Value&);
template double ObjectReader::convert(const Value&);
template std::uint32_t ObjectReader::convert(const Value&);
template std::int64_t ObjectReader::convert(const Value&);
template std::uint64_t ObjectReader::convert(const Value&);
template std::string ObjectReader::convert(const Value&);
template std::vector<std::string> ObjectReader::convert(const Value&);

} // namespace orrery
