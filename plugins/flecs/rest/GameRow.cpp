#include "plugins/flecs/rest/GameRow.h"

#include "ecs/base/Error.h"
#include "ecs/json/JsonText.h"
#include "ecs/json/JsonWriter.h"
#include "plugins/flecs/EntityPaths.h"

#include <algorithm>

namespace flecs {

using namespace orrery;

namespace {

/// Flecs can repeat the key of a relationship that does not fragment, each time with other targets.
Value withoutRepeatedKeys(const Node& node)
{
    if (node.form != Node::Form::Object)
        return node.toValue();
    Value object = Value::Object();
    for (const Node& member : node) {
        Value value = withoutRepeatedKeys(member);
        if (!object.find(member.key)) {
            object[member.key] = std::move(value);
        } else if (node.key == "pairs") {
            const Value more = Value::Object{{"targets", std::move(value)}};
            for (const std::string& target : textsAt(&more, "targets"))
                addText(object, member.key, target);
        }
    }
    return object;
}

} // namespace

std::string GameRow::path() const
{
    return name.starts_with('#') ? name : childPath(parent, name);
}

Value GameRow::read() const
{
    try {
        const JsonText json(text);
        return withoutRepeatedKeys(JsonReader(json).read({0, static_cast<std::uint32_t>(text.size())}));
    } catch (const Error&) {
        return {};
    }
}

void GameRow::write(const Value& row)
{
    if (row.find("id")) // Otherwise it was damaged, which the dump's reader reports.
        text = toJson(row);
}

std::vector<std::string> textsAt(const Value* object, std::string_view key)
{
    std::vector<std::string> texts;
    const Value* member = object ? object->find(key) : nullptr;
    if (!member)
        return texts;
    const auto* list = member->as<Value::List>();
    for (const Value& one : list ? std::span(*list) : std::span(member, 1)) {
        if (const auto* text = one.as<std::string>())
            texts.push_back(*text);
    }
    return texts;
}

std::string textAt(const Value* object, std::string_view key)
{
    const std::vector<std::string> texts = textsAt(object, key);
    return texts.empty() ? std::string() : texts.front();
}

bool hasTag(const Value& row, std::string_view tag)
{
    return std::ranges::count(textsAt(&row, "tags"), tag) != 0;
}

void addText(Value& object, std::string_view key, const std::string& text)
{
    std::vector<std::string> texts = textsAt(&object, key);
    if (std::ranges::count(texts, text) != 0)
        return;
    texts.push_back(text);
    object[key] = Value::List(texts.begin(), texts.end());
}

} // namespace flecs
