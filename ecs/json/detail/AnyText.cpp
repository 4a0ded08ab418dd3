#include "ecs/json/detail/AnyText.h"

namespace orrery::detail {
namespace {

bool spellsNonFinite(std::string_view text)
{
    text.remove_prefix(std::min(text.find_first_not_of('\\'), text.size()));
    return text == "NaN" || text == "Inf" || text == "-Inf";
}

} // namespace

void escapeAnyTexts(const Type& type, Value& value)
{
    if (type.trivial)
        return;
    if (auto* text = value.as<std::string>(); text && type.kind == Kind::Any && spellsNonFinite(*text)) {
        text->insert(0, 1, '\\');
    } else if (auto* list = value.as<Value::List>()) {
        for (Value& element : *list)
            escapeAnyTexts(type.element ? *type.element : type, element);
    } else if (auto* object = value.as<Value::Object>()) {
        for (auto& [key, member] : *object) {
            const Field* field = type.field(key);
            escapeAnyTexts(field ? *field->type : type, member);
        }
    }
}

Value unescapedAny(Value value)
{
    if (const auto* text = value.as<std::string>(); text && spellsNonFinite(*text))
        return text->starts_with('\\') ? Value(text->substr(1)) : parseNumber(*text).value_or(Value());
    if (auto* list = value.as<Value::List>()) {
        for (Value& element : *list)
            element = unescapedAny(std::move(element));
    } else if (auto* object = value.as<Value::Object>()) {
        for (auto& member : *object)
            member.second = unescapedAny(std::move(member.second));
    }
    return value;
}

} // namespace orrery::detail
