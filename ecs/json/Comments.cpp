#include "ecs/json/Comments.h"

#include "ecs/json/JsonText.h"
#include "ecs/json/detail/JsonCleaner.h"
#include "ecs/json/detail/JsonSkimmer.h"

#include <algorithm>

namespace orrery {
namespace {

/// A member, from its key on, or an element.
struct JsonPart {
    std::size_t start = 0;
    TextSpan value;

    [[nodiscard]] std::size_t end() const { return std::size_t{value.offset} + value.size; }
};

JsonPart wholeOf(const JsonText& file)
{
    const TextSpan value = detail::JsonSkimmer(file.text(), 0).value();
    return {value.offset, value};
}

std::string_view unquoted(std::string_view text)
{
    return text.size() >= 2 && text.starts_with('"') ? text.substr(1, text.size() - 2) : text;
}

/// Each with its step in a comment's path.
std::vector<std::pair<std::string, JsonPart>> partsIn(const JsonText& file, TextSpan whole)
{
    const JsonParts found = file.partsOf(whole);
    std::vector<std::pair<std::string, JsonPart>> parts;
    for (std::size_t i = 0; i < found.values.size(); ++i) {
        const TextSpan value = found.values[i];
        if (found.form == JsonParts::Form::Object) {
            parts.emplace_back(unquoted(file.text(found.keys[i])), JsonPart{found.keys[i].offset, value});
            continue;
        }
        std::optional<TextSpan> label = file.memberOf(value, "id");
        label = label ? label : file.memberOf(value, "name");
        if (const std::optional<TextSpan> step = label ? std::nullopt : file.memberOf(value, "step"))
            label = file.text(*step).starts_with('"') ? step : std::nullopt; // A lesson's task.
        parts.emplace_back(label ? std::string(unquoted(file.text(*label))) : '[' + std::to_string(i),
                           JsonPart{value.offset, value});
    }
    return parts;
}

class CommentFinder {
public:
    CommentFinder(const JsonText& file, std::span<const Entity> ids) : m_file(file), m_text(file.text()), m_ids(ids) {}

    std::vector<Comment> find()
    {
        const JsonPart whole = wholeOf(m_file);
        searchGap(0, whole.start, nullptr, {{}, Comment::Side::Before, {}});
        search(whole, {});
        searchGap(whole.end(), m_text.size(), nullptr, {{}, Comment::Side::After, {}});
        return std::move(m_found);
    }

private:
    void search(const JsonPart& whole, const FieldPath& path)
    {
        const std::string_view text = m_file.text(whole.value);
        if ((!text.starts_with('{') && !text.starts_with('[')) || text.find('/') == std::string_view::npos ||
            path.size() > Value::maxDepth)
            return;
        std::size_t done = whole.value.offset;
        FieldPath previous;
        std::size_t position = 0;
        for (const auto& [step, part] : partsIn(m_file, whole.value)) {
            FieldPath own = path;
            own.push_back(path == FieldPath{"entities"} && position < m_ids.size() ? toText(m_ids[position]) : step);
            searchGap(done, part.start, position == 0 ? nullptr : &previous, {own, Comment::Side::Before, {}});
            if (part.start != part.value.offset)
                searchGap(detail::endOfJsonString(m_text, part.start), part.value.offset, nullptr,
                          {own, Comment::Side::Before, {}});
            search(part, own);
            done = part.end();
            previous = std::move(own);
            ++position;
        }
        searchGap(done, whole.end(), position == 0 ? nullptr : &previous, {path, Comment::Side::Inside, {}});
    }

    /// Those on the line where the previous part ends are that one's, and the rest go in the given place.
    void searchGap(std::size_t from, std::size_t to, const FieldPath* previous, const Comment& place)
    {
        while (from < to) {
            const std::size_t length = detail::jsonCommentLength(m_text.substr(from));
            if (length != 0) {
                m_found.push_back(previous ? Comment{*previous, Comment::Side::After, {}} : place);
                m_found.back().text = m_text.substr(from, length);
                // Left open, as at the end of a damaged file, it would swallow what is saved after it.
                if (detail::isOpenJsonComment(m_found.back().text))
                    m_found.back().text += " */";
            } else if (m_text[from] == '\n' || m_text[from] == '\r') {
                previous = nullptr;
            }
            from += std::max<std::size_t>(length, 1);
        }
    }

