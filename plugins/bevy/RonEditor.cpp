#include "plugins/bevy/RonEditor.h"

#include "plugins/bevy/Ron.h"

#include <algorithm>

namespace bevy {

using namespace orrery;

namespace {

constexpr std::string_view lineEnds = "\r\n";

std::size_t endWithComma(const RonItem& item)
{
    return item.comma ? *item.comma + 1 : item.end;
}

} // namespace

RonEditor::RonEditor(std::string_view text) : m_text(text)
{
    if (const std::size_t end = text.find_first_of(lineEnds); end != std::string_view::npos)
        m_newline = text.substr(end, text.substr(end).starts_with(lineEnds) ? 2 : 1);
    RonParser parser(text);
    parser.attributes();
    const std::string outer = indentAt(parser.skipBlanks());
    parser.identifier();
    parser.accept('(');
    if (const std::string inner = indentAt(parser.skipBlanks()); inner.size() > outer.size())
        m_step = inner.substr(outer.size());
}

RonItems RonEditor::itemsAt(std::size_t offset) const
{
    RonParser parser(m_text);
    parser.seek(offset);
    parser.identifier();
    const std::size_t kind = std::string_view("([{").find(parser.next());
    if (kind == std::string_view::npos)
        parser.fail("expected a bracket");
    RonItems items{.opener = parser.skipBlanks()};
    parser.seek(items.opener + 1);
    const char closer = std::string_view(")]}")[kind];
    for (Tree key; parser.next() != closer; key.clear()) {
        if (parser.atEnd() || (!items.all.empty() && !items.all.back().comma))
            parser.fail("expected a comma");
        RonItem& item = items.all.emplace_back(RonItem{.start = parser.skipBlanks()});
        if (closer == '}')
            parser.value(key);
        else
            parser.identifier();
        if (!parser.accept(':'))
            parser.seek(item.start);
        item.valueStart = parser.skipBlanks();
        item.end = parser.skipItem();
        if (const std::size_t next = parser.skipBlanks(); parser.accept(','))
            item.comma = next;
    }
    items.closer = parser.skipBlanks();
    return items;
}

void RonEditor::replace(std::size_t start, std::size_t end, const MakeText& makeText)
{
    m_changes.push_back({start, end, makeText({indentAt(start), m_step, isOneLine(start, end)})});
}

void RonEditor::arrange(const RonItems& items, const std::vector<Step>& steps)
{
    const RonItem* anchor = nullptr;
    std::size_t next = 0;
    std::vector<const MakeText*> fresh;
    const auto advanceTo = [&](std::size_t position) {
        if (!fresh.empty() && anchor)
            insertAfter(*anchor, fresh);
        else if (!fresh.empty())
            insertFirst(items, fresh, position != items.all.size());
        fresh.clear();
        for (; next < position; ++next)
            remove(items.all[next]);
    };
    for (const Step& step : steps) {
        if (const auto* position = std::get_if<std::size_t>(&step)) {
            advanceTo(*position);
            anchor = &items.all[next++];
        } else {
            fresh.push_back(&std::get<MakeText>(step));
        }
    }
    // Where the last item had no comma, neither has the one that takes its place in the line.
    if (anchor && anchor->comma && !items.all.back().comma && next < items.all.size() &&
        afterSpaces(*anchor->comma + 1) == items.all[next].start)
        m_changes.push_back({*anchor->comma, items.all[next].start});
    advanceTo(items.all.size());
}

std::string RonEditor::result()
{
    std::ranges::stable_sort(m_changes, {}, [](const Change& change) { return std::pair(change.start, change.end); });
    std::string text;
    std::size_t copied = 0;
    for (const Change& change : m_changes) {
        text += m_text.substr(copied, change.start - std::min(copied, change.start));
        for (const char symbol : change.text)
            text += symbol == '\n' ? std::string_view(m_newline) : std::string_view(&symbol, 1);
        copied = std::max(copied, change.end);
    }
    return text.append(m_text.substr(copied));
}

std::size_t RonEditor::lineStart(std::size_t offset) const
{
    return m_text.substr(0, offset).find_last_of(lineEnds) + 1;
}

std::string RonEditor::indentAt(std::size_t offset) const
{
    const std::size_t start = lineStart(offset);
    return std::string(m_text.substr(start, afterSpaces(start) - start));
}

bool RonEditor::beginsLine(std::size_t offset) const
{
    const std::size_t before = m_text.substr(0, offset).find_last_not_of(" \t");
    return before != std::string_view::npos && lineEnds.find(m_text[before]) != std::string_view::npos;
}

bool RonEditor::isOneLine(std::size_t start, std::size_t end) const
{
    return m_text.substr(start, end - start).find_first_of(lineEnds) == std::string_view::npos;
}

std::size_t RonEditor::afterSpaces(std::size_t offset) const
{
    return std::min(m_text.find_first_not_of(" \t", offset), m_text.size());
}

/// Empty unless the rest of the line is blank, or a comment that the line ends.
std::optional<std::size_t> RonEditor::lineEndAfter(std::size_t offset) const
{
    const std::size_t next = afterSpaces(offset);
    const std::size_t end = m_text.substr(next).starts_with("//") ? m_text.find_first_of(lineEnds, next) : next;
    return end < m_text.size() && lineEnds.find(m_text[end]) != std::string_view::npos ? std::optional(end)
                                                                                       : std::nullopt;
}

void RonEditor::remove(const RonItem& item)
{
    const std::size_t end = afterSpaces(endWithComma(item));
    if (beginsLine(item.start) && lineEndAfter(end) == end)
        m_changes.push_back({lineStart(item.start), end + (m_text.substr(end).starts_with(lineEnds) ? 2 : 1)});
    else
        m_changes.push_back({item.start, item.comma ? end : item.end});
}

/// Something that is put beside a struct or an entity of one line gets one line too.
RonStyle RonEditor::styleBeside(const RonItem& item) const
{
    const std::string_view value = m_text.substr(item.valueStart, item.end - item.valueStart);
    const bool hasNamedParts = value.starts_with('(') && value.find(':') < value.find('"');
    return {indentAt(item.start), m_step, hasNamedParts && isOneLine(item.start, item.end)};
}

void RonEditor::insertAfter(const RonItem& anchor, const std::vector<const MakeText*>& fresh)
{
    const std::optional<std::size_t> lineEnd =
        beginsLine(anchor.start) ? lineEndAfter(endWithComma(anchor)) : std::nullopt;
    std::string text;
    if (!lineEnd) {
        for (const MakeText* makeText : fresh)
            text += ", " + (*makeText)({.isInline = true});
        m_changes.push_back({anchor.end, anchor.end, text});
        return;
    }
    const RonStyle style = styleBeside(anchor);
    for (const MakeText* makeText : fresh)
        text += '\n' + style.indent + (*makeText)(style) + ',';
    if (!anchor.comma) {
        m_changes.push_back({anchor.end, anchor.end, ","});
        text.pop_back();
    }
    m_changes.push_back({*lineEnd, *lineEnd, text});
}

void RonEditor::insertFirst(const RonItems& items, const std::vector<const MakeText*>& fresh, bool othersFollow)
{
    const std::size_t inside = items.opener + 1;
    const std::optional<std::size_t> lineEnd = lineEndAfter(inside);
    // Bevy writes `components: {},` in a line of its own, and opens it up once it has something in it.
    const bool opensUp =
        items.closer == inside && m_text.substr(items.closer + 1).starts_with(',') && lineEndAfter(items.closer + 2);
    std::string text;
    if (!lineEnd && !opensUp) {
        for (const MakeText* makeText : fresh)
            text += (*makeText)({.isInline = true}) + (makeText != fresh.back() || othersFollow ? ", " : "");
        m_changes.push_back({inside, inside, text});
        return;
    }
    const std::string outer = indentAt(items.opener);
    const RonStyle style = items.all.empty() ? RonStyle{outer + m_step, m_step} : styleBeside(items.all.front());
    for (const MakeText* makeText : fresh)
        text += '\n' + style.indent + (*makeText)(style) + ',';
    m_changes.push_back({lineEnd.value_or(inside), lineEnd.value_or(inside), lineEnd ? text : text + '\n' + outer});
}

} // namespace bevy
