#include "ecs/json/JsonText.h"

#include "ecs/base/Text.h"
#include "ecs/json/detail/JsonCleaner.h"
#include "ecs/json/detail/JsonSkimmer.h"
#include "ecs/json/detail/JsonTreeBuilder.h"
#include "ecs/reflect/Convert.h"

#include <algorithm>

namespace orrery {

JsonText::JsonText(std::shared_ptr<const std::string> bytes) : m_bytes(std::move(bytes))
{
    m_text = *m_bytes;
    if (m_text.starts_with("\xEF\xBB\xBF"))
        m_text.remove_prefix(3);
    if (m_text.size() > maxSize)
        throw Error("a file can hold at most 4 GiB of text");
}

Value JsonText::parse() const
{
    try {
        return JsonReader(*this).read({0, static_cast<std::uint32_t>(m_text.size())}).toValue();
    } catch (const OffsetError& error) {
        throw FileError::after(m_text.substr(0, error.offset()), error.what());
    } catch (const PathError& error) {
        throw locate(error);
    }
}

const JsonParts& JsonText::root() const
{
    using Trust = detail::JsonSkimmer::Trust;
    if (!m_root) {
        m_root = detail::JsonSkimmer(m_text, 0, Trust::Brackets).document(m_lists);
        if (!m_root->flaws.empty()) {
            m_lists.clear();
            m_root = detail::JsonSkimmer(m_text, 0, Trust::Indentation).document(m_lists);
        }
    }
    return *m_root;
}

const JsonParts* JsonText::topLevelList(std::string_view key) const
{
    const std::optional<TextSpan> value = memberOf(root(), key);
    const auto list = value ? m_lists.find(value->offset) : m_lists.end();
    return list == m_lists.end() ? nullptr : &list->second;
}

JsonParts JsonText::partsOf(TextSpan value) const
{
    return detail::JsonSkimmer(m_text.substr(0, std::size_t{value.offset} + value.size), value.offset).parts();
}

std::optional<TextSpan> JsonText::memberOf(const JsonParts& object, std::string_view key) const
{
    const auto found =
        std::ranges::find_if(object.keys, [&](TextSpan name) { return detail::spellsKey(text(name), key); });
    if (found == object.keys.end())
        return std::nullopt;
    return object.values[static_cast<std::size_t>(found - object.keys.begin())];
}

std::optional<TextSpan> JsonText::memberOf(TextSpan object, std::string_view key) const
{
    detail::JsonSkimmer skimmer(m_text.substr(0, std::size_t{object.offset} + object.size), object.offset);
    if (!text(object).starts_with('{') || !skimmer.enter(key))
        return std::nullopt;
    return skimmer.value();
}

std::size_t JsonText::offsetOf(const FieldPath& path, std::size_t from) const
{
    detail::JsonSkimmer skimmer(m_text, from);
    std::size_t found = skimmer.skipBlanks();
    for (const std::string& step : path) {
        const std::optional<std::size_t> start = skimmer.enter(step);
        if (!start)
            break;
        found = *start;
    }
    return found;
}

OffsetError JsonText::placed(const PathError& error, std::size_t from, FieldPath prefix) const
{
    prefix.insert(prefix.end(), error.path().begin(), error.path().end());
    return {offsetOf(error.path(), from),
            prefix.empty() ? error.cause() : detail::excerpt(detail::joined(prefix, ".")) + ": " + error.cause()};
}

FileError JsonText::locate(const PathError& error) const
{
    const OffsetError found = placed(error);
    return FileError::after(m_text.substr(0, found.offset()), found.what());
}

const Node& JsonReader::read(TextSpan span)
{
    const std::string_view json = m_text.text(span);
    if (!m_needsCleaning && parsesAsItIs(json))
        return m_tree.root();
    const detail::CleanJson clean = detail::cleanJson(json, m_escapes == Escapes::AllowBackslashDot);
    const bool isUntried = std::exchange(m_needsCleaning, clean.text != json) || m_needsCleaning;
    try {
        if (!m_quick || !isUntried || !parsesAsItIs(clean.text)) {
            m_tree.clear();
            detail::buildJsonTree(clean.text, m_tree); // It is slower, but says what is wrong.
        }
        return m_tree.root();
    } catch (const OffsetError& error) {
        const auto added = std::ranges::lower_bound(clean.addedBytes, error.offset()) - clean.addedBytes.begin();
        const std::size_t offset = span.offset + error.offset() - static_cast<std::size_t>(added);
        if (error.offset() < clean.text.size())
            throw OffsetError(offset, error.what());
        throw OffsetError(offset, detail::trimmed(m_text.text().substr(offset)).empty()
                                      ? endsTooEarly
                                      : "the entry before this place is not complete");
    }
}

bool JsonReader::parsesAsItIs(std::string_view json)
{
    m_tree.clear();
    if (m_quick)
        return m_quick(json, m_tree);
    try {
        detail::buildJsonTree(json, m_tree);
        return true;
    } catch (const OffsetError&) {
        return false;
    }
}

} // namespace orrery