    const JsonText& m_file;
    std::string_view m_text;
    std::span<const Entity> m_ids;
    std::vector<Comment> m_found;
};

class CommentPlacer {
public:
    explicit CommentPlacer(std::string json) : m_file(std::move(json)), m_text(m_file.text()) {}

    void add(const Comment& comment)
    {
        JsonPart part = wholeOf(m_file);
        Comment::Side side = comment.side;
        for (const std::string& step : comment.part) {
            const std::map<std::string, JsonPart>& inner = partsByStep(part);
            const auto found = inner.find(step);
            if (found == inner.end()) {
                side = part.start == 0 ? Comment::Side::Inside : Comment::Side::Before;
                break;
            }
            part = found->second;
        }
        if (side == Comment::Side::After) {
            const std::size_t at = part.end() + (m_text.substr(part.end()).starts_with(',') ? 1 : 0);
            m_additions[at].push_back({comment.text, comment.part.empty()});
        } else {
            const bool isInside = side == Comment::Side::Inside &&
                                  std::string_view("]}").find(m_text[part.end() - 1]) != std::string_view::npos;
            const std::size_t at = isInside ? part.end() - 1 : part.start;
            m_additions[at == 0 ? 0 : m_text.find_last_not_of(" \n", at - 1) + 1].push_back({comment.text, true});
        }
    }

    [[nodiscard]] std::string result()
    {
        std::string text;
        std::size_t done = 0;
        for (auto& [at, additions] : m_additions) {
            text += m_text.substr(done, at - done);
            std::ranges::stable_sort(additions, {}, &Addition::hasOwnLine);
            const std::size_t next = std::min(m_text.find_first_not_of(" \n", at), m_text.size());
            const bool endsLine = m_text.substr(at).starts_with('\n');
            const std::string newLine = '\n' + indentBefore(next, endsLine);
            bool needsNewLine = false;
            for (const auto& [comment, hasOwnLine] : additions) {
                if (!text.empty())
                    text += hasOwnLine || needsNewLine ? newLine : " ";
                text += comment;
                needsNewLine = hasOwnLine || comment.starts_with("//");
            }
            done = needsNewLine && !endsLine ? next : at;
            text += needsNewLine && !endsLine ? newLine : "";
        }
        return text.append(m_text.substr(done));
    }

private:
    struct Addition {
        std::string_view comment;
        bool hasOwnLine = false;
    };

    const std::map<std::string, JsonPart>& partsByStep(const JsonPart& whole)
    {
        const auto [known, isNew] = m_parts.try_emplace(whole.start);
        if (isNew) {
            for (auto& part : partsIn(m_file, whole.value))
                known->second.insert(std::move(part));
        }
        return known->second;
    }

    /// That of its line, and more where it does not begin that line or only closes what came before.
    [[nodiscard]] std::string indentBefore(std::size_t offset, bool beginsLine) const
    {
        if (offset == 0 || offset == m_text.size())
            return {};
        const std::size_t line = m_text.rfind('\n', offset) + 1;
        const bool isDeeper = !beginsLine || m_text[offset] == ']' || m_text[offset] == '}';
        std::string indent(m_text.find_first_not_of(' ', line) - line + (isDeeper ? 2 : 0), ' ');
        return indent;
    }

    JsonText m_file;
    std::string_view m_text;
    std::map<std::size_t, std::map<std::string, JsonPart>> m_parts; // By the start of what holds them.
    std::map<std::size_t, std::vector<Addition>> m_additions;       // By the end of the token that they follow.
};

} // namespace

std::vector<Comment> commentsIn(const JsonText& file, std::span<const Entity> ids)
{
    if (file.text().find('/') == std::string_view::npos)
        return {};
    return CommentFinder(file, ids).find();
}

std::string withComments(std::string json, std::span<const Comment> comments)
{
    CommentPlacer placer(std::move(json));
    for (const Comment& comment : comments)
        placer.add(comment);
    return placer.result();
}

} // namespace orrery
