#include "inspector/analysis/order/Outcomes.h"

#include "ecs/history/Diff.h"
#include "inspector/analysis/order/SpawnPairing.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>

#include <algorithm>
#include <map>

namespace orrery {
namespace {

using OutcomeList = std::vector<OutcomeDifference>;

/// Enough to tell whether there are more than are listed.
constexpr std::size_t mostGatheredOutcomes = OutcomeDifferences::mostListed + 1;

QString outcomeHolderText(const WorldView& world, Entity entity)
{
    return entity.isNull() ? QString() : referenceText(world, entity);
}

void addValueOutcomes(Diff& diff, OutcomeList& found)
{
    diff.sortByEntity();
    const auto read = [](const Ref& value) { return value ? std::optional(value.read()) : std::nullopt; };
    for (auto entry = diff.changed().begin(); entry != diff.changed().end() && found.size() < mostGatheredOutcomes;
         ++entry) {
        for (const FieldChange& change : diff.fieldsOf(*entry)) {
            found.push_back({entry->entityBefore,
                             outcomeHolderText(diff.before(), entry->entityBefore),
                             diff.fieldName(*entry, change.path),
                             {read(change.before), read(change.after)},
                             {outcomeText(diff.before(), change.before), outcomeText(diff.after(), change.after)}});
        }
    }
    for (const bool isInFirst : {true, false}) {
        const std::vector<Entity>& alone = isInFirst ? diff.removed() : diff.added();
        for (const Entity entity : std::span(alone).first(std::min(alone.size(), mostGatheredOutcomes))) {
            found.push_back({entity,
                             outcomeHolderText(isInFirst ? diff.before() : diff.after(), entity),
                             "alive",
                             {Value(isInFirst), Value(!isInFirst)},
                             {isInFirst ? "true" : "false", isInFirst ? "false" : "true"}});
        }
    }
}

void renumberOutcome(Value& value, const std::function<Entity(Entity)>& idOf)
{
    if (auto* entity = value.as<Entity>()) {
        *entity = idOf(*entity);
    } else if (auto* list = value.as<Value::List>()) {
        for (Value& element : *list)
            renumberOutcome(element, idOf);
    } else if (auto* object = value.as<Value::Object>()) {
        for (auto& member : *object)
            renumberOutcome(member.second, idOf);
    }
}

void addEventOutcomes(const Snapshot& one, const Snapshot& other, const std::optional<Pairing>& pairing,
                      OutcomeList& found)
{
    const auto idInOne = [&](Entity entity) {
        const Entity partner = pairing && other.isAlive(entity) ? pairing->inBefore(entity) : Entity();
        return partner.isNull() ? entity : partner;
    };
    std::map<std::pair<Entity, std::string>, std::array<Value::List, 2>> raised;
    for (const Event& event : one.events())
        raised[{event.entity, one.schema().displayName(event.type)}][0].push_back(event.value->ref().read());
    for (const Event& event : other.events()) {
        Value::List& values = raised[{idInOne(event.entity), other.schema().displayName(event.type)}][1];
        renumberOutcome(values.emplace_back(event.value->ref().read()), idInOne);
    }
    for (const auto& [key, sides] : raised) {
        if (std::ranges::is_permutation(sides[0], sides[1]))
            continue;
        const auto text = [&one](const Value& events) { return toQt(printable(valueJson(one, events))); };
        found.push_back({key.first,
                         outcomeHolderText(one, key.first),
                         key.second,
                         {Value(sides[0]), Value(sides[1])},
                         {text(sides[0]), text(sides[1])}});
    }
}

void addFailureOutcomes(const Snapshot& one, const Snapshot& other, OutcomeList& found)
{
    for (const SystemInfo& system : one.schedule().systems) {
        const SystemInfo* same = other.schedule().find(system.name);
        if (!same || same->failure.empty() == system.failure.empty())
            continue;
        OutcomeDifference difference{{}, {}, "failure", {}, {}};
        const std::size_t side = system.failure.empty() ? 1 : 0;
        const std::string failure = system.name + ": " + system.failure + same->failure;
        difference.values[side] = failure;
        difference.texts.fill(QCoreApplication::translate("Outcomes", "none"));
        difference.texts[side] = '"' + toQt(printable(failure)) + '"';
        found.insert(found.begin(), std::move(difference));
    }
}

} // namespace

QString outcomeText(const WorldView& world, const Ref& value)
{
    if (!value)
        return QCoreApplication::translate("Outcomes", "absent");
    if (value.type->isTag())
        return QCoreApplication::translate("Outcomes", "present");
    const QString text = valueSummary(world, value);
    return text.isEmpty() ? QCoreApplication::translate("Outcomes", "empty") : text;
}

OutcomeDifferences compareOutcomes(const FrozenView& start, const Snapshot& one, const Snapshot& other,
                                   const std::stop_token& stop)
{
    Diff diff(one, other, 0, stop);
    const std::optional<Pairing> pairing = diff.empty() ? std::nullopt : pairSpawned(start, one, other, stop);
    if (pairing)
        diff = Diff(one, other, {}, pairing, stop);
    OutcomeList found;
    addValueOutcomes(diff, found);
    std::ranges::stable_sort(found, {}, &OutcomeDifference::entity);
    addEventOutcomes(one, other, pairing, found);
    addFailureOutcomes(one, other, found);
    const bool hasMore = found.size() > OutcomeDifferences::mostListed;
    found.resize(std::min(found.size(), OutcomeDifferences::mostListed));
    return {std::move(found), hasMore};
}

} // namespace orrery
