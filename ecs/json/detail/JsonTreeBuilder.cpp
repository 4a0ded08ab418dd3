#include "ecs/json/detail/JsonTreeBuilder.h"

#include "ecs/base/Text.h"
#include "ecs/base/TextPlace.h"
#include "ecs/reflect/Convert.h"

#include <nlohmann/json.hpp>

#include <bit>

namespace orrery::detail {
namespace {

/// Keeps what helps a reader from "[json.exception...] parse error at ...: syntax error while parsing ... - CAUSE".
std::string plainCause(std::string message)
{
    const std::size_t dash = message.find(" - ");
    message.erase(0, dash == std::string::npos ? message.find("] ") + 2 : dash + 3);
    if (const std::size_t echo = message.find("; last read: "); echo != std::string::npos)
        message.erase(echo, message.rfind('\'', message.rfind("; expected")) + 1 - echo);
    if (message.starts_with("invalid literal"))
        return "this is not a JSON value; text needs double quotes";
    if (message.find("ill-formed UTF-8") != std::string::npos)
        return "the text is not valid UTF-8; save the file as UTF-8";
    return excerpt(message);
}

class JsonTreeBuilder final : public nlohmann::json::json_sax_t {
public:
    JsonTreeBuilder(std::size_t textSize, Tree& tree) : m_textSize(textSize), m_tree(tree) {}

    bool null() override { return add(Node::Form::Null); }
    bool boolean(bool truth) override { return add(Node::Form::Boolean, truth ? 1 : 0); }
    bool number_integer(number_integer_t number) override
    {
        return add(Node::Form::Integer, static_cast<std::uint64_t>(number));
    }
    bool string(string_t& text) override { return add(Node::Form::Text, 0, m_tree.keep(text)); }
    bool binary(binary_t& /*bytes*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Node::Form::Object); }
    bool start_array(std::size_t /*size*/) override { return open(Node::Form::List); }
    bool end_object() override { return end_array(); }

    bool end_array() override
    {
        m_tree.close();
        return true;
    }

    bool number_unsigned(number_unsigned_t number) override
    {
        return add(std::in_range<std::int64_t>(number) ? Node::Form::Integer : Node::Form::Unsigned, number);
    }

    bool number_float(number_float_t number, const string_t& digits) override
    {
        if (number == 0 && digits.find_first_of("123456789") < digits.find_first_of("eE"))
            throw PathError(m_tree.nextPath(), excerpt(digits) + " is too small for a 64-bit float");
        // An integer beyond 64 bits keeps its digits as text, which a float field still reads as a number.
        if (std::abs(number) >= 0x1p63 && digits.find_first_not_of("-0123456789") == std::string::npos &&
            numberText(number) != digits)
            return add(Node::Form::Text, 0, m_tree.keep(digits));
        return add(Node::Form::Real, std::bit_cast<std::uint64_t>(number));
    }

    bool key(string_t& name) override
    {
        m_tree.setKey(m_tree.keep(name));
        return true;
    }

    bool parse_error(std::size_t position, const std::string& token, const nlohmann::detail::exception& error) override
    {
        // The position is just past the token. A misplaced string or number is best shown by where it starts.
        const std::string cause = plainCause(error.what());
        const bool wholeToken = cause.starts_with("unexpected string") || cause.starts_with("unexpected number");
        throw OffsetError(
            position > m_textSize ? m_textSize : position - std::min(position, wholeToken ? token.size() : 1), cause);
    }

private:
    bool add(Node::Form form, std::uint64_t bits = 0, std::string_view text = {})
    {
        m_tree.add(form, bits, text);
        return true;
    }

    bool open(Node::Form form)
    {
        m_tree.open(form);
        return true;
    }

    std::size_t m_textSize;
    Tree& m_tree;
};

} // namespace

void buildJsonTree(std::string_view text, Tree& tree)
{
    // The parser would take a zero byte for the end, and ignore what follows.
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos)
        throw OffsetError(zero, "JSON text cannot hold a zero byte");
    JsonTreeBuilder builder(text.size(), tree);
    nlohmann::json::sax_parse(text.begin(), text.end(), &builder);
}

} // namespace orrery::detail
