#include "ecs/base/Text.h"
#include "ecs/json/JsonText.h"
#include "ecs/runtime/Registry.h"
#include "inspector/import/Importer.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/Plugin.h"

#include <QRegularExpression>

#include <algorithm>

namespace ecstasy {
namespace {

using namespace orrery;

/// A record's fields begin in lower case, or are several words.
bool looksLikeTypeName(std::string_view key)
{
    static const QRegularExpression typeName(R"(^([A-Z]\w*|\w*(::\w+)+|\w+_(t|component))(<.*>)?$)");
    return typeName.match(QString::fromUtf8(QByteArrayView(key))).hasMatch();
}

/// Other entity systems list their entities with these.
bool isKeyOfAnotherFormat(std::string_view key)
{
    return std::ranges::any_of(std::array{"id", "entity", "components"},
                               [key](const char* other) { return detail::equalIgnoringCase(key, other); });
}

/// Whether a text is a list of objects from C++ type names to those types' values, with no ids. Nothing else marks an
/// ecstasy save, and many programs write lists of records.
bool looksLikeEntities(const JsonText& text)
{
    constexpr std::size_t mostSampled = 200;
    const std::vector<TextSpan>& values = text.root().values;
    // An early Bevy scene is a list too, of structs in parentheses.
    if (text.root().form != JsonParts::Form::List || values.empty() || text.text(values.front()).starts_with('('))
        return false;
    std::map<std::string_view, bool> hasParts; // By key.
    std::size_t sampled = 0;
    for (const TextSpan value : values) {
        if (!text.text(value).starts_with('{'))
            continue;
        const JsonParts members = text.partsOf(value);
        for (std::size_t i = 0; i < members.keys.size(); ++i) {
            const std::string_view key = text.text(members.keys[i]);
            const std::string_view member = text.text(members.values[i]);
            hasParts[key.substr(1, key.size() - 2)] |= member.starts_with('{') || member.starts_with('[');
        }
        if (!members.keys.empty() && ++sampled == mostSampled)
            break;
    }
    std::size_t typeNames = 0;
    std::size_t structured = 0;
    for (const auto& [key, isStructured] : hasParts) {
        if (isKeyOfAnotherFormat(key))
            return false;
        typeNames += looksLikeTypeName(key) ? 1 : 0;
        structured += isStructured ? 1 : 0;
    }
    return typeNames * 2 > hasParts.size() && structured * 2 >= hasParts.size();
}

constexpr const char* formatName = "ecstasy";

/// Each object in the list is an entity, known by its position.
class EntityArray {
public:
    EntityArray(const JsonText& text, Registry& registry, const WorldHost& host)
        : m_reading(text, registry, host), m_importer(m_reading, formatName, NumberStyle()),
          m_reader(text, m_reading.makeTree()), m_elements(text.root().values)
    {
    }

    std::vector<std::string> read()
    {
        for (std::size_t i = 0; i < m_elements.size(); ++i)
            attempt(Reading::Pass::Survey, i, [&](const Node& element) { survey(i, element); });
        if (!m_otherValues.empty()) {
            m_reading.warn(std::to_string(m_otherValues.size()) +
                           " of the list's values are not entities; they are kept, but not shown");
            m_importer.keep("otherValues", std::move(m_otherValues));
        }
        for (const auto& [name, usage] : m_importer.usages(Role::Component))
            m_importer.declare(name, Role::Component, *usage, guessType(usage->shape, {}));
        Entity entity;
        for (const std::size_t position : m_positions) {
            ++entity.index;
            attempt(Reading::Pass::Fill, position, [&](const Node& element) {
                for (const Node& component : element)
                    underPath(component.key,
                              [&] { m_importer.store(entity, m_importer.usage(component.key), component); });
            });
        }
        m_reading.reportFlaws();
        return m_reading.finish();
    }

private:
    void attempt(Reading::Pass pass, std::size_t position, const std::function<void(const Node&)>& work)
    {
        const TextSpan span = m_elements[position];
        m_reading.reach(pass, span.offset);
        m_reading.attempt(
            span, [position] { return FieldPath{"value " + std::to_string(position)}; },
            [&] { work(m_reader.read(span)); });
    }

    void survey(std::size_t position, const Node& element)
    {
        if (element.form != Node::Form::Object) {
            m_reading.spend((element.span + 1) * sizeof(Value::Object::value_type));
            m_otherValues.emplace_back(std::to_string(position), element.toValue());
            return;
        }
        std::ignore = element.toValue(); // Refuses a repeated key while the entity can still be left out whole.
        for (const Node& component : element)
            m_importer.observe(m_importer.usage(component.key), component);
        m_importer.setSourceId(m_importer.create(m_elements[position].offset), std::to_string(position));
        m_positions.push_back(position);
    }

    Reading m_reading;
    Importer m_importer;
    JsonReader m_reader;
    std::span<const TextSpan> m_elements;
    std::vector<std::size_t> m_positions;
    Value::Object m_otherValues; // By position.
};

class EcstasyFormat final : public Format {
public:
    [[nodiscard]] std::string name() const override { return formatName; }
    [[nodiscard]] QString fileFilter() const override { return QObject::tr("ecstasy entities (*.json)"); }

    [[nodiscard]] bool recognises(const FileContent& file) const override { return looksLikeEntities(file.json()); }

    std::vector<std::string> read(const FileContent& file, Registry& registry, const WorldHost& host) const override
    {
        return EntityArray(file.json(), registry, host).read();
    }
};

/// Reads the entities that the JSON serializer of ecstasy writes.
class EcstasyPlugin final : public QObject, public Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void extend(Catalog& catalog) const override { catalog.formats.push_back(std::make_unique<EcstasyFormat>()); }
};

} // namespace
} // namespace ecstasy

#include "EcstasyPlugin.moc"
