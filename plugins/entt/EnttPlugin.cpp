#include "ecs/base/Text.h"
#include "ecs/runtime/Registry.h"
#include "inspector/import/Importer.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/Plugin.h"
#include "plugins/entt/SnapshotLayout.h"
#include "plugins/entt/SnapshotSchema.h"

namespace enttreader {
namespace {

using namespace orrery;

inline constexpr const char* formatName = "entt";

/// cereal numbers whatever the game did not name: value0, value1.
std::optional<std::size_t> positionIn(std::string_view key)
{
    constexpr std::string_view prefix = "value";
    return key.starts_with(prefix) ? detail::parseExactly<std::size_t>(key.substr(prefix.size())) : std::nullopt;
}

/// Copies a value, giving its numbered parts the names that the type has for them.
void addNamed(const Node& value, const Type& type, Tree& out)
{
    const bool isStruct = value.form == Node::Form::Object && type.kind == Kind::Struct;
    if (!isStruct && (!type.isSequence() || value.form < Node::Form::List)) {
        out.addCopy(value);
        return;
    }
    // cereal writes a fixed array as an object of numbered values.
    out.open(isStruct ? Node::Form::Object : Node::Form::List);
    std::vector<const Node*> parts;
    std::vector<const Field*> unnamed;
    for (const Node& part : value) {
        if (part.key != "cereal_class_version" || type.field(part.key))
            parts.push_back(&part);
    }
    std::ranges::stable_sort(parts, {}, [](const Node* part) { return positionIn(part->key); });
    for (const Field& field : type.fields) {
        if (!value.find(field.name))
            unnamed.push_back(&field);
    }
    for (const Node* part : parts) {
        const std::size_t position = positionIn(part->key).value_or(unnamed.size());
        const Field* field =
            type.field(part->key) || position >= unnamed.size() ? type.field(part->key) : unnamed[position];
        out.setKey(field ? field->name : part->key);
        if (field || !isStruct)
            addNamed(*part, field ? *field->type : *type.element, out);
        else
            out.addCopy(*part);
    }
    out.close();
}

class SnapshotReader {
public:
    SnapshotReader(const JsonText& text, const SnapshotSchema& schema, Registry& registry, const WorldHost& host)
        : m_schema(schema), m_reading(text, registry, host), m_importer(m_reading, formatName, NumberStyle()),
          m_reader(text, m_reading.makeTree()), m_named(m_reading.makeTree())
    {
        m_reading.hooks.entity = [this](const Value& given) {
            const auto id = ObjectReader::convert<std::uint64_t>(given);
            const auto found = m_byId.find(id);
            if (found != m_byId.end())
                return found->second;
            return m_schema.isNull(id) ? Entity() : m_reading.unresolved(std::to_string(id));
        };
        m_reading.hooks.unknownField = [this](const FieldPath& path, const Value&) {
            m_reading.reportDamage({m_storing.offset, "the schema has no field for " + detail::joined(path, ".")},
                                   "that field");
        };
        m_reading.hooks.rounded = [this](const FieldPath& path, const Value& given, const Value&) {
            m_reading.warn("rounded", "the schema's f32 field " + detail::joined(path, ".") + " cannot hold " +
                                          numberText(given) + " exactly; such values are rounded");
        };
    }

    std::vector<std::string> read()
    {
        for (const std::string& warning : m_schema.warnings)
            m_reading.warn("its schema: " + warning);
        orderValues();
        readHeader();
        readEntities();
        try {
            for (const SnapshotSchema::Component& component : m_schema.components)
                readBlock(component);
            if (m_next != m_values.size())
                throw OffsetError(m_values[m_next].offset,
                                  "the schema lists no more components, but the snapshot goes on");
        } catch (const OffsetError& error) {
            // Nothing marks where a block begins, so what follows a fault cannot be trusted.
            m_reading.reportDamage(error, "the rest");
        }
        m_reading.reportFlaws();
        return m_reading.finish();
    }

private:
    /// By their numbers, since a tool that sorts keys puts value10 before value2.
    void orderValues()
    {
        const JsonParts& root = m_reading.text().root();
        m_values.resize(root.keys.size());
        for (std::size_t i = 0; i < root.keys.size(); ++i) {
            const std::string key(m_reader.read(root.keys[i]).text);
            const std::optional<std::size_t> position = positionIn(key);
            if (!position)
                keepInHeader(key, root.values[i]); // EnTT names nothing, so the game wrote it.
            else if (*position < m_values.size() && m_values[*position].size != 0)
                m_reading.reportDamage({root.keys[i].offset, "expected a key such as value7, each only once"},
                                       detail::inQuotes(key));
            else if (*position < m_values.size())
                m_values[*position] = root.values[i];
        }
        const auto gap = std::ranges::find(m_values, 0U, &TextSpan::size);
        m_values.erase(gap, m_values.end());
    }

    void keepInHeader(const std::string& key, TextSpan span)
    {
        m_reading.attempt(
            span, [&key] { return FieldPath{key}; }, [&] { m_header[key] = m_reader.read(span).toValue(); });
    }

    void readHeader()
    {
        m_layout = SnapshotLayout::find(m_reading.text(), m_values, m_schema);
        for (; m_next < std::min(m_layout.headerLength, m_values.size()); ++m_next)
            keepInHeader("value" + std::to_string(m_next), m_values[m_next]);
        if (m_next != 0 && !m_schema.headerLength) {
            m_reading.warn("what comes before value" + std::to_string(m_next) +
                           " is taken for the game's own header; " + R"("header": )" + std::to_string(m_next) +
                           " in the schema would confirm that");
        }
        if (!m_header.isNull())
            m_importer.keep("header", std::move(m_header));
    }

