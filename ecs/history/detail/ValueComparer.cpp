#include "ecs/history/detail/ValueComparer.h"

#include "ecs/json/JsonWriter.h"
#include "ecs/json/Tree.h"
#include "ecs/reflect/Variants.h"
#include "ecs/world/EntityNames.h"

#include <algorithm>
#include <cmath>

namespace orrery::detail {
namespace {

enum class Outline : std::uint8_t { Leaf, Named, Numbered };

Ref memberOf(const Ref& whole, const std::string& name)
{
    return whole.at(std::span(&name, 1));
}

Outline outlineOf(const Ref& value)
{
    const auto* tree = value.type->kind == Kind::Any ? static_cast<const Value*>(value.data) : nullptr;
    if (value.type->kind == Kind::Struct || (tree && tree->as<Value::Object>()))
        return Outline::Named;
    return value.type->isSequence() || (tree && tree->as<Value::List>()) ? Outline::Numbered : Outline::Leaf;
}

/// The name of the variant that an object stands for, or empty.
Ref variantOf(const Ref& value)
{
    static const std::string key(Node::wordKey);
    return value && outlineOf(value) == Outline::Named ? memberOf(value, key) : Ref();
}

/// A variant that carries nothing is an enum's constant where no other value of its field carries anything.
Ref withoutBareVariant(const Ref& value)
{
    const Ref name = variantOf(value);
    return name && carriedParts(value).empty() ? name : value;
}

/// The parts that a file has of it. A struct also has the fields of other variants.
std::vector<std::size_t> writtenParts(const Ref& whole)
{
    std::vector<std::size_t> positions = carriedParts(whole);
    if (whole.childCount() != 0)
        positions.insert(positions.begin(), 0);
    return positions;
}

/// The list of `key` and `value` that importers make of a map, or empty.
Ref entriesOf(const Ref& value)
{
    static const std::string key = "map entries";
    const Ref entries = value.childCount() == 1 ? memberOf(value, key) : Ref();
    if (!entries || outlineOf(entries) != Outline::Numbered)
        return {};
    for (std::size_t i = 0; i < entries.childCount(); ++i) {
        if (const Ref entry = entries.child(i);
            entry.childCount() != 2 || !memberOf(entry, "key") || !memberOf(entry, "value"))
            return {};
    }
    return entries;
}

/// Whether a file's text for a float reads as this double: its shortest digits, or ten decimals.
bool isPrintedAs(float single, double real)
{
    return readsBackAs(single, real) ||
           std::abs(static_cast<double>(single) - real) <= std::max(1.0, std::abs(real)) * 1e-10;
}

} // namespace

bool ValueComparer::compare(const Ref& before, const Ref& after)
{
    if ((!before && !after) || isIgnored())
        return true;
    if (!before || !after)
        return m_found({m_path, before, after});
    if (before.type == after.type && after.type->kind == Kind::Opaque && after.type->sameContents)
        return after.type->sameContents(before.data, after.data) || m_found({m_path, before, after});
    const Outline outline = outlineOf(after);
    if (outlineOf(before) != outline || outline == Outline::Leaf) {
        const Ref old = withoutBareVariant(before);
        const Ref fresh = withoutBareVariant(after);
        const bool areLeaves = outlineOf(old) == Outline::Leaf && outlineOf(fresh) == Outline::Leaf;
        return (areLeaves && sameLeaves(old.read(), fresh.read())) || m_found({m_path, before, after});
    }
    if (outline == Outline::Named) {
        // What two variants carry has nothing in common.
        if (const Ref old = variantOf(before), fresh = variantOf(after); old && fresh && old.read() != fresh.read())
            return m_found({m_path, before, after});
        if (const Ref old = entriesOf(before), fresh = entriesOf(after); old && fresh)
            return compareMaps(old, fresh);
    }
    const bool isLaidOutAlike = before.type == after.type && after.type->kind == Kind::Struct;
    return outline == Outline::Numbered || isLaidOutAlike ? compareByPosition(before, after)
                                                          : compareByName(before, after);
}

bool ValueComparer::compareAt(std::string step, const Ref& before, const Ref& after)
{
    m_path.push_back(std::move(step));
    const bool goesOn = compare(before, after);
    m_path.pop_back();
    return goesOn;
}

bool ValueComparer::compareByPosition(const Ref& before, const Ref& after)
{
    const auto partOf = [](const Ref& whole, std::size_t i) { return i < whole.childCount() ? whole.child(i) : Ref(); };
    const Ref& longer = before.childCount() > after.childCount() ? before : after;
    for (std::size_t i = 0; i < longer.childCount(); ++i) {
        if (!compareAt(longer.childName(i), partOf(before, i), partOf(after, i)))
            return false;
    }
    return true;
}

/// By the names in the files, since two guesses may give one part two names.
bool ValueComparer::compareByName(const Ref& before, const Ref& after)
{
    std::map<std::string, std::size_t> unmatched;
    for (const std::size_t i : writtenParts(before))
        unmatched.emplace(writtenName(before, i), i);
    for (const std::size_t i : writtenParts(after)) {
        const auto old = unmatched.extract(writtenName(after, i));
        if (!compareAt(after.childName(i), old ? before.child(old.mapped()) : Ref(), after.child(i)))
            return false;
    }
    return std::ranges::all_of(writtenParts(before), [&](std::size_t i) {
        return !unmatched.contains(writtenName(before, i)) || compareAt(before.childName(i), before.child(i), {});
    });
}

bool ValueComparer::compareMaps(const Ref& before, const Ref& after)
{
    return std::ranges::all_of(matchElements(before, after, "key"), [this](const std::pair<Ref, Ref>& entry) {
        const auto& [old, fresh] = entry;
        return compareAt(keyLabel(memberOf(old, "key"), memberOf(fresh, "key")), memberOf(old, "value"),
                         memberOf(fresh, "value"));
    });
}

bool ValueComparer::comparePairs(const Ref& before, const Ref& after)
{
    if (!before || !after || isIgnored() || outlineOf(before) != Outline::Numbered ||
        outlineOf(after) != Outline::Numbered || (before.childCount() == 1 && after.childCount() == 1))
        return compare(before, after);
    return std::ranges::all_of(matchElements(before, after, "target"), [this](const std::pair<Ref, Ref>& pair) {
        const auto& [old, fresh] = pair;
        return compareAt(keyLabel(memberOf(old, "target"), memberOf(fresh, "target")), old, fresh);
    });
}

std::vector<std::pair<Ref, Ref>> ValueComparer::matchElements(const Ref& before, const Ref& after,
                                                              const std::string& field) const
{
    std::multimap<std::string, Ref> unmatched;
    for (std::size_t i = 0; i < before.childCount(); ++i)
        unmatched.emplace(keyText(memberOf(before.child(i), field), true), before.child(i));
    std::vector<std::pair<Ref, Ref>> matches;
    for (std::size_t i = 0; i < after.childCount(); ++i) {
        const auto [first, last] = unmatched.equal_range(keyText(memberOf(after.child(i), field), false));
        matches.emplace_back(first == last ? Ref() : unmatched.extract(first).mapped(), after.child(i));
    }
    for (const auto& [key, element] : unmatched)
        matches.emplace_back(element, Ref());
    return matches;
}

/// An entity is spelled as the new world's file would, so that it also matches a key that was taken for a number.
std::string ValueComparer::keyText(const Ref& key, bool isOld) const
{
    const auto spell = [&](Entity entity) -> Value {
        if (!m_rules.before)
            return toText(entity);
        const Entity partner = isOld ? partnerOf(entity, true) : Entity();
        const std::string id = partner.isNull() ? sourceIdOf(isOld ? *m_rules.before : *m_rules.after, entity)
                                                : sourceIdOf(*m_rules.after, partner);
        return parseNumber(id).value_or(id);
    };
    return toJson(withoutBareVariant(key).read(), spell, OddBytes::SpellOut);
}

std::string ValueComparer::keyLabel(const Ref& before, const Ref& after) const
{
    const WorldView* world = after ? m_rules.after : m_rules.before;
    const auto label = [world](Entity entity) {
        if (!world)
            return toText(entity);
        return entity.isUnresolved() ? sourceIdOf(*world, entity) : entityLabel(*world, entity);
    };
    const Value key = withoutBareVariant(after ? after : before).read();
    if (const auto* entity = key.as<Entity>())
        return label(*entity);
    return key.as<std::string>() ? *key.as<std::string>() : toJson(key, label, OddBytes::SpellOut);
}

bool ValueComparer::isIgnored() const
{
    return std::ranges::find(m_rules.ignored, m_path) != m_rules.ignored.end();
}

bool ValueComparer::sameLeaves(const Value& before, const Value& after) const
{
    const auto* left = before.as<Entity>();
    const auto* right = after.as<Entity>();
    if (left && right)
        return sameReferences(*left, *right);
    if (left || right)
        return m_rules.isGuessed && (left ? isSpellingOf(after, *left, true) : isSpellingOf(before, *right, false));
    if (m_rules.isGuessed && before.isNumber() != after.isNumber()) {
        const auto asNumber = [](const Value& value) {
            return value.as<std::string>() ? parseNumber(*value.as<std::string>()).value_or(value) : value;
        };
        return sameNumbers(asNumber(before), asNumber(after));
    }
    return sameNumbers(before, after);
}

bool ValueComparer::sameNumbers(const Value& before, const Value& after) const
{
    const std::optional<double> old = before.toDouble();
    const std::optional<double> fresh = after.toDouble();
    if (!old || !fresh || (before.isInteger() && after.isInteger()))
        return before == after;
    if (std::isnan(*old) || std::isnan(*fresh))
        return std::isnan(*old) && std::isnan(*fresh);
    if (*old != *fresh && ((before.as<float>() && after.as<double>() && isPrintedAs(*before.as<float>(), *fresh)) ||
                           (after.as<float>() && before.as<double>() && isPrintedAs(*after.as<float>(), *old))))
        return true;
    if (m_rules.tolerance > 0)
        return *old == *fresh || std::abs(*old - *fresh) <= m_rules.tolerance;
    // An integer has no -0, so a file's "-0" loses its sign where it is taken for one.
    const bool signCounts = !m_rules.isGuessed || (!before.isInteger() && !after.isInteger());
    return std::is_eq(compareValues(before, after)) && (!signCounts || std::signbit(*old) == std::signbit(*fresh));
}

bool ValueComparer::sameReferences(Entity before, Entity after) const
{
    if (!m_rules.before || before.isNull() || after.isNull())
        return before == after;
    const bool wasAlive = m_rules.before->isAlive(before);
    const bool isAlive = m_rules.after->isAlive(after);
    const bool idsCount = !m_rules.pairing || m_rules.pairing->by().kind == PairBy::Kind::Id;
    if (wasAlive && isAlive && !(idsCount && m_rules.pairing))
        return partnerOf(before, true) == after;
    // A dump leaves out the modules that a game has, and keeps a reference into one as its path.
    if (before.isUnresolved() != after.isUnresolved() && (wasAlive || isAlive) &&
        (wasAlive ? entityPath(*m_rules.before, before) == sourceIdOf(*m_rules.after, after)
                  : entityPath(*m_rules.after, after) == sourceIdOf(*m_rules.before, before)))
        return true;
    // A reference has not changed just because its entity died and took its source id along, or was not saved.
    return (idsCount && before == after && wasAlive != isAlive) ||
           sourceIdOf(*m_rules.before, before) == sourceIdOf(*m_rules.after, after);
}

/// Whether a text or a number is how a file would refer to the entity, or to its partner.
bool ValueComparer::isSpellingOf(const Value& spelling, Entity entity, bool isOldEntity) const
{
    if (!spelling.as<std::string>() && !spelling.isInteger())
        return false;
    const std::string text = spelling.isInteger() ? numberText(spelling) : *spelling.as<std::string>();
    const auto spells = [&text](const WorldView& world, Entity one) {
        const std::string id = sourceIdOf(world, one);
        return !one.isNull() &&
               (text == id || text == '#' + id || (world.isAlive(one) && text == entityPath(world, one)));
    };
    if (entity.isNull() || !m_rules.before)
        return entity.isNull() && (text == "0" || text == "#0");
    return spells(isOldEntity ? *m_rules.before : *m_rules.after, entity) ||
           spells(isOldEntity ? *m_rules.after : *m_rules.before, partnerOf(entity, isOldEntity));
}

Entity ValueComparer::partnerOf(Entity entity, bool isOld) const
{
    if (!(isOld ? m_rules.before : m_rules.after)->isAlive(entity))
        return {};
    if (m_rules.pairing)
        return isOld ? m_rules.pairing->inAfter(entity) : m_rules.pairing->inBefore(entity);
    return (isOld ? m_rules.after : m_rules.before)->isAlive(entity) ? entity : Entity();
}

} // namespace orrery::detail
