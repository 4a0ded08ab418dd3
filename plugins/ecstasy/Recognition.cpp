#include "plugins/ecstasy/Recognition.h"

#include "ecs/base/Text.h"

#include <QRegularExpression>

#include <algorithm>

namespace ecstasy {
namespace {

using namespace orrery;

/// A record's fields begin in lower case, or are several words.
bool looksLikeTypeName(std::string_view key)
{
    static const QRegularExpression typeName(R"(^([A-Z]\w*|\w*(::\w+)+|\w+_(t|component))(<.*>)?$)");
    return typeName.match(QString::fromUtf8(QByteArrayView(key))).hasMatch();
}

/// Other entity systems list their entities with these.
bool isKeyOfAnotherFormat(std::string_view key)
{
    return std::ranges::any_of(std::array{"id", "entity", "components"},
                               [key](const char* other) { return detail::equalIgnoringCase(key, other); });
}

} // namespace

bool looksLikeEntities(const JsonText& text)
{
    constexpr std::size_t mostSampled = 200;
    const std::vector<TextSpan>& values = text.root().values;
    // An early Bevy scene is a list too, of structs in parentheses.
    if (text.root().form != JsonParts::Form::List || values.empty() || text.text(values.front()).starts_with('('))
        return false;
    std::map<std::string_view, bool> hasParts; // By key.
    std::size_t sampled = 0;
    for (const TextSpan value : values) {
        if (!text.text(value).starts_with('{'))
            continue;
        const JsonParts members = text.partsOf(value);
        for (std::size_t i = 0; i < members.keys.size(); ++i) {
            const std::string_view key = text.text(members.keys[i]);
            const std::string_view member = text.text(members.values[i]);
            hasParts[key.substr(1, key.size() - 2)] |= member.starts_with('{') || member.starts_with('[');
        }
        if (!members.keys.empty() && ++sampled == mostSampled)
            break;
    }
    std::size_t typeNames = 0;
    std::size_t structured = 0;
    for (const auto& [key, isStructured] : hasParts) {
        if (isKeyOfAnotherFormat(key))
            return false;
        typeNames += looksLikeTypeName(key) ? 1 : 0;
        structured += isStructured ? 1 : 0;
    }
    return typeNames * 2 > hasParts.size() && structured * 2 >= hasParts.size();
}

} // namespace ecstasy
