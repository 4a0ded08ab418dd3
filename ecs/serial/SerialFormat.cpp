#include "ecs/serial/SerialFormat.h"

#include "ecs/json/JsonText.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/reflect/Convert.h"
#include "ecs/reflect/ValueBytes.h"

namespace orrery {

std::string JsonFormat::encode(const Value::List& values) const
{
    std::string json = "[";
    for (std::size_t i = 0; i < values.size(); ++i) {
        json += i == 0 ? "\n  " : ",\n  ";
        json += underPath("value " + std::to_string(i), [&] { return toJson(values[i]); });
    }
    return json + "\n]\n";
}

Value::List JsonFormat::decode(std::string_view bytes) const
{
    const JsonText text{std::string(bytes)};
    Value root = text.parse();
    auto* values = root.as<Value::List>();
    if (!values)
        throw text.locate(PathError({}, "expected a list of saved values, found " + describeValue(root)));
    return std::move(*values);
}

std::string BinaryFormat::encode(const Value::List& values) const
{
    return detail::valuesToBytes(values);
}

Value::List BinaryFormat::decode(std::string_view bytes) const
{
    return detail::valuesFromBytes(bytes);
}

} // namespace orrery
