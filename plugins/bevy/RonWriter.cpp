#include "plugins/bevy/RonWriter.h"

#include "ecs/base/Text.h"
#include "plugins/bevy/Ron.h"
#include "plugins/bevy/RonValue.h"

#include <array>
#include <cmath>

namespace bevy {
namespace {

using namespace orrery;

template <class Real>
std::string ronFloat(Real number)
{
    if (!std::isfinite(number)) {
        const char* infinity = number > 0 ? "inf" : "-inf";
        return std::isnan(number) ? "NaN" : infinity;
    }
    std::array<char, 32> buffer{};
    const std::string digits(buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), number).ptr);
    return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

class RonWriter {
public:
    RonWriter(std::string& out, RonStyle style) : m_out(out), m_style(std::move(style)) {}

    void write(const Value& value)
    {
        if (const auto* members = value.as<Value::Object>())
            object(value, *members);
        else if (const auto* list = value.as<Value::List>())
            items(std::span(*list), "[]", [this](const Value& element) { write(element); });
        else
            m_out += scalar(value);
    }

private:
    using Member = Value::Object::value_type;

    static std::string name(const std::string& text)
    {
        if (isIdentifier(text))
            return text;
        if (!isIdentifier("r#" + text))
            throw Error(detail::inQuotes(text) + " is not a name that RON can spell");
        return "r#" + text;
    }

    static std::string verbatim(const std::string& text)
    {
        Tree tree;
        const std::string item = text + ',';
        RonParser parser(item);
        try {
            parser.value(tree);
            // A comment at its end would swallow the comma that follows.
            if (parser.accept(',') && parser.atEnd())
                return text;
        } catch (const OffsetError& error) {
            throw Error(detail::inQuotes(text) + " is not RON: " + error.what());
        }
        throw Error(detail::inQuotes(text) + " is not one RON value");
    }

    static std::string scalar(const Value& leaf)
    {
        if (const auto* text = leaf.as<std::string>())
            return ronString(*text);
        if (const auto* single = leaf.as<float>())
            return ronFloat(*single);
        if (const auto* real = leaf.as<double>())
            return ronFloat(*real);
        return leaf.isNull() ? "None" : describeValue(leaf);
    }

    template <class Item, class WriteItem>
    void inOneLine(std::span<const Item> all, std::string_view brackets, const WriteItem& writeItem)
    {
        m_out += brackets.front();
        for (const Item& item : all) {
            m_out += &item == all.data() ? "" : ", ";
            writeItem(item);
        }
        m_out += brackets.back();
    }

    template <class Item, class WriteItem>
    void items(std::span<const Item> all, std::string_view brackets, const WriteItem& writeItem)
    {
        if (m_style.isInline || all.empty()) {
            inOneLine(all, brackets, writeItem);
            return;
        }
        m_out += brackets.front();
        const RonStyle outer = std::exchange(m_style, m_style.inner());
        for (const Item& item : all) {
            m_out.append(1, '\n').append(m_style.indent);
            writeItem(item);
            m_out += ',';
        }
        m_style = outer;
        m_out.append(1, '\n').append(m_style.indent).append(1, brackets.back());
    }

    void object(const Value& value, std::span<const Member> members)
    {
        if (const Value::List* entries = mapEntries(value)) {
            items(std::span(*entries), "{}", [this](const Value& entry) {
                write(*entry.find("key"));
                m_out += ": ";
                write(*entry.find("value"));
            });
            return;
        }
        const std::string firstKey = members.empty() ? "" : members.front().first;
        const auto* text =
            firstKey == Node::wordKey || firstKey == verbatimKey ? members.front().second.as<std::string>() : nullptr;
        if (text && members.size() == 1) {
            m_out += verbatim(*text);
            return;
        }
        if (text && firstKey == Node::wordKey) {
            m_out += name(*text);
            members = members.subspan(1);
        }
        if (members.size() == 1 && members.front().first == emptyBracketsKey) {
            m_out += "()";
        } else if (!members.empty() && members.front().first == "0") {
            inOneLine(members, "()", [this](const Member& member) { write(member.second); });
        } else {
            items(members, "()", [this](const Member& member) {
                m_out += name(member.first) + ": ";
                write(member.second);
            });
        }
    }

    std::string& m_out;
    RonStyle m_style;
};

} // namespace

std::string ronString(std::string_view text)
{
    constexpr std::string_view special = "\"\\\n\r\t";
    constexpr std::string_view letters = "\"\\nrt";
    constexpr std::string_view hex = "0123456789abcdef";
    std::string out = "\"";
    for (const char byte : text) {
        const auto code = static_cast<unsigned char>(byte);
        if (const std::size_t position = special.find(byte); position != std::string_view::npos)
            out.append(1, '\\').append(1, letters[position]);
        else if (code < ' ')
            out.append("\\u{").append(1, hex[code / 16U]).append(1, hex[code % 16U]).append(1, '}');
        else
            out += byte;
    }
    return out + '"';
}

std::string ronText(const Value& value, const RonStyle& style)
{
    std::string text;
    RonWriter(text, style).write(value);
    return text;
}

std::string ronEntries(const Value::Object& values, const RonStyle& style)
{
    Value::List entries;
    for (const auto& [type, value] : values)
        entries.emplace_back(Value::Object{{"key", type}, {"value", value}});
    return ronText(Value::Object{{std::string(mapKey), std::move(entries)}}, style);
}

std::string ronEntity(const Value::Object& components, const RonStyle& style)
{
    const std::string field = "components: " + ronEntries(components, style.inner());
    return style.isInline ? '(' + field + ')' : "(\n" + style.inner().indent + field + ",\n" + style.indent + ')';
}

} // namespace bevy
