#include "inspector/lessons/making/CheckWords.h"

#include "ecs/json/JsonWriter.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"

namespace orrery {
namespace {

QString spokenValue(const Value& value)
{
    if (const auto* list = value.as<Value::List>(); list && !list->empty()) {
        QStringList parts;
        std::ranges::transform(*list, std::back_inserter(parts), spokenValue);
        return parts.join(", ");
    }
    if (value.isNull() || value.as<Value::List>())
        return CheckWords::tr("none");
    return toQt(value.as<std::string>() ? *value.as<std::string>() : toJson(value));
}

QString spokenAt(const Value& rule, const char* key)
{
    return rule.find(key) ? spokenValue(*rule.find(key)) : QString();
}

bool expectsList(const Value& rule)
{
    return rule.find("is") && rule.find("is")->as<Value::List>();
}

} // namespace

QString CheckWords::subjectOf(const Value& rule)
{
    const QString owner = spokenAt(rule, "of");
    if (rule.find("field") || rule.find("changes")) {
        const QString field = spokenAt(rule, "field") + spokenAt(rule, "changes");
        if (field == "Parent.entity")
            return tr("the parent of %1").arg(owner);
        return owner.isEmpty() ? field : tr("%1 of %2").arg(field, owner);
    }
    if (const QString query = spokenAt(rule, "query"); rule.find("query")) {
        if (query.isEmpty())
            return tr("the number of entities");
        if (query.contains("select ", Qt::CaseInsensitive))
            return tr("the result of “%1”").arg(query);
        return (expectsList(rule) ? tr("what “%1” matches") : tr("the number of entities that match “%1”")).arg(query);
    }
    if (const QString setting = spokenAt(rule, "setting"); !setting.isEmpty())
        return tr("the %1 of %2").arg(setting == "batch" ? tr("batch size") : setting, owner);
    const std::array<std::pair<const char*, QString>, 7> subjects{
        {{"savedQuery", expectsList(rule) ? tr("what the query “%1” matches") : tr("the result of the query “%1”")},
         {"fetchedBy", tr("what the query “%1” fetches")},
         {"batchesOf", expectsList(rule) ? tr("the list of the batch sizes of %1") : tr("the number of batches of %1")},
         {"drawn", tr("what is drawn (%1)")},
         {"storageOf", tr("the storage of %1")},
         {"fieldsOf", tr("the list of the fields of %1")},
         {"componentsOf", tr("the list of the components of the class %1")}}};
    for (const auto& [key, words] : subjects) {
        if (rule.find(key))
            return words.arg(spokenAt(rule, key));
    }
    return toQt(toJson(rule));
}

QString CheckWords::expectationOf(const Value& rule)
{
    if (rule.find("is"))
        return spokenAt(rule, "is");
    if (rule.find("atLeast") && rule.find("atMost"))
        return tr("between %1 and %2").arg(spokenAt(rule, "atLeast"), spokenAt(rule, "atMost"));
    return rule.find("atLeast") ? tr("at least %1").arg(spokenAt(rule, "atLeast"))
                                : tr("at most %1").arg(spokenAt(rule, "atMost"));
}

/// For a check of a yes or no: the answer that it wants, or the other. Empty for any other check.
QString CheckWords::claimOf(const Value& rule, bool holds)
{
    const Value* expected = rule.find("is");
    if (!expected)
        return {};
    const bool isYes = (*expected != Value(false) && !expected->isNull()) == holds;
    const auto either = [isYes](const QString& yes, const QString& no) { return isYes ? yes : no; };
    const QString owner = spokenAt(rule, "of");
    if (rule.find("exists"))
        return either(tr("there is an entity %1"), tr("there is no entity %1")).arg(spokenAt(rule, "exists"));
    if (rule.find("has"))
        return either(tr("%1 has %2"), tr("%1 has no %2")).arg(owner, spokenAt(rule, "has"));
    if (rule.find("changes"))
        return either(tr("%1 changes"), tr("%1 stays as it is")).arg(subjectOf(rule));
    if (rule.find("earlier")) {
        return either(tr("%1 runs before %2"), tr("%1 runs after %2"))
            .arg(spokenAt(rule, "earlier"), spokenAt(rule, "than"));
    }
    if (rule.find("independent")) {
        return either(tr("%1 and %2 can run side by side"), tr("one of %1 and %2 waits for the other"))
            .arg(spokenAt(rule, "independent"), owner);
    }
    const QString setting = spokenAt(rule, "setting");
    if (expected->isNull() && !setting.isEmpty())
        return either(tr("there is a system %1"), tr("there is no system %1")).arg(owner);
    if (expected->isNull() && rule.find("fieldsOf"))
        return either(tr("there is a type %1"), tr("there is no type %1")).arg(spokenAt(rule, "fieldsOf"));
    if (expected->isNull() && rule.find("componentsOf"))
        return either(tr("there is a class %1"), tr("there is no class %1")).arg(spokenAt(rule, "componentsOf"));
    if (setting == "enabled")
        return either(tr("the system %1 is switched on"), tr("the system %1 is not switched on")).arg(owner);
    if (setting == "once")
        return either(tr("%1 runs only once"), tr("%1 runs more than once")).arg(owner);
    return {};
}

QString CheckWords::withCircumstances(const Value& rule, const QString& clause)
{
    const auto frames = static_cast<std::size_t>(rule.find("frames") ? rule.find("frames")->toDouble().value_or(0) : 0);
    QString when;
    if (frames != 0)
        when = (rule.find("changes") ? tr("Over %1") : tr("After %1")).arg(Counts::frames(frames));
    if (const Value* entities = rule.find("entities")) {
        const QString which = entities->as<Value::List>() ? tr("the task's entities") : tr("the lesson's start");
        when = when.isEmpty() ? tr("With %1").arg(which) : tr("%1 from %2").arg(when, which);
    }
    if (const Value* input = rule.find("input"); input && input->as<Value::Object>() && !when.isEmpty()) {
        QStringList keys;
        for (const auto& key : *input->as<Value::Object>())
            keys << toQt(key.first);
        when = tr("%1 with %2 held").arg(when, keys.join(", "));
    }
    if (!when.isEmpty())
        return when + ", " + clause + '.';
    // A name at the start keeps its spelling.
    const bool beginsWithOurWord = QStringList{"the", "there", "what", "one"}.contains(clause.section(' ', 0, 0));
    return (beginsWithOurWord ? clause.left(1).toUpper() + clause.mid(1) : clause) + '.';
}

QString CheckWords::describe(const Value& rule)
{
    const QString claim = claimOf(rule, true);
    return withCircumstances(rule, claim.isEmpty() ? tr("%1 is %2").arg(subjectOf(rule), expectationOf(rule)) : claim);
}

QString CheckWords::hintFor(const Value& rule)
{
    if (rule.find("has"))
        return tr("Look at the components of %1.").arg(spokenAt(rule, "of"));
    if (rule.find("earlier"))
        return tr("Look at the order of the systems.");
    if (rule.find("fieldsOf"))
        return tr("The type %1 is not as the task asks.").arg(spokenAt(rule, "fieldsOf"));
    if (const QString claim = claimOf(rule, false); !claim.isEmpty())
        return withCircumstances(rule, claim);
    if (rule.find("savedQuery"))
        return withCircumstances(rule, tr("your query gives {found}, which is not right yet"));
    return withCircumstances(rule, tr("%1 is {found}, which is not right yet").arg(subjectOf(rule)));
}

} // namespace orrery
