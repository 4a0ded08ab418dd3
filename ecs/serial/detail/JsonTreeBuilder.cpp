#include "ecs/serial/detail/JsonTreeBuilder.h"

#include "ecs/detail/Text.h"
#include "ecs/reflect/Convert.h"

#include <nlohmann/json.hpp>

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
    JsonTreeBuilder(std::string_view text, const JsonText::Stream& stream) : m_text(text), m_stream(stream) {}

    Value takeRoot() { return std::move(m_root); }

    bool null() override { return add({}); }
    bool boolean(bool truth) override { return add(truth); }
    bool number_integer(number_integer_t number) override { return add(number); }
    bool number_unsigned(number_unsigned_t number) override { return add(number); }
    bool string(string_t& text) override { return add(std::move(text)); }
    bool binary(binary_t& /*bytes*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Value::Object()); }
    bool start_array(std::size_t /*size*/) override { return open(Value::List()); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool number_float(number_float_t number, const string_t& digits) override
    {
        if (number == 0 && digits.find_first_of("123456789") < digits.find_first_of("eE"))
            throw PathError(currentPath(), excerpt(digits) + " is too small for a 64-bit float");
        // An integer beyond 64 bits keeps its digits as text, which a float field still reads as a number.
        if (digits.find_first_not_of("-0123456789") == std::string::npos && numberText(number) != digits)
            return add(digits);
        return add(number);
    }

    bool key(string_t& name) override
    {
        if (m_skipped == 0)
            m_open.back().key = std::move(name);
        return true;
    }

    bool parse_error(std::size_t position, const std::string& token, const nlohmann::detail::exception& error) override
    {
        if (position > m_text.size())
            throw JsonSyntaxError(m_text.size(), "the text ends too early; the file may have been cut short");
        // The position is just past the token. A misplaced string or number is best shown by where it starts.
        const std::string cause = plainCause(error.what());
        const bool wholeToken = cause.starts_with("unexpected string") || cause.starts_with("unexpected number");
        throw JsonSyntaxError(position - std::min(position, wholeToken ? token.size() : 1), cause);
    }

private:
    struct Container {
        Value value;
        std::string key = {};
        std::size_t count = 0;
    };

    [[nodiscard]] bool isStreaming() const
    {
        return m_stream.onElement && m_open.size() >= 2 && m_open[0].key == m_stream.key &&
               m_open[1].value.as<Value::List>();
    }

    [[nodiscard]] FieldPath currentPath() const
    {
        FieldPath path;
        for (const Container& container : m_open)
            path.push_back(container.value.as<Value::List>() ? std::to_string(container.count) : container.key);
        return path;
    }

    bool open(Value empty)
    {
        if (m_open.size() + m_skipped >= JsonText::maxDepth)
            throw PathError(currentPath(),
                            "values can nest at most " + std::to_string(JsonText::maxDepth) + " levels deep");
        if (m_stream.shallow && m_open.size() == 3 && isStreaming()) {
            add(std::move(empty));
            ++m_skipped;
        } else {
            m_open.push_back({std::move(empty)});
        }
        return true;
    }

    bool close()
    {
        if (m_skipped != 0) {
            --m_skipped;
            return true;
        }
        if (const auto* object = m_open.back().value.as<Value::Object>())
            requireDistinctKeys(*object);
        Value finished = std::move(m_open.back().value);
        m_open.pop_back();
        return add(std::move(finished));
    }

    void requireDistinctKeys(const Value::Object& object)
    {
        m_keys.clear();
        for (const auto& member : object)
            m_keys.emplace_back(member.first);
        std::ranges::sort(m_keys);
        if (const auto repeated = std::ranges::adjacent_find(m_keys); repeated != m_keys.end()) {
            m_open.back().key = *repeated;
            throw PathError(currentPath(), "this key appears twice in its object; remove one");
        }
    }

    bool add(Value value)
    {
        if (m_skipped != 0)
            return true;
        if (m_open.empty()) {
            m_root = std::move(value);
            return true;
        }
        Container& container = m_open.back();
        if (m_open.size() == 2 && isStreaming()) {
            throwIfStopped(m_stream.stop);
            underPath(m_stream.key, [&] {
                underPath(std::to_string(container.count),
                          [&] { m_stream.onElement(container.count, std::move(value)); });
            });
        } else if (auto* list = container.value.as<Value::List>()) {
            list->push_back(std::move(value));
        } else {
            container.value.as<Value::Object>()->emplace_back(std::move(container.key), std::move(value));
        }
        ++container.count;
        return true;
    }

    std::string_view m_text;
    const JsonText::Stream& m_stream;
    std::vector<Container> m_open;
    std::vector<std::string_view> m_keys;
    std::size_t m_skipped = 0;
    Value m_root;
};

} // namespace

Value buildJsonTree(std::string_view text, const JsonText::Stream& stream)
{
    // The parser would take a zero byte for the end, and ignore what follows.
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos)
        throw JsonSyntaxError(zero, "JSON text cannot hold a zero byte");
    JsonTreeBuilder builder(text, stream);
    nlohmann::json::sax_parse(text.begin(), text.end(), &builder);
    return builder.takeRoot();
}

} // namespace orrery::detail
