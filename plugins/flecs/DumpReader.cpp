#include "plugins/flecs/DumpReader.h"

#include "ecs/runtime/NoteEdits.h"
#include "ecs/runtime/Registry.h"
#include "ecs/world/EntityNames.h"
#include "inspector/import/Importer.h"
#include "plugins/flecs/BrokenValues.h"
#include "plugins/flecs/BuiltInModules.h"
#include "plugins/flecs/DumpText.h"
#include "plugins/flecs/EntityPaths.h"
#include "plugins/flecs/ExtractText.h"
#include "plugins/flecs/NumberStyle.h"
#include "plugins/flecs/QueryRules.h"
#include "plugins/flecs/References.h"
#include "plugins/flecs/TextGuesses.h"
#include "plugins/flecs/TypeDefinitions.h"

#include <unordered_set>

namespace flecs {
namespace {

using namespace orrery;

constexpr Node noValue;
constexpr Node emptyStruct{.form = Node::Form::Object};

/// References point both ways and types must be guessed from all their values, so the rows are walked twice.
class DumpReader final : private RowVisitor {
public:
    DumpReader(Reading& reading, RowSource& rows, std::optional<Extract> extract)
        : m_registry(reading.registry()), m_reading(reading), m_importer(reading, formatName, numberStyle),
          m_rows(rows), m_isFlecs3(rows.isFlecs3()), m_extract(extract), m_references(reading, m_paths, m_isFlecs3)
    {
        m_reading.hooks.entity = [this](const Value& path) {
            const auto* spelled = path.as<std::string>();
            const std::string text =
                spelled ? *spelled : '#' + std::to_string(ObjectReader::convert<std::uint64_t>(path));
            return m_references.inValue(text);
        };
    }

    std::vector<std::string> read()
    {
        m_importer.provenance().dialect = m_isFlecs3 ? flecs3Dialect : "4";
        m_importer.provenance().parentIsOptional = true;
        if (m_extract)
            m_importer.provenance().extract = m_extract == Extract::QueryResult ? "query result" : "entity data";

        walk(Step::Create);
        if (Value rest = m_rows.otherMembers(); !rest.isNull()) {
            if (const Value* schemas = rest.find("type_info"))
                m_definitions.noteSchemas(*schemas);
            if (!m_extract)
                m_importer.keep("rest", std::move(rest));
        }
        if (const std::optional<std::uint64_t> id = m_paths.seal())
            m_reading.warn("the id " + std::to_string(*id) +
                           " is used twice; references lead to the first entity that has it");
        if (m_hasUnsplitPairs)
            walk(Step::SurveyPairs);
        m_brokenValues.observeWhatIsLeft();
        declareTypes();
        walk(Step::Fill);
        markDefinitions();
        // An extract leaves out any number of entities. So does a query's table, which unlike a world has no ids.
        const bool isPartial = m_extract || (!m_isFlecs3 && !m_hasIds && m_typeRows.empty());
        m_importer.provenance().outside = isPartial ? std::vector<std::string>{""} : m_references.outsidePrefixes();
        m_textGuesses.keepIn(m_importer);
        return m_reading.finish();
    }

private:
    enum class Step : std::uint8_t { Create, SurveyPairs, Fill };

    struct Relationship {
        Importer::Usage usage; ///< Its shape is that of the pairs' data.

        bool hasData = false;
        Tree pairs; ///< Those of the row being read.
    };

    void walk(Step step)
    {
        m_step = step;
        m_current = {};
        m_rows.walk(step == Step::Fill ? Reading::Pass::Fill : Reading::Pass::Survey, *this);
    }

