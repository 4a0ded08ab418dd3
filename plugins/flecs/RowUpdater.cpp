#include "plugins/flecs/RowUpdater.h"

#include "ecs/base/Text.h"
#include "ecs/json/JsonWriter.h"
#include "plugins/flecs/EntityPaths.h"

#include <algorithm>

namespace flecs {

using namespace orrery;

namespace {

/// Flecs takes a row's keys in this order only.
constexpr std::array<std::string_view, 8> keyOrder = {"parent",     "name", "id",    "version",
                                                      "has_alerts", "tags", "pairs", "components"};

std::string pairKey(const std::string& relationship, const std::string& target)
{
    return '(' + relationship + ',' + target + ')';
}

const Value* valueIn(const Value::Object& head, std::string_view key)
{
    const auto found = std::ranges::find(head, key, &Value::Object::value_type::first);
    return found == head.end() ? nullptr : &found->second;
}

bool isWrittenAlike(const SpelledItem& old, const SpelledItem& now)
{
    return old.section == now.section && old.type == now.type && old.targetPath == now.targetPath &&
           old.json == now.json;
}

} // namespace

std::vector<RowUpdater::Change> RowUpdater::changesBetween(const SpelledRow& old, const SpelledRow& now)
{
    std::vector<Change> changes;
    if (std::ranges::equal(old.items, now.items, isWrittenAlike))
        return changes;
    std::vector<const SpelledItem*> unmatched;
    unmatched.reserve(now.items.size());
    for (const SpelledItem& item : now.items)
        unmatched.push_back(&item);
    changes.reserve(old.items.size());
    for (const SpelledItem& item : old.items)
        changes.push_back({&item});
    const auto matchBy = [&](const auto& isSame) {
        for (Change& change : changes) {
            const auto isMatch = [&](const SpelledItem* item) {
                return item->type == change.old->type && isSame(*change.old, *item);
            };
            if (const auto match = change.now ? unmatched.end() : std::ranges::find_if(unmatched, isMatch);
                match != unmatched.end()) {
                change.now = *match;
                unmatched.erase(match);
            }
        }
    };
    // A target may have another path by now, and a pair another target.
    using Item = const SpelledItem&;
    matchBy([](Item one, Item other) { return one.target == other.target && !one.target.isUnresolved(); });
    matchBy([](Item one, Item other) { return one.targetPath == other.targetPath; });
    matchBy([](Item one, Item other) { return !one.targetPath.empty() && !other.targetPath.empty(); });
    std::erase_if(changes, [](const Change& change) { return change.now && isWrittenAlike(*change.old, *change.now); });
    for (const SpelledItem* item : unmatched)
        changes.push_back({nullptr, item});
    return changes;
}

void RowUpdater::update(TextSpan span, const SpelledRow& old, const SpelledRow& now)
{
    const std::vector<Change> changes = changesBetween(old, now);
    if (changes.empty() && old.head == now.head)
        return;
    m_row = m_json.outline().partsOf(span);
    m_keys.clear();
    m_entries.clear();
    m_added = {};
    for (const TextSpan key : m_row.keys)
        m_keys.push_back(textAt(key));
    constexpr std::array sections = {Section::Tags, Section::Pairs, Section::Components};
    for (const Section section : sections) {
        if (const auto position = positionOf(sectionKeys[static_cast<std::size_t>(section)]))
            findEntries(section, m_row.values[*position]);
    }
    const std::size_t earlierEdits = m_edits.size();
    if (!std::ranges::all_of(changes, [this](const Change& change) { return apply(change); })) {
        m_edits.truncate(earlierEdits);
        m_edits.replace(span, now.text());
        return;
    }
    PartChanges rowChanges;
    updateHead(old, now, rowChanges);
    for (const Section section : sections)
        updateSection(section, rowChanges);
    m_edits.change(span, m_row, rowChanges);
}

std::optional<std::size_t> RowUpdater::positionOf(std::string_view key) const
{
    const auto found = std::ranges::find(m_keys, key);
    return found == m_keys.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - m_keys.begin()));
}

std::size_t RowUpdater::placeFor(std::string_view key) const
{
    const auto later = std::ranges::subrange(std::ranges::find(keyOrder, key), keyOrder.end());
    return static_cast<std::size_t>(std::ranges::find_first_of(m_keys, later) - m_keys.begin());
}

void RowUpdater::findEntries(Section section, TextSpan span)
{
    const JsonParts parts = m_json.outline().partsOf(span);
    for (std::size_t i = 0; i < parts.values.size(); ++i) {
        const TextSpan value = parts.values[i];
        if (section != Section::Pairs) {
            const TextSpan label = section == Section::Tags ? value : parts.keys[i];
            m_entries.push_back({section, withRawBackslashes(textAt(label)), i, {}, label, value});
            continue;
        }
        const JsonParts list = m_json.outline().partsOf(value);
        const bool isList = list.form == JsonParts::Form::List;
        const std::vector<TextSpan> targets = isList ? list.values : std::vector{value};
        const std::string relationship = textAt(parts.keys[i]);
        for (std::size_t j = 0; j < targets.size(); ++j)
            m_entries.push_back({section, withRawBackslashes(pairKey(relationship, textAt(targets[j]))), i,
                                 isList ? std::optional(j) : std::nullopt, targets[j]});
    }
}

