#include "app/commands/EntityFinder.h"
#include "app/commands/HistoryJson.h"
#include "app/commands/Output.h"
#include "app/commands/Subcommands.h"
#include "ecs/base/Named.h"
#include "ecs/query/Explain.h"
#include "ecs/query/TextQuery.h"
#include "ecs/world/EntityNames.h"
#include "inspector/analysis/story/Story.h"
#include "inspector/sdk/ValueText.h"

#include <iostream>

namespace orrery::cli {
namespace {

Value::List verdictsJson(const std::vector<Verdict>& verdicts)
{
    Value::List list;
    for (const Verdict& verdict : verdicts) {
        Value& entry = list.emplace_back(Value::Object{{"text", verdict.text},
                                                       {"passed", verdict.passed ? Value(*verdict.passed) : Value()},
                                                       {"detail", verdict.detail}});
        if (!verdict.operands.empty())
            entry["terms"] = verdictsJson(verdict.operands);
    }
    return list;
}

void addVerdictRows(Table& table, const std::vector<Verdict>& verdicts, const std::string& indent)
{
    for (const Verdict& verdict : verdicts) {
        const char* result = verdict.passed.value_or(false) ? "pass" : "FAIL";
        table.push_back({verdict.passed ? result : "?", indent + verdict.text, verdict.detail});
        addVerdictRows(table, verdict.operands, indent + "  ");
    }
}

/// A game's system also goes by its path, or by the end of its name, where that is unambiguous.
const SystemInfo& systemCalled(const std::vector<SystemInfo>& systems, const std::string& name)
{
    const auto endsSo = [&name](const SystemInfo& system) { return !system.isSync && shortName(system.name) == name; };
    if (const SystemInfo* named = detail::findNamed(systems, name))
        return *named;
    std::vector<SystemInfo> atPath;
    std::ranges::copy_if(systems, std::back_inserter(atPath),
                         [&name](const SystemInfo& system) { return !name.empty() && system.path == name; });
    if (atPath.size() > 1)
        throw Error(std::to_string(atPath.size()) + " systems have the path " + detail::inQuotes(name) +
                    "; give one of their names: " + detail::joined(detail::namesOf(atPath), ", "));
    if (!atPath.empty())
        return *detail::findNamed(systems, atPath.front().name);
    if (std::ranges::count_if(systems, endsSo) == 1)
        return *std::ranges::find_if(systems, endsSo);
    return detail::requireNamed(systems, name, "system");
}

/// The world has run without making moments, which is far quicker. So it runs again, and says nothing twice.
Timeline timelineOfSecondRun(const CommandWorld& world)
{
    const auto speakAgain = [](std::streambuf* buffer) { std::cerr.rdbuf(buffer); };
    const std::unique_ptr<std::streambuf, decltype(speakAgain)> silenced(std::cerr.rdbuf(nullptr), speakAgain);
    Timeline timeline;
    CommandWorld(world.catalog(), world.options()).withTimeline([&](const Timeline& whole) { timeline = whole; });
    return timeline;
}

/// For a text that means no living entity. Throws unless it means a dead one.
void printWhyDead(CommandWorld& world, const Timeline& timeline, const std::string& text, std::ostream& out)
{
    EntityFinder finder(text);
    finder.findIn(timeline, Direction::Backwards);
    const Entity entity = finder.require();
    if (world.world().isAlive(entity))
        std::ignore = findEntity(world.world(), text); // It has another name by now.
    const std::optional<Death> death = deathOf(timeline, entity, timeline.size() - 1);
    const WorldView& last = death ? *death->last : *timeline.back();
    const Story story = death ? Story{.entity = entity, .deaths = {*death}} : storyOf(timeline, entity);
    if (world.options().json) {
        const StoryEvent* end = story.briefEnd();
        const Value unseen = end ? whenAndWho(end->frame, end->sinceFrame, end->author) : Value();
        out << valueJson(last, Value::Object{{"matches", false},
                                             {"terms", Value::List()},
                                             {"entity", entity},
                                             {"destroyed", death ? deathJson(*death) : unseen}})
            << '\n';
        return;
    }
    out << (death ? referenceText(last, entity).toStdString() : '#' + printable(shownId(last, entity)))
        << " does not match: it was " << storyEndText(timeline, story).toStdString() << ".\n";
}

} // namespace

bool why(CommandWorld& world, const QuestionOptions& options, std::ostream& out)
{
    const std::string text = options.text.value_or("");
    const QuerySyntax syntax = withCaret(text, parseQuery);
    Timeline recorded;
    if (world.isRecording())
        world.withTimeline([&recorded](const Timeline& timeline) { recorded = timeline; });
    const Past past =
        world.isRecording() ? Past(recorded, recorded.back()->frame()) : world.runFramesKeeping(syntax.reach());
    const Snapshot& snapshot = world.world();
    const SystemInfo* system = options.system ? &systemCalled(snapshot.schedule().systems, *options.system) : nullptr;
    Entity entity;
    try {
        entity = findEntity(snapshot, options.entity);
    } catch (const AmbiguousName&) {
        throw;
    } catch (const Error&) {
        withCaret(text, [&](const std::string& /*query*/) { return checkQuery(snapshot, syntax); });
        if (!world.isRecording() && world.framesRun() != 0)
            recorded = timelineOfSecondRun(world);
        else if (!world.isRecording())
            world.withTimeline([&recorded](const Timeline& timeline) { recorded = timeline; });
        printWhyDead(world, recorded, options.entity, out);
        return true;
    }
    const Explanation explanation =
        system ? explain(snapshot, entity, snapshot.schedule(), *system)
               : withCaret(text, [&](const std::string& query) { return explain(snapshot, entity, query, past); });
    if (!syntax.conditions.empty())
        noteGuesses(snapshot.schema(), checkQuery(snapshot, syntax).fetched);
    const std::optional<bool> matches = explanation.matches();
    const bool runs = std::ranges::count(explanation.schedule, false, &Verdict::passed) == 0;

    if (world.options().json) {
        Value result =
            Value::Object{{"matches", matches ? Value(*matches) : Value()}, {"terms", verdictsJson(explanation.terms)}};
        if (options.system) {
            result["runs"] = runs;
            result["schedule"] = verdictsJson(explanation.schedule);
        }
        out << valueJson(snapshot, result) << '\n';
        return matches != true;
    }
    const char* answer = matches.value_or(false) ? " matches" : " does not match";
    const char* idleness =
        system && !system->skipReason.empty() ? ", and the system did not run.\n" : ", and the system does not run.\n";
    out << referenceText(snapshot, entity).toStdString() << (matches ? answer : " may match")
        << (runs ? ".\n" : idleness);
    Table table;
    addVerdictRows(table, explanation.terms, "");
    addVerdictRows(table, explanation.schedule, "");
    printTable(out, table, "  ");
    return matches != true;
}

} // namespace orrery::cli