    void beginRow(const RowHead& head) override
    {
        m_rowOffset = head.offset;
        m_parentPath = head.parent;
        m_name = head.name;
        // No one puts a backspace or a form feed in a name.
        if (std::ranges::any_of(m_name, [](char byte) { return byte == '\b' || byte == '\f'; }))
            m_name = withRawBackslashes(m_name);
        if (!m_isFlecs3 && m_name.find("\\.") != std::string::npos && parentPathOf(m_name).empty())
            m_name = lastNameIn(m_name); // As a rename writes it.
        m_path.clear();
        if (m_isFlecs3)
            m_path = m_parentPath + (head.parent.empty() ? "" : ".") +
                     (m_name.empty() ? std::to_string(head.id.value_or(0)) : m_name);
        else if (!m_name.empty())
            m_path = childPath(m_parentPath, m_name);
        if (m_step == Step::Create)
            create(head);
        else
            m_reading.concerned = {++m_current.index};
        if (m_step == Step::Fill && !head.parent.empty()) {
            if (m_lastParent.first != head.parent)
                m_lastParent = {m_parentPath, m_references.toParent(head.parent)};
            if (m_lastParent.second.isUnresolved() && (m_extract || isBuiltIn(head.parent)))
                m_registry.loadParent(m_current, m_lastParent.second);
            else
                m_reading.linkParent(m_current, m_lastParent.second);
        }
    }

    void create(const RowHead& head)
    {
        m_current = m_importer.create(head.offset);
        m_importer.setSourceId(m_current, head.id ? std::to_string(*head.id) : m_path);
        m_hasIds = m_hasIds || (head.id && !head.name.empty());
        if (head.id)
            m_paths.addId(*head.id, m_current);
        if (!m_name.empty())
            m_registry.setName(m_current, m_name);
        if (!head.rest.isNull())
            m_importer.keep(m_current, head.rest);
        m_reading.spend(m_path.size());
        if (m_path.empty() || m_paths.addPath(m_path, m_current))
            return;
        const std::string message =
            "the path " + m_path + " is used twice; references lead to the first entity that has it";
        m_reading.warn("repeated path", message);
        // Where the path is also the id, the world itself shows that it is repeated.
        if (head.id && !m_name.empty())
            addNotes(m_registry, m_current, {{.message = message, .given = m_path}});
    }

    void addItem(const RowItem& given) override
    {
        const bool isAmbiguous = !given.target && given.key.starts_with('(') && std::ranges::count(given.key, ',') > 1;
        m_hasUnsplitPairs = m_hasUnsplitPairs || isAmbiguous;
        if (m_step == Step::Fill)
            fill(split(given));
        else if (isAmbiguous == (m_step == Step::SurveyPairs))
            survey(split(given));
    }

    [[nodiscard]] RowItem split(const RowItem& item) const
    {
        if (item.target || m_isFlecs3)
            return item;
        if (const auto halves = m_paths.splitPair(item.key))
            return {halves->first, halves->second, item.value};
        for (const std::string_view flag : idFlags) {
            if (item.key.starts_with(flag) && item.key.substr(flag.size()).starts_with('|'))
                return {flag, item.key.substr(flag.size() + 1), item.value};
        }
        return item;
    }

    [[nodiscard]] bool isSingleton(const RowItem& item) const { return item.value && item.key == m_path; }

    Relationship& relationship(std::string_view name)
    {
        if (const auto known = m_relationships.find(name); known != m_relationships.end())
            return known->second;
        if (name.empty())
            throw PathError({}, "a relationship needs a name");
        m_reading.spend(sizeof(Relationship) * 4);
        return m_relationships[std::string(name)];
    }

    void surveyBuiltIn(const RowItem& item)
    {
        m_definitions.note({m_path, m_parentPath, m_name}, item.key, item.target, item.value);
        if (item.key == "flecs.core.Component" && !item.target &&
            (m_typeRows.empty() || m_typeRows.back() != m_current))
            m_typeRows.push_back(m_current);
        else if (marksPartOfType(item.key))
            m_partRows.push_back(m_current);
    }

    void observe(Importer::Usage& usage, const RowItem& item)
    {
        if (!item.value)
            m_importer.observe(usage, noValue);
        else if (!item.mayBeBroken || !m_brokenValues.setAside(usage.shape, *item.value))
            m_importer.observe(usage, *item.value);
    }

    void survey(const RowItem& item)
    {
        if (isBuiltIn(item.key))
            surveyBuiltIn(item);
        if (item.target) {
            Relationship& pairs = relationship(item.key);
            observe(pairs.usage, item);
            pairs.hasData = pairs.hasData || item.value;
        } else if (item.value) {
            observe(m_importer.usage(item.key), item);
            if (isSingleton(item))
                m_importer.usage(item.key, Role::Resource);
        } else if (m_importer.usage(item.key); !m_seenBare.contains(item.key)) {
            m_seenBare.emplace(item.key);
        }
    }

