#include "plugins/flecs/SpelledRow.h"

#include "ecs/base/Text.h"
#include "ecs/json/JsonWriter.h"

#include <algorithm>

namespace flecs {

using namespace orrery;

std::string SpelledItem::label() const
{
    if (targetPath.empty())
        return type;
    if (section == Section::Pairs)
        return targetPath;
    return section == Section::Tags ? type + '|' + targetPath : '(' + type + ',' + targetPath + ')';
}

std::string SpelledItem::text() const
{
    return toJson(label()) + (section == Section::Components ? ':' + json : "");
}

std::vector<std::string> pairMembers(std::span<const SpelledItem* const> items)
{
    std::vector<std::string> members;
    while (!items.empty()) {
        const std::string& relationship = items.front()->type;
        std::vector<std::string> targets;
        for (; !items.empty() && items.front()->type == relationship; items = items.subspan(1))
            targets.push_back(items.front()->text());
        members.push_back(toJson(relationship) + ':' +
                          (targets.size() == 1 ? targets.front() : '[' + detail::joined(targets, ", ") + ']'));
    }
    return members;
}

std::string sectionText(SpelledItem::Section section, std::span<const SpelledItem* const> items)
{
    std::vector<std::string> parts;
    if (section == SpelledItem::Section::Pairs)
        parts = pairMembers(items);
    else
        std::ranges::transform(items, std::back_inserter(parts), &SpelledItem::text);
    const bool isList = section == SpelledItem::Section::Tags;
    return '"' + std::string(sectionKeys[static_cast<std::size_t>(section)]) + (isList ? "\":[" : "\":{") +
           detail::joined(parts, ", ") + (isList ? ']' : '}');
}

std::string SpelledRow::text() const
{
    using Section = SpelledItem::Section;
    std::vector<std::string> members;
    members.reserve(head.size() + sectionKeys.size());
    for (const auto& [key, value] : head)
        members.push_back(toJson(key) + ':' + toJson(value));
    for (const Section section : {Section::Tags, Section::Pairs, Section::Components}) {
        std::vector<const SpelledItem*> own;
        for (const SpelledItem& item : items) {
            if (item.section == section)
                own.push_back(&item);
        }
        if (!own.empty())
            members.push_back(sectionText(section, own));
    }
    return '{' + detail::joined(members, ", ") + '}';
}

} // namespace flecs
