#include "ecs/serial/Record.h"

#include "ecs/detail/Text.h"
#include "ecs/reflect/Reflect.h"

namespace orrery {

Record::Record(Value object) : m_object(std::move(object))
{
    if (!m_object.as<Value::Object>())
        throw PathError({}, "expected an object, found " + describeValue(m_object));
}

std::optional<Value> Record::take(std::string_view key)
{
    std::optional<Value> value = m_object.take(key);
    if (value && value->isNull())
        value.reset();
    return value;
}

void Record::eachElement(std::string_view key, const std::function<void(Value)>& visit)
{
    Value value = take(key).value_or(Value::List());
    auto* list = value.as<Value::List>();
    if (!list)
        throw PathError({std::string(key)}, "expected a list, found " + describeValue(value));
    for (std::size_t i = 0; i < list->size(); ++i)
        visitPart(key, std::to_string(i), [&] { visit(std::move((*list)[i])); });
}

void Record::eachMember(std::string_view key, const std::function<void(const std::string&, Value)>& visit)
{
    Record members = underPath(key, [&] { return Record(take(key).value_or(Value::Object())); });
    for (auto& member : *members.m_object.as<Value::Object>())
        visitPart(key, member.first, [&] { visit(member.first, std::move(member.second)); });
}

void Record::visitPart(std::string_view key, std::string step, const std::function<void()>& visit) const
{
    try {
        underPath(key, [&] { underPath(step, visit); });
    } catch (const PathError& error) {
        if (!onFailedVisit)
            throw;
        onFailedVisit(error, {std::string(key), std::move(step)});
    }
}

Value Record::rest() const
{
    return m_object.as<Value::Object>()->empty() ? Value() : m_object;
}

void Record::requireNothingLeft() const
{
    if (const Value::Object& left = *m_object.as<Value::Object>(); !left.empty())
        throw PathError({left.front().first}, "unknown key");
}

void Record::throwMissing(std::string_view key)
{
    throw PathError({}, "the key " + detail::inQuotes(key) + " is missing");
}

template <class T>
T Record::convert(const Value& value)
{
    return std::move(*static_cast<T*>(makeBox(typeOf<T>(), value).data()));
}

template bool Record::convert(const Value&);
template double Record::convert(const Value&);
template std::uint32_t Record::convert(const Value&);
template std::int64_t Record::convert(const Value&);
template std::uint64_t Record::convert(const Value&);
template std::string Record::convert(const Value&);
template std::vector<std::string> Record::convert(const Value&);

} // namespace orrery
