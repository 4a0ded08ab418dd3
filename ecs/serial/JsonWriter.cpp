#include "ecs/serial/JsonWriter.h"

#include "ecs/Error.h"

#include <nlohmann/json.hpp>

namespace orrery {
namespace {

void appendJsonString(std::string& json, const std::string& text)
{
    if (std::ranges::all_of(text,
                            [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; })) {
        json.append(1, '"').append(text).append(1, '"');
        return;
    }
    try {
        json += nlohmann::json(text).dump();
    } catch (const nlohmann::json::type_error&) {
        throw Error("the text " + nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) +
                    " is not valid UTF-8");
    }
}

void appendJson(std::string& json, const Value& value, const EntitySpelling& spelling)
{
    if (const auto* object = value.as<Value::Object>()) {
        json += '{';
        for (const auto& member : *object) {
            json += &member == object->data() ? "" : ", ";
            appendJsonString(json, member.first);
            json += ": ";
            appendJson(json, member.second, spelling);
        }
        json += '}';
    } else if (const auto* list = value.as<Value::List>()) {
        json += '[';
        for (const Value& element : *list) {
            json += &element == list->data() ? "" : ", ";
            appendJson(json, element, spelling);
        }
        json += ']';
    } else if (const auto* text = value.as<std::string>()) {
        appendJsonString(json, *text);
    } else if (const auto* entity = value.as<Entity>()) {
        if (entity->isNull())
            json += "null";
        else
            appendJson(json, spelling ? spelling(*entity) : toText(*entity), {});
    } else if (containsNonFinite(value)) {
        appendJsonString(json, numberText(value));
    } else {
        json += describeValue(value); // Numbers, Booleans and null are described by their JSON.
    }
}

} // namespace

std::string toJson(const Value& value, const EntitySpelling& spelling)
{
    std::string json;
    appendJson(json, value, spelling);
    return json;
}

} // namespace orrery
