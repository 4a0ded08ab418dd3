#include "ecs/runtime/Registry.h"
#include "inspector/import/Importer.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/Plugin.h"
#include "plugins/ecstasy/Recognition.h"

namespace ecstasy {
namespace {

using namespace orrery;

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

} // namespace

/// Reads the entities that the JSON serializer of ecstasy writes.
class EcstasyPlugin final : public QObject, public Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void extend(Catalog& catalog) const override { catalog.formats.push_back(std::make_unique<EcstasyFormat>()); }
};

} // namespace ecstasy

#include "EcstasyPlugin.moc"