    void declareTypes()
    {
        const auto components = m_importer.usages(Role::Component);
        for (const auto& [name, usage] : components)
            m_references.noteType(name);
        for (const auto& [name, pairs] : m_relationships)
            m_references.noteType(name);
        for (const auto& [name, usage] : components) {
            if (!usage->shape.isEmpty() && m_seenBare.contains(name)) {
                // In a table that is the override flag; in a row, a value that was not written.
                if (m_isFlecs3)
                    relationship(idFlags.front());
                else
                    usage->shape.observe(noValue, numberStyle);
            }
            m_importer.declare(name, Role::Component, *usage, typeOf(name, usage->shape), meaningFor(name));
        }
        for (const auto& [name, usage] : m_importer.usages(Role::Resource))
            m_importer.declare(name, Role::Resource, *usage, typeOf(name, m_importer.usage(name).shape));
        std::map<std::string, Relationship*> sorted;
        for (auto& [name, pairs] : m_relationships)
            sorted[name] = &pairs;
        for (const auto& [name, pairs] : sorted) {
            const TypeGuess data = pairs->hasData ? typeOf(name, pairs->usage.shape) : TypeGuess();
            m_importer.declare(
                relationshipTypeName(name), Role::Component, pairs->usage,
                {relationshipType(data.type), data.declared ? relationshipType(data.declared) : nullptr, data.isGuess},
                meaningFor(name));
        }
    }

    TypeGuess typeOf(const std::string& path, Shape& shape)
    {
        const std::size_t size = m_definitions.sizeOf(path);
        if (shape.isEmpty())
            return {size != 0 && m_isFlecs3 ? primitiveType(Kind::Opaque) : structType({}), nullptr};
        m_definitions.declareIn(shape, path);
        const std::set<const Shape*> references = m_textGuesses.findReferences(path, shape, m_references);
        TypeGuess guess = guessType(shape, {numberStyle, [&](const Shape& part) { return references.contains(&part); },
                                            size != 0 && size == shape.leafCount().value_or(0) * 4});
        guess.type = m_definitions.withConstantsAsDefaults(guess.type, shape);
        return guess;
    }

    [[nodiscard]] Meaning meaningFor(const std::string& path) const
    {
        static const std::map<std::string, Meaning> meanings = {{"flecs.core.Parent", Meaning::Parent},
                                                                {"flecs.core.Disabled", Meaning::Inactive},
                                                                {"flecs.core.Prefab", Meaning::Inactive},
                                                                {"flecs.core.IsA", Meaning::Prefab},
                                                                {"toggled_off", Meaning::SwitchedOff}};
        if (const auto known = meanings.find(path); known != meanings.end())
            return known->second;
        if (isBuiltIn(path) || std::ranges::count(idFlags, path) != 0)
            return Meaning::None;
        // Of a type that the dump leaves out nothing is known, but an instance would own a copy were it not inherited.
        return m_isFlecs3 || m_definitions.isMarkedInherited(path) || !m_paths.find(path) ? Meaning::Inherited
                                                                                          : Meaning::None;
    }

    void fill(const RowItem& item)
    {
        if (item.target) {
            addPair(relationship(item.key), *item.target, item.value);
        } else if (isSingleton(item)) {
            m_importer.store({}, m_importer.usage(item.key, Role::Resource), *item.value,
                             item.offset.value_or(m_rowOffset + 1));
        } else if (const Importer::Usage& usage = m_importer.usage(item.key); item.value) {
            storeComponent(usage, item);
        } else if (!m_isFlecs3 || usage.shape.isEmpty()) {
            if (!m_isFlecs3 || !m_registry.hasAt(usage.type, m_current.index))
                m_importer.store(m_current, usage,
                                 m_registry.schema()[usage.type].type->isTag() ? emptyStruct : noValue);
        } else {
            addPair(relationship(idFlags.front()), item.key, nullptr);
        }
    }

