#include "plugins/flecs/DumpReader.h"

#include "ecs/Registry.h"
#include "ecs/check/Notes.h"
#include "ecs/detail/Text.h"
#include "ecs/import/Importer.h"
#include "plugins/flecs/DumpText.h"
#include "plugins/flecs/EntityPaths.h"
#include "plugins/flecs/QueryRules.h"
#include "plugins/flecs/TypeDefinitions.h"

namespace flecs {
namespace {

using namespace orrery;

constexpr Node noValue;
constexpr Node emptyStruct{.form = Node::Form::Object};

/// References point both ways and types must be guessed from all their values, so the rows are walked twice.
class DumpReader final : private RowVisitor {
public:
    DumpReader(const JsonText& text, Registry& registry, const WorldHost& host)
        : m_registry(registry), m_reading(text, registry, host), m_importer(m_reading, formatName, NumberStyle::Flecs),
          m_text(m_reading)
    {
        m_reading.hooks.entity = [this](const Value& path) {
            if (const auto* spelled = path.as<std::string>())
                return reference(*spelled);
            return reference('#' + std::to_string(Record::convert<std::uint64_t>(path)));
        };
    }

    std::vector<std::string> read()
    {
        Record file = m_reading.readMembersExcept("results");
        file.eachElement("results", {}); // A list was left in the text; this rejects anything else.
        m_importer.setFact("dialect", m_text.hasTables() ? 3 : 4);
        // Flecs leaves its own entities out, and "@1" is a number where a target would be.
        m_importer.setFact("outside", Value::List{"flecs.", "@", "("});
        m_importer.setFact("parentIsOptional", true);
        if (Value rest = file.rest(); !rest.isNull()) {
            if (const Value* schemas = rest.find("type_info"))
                m_definitions.noteSchemas(*schemas);
            m_importer.setFact("rest", std::move(rest));
        }

        walk(Step::Create);
        if (const std::optional<std::uint64_t> id = m_paths.seal())
            m_reading.warn("the id " + std::to_string(*id) +
                           " is used twice; references lead to the first entity that has it");
        if (m_hasUnsplitPairs)
            walk(Step::SurveyPairs);
        declareTypes();
        walk(Step::Fill);
        markDefinitions();
        m_reading.reportFlaws();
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
        m_text.walk(step == Step::Fill ? Reading::Pass::Fill : Reading::Pass::Survey, *this);
    }

    void beginRow(const RowHead& head) override
    {
        m_rowOffset = head.offset;
        m_parentPath = head.parent;
        m_name = head.name;
        m_path.clear();
        if (m_text.hasTables())
            m_path = m_parentPath + (head.parent.empty() ? "" : ".") + (head.id ? std::to_string(*head.id) : m_name);
        else if (!m_name.empty())
            m_path = childPath(m_parentPath, m_name);
        if (m_step == Step::Create)
            create(head);
        else
            m_reading.concerned = {++m_current.index};
        if (m_step == Step::Fill && !head.parent.empty()) {
            if (m_lastParent.first != head.parent)
                m_lastParent = {m_parentPath, reference(head.parent)};
            m_reading.linkParent(m_current, m_lastParent.second);
        }
    }

    void create(const RowHead& head)
    {
        m_current = m_importer.create(head.offset);
        m_importer.setSourceId(m_current, head.id ? std::to_string(*head.id) : m_path);
        if (head.id)
            m_paths.addId(*head.id, m_current);
        if (!m_name.empty())
            m_registry.setName(m_current, m_name);
        if (!head.rest.isNull())
            m_importer.setFacts(m_current, head.rest);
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
        if (item.target || m_text.hasTables())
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

    void survey(const RowItem& item)
    {
        if (item.key.starts_with("flecs."))
            m_definitions.note({m_path, m_parentPath, m_name}, item.key, item.target, item.value);
        if (item.key == "flecs.core.Component")
            m_typeRows.push_back(m_current);
        if (item.target) {
            Relationship& pairs = relationship(item.key);
            m_importer.observe(pairs.usage, item.value ? *item.value : noValue);
            pairs.hasData = pairs.hasData || item.value;
        } else if (item.value) {
            m_importer.observe(m_importer.usage(item.key), *item.value);
            if (isSingleton(item))
                m_importer.usage(item.key, Role::Resource);
        } else if (m_importer.usage(item.key); !m_seenBare.contains(item.key)) {
            m_seenBare.emplace(item.key);
        }
    }

    void declareTypes()
    {
        for (const auto& [name, usage] : m_importer.usages(Role::Component)) {
            if (!usage->shape.isEmpty() && m_seenBare.contains(name)) {
                // In a table that is the override flag; in a row, a value that was not written.
                if (m_text.hasTables())
                    relationship(idFlags.front());
                else
                    usage->shape.observe(noValue, NumberStyle::Flecs);
            }
            static const std::map<std::string, Meaning> meanings = {{"flecs.core.Parent", Meaning::Parent},
                                                                    {"flecs.core.Disabled", Meaning::Inactive},
                                                                    {"flecs.core.Prefab", Meaning::Inactive}};
            m_importer.declare(name, Role::Component, *usage, typeOf(name, usage->shape),
                               meanings.contains(name) ? meanings.at(name) : inheritanceOf(name));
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
                name == "flecs.core.IsA" ? Meaning::Prefab : inheritanceOf(name));
        }
    }

