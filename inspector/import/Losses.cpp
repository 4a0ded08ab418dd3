#include "inspector/import/Losses.h"

#include "ecs/base/Named.h"
#include "ecs/reflect/Convert.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/Notes.h"

namespace orrery {

Losses::Losses(const Snapshot& world) : m_world(world)
{
    const WorldInfo& info = world.info();
    const auto dropNamed = [this](const std::string& what, const std::vector<std::string>& names) {
        if (!names.empty())
            add(what + " are left out: " + detail::excerpt(detail::joined(names, ", ")));
    };
    dropNamed("systems", detail::namesOf(world.schedule().systems));
    dropNamed("plugins", info.plugins);
    dropNamed("classes", detail::namesOf(info.classes));
    dropNamed("entity types", detail::namesOf(info.entityTypes));
    dropNamed("saved queries", detail::namesOf(info.queries));
    dropNamed("plots", detail::namesOf(info.plots));
    std::vector<std::string> corrected;
    for (std::size_t type = 0; type < world.schema().size(); ++type) {
        const TypeInfo& declared = world.schema()[static_cast<TypeId>(type)];
        if (declared.isCorrected)
            corrected.push_back(shortName(declared.name));
    }
    dropNamed("corrections of guessed types", corrected);
    const std::array<std::pair<bool, const char*>, 6> others = {{
        {!world.persistentQueries().empty(), "persistent queries are left out"},
        {!world.events().empty(), "events are left out"},
        {world.queuedChangeCount() != 0, "queued changes are left out"},
        {!info.contexts.empty(), "contexts are left out"},
        {!info.description.empty(), "the description is left out"},
        {world.schedule().frame != 0, "the frame number is left out"},
    }};
    for (const auto& [isHeld, sentence] : others) {
        if (isHeld)
            add(sentence);
    }
    world.forEachHolder(intrinsic::extra, [&](EntityIndex index) {
        Value extra = world.valueOf(world.entityAt(index), intrinsic::extra).read();
        extra.take(provenanceKey);
        extra.take(notesKey);
        if (extra != Value(Value::Object()))
            add("keys and fields that nothing declares are left out", world.entityAt(index));
    });
}

void Losses::add(const std::string& sentence, Entity entity)
{
    constexpr std::size_t mostNamed = 5;
    auto& [labels, count] = m_tallies[sentence];
    if (++count <= mostNamed)
        labels.push_back(entity.isNull() ? "a resource" : entityLabel(m_world, entity));
}

void Losses::dropResource(TypeId type)
{
    const TypeInfo& info = m_world.schema()[type];
    if (info.origin != Origin::BuiltIn || m_world.resourceValue(type).read() != defaultValue(*info.type))
        add("the resource " + info.name + " is left out");
}

std::vector<std::string> Losses::sentences() const
{
    std::vector<std::string> all = m_sentences;
    for (const auto& [sentence, tally] : m_tallies) {
        const auto& [labels, count] = tally;
        all.push_back(sentence + ": " + detail::joined(labels, ", ") +
                      (count > labels.size() ? " and " + std::to_string(count - labels.size()) + " more" : ""));
    }
    return all;
}

} // namespace orrery