bool RowUpdater::apply(const Change& change)
{
    const auto [old, now] = change;
    bool isPlaced = false;
    if (old) {
        const std::string identity =
            withRawBackslashes(old->section == Section::Pairs ? pairKey(old->type, old->targetPath) : old->label());
        const auto isIt = [&identity](const Entry& entry) { return entry.identity == identity; };
        // Of a component that is given twice the last one counts, and neither may stay once it is removed.
        Entry* last = nullptr;
        for (Entry& entry : m_entries)
            last = isIt(entry) ? &entry : last;
        if (!last)
            return false;
        isPlaced = now && now->section == last->section;
        if (isPlaced && old->label() != now->label())
            m_edits.replace(last->label, toJson(now->label()));
        if (isPlaced && now->section == Section::Components)
            m_values.update(last->value, *old, *now);
        for (Entry& entry : m_entries) {
            if (!isPlaced && old->targetPath.empty() && isIt(entry))
                entry.isRemoved = true;
        }
        last->isRemoved = !isPlaced;
        last->identity.clear();
    }
    if (now && !isPlaced)
        m_added[static_cast<std::size_t>(now->section)].push_back(now);
    return true;
}

void RowUpdater::updateHead(const SpelledRow& old, const SpelledRow& now, PartChanges& changes)
{
    for (const std::string_view key : {"parent", "name", "id"}) {
        const Value* was = valueIn(old.head, key);
        const Value* value = valueIn(now.head, key);
        const std::optional<std::size_t> position = positionOf(key);
        // A row may have its id only in its name.
        const bool needsId = key == "id" && !position && valueIn(old.head, "name") && valueIn(now.head, "name") &&
                             *valueIn(old.head, "name") != *valueIn(now.head, "name");
        if (was && value && *was == *value && !needsId)
            continue;
        // Flecs writes a dot in a name bare, but splits the name there when it loads that.
        const auto* name = value && key == "name" ? value->as<std::string>() : nullptr;
        if (value && position)
            m_edits.replace(m_row.values[*position], name ? toJson(childPath({}, *name)) : toJson(*value));
        else if (value)
            changes.added.emplace(placeFor(key), toJson(std::string(key)) + ':' + toJson(*value));
        else if (was && position)
            changes.removed.insert(*position);
    }
}

void RowUpdater::updateSection(Section section, PartChanges& rowChanges)
{
    const std::string_view key = sectionKeys[static_cast<std::size_t>(section)];
    const std::vector<const SpelledItem*>& added = m_added[static_cast<std::size_t>(section)];
    const std::optional<std::size_t> position = positionOf(key);
    const JsonParts parts = position ? m_json.outline().partsOf(m_row.values[*position]) : JsonParts();
    if (!position || parts.form == JsonParts::Form::Other) {
        if (!added.empty())
            rowChanges.added.emplace(placeFor(key), sectionText(section, added));
        if (!added.empty() && position)
            rowChanges.removed.insert(*position);
        return;
    }
    PartChanges changes;
    std::vector<std::string> texts;
    if (section == Section::Pairs) {
        for (std::size_t member = 0; member < parts.values.size(); ++member)
            updateTargets(member, parts, changes);
        texts = pairMembers(added);
    } else {
        for (const Entry& entry : m_entries) {
            if (entry.section == section && entry.isRemoved)
                changes.removed.insert(entry.member);
        }
        std::ranges::transform(added, std::back_inserter(texts), &SpelledItem::text);
    }
    for (std::string& text : texts)
        changes.added.emplace(parts.values.size(), std::move(text));
    if (changes.added.empty() && !changes.removed.empty() && changes.removed.size() == parts.values.size())
        rowChanges.removed.insert(*position);
    else
        m_edits.change(m_row.values[*position], parts, changes);
}

/// Takes the relationship's new targets out of those still to be added.
void RowUpdater::updateTargets(std::size_t member, const JsonParts& pairs, PartChanges& changes)
{
    const std::string relationship = textAt(pairs.keys[member]);
    std::vector<std::string> added;
    std::erase_if(m_added[static_cast<std::size_t>(Section::Pairs)], [&](const SpelledItem* item) {
        if (item->type == relationship)
            added.push_back(item->text());
        return item->type == relationship;
    });
    const TextSpan span = pairs.values[member];
    const JsonParts list = m_json.outline().partsOf(span);
    const bool isList = list.form == JsonParts::Form::List;
    PartChanges targets;
    for (const Entry& entry : m_entries) {
        if (entry.section == Section::Pairs && entry.member == member && entry.isRemoved)
            targets.removed.insert(entry.element.value_or(0));
    }
    const bool losesAll = !targets.removed.empty() && targets.removed.size() == (isList ? list.values.size() : 1);
    if (losesAll && added.empty()) {
        changes.removed.insert(member);
    } else if (isList) {
        for (std::string& target : added)
            targets.added.emplace(list.values.size(), std::move(target));
        m_edits.change(span, list, targets);
    } else if (losesAll) {
        m_edits.replace(span, '[' + detail::joined(added, ", ") + ']');
    } else if (!added.empty()) {
        m_edits.insert(span.offset, "[");
        m_edits.insert(span.offset + span.size, ", " + detail::joined(added, ", ") + ']');
    }
}

} // namespace flecs
