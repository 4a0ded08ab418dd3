#include "plugins/flecs/JsonEdits.h"

#include "ecs/base/Text.h"
#include "plugins/flecs/Mends.h"

#include <algorithm>

namespace flecs {

using namespace orrery;

namespace {

constexpr std::string_view whiteSpace = " \t\r\n";

std::size_t startOfPart(const JsonParts& parts, std::size_t position)
{
    return (parts.keys.empty() ? parts.values : parts.keys)[position].offset;
}

std::size_t endOfPart(const JsonParts& parts, std::size_t position)
{
    return std::size_t{parts.values[position].offset} + parts.values[position].size;
}

} // namespace

void JsonEdits::insert(std::size_t offset, std::string json)
{
    replace(spanBetween(offset, offset), std::move(json));
}

void JsonEdits::erase(std::size_t begin, std::size_t end)
{
    replace(spanBetween(begin, end), {});
}

std::optional<std::size_t> JsonEdits::commaAfter(const JsonParts& parts, std::size_t position) const
{
    const std::size_t next = skipBlanks(m_text, endOfPart(parts, position));
    return m_text.substr(next).starts_with(',') ? std::optional(next) : std::nullopt;
}

std::size_t JsonEdits::startOfSpaceBefore(std::size_t offset) const
{
    return m_text.find_last_not_of(whiteSpace, offset - 1) + 1;
}

/// What follows a comma: a line break and the indentation, or else a space if the parts have one.
std::string JsonEdits::gapIn(const JsonParts& parts) const
{
    if (parts.values.empty())
        return " ";
    const std::size_t last = startOfPart(parts, parts.values.size() - 1);
    const std::size_t start = startOfSpaceBefore(last);
    const std::string_view space = m_text.substr(start, last - start);
    const std::size_t lineBreak = space.rfind('\n');
    if (lineBreak == std::string_view::npos)
        return parts.values.size() == 1 ? " " : std::string(space);
    return std::string(space.substr(space.substr(0, lineBreak).ends_with('\r') ? lineBreak - 1 : lineBreak));
}

void JsonEdits::change(TextSpan container, const JsonParts& parts, const PartChanges& changes)
{
    if (changes.removed.empty() && changes.added.empty())
        return;
    const std::size_t count = parts.values.size();
    std::size_t kept = count; // None is kept from here on.
    while (kept != 0 && changes.removed.contains(kept - 1))
        --kept;
    const std::string separator = ',' + gapIn(parts);
    std::vector<std::string> atEnd;
    for (const auto& [position, json] : changes.added) {
        if (position < kept)
            insert(startOfPart(parts, position), json + separator);
        else
            atEnd.push_back(json);
    }
    const bool refills = kept == 0 && !atEnd.empty();
    for (const std::size_t position : changes.removed)
        remove(container.offset, parts, position, position >= kept && (position != 0 || !refills));
    if (refills)
        insert(count == 0 ? container.offset + 1 : startOfPart(parts, 0), detail::joined(atEnd, separator));
    else if (!atEnd.empty())
        append(parts, kept - 1, atEnd);
    else if (const auto comma = kept == 0 ? std::nullopt : commaAfter(parts, kept - 1);
             comma && !commaAfter(parts, count - 1))
        erase(*comma, *comma + 1);
}

void JsonEdits::remove(std::size_t opening, const JsonParts& parts, std::size_t position, bool takesSpaceBefore)
{
    std::size_t begin = startOfPart(parts, position);
    const std::size_t end = endOfPart(parts, position);
    const std::optional<std::size_t> comma = commaAfter(parts, position);
    if (takesSpaceBefore) {
        // The line break that ends a comment must stay, unless another one follows.
        const std::size_t space = startOfSpaceBefore(begin);
        const std::size_t from = position == 0 ? opening : endOfPart(parts, position - 1);
        const bool followsComment = m_text.substr(from, space - from).find("//") != std::string_view::npos;
        const std::string_view after = m_text.substr(comma == end ? end + 1 : end);
        if (!followsComment || after.starts_with('\n') || after.starts_with('\r'))
            begin = space;
    }
    erase(begin, end);
    if (!comma)
        return;
    // The space after the comma goes too, unless it is the one that the next part takes along.
    const bool isLastOrNextGoes = takesSpaceBefore || position + 1 == parts.values.size();
    erase(*comma, isLastOrNextGoes ? *comma + 1 : m_text.find_first_not_of(whiteSpace, *comma + 1));
}

void JsonEdits::append(const JsonParts& parts, std::size_t last, const std::vector<std::string>& added)
{
    const std::string gap = gapIn(parts);
    const std::optional<std::size_t> comma = commaAfter(parts, last);
    std::size_t offset = comma ? *comma + 1 : endOfPart(parts, last);
    if (!comma)
        insert(offset, ",");
    // A comment stays on the line of what it is about.
    if (gap.find('\n') != std::string::npos)
        offset = startOfSpaceBefore(skipBlanks(m_text, offset));
    insert(offset, gap + detail::joined(added, ',' + gap) + (commaAfter(parts, parts.values.size() - 1) ? "," : ""));
}

bool JsonEdits::anyWrites(const std::function<bool(std::string_view)>& test) const
{
    return std::ranges::any_of(m_edits, test, &Edit::json);
}

void JsonEdits::write(const TextSink& sink)
{
    std::ranges::stable_sort(m_edits, {}, [](const Edit& edit) { return std::pair(edit.span.offset, edit.span.size); });
    std::size_t copied = 0;
    for (const auto& [span, json] : m_edits) {
        // Two removals may both take the space between them.
        if (span.offset > copied)
            sink(m_text.substr(copied, span.offset - copied));
        sink(json);
        copied = std::max(copied, std::size_t{span.offset} + span.size);
    }
    sink(m_text.substr(copied));
}

} // namespace flecs
