#include "plugins/flecs/rest/ReplyText.h"

#include "ecs/json/JsonWriter.h"

#include <QString>

namespace flecs {
namespace {

class ReplyMender {
public:
    ReplyMender(std::string_view text, Names names) : m_rest(text), m_names(names) { m_json.reserve(text.size()); }

    std::string mend()
    {
        constexpr std::string_view lowestInteger = "-'..--).0-*(+,))+(0("; // As Flecs 4.0 prints it.
        while (!m_rest.empty()) {
            const char next = m_rest.front();
            if (next == '-' && m_rest.starts_with(lowestInteger)) {
                m_json += std::to_string(std::numeric_limits<std::int64_t>::min());
                m_rest.remove_prefix(lowestInteger.size());
                continue;
            }
            copy(1);
            if (next == '"')
                copyRestOfString();
            else if (next == '{' && m_names == Names::Raw && (m_depth == 0 || m_depth == 2))
                copyRowHead(); // Only one entity's reply, and the elements of "results", lie at those depths.
            m_depth += (next == '{' || next == '[' ? 1 : 0) - (next == '}' || next == ']' ? 1 : 0);
        }
        return std::move(m_json);
    }

private:
    void copy(std::size_t count)
    {
        m_json += m_rest.substr(0, count);
        m_rest.remove_prefix(std::min(count, m_rest.size()));
    }

    void copyRestOfString()
    {
        while (!m_rest.empty() && m_rest.front() != '"') {
            const char next = m_rest.front();
            const char after = m_rest.size() > 1 ? m_rest[1] : '\0';
            if (next == '\\' && std::string_view("\"\\/bfnrtu").find(after) != std::string_view::npos) {
                copy(2);
            } else if (next == '\\' && (after == 'a' || after == 'v')) {
                m_json += after == 'a' ? "\\u0007" : "\\u000b";
                m_rest.remove_prefix(2);
            } else if (next == '\\' || static_cast<unsigned char>(next) < ' ') {
                const std::string quoted = orrery::toJson(std::string(1, next));
                m_json.append(quoted, 1, quoted.size() - 2);
                m_rest.remove_prefix(1);
            } else {
                copy(1);
            }
        }
        copy(1);
    }

    void copyRowHead()
    {
        if (copyRaw(R"("parent":")", R"(", "name":")"))
            copy(2);
        copyRaw(R"("name":")", R"(", "id":)");
    }

    /// Only the member that follows tells where a raw text ends.
    bool copyRaw(std::string_view start, std::string_view end)
    {
        const std::size_t stop = m_rest.starts_with(start) ? m_rest.find(end, start.size()) : std::string_view::npos;
        if (stop == std::string_view::npos)
            return false;
        m_json += start.substr(0, start.size() - 1);
        m_json += orrery::toJson(std::string(m_rest.substr(start.size(), stop - start.size())));
        m_rest.remove_prefix(stop + 1);
        return true;
    }

    std::string_view m_rest;
    Names m_names;
    std::string m_json;
    int m_depth = 0;
};

} // namespace

std::string mendReply(std::string_view reply, Names names)
{
    return ReplyMender(QString::fromUtf8(QByteArrayView(reply)).toStdString(), names).mend();
}

std::string withoutUnicodeEscapes(std::string_view json)
{
    constexpr std::size_t escapeSize = 6;
    std::string text;
    while (!json.empty()) {
        const bool isUnicode = json.starts_with("\\u00") && json.size() >= escapeSize;
        const std::string_view piece = json.substr(0, json.starts_with('\\') ? 2 : 1);
        if (isUnicode)
            text += static_cast<char>(std::stoi(std::string(json.substr(4, 2)), nullptr, 16));
        else
            text += piece;
        json.remove_prefix(isUnicode ? escapeSize : piece.size());
    }
    return text;
}

} // namespace flecs
