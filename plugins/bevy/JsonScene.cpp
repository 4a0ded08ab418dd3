#include "plugins/bevy/JsonScene.h"

#include "ecs/base/Text.h"
#include "ecs/reflect/Convert.h"
#include "plugins/bevy/KnownTypes.h"

#include <algorithm>

namespace bevy {

using namespace orrery;

namespace {

using Form = JsonParts::Form;

/// An entity may be spread over several replies.
struct JsonEntity {
    std::size_t offset = 0;
    std::optional<std::uint64_t> key = {};
    std::vector<TextSpan> components = {};
    std::vector<TextSpan> flags = {}; ///< What a query's `has` asked about.
};

/// The `result` of a query, as `jq .result` leaves it.
bool isBareResult(const JsonText& text)
{
    const JsonParts& root = text.root();
    const JsonParts first =
        root.form == Form::List && !root.values.empty() ? text.partsOf(root.values.front()) : JsonParts();
    const std::optional<TextSpan> components = text.memberOf(first, "components");
    const auto isTypePath = [&text](TextSpan key) { return text.text(key).find("::") != std::string_view::npos; };
    return components && text.memberOf(first, "entity") &&
           std::ranges::any_of(text.partsOf(*components).keys, isTypePath);
}

class JsonWalker {
public:
    JsonWalker(Reading& reading, const SceneText::Visitor& visitor)
        : m_reading(reading), m_text(reading.text()), m_reader(m_text, reading.makeTree()), m_visitor(visitor)
    {
    }

    void scene()
    {
        const JsonParts& root = m_text.root();
        reportFlaws(root, false);
        for (std::size_t i = 0; i < root.keys.size(); ++i) {
            attempt("this entry", root.keys[i], false, [&] {
                const std::string key = textOf(root.keys[i]);
                if (key == "resources")
                    values(Role::Resource, root.values[i]);
                else if (key == "entities")
                    sceneEntities(root.values[i]);
                else
                    m_reading.warn("the key " + detail::inQuotes(key) + " is no part of a scene, and is left out");
            });
        }
    }

    void replies()
    {
        const JsonParts& root = m_text.root();
        std::vector<OffsetError> failures;
        const std::size_t count = root.form == Form::List ? root.values.size() : 1;
        const bool isBare = isBareResult(m_text);
        for (std::size_t i = 0; i < count; ++i) {
            try {
                if (isBare)
                    row(root.values[i]);
                else
                    reply(root.form == Form::List ? m_text.partsOf(root.values[i]) : root);
            } catch (const OffsetError& error) {
                failures.push_back(error);
            } catch (const PathError& error) {
                failures.emplace_back(root.values[i].offset, error.what());
            }
        }
        if (failures.size() == count)
            throw OffsetError(failures.front());
        reportFlaws(root, false);
        for (const OffsetError& failure : failures)
            m_visitor.onDamage(failure, "this reply", false);
        for (const JsonEntity& one : m_entities)
            entity(one);
    }

private:
    template <class Work>
    void attempt(const std::string& loss, TextSpan span, bool isInEntity, const Work& work)
    {
        try {
            work();
        } catch (const OffsetError& error) {
            m_visitor.onDamage(error, loss, isInEntity);
        } catch (const PathError& error) {
            m_visitor.onDamage({span.offset, error.what()}, loss, isInEntity);
        }
    }

    void reportFlaws(const JsonParts& parts, bool isInEntity) const
    {
        for (const OffsetError& flaw : parts.flaws)
            m_visitor.onDamage(flaw, {}, isInEntity);
    }

    std::string textOf(TextSpan span) { return std::string(m_reader.read(span).require(Node::Form::Text).text); }

    [[nodiscard]] JsonParts objectAt(TextSpan span) const
    {
        JsonParts parts = m_text.partsOf(span);
        if (parts.form != Form::Object)
            throw OffsetError(span.offset, "expected an object");
        return parts;
    }

