#include "plugins/bevy/RonWriter.h"

#include "ecs/detail/Text.h"
#include "plugins/bevy/Ron.h"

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
    RonWriter(std::string& out, const std::function<std::string(Entity)>& keyOf) : m_out(out), m_keyOf(keyOf) {}

    void write(const Ref& value, std::size_t indent)
    {
        const auto* tree = value.type->kind == Kind::Any ? static_cast<const Value*>(value.data) : nullptr;
        if (value.type->kind == Kind::Struct || (tree && tree->as<Value::Object>()))
            object(value, indent);
        else if (value.type->isSequence() || (tree && tree->as<Value::List>()))
            items(value, 0, "[]", indent, [&](std::size_t i) { write(value.child(i), indent + 2); });
        else if (const Value leaf = value.read(); value.type->kind == Kind::Enum && leaf.as<std::string>())
            m_out += name(*leaf.as<std::string>());
        else
            m_out += scalar(leaf);
    }

private:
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

    static bool isMap(const Ref& value)
    {
        if (value.childCount() != 1 || value.childName(0) != mapKey)
            return false;
        const Ref entries = value.child(0);
        for (std::size_t i = 0; i < entries.childCount(); ++i) {
            if (!entries.child(i).at(FieldPath{"key"}) || !entries.child(i).at(FieldPath{"value"}))
                return false;
        }
        return true;
    }

    [[nodiscard]] std::string scalar(const Value& leaf) const
    {
        if (const auto* text = leaf.as<std::string>())
            return ronString(*text);
        if (const auto* entity = leaf.as<Entity>())
            return m_keyOf(*entity);
        if (const auto* single = leaf.as<float>())
            return ronFloat(*single);
        if (const auto* real = leaf.as<double>())
            return ronFloat(*real);
        return leaf.isNull() ? "None" : describeValue(leaf);
    }

    /// One on each line.
    template <class WriteItem>
    void items(const Ref& whole, std::size_t first, std::string_view brackets, std::size_t indent,
               const WriteItem& writeItem)
    {
        m_out += brackets.front();
        for (std::size_t i = first; i < whole.childCount(); ++i) {
            m_out.append(1, '\n').append(indent + 2, ' ');
            writeItem(i);
            m_out += ',';
        }
        if (whole.childCount() > first)
            m_out.append(1, '\n').append(indent, ' ');
        m_out += brackets.back();
    }

    void object(const Ref& value, std::size_t indent)
    {
        if (isMap(value)) {
            const Ref entries = value.child(0);
            items(entries, 0, "{}", indent, [&](std::size_t i) {
                write(entries.child(i).at(FieldPath{"key"}), indent + 2);
                m_out += ": ";
                write(entries.child(i).at(FieldPath{"value"}), indent + 2);
            });
            return;
        }
        const std::string firstKey = value.childCount() == 0 ? "" : value.childName(0);
        const Value head = firstKey == Node::wordKey || firstKey == verbatimKey ? value.child(0).read() : Value();
        const auto* text = head.as<std::string>();
        if (text && value.childCount() == 1) {
            m_out += verbatim(*text);
            return;
        }
        const std::size_t first = text && firstKey == Node::wordKey ? 1 : 0;
        if (first != 0)
            m_out += name(*text);
        if (value.childCount() > first && value.childName(first) == "0") {
            tuple(value, first, indent);
            return;
        }
        items(value, first, "()", indent, [&](std::size_t i) {
            m_out += name(value.childName(i)) + ": ";
            write(value.child(i), indent + 2);
        });
    }

    void tuple(const Ref& value, std::size_t first, std::size_t indent)
    {
        m_out += '(';
        for (std::size_t i = first; i < value.childCount(); ++i) {
            m_out += i == first ? "" : ", ";
            write(value.child(i), indent);
        }
        m_out += ')';
    }

    std::string& m_out;
    const std::function<std::string(Entity)>& m_keyOf;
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

void appendRon(std::string& out, const Ref& value, std::size_t indent, const std::function<std::string(Entity)>& keyOf)
{
    RonWriter(out, keyOf).write(value, indent);
}

} // namespace bevy
