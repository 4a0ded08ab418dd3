#include "plugins/bevy/SceneText.h"

#include "ecs/base/Text.h"
#include "ecs/reflect/ObjectReader.h"
#include "plugins/bevy/TypeWrappers.h"

namespace bevy {

using namespace orrery;

bool looksLikeScene(std::string_view text)
{
    try {
        RonParser parser(text);
        parser.attributes();
        const bool isList = parser.accept('[');
        parser.identifier();
        if (!parser.accept('('))
            return false;
        const std::string_view field = parser.identifier();
        if (isList)
            return field == "entity" || field == "components";
        return field == "entities" || field == "resources" ||
               (!field.empty() && text.find("entities: {") != std::string_view::npos);
    } catch (const OffsetError&) {
        return false;
    }
}

SceneText::Dialect SceneText::walk()
{
    m_dialect.attributes = m_parser.attributes();
    if (m_parser.next() == '[') {
        entities();
    } else {
        eachField([this](std::string_view name) {
            m_owner.clear();
            m_dialect.hasResources = m_dialect.hasResources || name == "resources";
            if (name == "entities")
                entities();
            else if (name == "resources")
                values(Role::Resource);
            return name == "entities" || name == "resources";
        });
    }
    if (const std::optional<std::size_t> comment = m_parser.unclosedComment())
        report({*comment, unclosedComment}, "the rest");
    else if (!m_parser.atEnd())
        report({m_parser.skipBlanks(), "there is more text after the end of the scene"}, "the rest");
    return m_dialect;
}

void SceneText::eachItem(char closer, const std::function<void()>& readItem)
{
    const std::string expectation = std::string("expected a comma or '") + closer + '\'';
    for (bool isSeparated = true; !m_parser.accept(closer);) {
        const std::size_t start = m_parser.skipBlanks();
        const bool isWrongCloser = std::string_view(")]}").find(m_parser.next()) != std::string_view::npos;
        try {
            if (!isSeparated || isWrongCloser || m_parser.atEnd())
                m_parser.fail(expectation);
        } catch (const OffsetError& error) {
            report(error, {});
        }
        // One that begins its line is likely to be an outer bracket's, and ours to be missing.
        if (m_parser.atEnd() ||
            (isWrongCloser && m_text.substr(0, m_text.find_last_not_of(" \t", start - 1) + 1).ends_with('\n')))
            return;
        m_part = "this entry";
        try {
            if (isWrongCloser)
                m_parser.seek(start + 1);
            else
                readItem();
        } catch (const OffsetError& error) {
            recover(start, error);
        } catch (const PathError& error) {
            recover(start, {start, error.what()});
        }
        isSeparated = m_parser.accept(',') || detail::trimmed(m_text.substr(0, m_parser.skipBlanks())).ends_with(',');
    }
}

void SceneText::report(const OffsetError& error, const std::string& loss) const
{
    m_visitor.onDamage(error, loss, !m_owner.empty());
}

void SceneText::recover(std::size_t start, const OffsetError& error)
{
    constexpr std::size_t mostFailures = 1000;
    if (++m_failures == mostFailures) {
        report(error, "the rest of the file");
        m_parser.seek(m_text.size());
        return;
    }
    report(error, m_part);
    m_parser.seek(start);
    m_parser.skipItem();
    const std::size_t nextLine =
        nextLineAtItsLevel(m_text, start, [](char first) { return first > ' ' && first != '/'; });
    m_parser.seek(std::max(std::min(m_parser.skipBlanks(), nextLine), start + 1));
}

void SceneText::eachField(const std::function<bool(std::string_view)>& readField)
{
    m_parser.identifier();
    m_parser.expect('(');
    eachItem(')', [&] {
        const std::size_t start = m_parser.skipBlanks();
        const std::string_view name = m_parser.identifier();
        m_parser.expect(':');
        m_part = "the field " + detail::inQuotes(name) + (m_owner.empty() ? "" : " of " + m_owner);
        if (!readField(name))
            throw OffsetError(start, "a scene has no such field here");
    });
}

void SceneText::entities()
{
    if (m_parser.accept('[')) {
        m_dialect.listsEntities = true;
        eachItem(']', [this] { entity(std::nullopt, m_parser.skipBlanks()); });
        return;
    }
    m_parser.expect('{');
    eachItem('}', [this] {
        const std::size_t start = m_parser.skipBlanks();
        const std::uint64_t number = key();
        m_part = "entity " + std::to_string(number);
        m_parser.expect(':');
        entity(number, start);
    });
}

void SceneText::entity(std::optional<std::uint64_t> key, std::size_t offset)
{
    m_parser.identifier();
    if (m_parser.next() != '(')
        m_parser.fail("expected an entity, which begins with '('");
    m_visitor.onEntity(offset);
    m_owner = "this entity";
    const auto identify = [&](std::uint64_t number) {
        m_owner = "entity " + std::to_string(number);
        m_visitor.onKey(number);
    };
    if (key)
        identify(*key);
    eachField([&](std::string_view name) {
        if (name == "entity" && !key)
            identify(key.emplace(this->key()));
        else if (name == "components" && m_parser.accept('['))
            eachItem(']', [this] { listedComponent(); });
        else if (name == "components")
            values(Role::Component);
        else
            return false;
        return true;
    });
    if (!key)
        report({offset, "this entity has no id"}, {});
    m_owner.clear();
}

void SceneText::values(Role role)
{
    m_parser.expect('{');
    eachItem('}', [&] {
        const std::size_t start = m_parser.skipBlanks();
        const std::string type(parsedValue().require(Node::Form::Text).text);
        m_part = detail::excerpt(type) + (role == Role::Resource ? "" : " of " + m_owner);
        m_parser.expect(':');
        m_visitor.onValue(role, type, parsedValue(), start);
    });
}

void SceneText::listedComponent()
{
    const std::size_t start = m_parser.skipBlanks();
    m_part = "a component of " + m_owner;
    m_unwrapped.clear();
    const std::string_view type = unwrapComponent(parsedValue(), m_unwrapped);
    m_visitor.onValue(Role::Component, type, m_unwrapped.root(), start);
}

std::uint64_t SceneText::key()
{
    return underPath("the entity's id",
                     [this] { return ObjectReader::convert<std::uint64_t>(parsedValue().toValue()); });
}

const Node& SceneText::parsedValue()
{
    m_parsed.clear();
    m_parser.value(m_parsed);
    // A name or a number that the text ends with may be only the start of one.
    if (m_parser.atEnd() && m_parsed.root().count == 0)
        m_parser.fail({});
    return m_parsed.root();
}

} // namespace bevy