    std::uint64_t keyAt(TextSpan span)
    {
        return underPath("the entity's id",
                         [&] { return ObjectReader::convert<std::uint64_t>(m_reader.read(span).toValue()); });
    }

    void sceneEntities(TextSpan span)
    {
        const JsonParts all = objectAt(span);
        for (std::size_t i = 0; i < all.keys.size(); ++i) {
            attempt("this entity", all.keys[i], false, [&] {
                const std::optional<TextSpan> components = m_text.memberOf(objectAt(all.values[i]), "components");
                entity({all.keys[i].offset, keyAt(all.keys[i]), {components.value_or(all.values[i])}});
            });
        }
        reportFlaws(all, false);
    }

    void reply(const JsonParts& reply)
    {
        if (const std::optional<TextSpan> error = m_text.memberOf(reply, "error")) {
            const Value details = m_reader.read(*error).toValue();
            const Value* message = details.find("message");
            const Value* code = details.find("code");
            throw OffsetError(error->offset,
                              "the game answered with an error" + (code ? " (" + describeValue(*code) + ')' : "") +
                                  (message && message->as<std::string>() ? ": " + *message->as<std::string>() : ""));
        }
        const TextSpan result =
            m_text.memberOf(reply, "result").value_or(TextSpan{static_cast<std::uint32_t>(reply.end), 0});
        const JsonParts parts = result.size == 0 ? JsonParts() : m_text.partsOf(result);
        const auto isRow = [this](TextSpan row) { return m_text.memberOf(row, "entity").has_value(); };
        const auto isTypePath = [this](TextSpan key) { return m_text.text(key).find("::") != std::string_view::npos; };
        const auto isSchema = [this](TextSpan value) { return m_text.memberOf(value, "typePath").has_value(); };
        if (parts.form == Form::List && (parts.values.empty() || std::ranges::any_of(parts.values, isRow))) {
            for (const TextSpan span : parts.values)
                attempt("this entity", span, false, [&] { row(span); });
        } else if (const std::optional<TextSpan> components = m_text.memberOf(parts, "components");
                   components && !m_text.memberOf(parts, "openrpc")) {
            m_entities.push_back({.offset = result.offset, .components = {*components}});
            warnOfErrors(parts);
        } else if (std::ranges::any_of(parts.keys, isTypePath) && std::ranges::none_of(parts.values, isSchema)) {
            m_entities.push_back({.offset = result.offset, .components = {result}});
        } else {
            throw OffsetError(result.offset,
                              "this reply holds no entities with their components; save the reply to "
                              "world.query or world.get_components (bevy/query or bevy/get before 0.17)");
        }
        reportFlaws(parts, false);
    }

    void warnOfErrors(const JsonParts& result)
    {
        const std::optional<TextSpan> errors = m_text.memberOf(result, "errors");
        for (const TextSpan key : errors ? m_text.partsOf(*errors).keys : std::vector<TextSpan>())
            m_reading.warn("the game gave an error instead of " + detail::excerpt(textOf(key)));
    }

    void row(TextSpan span)
    {
        const JsonParts parts = objectAt(span);
        const std::optional<TextSpan> id = m_text.memberOf(parts, "entity");
        if (!id)
            throw OffsetError(span.offset, "expected the key \"entity\"");
        const auto [entry, isNew] = m_positions.try_emplace(keyAt(*id), m_entities.size());
        if (isNew)
            m_entities.push_back({span.offset, entry->first});
        if (const std::optional<TextSpan> components = m_text.memberOf(parts, "components"))
            m_entities[entry->second].components.push_back(*components);
        if (const std::optional<TextSpan> flags = m_text.memberOf(parts, "has"))
            m_entities[entry->second].flags.push_back(*flags);
        reportFlaws(parts, false);
    }