    TextSpan take(const std::string& expected)
    {
        if (m_next == m_values.size())
            throw OffsetError(m_reading.text().text().size(), "there is no value" + std::to_string(m_next) +
                                                                  ", which should be " + expected +
                                                                  "; the schema may be wrong, or the file incomplete");
        m_reading.reach(Reading::Pass::Fill, m_values[m_next].offset);
        return m_values[m_next++];
    }

    std::uint64_t takeNumber(const std::string& expected)
    {
        const TextSpan span = take(expected);
        try {
            return ObjectReader::convert<std::uint64_t>(m_reader.read(span).toValue());
        } catch (const PathError& error) {
            throw OffsetError(span.offset, "value" + std::to_string(m_next - 1) + " should be " + expected +
                                               ", if the schema is right: " + error.cause());
        }
    }

    void readEntities()
    {
        const std::uint64_t slots = takeNumber("the number of entity slots");
        const std::uint64_t alive = takeNumber("the number of living entities");
        if (alive > slots)
            throw OffsetError(
                m_values[1].offset,
                "more entities are alive than there are slots; this is not a snapshot of EnTT 3.12 or later");
        Value::List freed;
        for (std::uint64_t slot = 0; slot < slots; ++slot) {
            const std::uint64_t id = takeNumber("an entity's id");
            if (slot >= alive) {
                freed.emplace_back(id);
                continue;
            }
            const Entity entity = m_importer.create(m_values[m_next - 1].offset);
            m_importer.setSourceId(entity, std::to_string(id));
            if (!m_byId.try_emplace(id, entity).second)
                m_reading.warn("repeated id", "the id " + std::to_string(id) +
                                                  " is used twice; components go to the first entity that has it");
        }
        if (!freed.empty())
            m_importer.keep("freeIds", std::move(freed));
    }

    void readBlock(const SnapshotSchema::Component& component)
    {
        std::vector<std::pair<std::uint64_t, TextSpan>> holders;
        std::optional<OffsetError> fault;
        try {
            const std::string holder = "the id of an entity with " + component.name;
            for (std::uint64_t left = takeNumber("the number of entities with " + component.name); left != 0; --left) {
                if (const std::uint64_t id = takeNumber(holder); !m_schema.isHole(id))
                    holders.emplace_back(id, component.type->isTag() ? m_values[m_next - 1] : take(component.name));
                else if (m_next < m_values.size() &&
                         m_layout.belongsToHole(m_reading.text().text(m_values[m_next]), *component.type))
                    ++m_next;
            }
        } catch (const OffsetError& error) {
            fault = error;
        }
        Importer::Usage& usage = m_importer.usage(component.name);
        usage.holders = holders.size();
        const bool isGuessed = component.type->kind == Kind::Any;
        for (std::size_t i = 0; isGuessed && i < holders.size(); ++i)
            usage.shape.observe(m_reader.read(holders[i].second), NumberStyle());
        m_importer.declare(component.name, Role::Component, usage,
                           isGuessed ? guessType(usage.shape, {}) : TypeGuess{component.type, nullptr});
        for (const auto& [id, span] : holders)
            store(component, usage, id, span);
        if (fault)
            throw OffsetError(fault->offset(), fault->what());
    }

    void store(const SnapshotSchema::Component& component, const Importer::Usage& usage, std::uint64_t id,
               TextSpan span)
    {
        const auto name = [&] { return FieldPath{component.name + " of entity " + std::to_string(id)}; };
        m_reading.attempt(span, name, [&] {
            const auto holder = m_byId.find(id);
            if (holder == m_byId.end())
                throw PathError({}, "no living entity has that id");
            m_storing = span;
            m_reading.concerned = holder->second;
            m_named.clear();
            static constexpr Node tag{.form = Node::Form::Object};
            addNamed(component.type->isTag() ? tag : m_reader.read(span), *component.type, m_named);
            m_importer.store(holder->second, usage, m_named.root(), span.offset);
        });
        m_reading.concerned = {};
    }

    const SnapshotSchema& m_schema;
    Reading m_reading;
    Importer m_importer;
    JsonReader m_reader;
    Tree m_named;
    std::vector<TextSpan> m_values;
    SnapshotLayout m_layout;
    Value m_header;
    std::size_t m_next = 0;
    TextSpan m_storing;
    std::unordered_map<std::uint64_t, Entity> m_byId;
};

/// Reads what `entt::snapshot` writes through cereal's JSON archive into a fresh registry, and returns warnings.
std::vector<std::string> readSnapshot(const JsonText& text, const SnapshotSchema& schema, Registry& registry,
                                      const WorldHost& host)
{
    try {
        return SnapshotReader(text, schema, registry, host).read();
    } catch (const OffsetError& error) {
        throw FileError::after(text.text().substr(0, error.offset()), error.what());
    }
}

class EnttFormat final : public Format {
public:
    [[nodiscard]] std::string name() const override { return formatName; }
    [[nodiscard]] QString fileFilter() const override { return QObject::tr("EnTT snapshots (*.json)"); }
    [[nodiscard]] bool recognises(const FileContent& file) const override
    {
        return file.json().hasTopLevelKey("value0");
    }

    std::vector<std::string> read(const FileContent& file, Registry& registry, const WorldHost& host) const override
    {
        return readSnapshot(file.json(), SnapshotSchema::forFile(file), registry, host);
    }
};

/// Reads the snapshots that EnTT writes through cereal's JSON archive. The namespace `entt` is left to EnTT.
class EnttPlugin final : public QObject, public Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void extend(Catalog& catalog) const override { catalog.formats.push_back(std::make_unique<EnttFormat>()); }
};

} // namespace
} // namespace enttreader

#include "EnttPlugin.moc"
