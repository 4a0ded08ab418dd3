#include "plugins/bevy/SceneReader.h"

#include "ecs/Registry.h"
#include "ecs/import/Importer.h"
#include "ecs/import/Mirrors.h"
#include "plugins/bevy/KnownTypes.h"
#include "plugins/bevy/SceneText.h"

namespace bevy {
namespace {

using namespace orrery;

/// `allAre` for a type whose numbers are known to be entities. In 0.9 and 0.10 their shape tells.
void markReferences(Shape& shape, bool allAre, bool byShape)
{
    if (Shape* index = shape.field("index"); index && shape.field("generation") && (allAre || byShape)) {
        index->declared = primitiveType(Kind::Entity);
        return;
    }
    if (allAre && shape.isOnly(Node::Form::Integer, Node::Form::Unsigned, Node::Form::Real, Node::Form::Text))
        shape.declared = primitiveType(Kind::Entity);
    if (allAre && shape.element && shape.element->isEmpty())
        shape.element->declared = primitiveType(Kind::Entity);
    for (auto& [name, field] : shape.fields)
        markReferences(field, allAre, byShape);
    if (shape.element)
        markReferences(*shape.element, allAre, byShape);
}

class SceneReader {
public:
    SceneReader(const JsonText& text, Registry& registry, const WorldHost& host)
        : m_registry(registry), m_reading(text, registry, host), m_importer(m_reading, formatName, NumberStyle::Exact)
    {
        m_reading.hooks.entity = [this](const Value& id) {
            const auto key = Record::convert<std::uint64_t>(id);
            const auto found = m_byKey.find(key);
            return found == m_byKey.end() ? m_reading.unresolved(std::to_string(key)) : found->second;
        };
    }

    std::vector<std::string> read()
    {
        const SceneText::Dialect found = survey();
        const char* laterDialect = found.hasResources ? dialect::current : dialect::withoutResources;
        m_importer.setFact("dialect", found.listsEntities ? dialect::entityList : laterDialect);
        if (!found.attributes.empty())
            m_importer.setFact("attributes", Value::List(found.attributes.begin(), found.attributes.end()));
        declareTypes(!found.hasResources);
        fill();
        nameAndLink();
        return m_reading.finish();
    }

private:
    SceneText::Dialect walk(SceneText::Visitor visitor) { return SceneText(m_reading, std::move(visitor)).walk(); }

    SceneText::Dialect survey()
    {
        return walk({
            .onEntity =
                [this](std::size_t offset) {
                    m_reading.reach(Reading::Pass::Survey, offset);
                    m_current = m_importer.create(offset);
                },
            .onKey =
                [this](std::uint64_t key) {
                    m_importer.setSourceId(m_current, std::to_string(key));
                    if (!m_byKey.try_emplace(key, m_current).second)
                        m_reading.warn("repeated id",
                                       "the id " + std::to_string(key) +
                                           " is used twice; references lead to the first entity that has it");
                },
            .onValue =
                [this](Role role, std::string_view type, const Node& value, std::size_t) {
                    const Node& checked = m_known.checked(type, value);
                    m_importer.observe(m_importer.usage(type, role), checked);
                },
            .onDamage =
                [this](const OffsetError& error, const std::string& loss, bool isInEntity) {
                    m_reading.concerned = isInEntity ? m_current : Entity();
                    m_reading.reportDamage(error, loss);
                },
        });
    }

    void declareTypes(bool referencesHaveAShape)
    {
        const GuessRules rules{NumberStyle::Exact, [this](const Shape& shape) { return holdsOnlyKeys(shape); }};
        for (const Role role : {Role::Component, Role::Resource}) {
            for (const auto& [name, usage] : m_importer.usages(role)) {
                const Meaning meaning = role == Role::Component ? meaningOfType(name) : Meaning::None;
                markReferences(usage->shape, meaning == Meaning::Parent || meaning == Meaning::Children,
                               referencesHaveAShape);
                m_importer.declare(name, role, *usage, guessType(usage->shape, rules), meaning);
            }
        }
    }

    /// Small numbers are keys by coincidence, and so is a mask with every bit set.
    [[nodiscard]] bool holdsOnlyKeys(const Shape& shape) const
    {
        const auto isKey = [this](std::uint64_t number) { return number >= (1U << 31U) && m_byKey.contains(number); };
        return !shape.has(Node::Form::Text) && std::ranges::all_of(shape.someIntegers, isKey) &&
               shape.someIntegers != std::set<std::uint64_t>{std::numeric_limits<std::uint32_t>::max()};
    }

    void fill()
    {
        m_current = {};
        m_known = {};
        walk({
            .onEntity =
                [this](std::size_t offset) {
                    m_reading.reach(Reading::Pass::Fill, offset);
                    ++m_current.index;
                },
            .onKey = [](std::uint64_t) {},
            .onValue =
                [this](Role role, std::string_view type, const Node& value, std::size_t offset) {
                    // What the survey refused is refused here in the same way, so that both walks take one course.
                    const Node& checked = m_known.checked(type, value);
                    const Importer::Usage& usage = m_importer.usage(type, role);
                    m_reading.concerned = role == Role::Resource ? Entity() : m_current;
                    try {
                        m_importer.store(m_reading.concerned, usage, checked, offset);
                    } catch (const PathError& error) {
                        m_reading.reportDamage({offset, error.what()}, type);
                    }
                },
            .onDamage = [](const OffsetError&, const std::string&, bool) {},
        });
    }

    /// Real scenes have either side of the hierarchy, or both. The child's word goes first.
    void nameAndLink()
    {
        const Mirrors mirrors(m_registry.schema());
        m_registry.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
            m_registry.setName({index}, mirrors.nameOf(m_registry, {index}));
            if (const Entity parent = mirrors.parentOf(m_registry, {index}); !parent.isNull())
                m_reading.linkParent({index}, parent);
        });
        m_registry.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
            for (const Entity child : mirrors.childrenOf(m_registry, {index})) {
                if (m_registry.isAlive(child) && m_registry.parentOf(child).isNull())
                    m_reading.linkParent(child, {index});
            }
        });
    }

    Registry& m_registry;
    Reading m_reading;
    Importer m_importer;
    KnownTypes m_known;
    std::unordered_map<std::uint64_t, Entity> m_byKey;
    Entity m_current;
};

} // namespace

std::vector<std::string> readScene(const JsonText& text, Registry& registry, const WorldHost& host)
{
    try {
        return SceneReader(text, registry, host).read();
    } catch (const OffsetError& error) {
        throw FileError::after(text.text().substr(0, error.offset()), error.what());
    }
}

} // namespace bevy