    void entity(const JsonEntity& entity)
    {
        m_visitor.onEntity(entity.offset);
        if (entity.key)
            m_visitor.onKey(*entity.key);
        m_given.clear();
        // Where two replies give one component, the later is the newer.
        for (std::size_t i = entity.components.size(); i-- > 0;)
            attempt("the components", entity.components[i], true,
                    [&] { values(Role::Component, entity.components[i]); });
        for (const TextSpan span : entity.flags)
            attempt("\"has\"", span, true, [&] { flags(span); });
    }

    void values(Role role, TextSpan span)
    {
        const JsonParts parts = objectAt(span);
        const std::set<std::string> earlier = m_given;
        for (std::size_t i = 0; i < parts.keys.size(); ++i) {
            const TextSpan key = parts.keys[i];
            attempt(detail::excerpt(m_text.text(key)), key, role == Role::Component, [&] {
                const std::string& type = *m_given.insert(textOf(key)).first;
                if (role == Role::Resource || !earlier.contains(type))
                    m_visitor.onValue(role, type, asInRon(type, m_reader.read(parts.values[i])), key.offset);
            });
        }
        reportFlaws(parts, role == Role::Component);
    }

    /// A component that is said to be there, without its value.
    void flags(TextSpan span)
    {
        const JsonParts parts = objectAt(span);
        for (std::size_t i = 0; i < parts.keys.size(); ++i) {
            const std::string type = textOf(parts.keys[i]);
            if (m_text.text(parts.values[i]) == "true" && m_given.insert(type).second)
                m_visitor.onValue(Role::Component, type, Node(), parts.keys[i].offset);
        }
    }

    /// The hierarchy's types are tuples of one, which JSON writes as that one or, before 0.15, as a list of it.
    const Node& asInRon(const std::string& type, const Node& value)
    {
        const Meaning meaning = type.starts_with("bevy_") ? meaningOfType(type) : Meaning::None;
        if ((meaning != Meaning::Parent && meaning != Meaning::Children) || value.form == Node::Form::Object)
            return value; // NOLINT(bugprone-return-const-ref-from-parameter): nodes lie in trees, never in temporaries.
        const bool isWrapped = value.form == Node::Form::List && value.count == 1 &&
                               (meaning == Meaning::Parent || value.begin()->form == Node::Form::List);
        m_tuple.clear();
        m_tuple.open(Node::Form::Object);
        m_tuple.setKey("0");
        m_tuple.addCopy(isWrapped ? *value.begin() : value);
        m_tuple.close();
        return m_tuple.root();
    }

    Reading& m_reading;
    const JsonText& m_text;
    JsonReader m_reader;
    const SceneText::Visitor& m_visitor;
    std::vector<JsonEntity> m_entities;
    std::unordered_map<std::uint64_t, std::size_t> m_positions;
    std::set<std::string> m_given; // The types that the entity being read has so far.
    Tree m_tuple;
};

} // namespace

bool looksLikeJsonScene(const JsonText& text)
{
    const std::optional<TextSpan> entities = text.memberOf(text.root(), "entities");
    if (!entities || !text.text(*entities).starts_with('{') || text.hasTopLevelKey("orrery"))
        return false;
    const JsonParts parts = text.partsOf(*entities);
    if (parts.keys.empty())
        return text.hasTopLevelKey("resources");
    const std::string_view key = text.text(parts.keys.front());
    return key.size() > 2 && detail::parseExactly<std::uint64_t>(key.substr(1, key.size() - 2)) &&
           text.memberOf(parts.values.front(), "components");
}

bool looksLikeRemoteReply(const JsonText& text)
{
    const JsonParts& root = text.root();
    const JsonParts first = root.form == Form::List && !root.values.empty() ? text.partsOf(root.values.front()) : root;
    return isBareResult(text) ||
           (text.memberOf(first, "jsonrpc") && (text.memberOf(first, "result") || text.memberOf(first, "error")));
}

void walkJson(Reading& reading, const SceneText::Visitor& visitor)
{
    JsonWalker walker(reading, visitor);
    if (looksLikeRemoteReply(reading.text()))
        walker.replies();
    else
        walker.scene();
}

} // namespace bevy
