// The structure of RON. RonLiterals.cpp reads its strings and numbers.

#include "plugins/bevy/Ron.h"

#include "ecs/base/Text.h"

#include <algorithm>
#include <array>

namespace bevy {

using namespace orrery;

namespace {

/// Of the white space that the text begins with, which includes a few Unicode marks.
std::size_t blankLength(std::string_view text)
{
    if (text.empty() || text.front() > ' ')
        return 0;
    if (text.front() == ' ' || (text.front() >= '\t' && text.front() <= '\r'))
        return 1;
    for (const std::string_view mark : {"\xC2\x85", "\xE2\x80\x8E", "\xE2\x80\x8F", "\xE2\x80\xA8", "\xE2\x80\xA9"}) {
        if (text.starts_with(mark))
            return mark.size();
    }
    return 0;
}

bool isDigit(char symbol)
{
    return symbol >= '0' && symbol <= '9';
}

std::size_t identifierLength(std::string_view text)
{
    const bool isRaw = text.starts_with("r#");
    std::size_t length = isRaw ? 2 : 0;
    for (; length < text.size() && blankLength(text.substr(length)) == 0; ++length) {
        const char symbol = text[length];
        const bool isLetter = symbol == '_' || (symbol >= 'a' && symbol <= 'z') || (symbol >= 'A' && symbol <= 'Z') ||
                              static_cast<unsigned char>(symbol) >= 0x80;
        const bool fitsHere =
            (length != 0 && isDigit(symbol)) || (isRaw && (symbol == '.' || symbol == '+' || symbol == '-'));
        if (!isLetter && !fitsHere)
            break;
    }
    return isRaw && length == 2 ? 0 : length;
}

/// Keeps the `r#` where the name needs it, and adds it to the one name that trees use for themselves.
std::string_view fieldName(std::string_view identifier)
{
    if (identifier.starts_with("r#") && isIdentifier(identifier.substr(2)))
        identifier.remove_prefix(2);
    return identifier == Node::wordKey ? "r#enum" : identifier;
}

std::string_view positionKey(Tree& tree, std::size_t position)
{
    constexpr std::string_view digits = "0123456789";
    return position < digits.size() ? digits.substr(position, 1) : tree.keep(std::to_string(position));
}

} // namespace

bool isIdentifier(std::string_view text)
{
    return !text.empty() && identifierLength(text) == text.size();
}

std::size_t RonParser::skipBlanks()
{
    for (;;) {
        if (const std::size_t length = blankLength(rest()); length != 0)
            m_offset += length;
        else if (rest().starts_with("//"))
            m_offset = std::min(m_text.find_first_of("\r\n", m_offset), m_text.size());
        else if (rest().starts_with("/*"))
            skipBlockComment();
        else
            return m_offset;
    }
}

void RonParser::skipBlockComment()
{
    const std::size_t start = m_offset;
    std::size_t depth = 0;
    do {
        const bool opens = rest().starts_with("/*");
        const bool closes = rest().starts_with("*/");
        depth += opens ? 1 : 0;
        depth -= closes ? 1 : 0;
        m_offset += opens || closes ? 2 : 1;
    } while (depth != 0 && m_offset < m_text.size());
    if (depth != 0)
        m_unclosedComment = start;
}

char RonParser::next()
{
    return atEnd() ? '\0' : m_text[m_offset];
}

bool RonParser::accept(char symbol)
{
    const bool found = next() == symbol;
    m_offset += found ? 1 : 0;
    return found;
}

void RonParser::expect(char symbol)
{
    if (!accept(symbol))
        fail(std::string("expected '") + symbol + '\'');
}

std::string_view RonParser::identifier()
{
    const std::size_t start = skipBlanks();
    const std::string_view name = rest().substr(0, beginsQuoted() ? 0 : identifierLength(rest()));
    requireUtf8(name, start);
    m_offset += name.size();
    return name;
}

std::vector<std::string> RonParser::attributes()
{
    std::vector<std::string> found;
    for (std::size_t start = skipBlanks(); accept('#'); start = skipBlanks()) {
        expect('!');
        expect('[');
        skipItem();
        expect(']');
        requireUtf8(found.emplace_back(m_text.substr(start, m_offset - start)), start);
    }
    return found;
}

std::size_t RonParser::skipItem()
{
    std::size_t end = m_offset;
    for (std::size_t depth = 0; !atEnd(); end = m_offset) {
        const char symbol = next();
        const bool closes = symbol == ')' || symbol == ']' || symbol == '}';
        if (depth == 0 && (closes || symbol == ','))
            break;
        depth += symbol == '(' || symbol == '[' || symbol == '{' ? 1 : 0;
        depth -= closes ? 1 : 0;
        const std::size_t start = m_offset;
        try {
            if (beginsQuoted())
                quoted();
            else
                m_offset += std::max<std::size_t>(identifierLength(rest()), 1);
        } catch (const OffsetError&) {
            // Whatever is wrong inside it, a string ends at its quote.
            const std::size_t open = m_text.find_first_of("\"'", start);
            m_offset = std::min(m_text.find(m_text[open], std::max(m_offset, open + 1)), m_text.size() - 1) + 1;
        }
    }
    return end;
}

void RonParser::fail(const std::string& cause) const
{
    throw OffsetError(m_offset, m_offset >= m_text.size() ? endsTooEarly : cause);
}

void RonParser::value(Tree& tree, std::size_t depth)
{
    const char first = next();
    const std::size_t start = m_offset;
    if (depth >= maxDepth)
        fail("values can nest at most " + std::to_string(maxDepth) + " levels deep");
    if (first == '(') {
        parenthesised(tree, depth, {});
    } else if (accept('{')) {
        map(tree, depth);
    } else if (accept('[')) {
        tree.open(Node::Form::List);
        for (bool isFirst = true; hasAnotherItem(']', isFirst); isFirst = false)
            value(tree, depth + 1);
        tree.close();
    } else if (beginsQuoted()) {
        const std::string text = quoted();
        if (first == '"' || first == 'r')
            tree.add(Node::Form::Text, 0, tree.keep(text));
        else
            addVerbatim(tree, start);
    } else if (isDigit(first) || first == '-' || first == '+' || first == '.') {
        numberOrRange(tree);
    } else {
        named(tree, depth);
    }
}

void RonParser::named(Tree& tree, std::size_t depth)
{
    constexpr std::array<std::string_view, 6> floats = {"inf", "NaN", "inff32", "inff64", "NaNf32", "NaNf64"};
    const std::size_t start = m_offset;
    const std::string_view name = identifier();
    if (name.empty())
        fail("expected a value");
    if (std::ranges::count(floats, name) != 0) {
        m_offset = start;
        numberOrRange(tree);
    } else if (name == "true" || name == "false") {
        tree.add(Node::Form::Boolean, name == "true" ? 1 : 0);
    } else if (next() == '(') {
        parenthesised(tree, depth, name);
    } else {
        tree.add(Node::Form::Word, 0, name);
    }
}

void RonParser::parenthesised(Tree& tree, std::size_t depth, std::string_view name)
{
    expect('(');
    const std::size_t inside = m_offset;
    const bool isStruct = !identifier().empty() && accept(':');
    m_offset = inside;
    tree.open(Node::Form::Object);
    if (!name.empty()) {
        tree.setKey(Node::wordKey);
        tree.add(Node::Form::Text, 0, name);
    }
    if (!name.empty() && next() == ')') {
        tree.setKey(emptyBracketsKey);
        tree.open(Node::Form::Object);
        tree.close();
    }
    for (std::size_t position = 0; hasAnotherItem(')', position == 0); ++position) {
        const std::string_view key = isStruct ? fieldName(identifier()) : positionKey(tree, position);
        if (key.empty())
            fail("expected the name of a field");
        if (isStruct)
            expect(':');
        tree.setKey(key);
        value(tree, depth + 1);
    }
    tree.close();
}

void RonParser::map(Tree& tree, std::size_t depth)
{
    tree.open(Node::Form::Object);
    tree.setKey(mapKey);
    tree.open(Node::Form::List);
    for (bool isFirst = true; hasAnotherItem('}', isFirst); isFirst = false) {
        tree.open(Node::Form::Object);
        tree.setKey("key");
        value(tree, depth + 1);
        expect(':');
        tree.setKey("value");
        value(tree, depth + 1);
        tree.close();
    }
    tree.close();
    tree.close();
}

bool RonParser::hasAnotherItem(char closer, bool isFirst)
{
    const bool isSeparated = isFirst || accept(',');
    if (accept(closer))
        return false;
    if (!isSeparated)
        fail(std::string("expected a comma or '") + closer + '\'');
    return true;
}

void RonParser::addVerbatim(Tree& tree, std::size_t start) const
{
    const std::string_view text = m_text.substr(start, m_offset - start);
    requireUtf8(text, start);
    tree.open(Node::Form::Object);
    tree.setKey(verbatimKey);
    tree.add(Node::Form::Text, 0, text);
    tree.close();
}

} // namespace bevy
