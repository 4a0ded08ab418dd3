#include "plugins/flecs/Extract.h"

#include "plugins/flecs/Mends.h"

#include <algorithm>
#include <set>

namespace flecs {

using namespace orrery;

namespace {

bool hasOnlyFlecsKeys(const JsonText& text, const JsonParts& object)
{
    static const std::set<std::string_view> known = {
        "parent",     "name",   "id",        "version", "doc",     "tags",      "pairs",     "components",
        "has_alerts", "alerts", "inherited", "refs",    "matches", "type_info", "path",      "ids",
        "values",     "is_a",   "label",     "brief",   "link",    "color",     "id_labels", "hidden"};
    return std::ranges::all_of(object.keys,
                               [&](TextSpan key) { return known.contains(text.text(key).substr(1, key.size - 2)); });
}

/// Many programs write a "name" and "tags", so no key may be one that Flecs does not write.
bool isFlecsEntity(const JsonText& text, TextSpan object)
{
    const JsonParts parts = text.partsOf(object);
    const auto has = [&](std::string_view key, char opening) {
        const std::optional<TextSpan> value = text.memberOf(parts, key);
        return value && text.text(*value).starts_with(opening);
    };
    // A raw quote in the name hides the keys after it.
    const bool hasSections = parts.flaws.empty() ? has("components", '{') || has("pairs", '{') || has("tags", '[')
                                                 : text.text(object).find("\"components\":{") != std::string_view::npos;
    return (hasOnlyFlecsKeys(text, parts) || !parts.flaws.empty()) &&
           ((has("name", '"') && hasSections) || (has("path", '"') && has("ids", '[')));
}

} // namespace

bool hasFlecsResults(const JsonText& text)
{
    const JsonParts* results = text.topLevelList("results");
    if (!results || results->values.empty())
        return text.hasTopLevelKey("results");
    const auto couldBeRow = [&text](TextSpan row) {
        const JsonParts parts = text.partsOf(row);
        const auto hasSection = [&](const char* key) { return text.memberOf(parts, key).has_value(); };
        return !parts.flaws.empty() || hasOnlyFlecsKeys(text, parts) ||
               std::ranges::any_of(std::array{"components", "pairs", "fields", "ids", "entities"}, hasSection);
    };
    constexpr std::size_t mostTried = 200;
    return std::ranges::any_of(std::span(results->values).first(std::min(mostTried, results->values.size())),
                               couldBeRow);
}

std::optional<Extract> extractIn(const JsonText& text)
{
    if (!text.hasTopLevelKey("results")) {
        constexpr std::size_t mostTried = 4;
        const auto isEntity = [&text](TextSpan object) { return isFlecsEntity(text, object); };
        return std::ranges::any_of(objectsIn(text, mostTried).objects, isEntity) ? std::optional(Extract::Entities)
                                                                                 : std::nullopt;
    }
    const JsonParts* results = text.topLevelList("results");
    const JsonParts first = results && !results->values.empty() ? text.partsOf(results->values.front()) : JsonParts();
    const auto has = [&](std::string_view key) { return text.memberOf(first, key).has_value(); };
    if (text.hasTopLevelKey("field_info") || text.hasTopLevelKey("ids") || has("fields") || has("sources") ||
        has("is_set") || (has("values") && !has("ids")))
        return Extract::QueryResult;
    return std::nullopt;
}

ObjectRun objectsIn(const JsonText& json, std::size_t most)
{
    const std::string_view text = json.text();
    ObjectRun run;
    while ((run.end = skipBlanks(text, run.end)) < text.size() && run.objects.size() < most) {
        const char next = text[run.end];
        if (next == '{') {
            const std::size_t end = json.partsOf(spanBetween(run.end, text.size())).end;
            run.objects.push_back(spanBetween(std::exchange(run.end, end), end));
        } else if (next == (run.objects.empty() ? '[' : ']') || next == ',') {
            ++run.end;
        } else {
            break;
        }
    }
    return run;
}

} // namespace flecs
