#include "inspector/lessons/Checks.h"

#include "ecs/base/Text.h"
#include "ecs/json/JsonWriter.h"
#include "inspector/lessons/Actions.h"
#include "inspector/lessons/Trial.h"

namespace orrery {
namespace {

/// Numbers by size, and lists in any order.
bool isAsExpected(const Value& found, const Value& expected)
{
    const auto* foundList = found.as<Value::List>();
    const auto* expectedList = expected.as<Value::List>();
    if (foundList && expectedList)
        return foundList->size() == expectedList->size() &&
               std::ranges::all_of(*expectedList, [&](const Value& wanted) {
                   const auto isIt = [&wanted](const Value& one) { return one == wanted || isAsExpected(one, wanted); };
                   return std::ranges::count_if(*foundList, isIt) == std::ranges::count_if(*expectedList, isIt);
               });
    if (const auto* single = found.as<float>(); single && expected.isNumber())
        return *single == static_cast<float>(expected.toDouble().value_or(0));
    return std::is_eq(compareValues(found, expected));
}

/// Text that differs from the expected only in case, or in the spaces around it, is measured as the expected.
Measure inAnyCase(Measure measure, const Value& expected)
{
    const auto* wanted = expected.as<std::string>();
    if (!wanted)
        throw PathError({"anyCase"}, R"(it needs an "is" that is text)");
    const auto folded = [](const std::string& text) { return QString::fromStdString(text).trimmed().toCaseFolded(); };
    return [measure = std::move(measure), word = *wanted, folded](const Trial& trial) {
        const Value found = measure(trial);
        const auto* text = found.as<std::string>();
        return text && folded(*text) == folded(word) ? Value(word) : found;
    };
}

std::string foundText(const Value& found)
{
    if (const auto* list = found.as<Value::List>()) {
        std::vector<std::string> parts(list->size());
        std::ranges::transform(*list, parts.begin(), foundText);
        return parts.empty() ? "nothing" : detail::joined(parts, ", ");
    }
    if (found.isNull())
        return "nothing";
    return found.as<std::string>() ? *found.as<std::string>() : toJson(found);
}

/// What may be behind a failed check that ran frames, a line for each.
std::vector<std::string> idleSystemLines(const Snapshot& world)
{
    std::vector<std::string> lines;
    for (const SystemInfo& system : world.schedule().systems) {
        if (!system.problem.empty())
            lines.push_back(system.name + " cannot run: " + system.problem);
        else if (!system.settings.enabled)
            lines.push_back(system.name + " is switched off in Systems. If its script failed, Console says why; mend "
                                          "it and press Apply.");
    }
    return lines;
}

} // namespace

LessonCheck parseLessonCheck(Value entry)
{
    const bool hasIs = entry.find("is") != nullptr;
    ObjectReader record(std::move(entry));
    LessonCheck check;
    if (const Value expected = record.take("is").value_or(Value()); hasIs)
        check.is = expected;
    for (const auto& [key, bound] : {std::pair("atLeast", &check.atLeast), {"atMost", &check.atMost}}) {
        *bound = record.take(key);
        if (!bound->value_or(0).isNumber())
            throw PathError({key}, "expected a number");
    }
    check.frames = takeFrameCount(record);
    check.isTeacherOnly = record.take<bool>("teacherOnly").value_or(false);
    check.entities = record.take("entities");
    if (check.entities && !check.entities->as<Value::List>() && *check.entities != Value("start"))
        throw PathError({"entities"}, "expected a list of entities, or \"start\"");
    check.resources = record.take("resources");
    if (check.resources && !check.resources->as<Value::Object>())
        throw PathError({"resources"}, "expected an object");
    if (const std::optional<Value> input = record.take("input"))
        check.input = underPath("input", [&input] { return InputState::fromFields(*input); });
    const Value rest = record.rest();
    for (const auto& [key, text] : {std::pair("query", &check.query), {"savedQuery", &check.savedQuery}}) {
        if (const Value* given = rest.find(key); given && given->as<std::string>())
            *text = *given->as<std::string>();
    }
    check.measure = takeMeasure(record, check.is && check.is->as<Value::List>());
    if (record.take<bool>("anyCase").value_or(false))
        check.measure = inAnyCase(std::move(check.measure), check.is.value_or(Value()));
    check.hint = record.take<std::string>("hint").value_or("");
    record.requireNothingLeft();
    if (check.hint.empty())
        ObjectReader::throwMissing("hint");
    if (!check.is && !check.atLeast && !check.atMost)
        throw Error(R"(a check needs "is", "atLeast" or "atMost")");
    return check;
}

std::string hintAfter(const LessonCheck& check, const Catalog& catalog, const SnapshotPtr& world,
                      const std::string& startJson, const std::stop_token& stop)
{
    Value found;
    std::string obstacle;
    try {
        found = check.measure(trialFor(check, catalog, world, startJson, stop));
        if ((!check.is || isAsExpected(found, *check.is)) &&
            (!check.atLeast || std::is_gteq(compareValues(found, *check.atLeast))) &&
            (!check.atMost || std::is_lteq(compareValues(found, *check.atMost))))
            return {};
    } catch (const Cancelled&) {
        throw;
    } catch (const EndlessWorld&) {
        throw;
    } catch (const Error& error) {
        obstacle = error.what();
    }
    constexpr const char* placeholder = "{found}";
    QByteArray filled = QByteArray::fromStdString(check.hint);
    const bool lacksValue = !obstacle.empty() && filled.contains(placeholder);
    const std::string hint = lacksValue ? "" : filled.replace(placeholder, foundText(found)).toStdString();
    // A script that cannot run is the first thing to mend.
    std::vector<std::string> lines = check.frames == 0 ? std::vector<std::string>() : idleSystemLines(*world);
    lines.insert(lines.end(), {hint, obstacle});
    std::erase(lines, std::string());
    return detail::joined(lines, "\n");
}

} // namespace orrery
