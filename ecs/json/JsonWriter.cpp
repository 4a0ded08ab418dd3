#include "ecs/json/JsonWriter.h"

#include "ecs/base/Error.h"

#include <bit>
#include <nlohmann/json.hpp>

namespace orrery {
namespace {

bool isUtf8(std::string_view text)
{
    using Handler = nlohmann::json::error_handler_t;
    const nlohmann::json string(text);
    return string.dump(-1, ' ', false, Handler::ignore) == string.dump(-1, ' ', false, Handler::replace);
}

void appendJsonString(std::string& json, const std::string& text, OddBytes oddBytes)
{
    if (std::ranges::all_of(text,
                            [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; })) {
        json.append(1, '"').append(text).append(1, '"');
        return;
    }
    try {
        json += nlohmann::json(text).dump();
    } catch (const nlohmann::json::type_error&) {
        const std::string spelled = withOddBytesSpelled(text);
        if (oddBytes == OddBytes::Throw)
            throw Error("the text \"" + spelled + "\" is not valid UTF-8");
        json += nlohmann::json(spelled).dump();
    }
}

void appendJson(std::string& json, const Value& value, const EntitySpelling& spelling, OddBytes oddBytes)
{
    if (const auto* object = value.as<Value::Object>()) {
        json += '{';
        for (const auto& member : *object) {
            json += &member == object->data() ? "" : ", ";
            appendJsonString(json, member.first, oddBytes);
            json += ": ";
            appendJson(json, member.second, spelling, oddBytes);
        }
        json += '}';
    } else if (const auto* list = value.as<Value::List>()) {
        json += '[';
        for (const Value& element : *list) {
            json += &element == list->data() ? "" : ", ";
            appendJson(json, element, spelling, oddBytes);
        }
        json += ']';
    } else if (const auto* text = value.as<std::string>()) {
        appendJsonString(json, *text, oddBytes);
    } else if (const auto* entity = value.as<Entity>()) {
        if (entity->isNull())
            json += "null";
        else
            appendJson(json, spelling ? spelling(*entity) : toText(*entity), {}, oddBytes);
    } else if (containsNonFinite(value)) {
        appendJsonString(json, numberText(value), oddBytes);
    } else {
        json += describeValue(value); // Numbers, Booleans and null are described by their JSON.
    }
}

} // namespace

std::string toJson(const Value& value, const EntitySpelling& spelling, OddBytes oddBytes)
{
    std::string json;
    appendJson(json, value, spelling, oddBytes);
    return json;
}

std::string withOddBytesSpelled(std::string_view text)
{
    constexpr std::string_view digits = "0123456789ABCDEF";
    if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; }) || isUtf8(text))
        return std::string(text);
    std::string spelled;
    while (!text.empty()) {
        const auto first = static_cast<unsigned char>(text.front());
        const std::string_view letter = text.substr(0, static_cast<std::size_t>(std::max(std::countl_one(first), 1)));
        const bool isOdd = first >= 0x80 && !isUtf8(letter);
        spelled += isOdd ? std::string{'\\', 'x', digits[first / 16U], digits[first % 16U]} : std::string(letter);
        text.remove_prefix(isOdd ? 1 : letter.size());
    }
    return spelled;
}

} // namespace orrery
