#include "plugins/flecs/ValueUpdater.h"

#include "ecs/json/JsonWriter.h"
#include "plugins/flecs/ValueWriter.h"

namespace flecs {

using namespace orrery;

namespace {

Value numberIn(const Value& value)
{
    return value.as<std::string>() ? parseNumber(*value.as<std::string>()).value_or(Value()) : value;
}

} // namespace

void ValueUpdater::update(TextSpan span, const SpelledItem& old, const SpelledItem& now)
{
    m_type = now.type;
    if (old.json != now.json)
        updatePart(span, old.value, now.value, {});
}

/// Correcting a guessed type changes no value, though it may change how the value would be written.
bool ValueUpdater::isSame(const Ref& old, const Ref& now)
{
    if (m_before.valueJson(old, m_type) == m_after.valueJson(now, m_type))
        return true;
    return old && now && old.type->kind != now.type->kind && isSameNumber(numberIn(old.read()), numberIn(now.read()));
}

void ValueUpdater::updatePart(TextSpan span, const Ref& old, const Ref& now, const std::string& field)
{
    if (isSame(old, now))
        return;
    const std::string_view text = m_json.outline().text(span);
    const bool areBoth = old && now;
    if (areBoth && text.starts_with('{') && isJsonObject(old) && isJsonObject(now))
        updateObject(span, old, now);
    else if (areBoth && text.starts_with('[') && isJsonList(old) && isJsonList(now))
        updateList(span, old, now, field);
    else
        m_edits.replace(span, m_after.valueJson(now, m_type, field));
}

void ValueUpdater::updateObject(TextSpan span, const Ref& old, const Ref& now)
{
    const JsonParts parts = m_json.outline().partsOf(span);
    PartChanges changes;
    std::set<std::string> written;
    for (std::size_t i = 0; i < parts.keys.size(); ++i) {
        const FieldPath key{std::string(m_json.read(parts.keys[i]).text)};
        written.insert(key.front());
        if (const Ref part = now.at(key))
            updatePart(parts.values[i], old.at(key), part, key.front());
        else if (old.at(key))
            changes.removed.insert(i);
    }
    for (std::size_t i = 0; i < now.childCount(); ++i) {
        const FieldPath key{now.childName(i)};
        if (!written.contains(key.front()) && !isSame(old.at(key), now.child(i)))
            changes.added.emplace(parts.keys.size(),
                                  toJson(key.front()) + ':' + m_after.valueJson(now.child(i), m_type, key.front()));
    }
    m_edits.change(span, parts, changes);
}

void ValueUpdater::updateList(TextSpan span, const Ref& old, const Ref& now, const std::string& field)
{
    const JsonParts parts = m_json.outline().partsOf(span);
    if (parts.values.size() != old.childCount()) {
        m_edits.replace(span, m_after.valueJson(now, m_type, field));
        return;
    }
    // What lies between the ends that are alike is matched by position.
    std::size_t begin = 0;
    std::size_t oldEnd = old.childCount();
    std::size_t nowEnd = now.childCount();
    while (begin < std::min(oldEnd, nowEnd) && isSame(old.child(begin), now.child(begin)))
        ++begin;
    for (; begin < std::min(oldEnd, nowEnd) && isSame(old.child(oldEnd - 1), now.child(nowEnd - 1)); --oldEnd)
        --nowEnd;
    PartChanges changes;
    for (std::size_t i = begin; i < std::max(oldEnd, nowEnd); ++i) {
        if (i >= nowEnd)
            changes.removed.insert(i);
        else if (i >= oldEnd)
            changes.added.emplace(oldEnd, m_after.valueJson(now.child(i), m_type, field));
        else
            updatePart(parts.values[i], old.child(i), now.child(i), field);
    }
    m_edits.change(span, parts, changes);
}

} // namespace flecs
