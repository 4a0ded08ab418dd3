#include "inspector/import/Importer.h"

#include "ecs/runtime/Registry.h"
#include "inspector/import/SharedGuesses.h"

#include <algorithm>

namespace orrery {

Importer::Importer(Reading& reading, const std::string& format, const NumberStyle& style)
    : m_reading(reading), m_style(style)
{
    provenance().format = format;
    // The other engine knows nothing of the components that a new entity would otherwise get.
    reading.registry().editInfo().defaultComponents.clear();
    reading.removeBuiltInTime();
}

Entity Importer::create(std::size_t offset)
{
    if (m_count == maxEntityIndex)
        throw Error("a world holds at most " + std::to_string(maxEntityIndex) + " entities");
    const Entity entity{++m_count};
    m_reading.registry().createAt(entity);
    m_reading.place(entity, intrinsic::alive, offset);
    return entity;
}

void Importer::setSourceId(Entity entity, std::string_view id)
{
    m_reading.spend(id.size());
    m_reading.store(entity, intrinsic::sourceId, {.form = Node::Form::Text, .text = id});
}

Provenance& Importer::provenance() const
{
    return m_reading.registry().editInfo().provenance;
}

void Importer::keep(Entity entity, Value object)
{
    const Value extra = Value::Object{{std::string(provenanceKey), std::move(object)}};
    m_reading.registry().addValue(entity, intrinsic::extra,
                                  makeBox(primitiveType(Kind::Any), extra, {.allocating = m_reading.hooks.allocating}));
}

Importer::Usage& Importer::usage(std::string_view name, Role role)
{
    TextMap<Usage>& usages = role == Role::Resource ? m_resources : m_components;
    if (const auto known = usages.find(name); known != usages.end())
        return known->second;
    if (name.empty())
        throw PathError({}, "a " + roleName(role) + " needs a name");
    m_reading.spend(sizeof(Usage));
    Usage& added = usages[std::string(name)];
    added.shape.guesses = m_reading.host().guesses;
    if (added.shape.guesses)
        added.shape.sharedName = roleName(role).append(" ").append(name);
    return added;
}

void Importer::observe(Usage& usage, const Node& value)
{
    if (usage.holders++ == 0)
        m_reading.spend(std::min<std::size_t>(value.span, Shape::mostSamples) * sizeof(Shape));
    usage.shape.observe(value, m_style);
}

std::vector<std::pair<std::string, Importer::Usage*>> Importer::usages(Role role)
{
    m_hasListedUsages = true;
    std::vector<std::pair<std::string, Usage*>> sorted;
    for (auto& [name, usage] : role == Role::Resource ? m_resources : m_components)
        sorted.emplace_back(name, &usage);
    std::ranges::sort(sorted);
    return sorted;
}

/// A reader keeps a relationship's usage itself, so its shape had no name to be shared under.
TypeGuess Importer::withSharedPairData(const std::string& name, const Usage& usage, const TypeGuess& own) const
{
    SharedGuesses* guesses = m_reading.host().guesses;
    const Field* data = own.type->element && !relationshipIn(name).empty() ? own.type->element->field("data") : nullptr;
    if (!guesses || !data || !own.isGuess || usage.shape.guesses)
        return own;
    const TypeGuess shared = guesses->share(name, usage.shape, *data->type, m_style);
    return {relationshipType(shared.type), shared.declared ? relationshipType(shared.declared) : nullptr, true};
}

void Importer::declare(const std::string& name, Role role, Usage& usage, const TypeGuess& ownGuess, Meaning meaning)
{
    const TypeGuess guess = withSharedPairData(name, usage, ownGuess);
    TypeInfo info{
        .name = name, .type = guess.type, .role = role, .origin = guess.isGuess ? Origin::Inferred : Origin::Declared};
    // An array for each page would be mostly holes for a rare type.
    constexpr std::size_t rarity = 32;
    if (role == Role::Component && info.type->size != 0 && usage.holders * rarity < m_count)
        info.storage = mapStorage();
    info.meaning = meaning;
    usage.type = m_reading.declare(std::move(info));
    usage.declared = guess.declared;
}

void Importer::store(Entity entity, const Usage& usage, const Node& value, std::optional<std::size_t> offset)
{
    if (const SharedGuesses* guesses = m_reading.host().guesses; guesses && guesses->isSurveying && m_hasListedUsages)
        throw Cancelled();
    if (entity.isNull() ? !m_storedResources.insert(usage.type).second
                        : m_reading.registry().hasAt(usage.type, entity.index))
        throw PathError({}, "it is given twice; remove one");
    m_reading.store(entity, usage.type, value);
    if (offset)
        m_reading.place(entity, usage.type, *offset);
    if (usage.declared)
        m_reading.checkAgainst(usage.declared, entity, usage.type, value);
}

} // namespace orrery