    /// Flecs 4.1 names a DontFragment value after what the entity before had in that place, so a name can come twice.
    void storeComponent(const Importer::Usage& usage, const RowItem& item)
    {
        try {
            m_importer.store(m_current, usage, *item.value, item.offset);
        } catch (const PathError&) {
            if (m_isFlecs3 || !m_registry.hasAt(usage.type, m_current.index))
                throw;
            const std::string type(item.key);
            m_reading.warn("twice " + type,
                           type + " is given twice for " + entityLabel(m_registry, m_current) +
                               ", and only the last is shown; Flecs may write a DontFragment value under another name");
            m_registry.removeType(m_current, usage.type);
            m_importer.store(m_current, usage, *item.value, item.offset);
        }
    }

    void addPair(Relationship& relationship, std::string_view target, const Node* data)
    {
        Tree& pairs = relationship.pairs;
        if (std::ranges::count(m_openRelationships, &relationship) == 0) {
            m_openRelationships.push_back(&relationship);
            pairs.clear();
            pairs.open(Node::Form::List);
        }
        pairs.open(Node::Form::Object);
        pairs.setKey("target");
        pairs.add(Node::Form::Text, 0, pairs.keep(target));
        if (relationship.hasData) {
            pairs.setKey("data");
            pairs.addCopy(data ? *data : noValue);
        }
        pairs.close();
    }

    void endRow() override
    {
        for (Relationship* relationship : m_openRelationships) {
            relationship->pairs.close();
            m_importer.store(m_current, relationship->usage, relationship->pairs.root());
        }
        m_openRelationships.clear();
        m_reading.concerned = {};
    }

    /// A type's other descendants are the game's own: C++ games put most entities under an empty struct.
    void markDefinitions()
    {
        for (const Entity type : m_typeRows)
            m_reading.store(type, intrinsic::definition, emptyStruct);
        std::erase_if(m_partRows, [this](Entity part) {
            return !m_registry.hasType(m_registry.parentOf(part), intrinsic::definition);
        });
        for (const Entity part : m_partRows) {
            if (!m_registry.hasType(part, intrinsic::definition))
                m_reading.store(part, intrinsic::definition, emptyStruct);
        }
    }

    Registry& m_registry;
    Reading& m_reading;
    Importer m_importer;
    RowSource& m_rows;
    bool m_isFlecs3;
    std::optional<Extract> m_extract;
    EntityPaths m_paths;
    References m_references;
    TextGuesses m_textGuesses;
    BrokenValues m_brokenValues;
    TypeDefinitions m_definitions;
    TextMap<Relationship> m_relationships;
    // Components that some entity has without a value.
    std::unordered_set<std::string, TextHash, std::equal_to<>> m_seenBare;
    std::vector<Entity> m_typeRows;
    std::vector<Entity> m_partRows; // Members and constants.
    bool m_hasIds = false;          // Beside names: an entity without one has its id in its place.
    bool m_hasUnsplitPairs = false; // Their keys have several commas, so the paths must be known first.

    Step m_step = Step::Create;
    Entity m_current;
    std::size_t m_rowOffset = 0;
    std::string m_parentPath;
    std::string m_name;
    std::string m_path; // Empty for an anonymous entity of Flecs 4.
    std::pair<std::string, Entity> m_lastParent;
    std::vector<Relationship*> m_openRelationships;
};

} // namespace

std::vector<std::string> readDump(const JsonText& text, Registry& registry, const WorldHost& host)
{
    Reading reading(text, registry, host);
    MendedJson json(text, reading.makeTree());
    json.namesPlaces = false;
    return readRows(reading, json, std::nullopt);
}

std::vector<std::string> readRows(Reading& reading, MendedJson& json, std::optional<Extract> extract)
{
    try {
        std::unique_ptr<RowSource> rows;
        if (extract)
            rows = std::make_unique<ExtractText>(reading, json, *extract);
        else
            rows = std::make_unique<DumpText>(reading, json);
        std::vector<std::string> warnings = DumpReader(reading, *rows, extract).read();
        declareQueryRules(reading.registry());
        return warnings;
    } catch (const PathError& error) {
        throw reading.text().locate(error);
    }
}

} // namespace flecs