    TypeGuess typeOf(const std::string& path, Shape& shape) const
    {
        const std::size_t size = m_definitions.sizeOf(path);
        if (shape.isEmpty())
            return {size != 0 && m_text.hasTables() ? primitiveType(Kind::Opaque) : structType({}), nullptr};
        m_definitions.declareIn(shape, path);
        return guessType(shape, {NumberStyle::Flecs, [this](const Shape& part) { return holdsOnlyPaths(part); },
                                 size != 0 && size == shape.leafCount().value_or(0) * 4});
    }

    /// An id that leads nowhere is still an id, beside others that do. Flecs 3 writes no entity as the number 0.
    [[nodiscard]] bool holdsOnlyPaths(const Shape& shape) const
    {
        const auto resolves = [this](const std::string& text) { return m_paths.find(text).has_value(); };
        const auto mayBeReference = [&](const std::string& text) {
            return resolves(text) || (text.starts_with('#') && detail::parseExactly<std::uint32_t>(text.substr(1)));
        };
        const bool numbersAreNone =
            shape.someIntegers.empty() || (m_text.hasTables() && shape.someIntegers == std::set<std::uint64_t>{0});
        return numbersAreNone && std::ranges::any_of(shape.someTexts, resolves) &&
               std::ranges::all_of(shape.someTexts, mayBeReference);
    }

    /// Of a type that the dump leaves out nothing is known, but an instance would own a copy were it not inherited.
    [[nodiscard]] Meaning inheritanceOf(const std::string& path) const
    {
        if (path.starts_with("flecs.") || std::ranges::count(idFlags, path) != 0)
            return Meaning::None;
        return m_text.hasTables() || m_definitions.isMarkedInherited(path) || !m_paths.find(path) ? Meaning::Inherited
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
            m_importer.store(m_current, usage, *item.value, item.offset);
        } else if (!m_text.hasTables() || usage.shape.isEmpty()) {
            if (!m_text.hasTables() || !m_registry.hasAt(usage.type, m_current.index))
                m_importer.store(m_current, usage,
                                 m_registry.schema()[usage.type].type->isTag() ? emptyStruct : noValue);
        } else {
            addPair(relationship(idFlags.front()), item.key, nullptr);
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

    void markDefinitions()
    {
        for (std::vector<Entity> waiting = std::move(m_typeRows); !waiting.empty();) {
            const Entity entity = waiting.back();
            waiting.pop_back();
            if (m_registry.hasType(entity, intrinsic::definition))
                continue;
            m_reading.store(entity, intrinsic::definition, emptyStruct);
            std::ranges::copy(m_registry.childrenOf(entity), std::back_inserter(waiting));
        }
    }

    /// Anything in a module is left out of a dump, so a path that leads nowhere is kept as text.
    Entity reference(std::string_view path)
    {
        const std::optional<Entity> entity = m_paths.find(path);
        return entity ? *entity : m_reading.unresolved(path);
    }

    Registry& m_registry;
    Reading m_reading;
    Importer m_importer;
    DumpText m_text;
    EntityPaths m_paths;
    TypeDefinitions m_definitions;
    TextMap<Relationship> m_relationships;
    std::set<std::string, std::less<>> m_seenBare; // Components that some entity has without a value.
    std::vector<Entity> m_typeRows;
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
    try {
        std::vector<std::string> warnings = DumpReader(text, registry, host).read();
        declareQueryRules(registry);
        return warnings;
    } catch (const PathError& error) {
        throw text.locate(error);
    }
}

} // namespace flecs
