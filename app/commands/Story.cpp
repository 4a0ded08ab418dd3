#include "inspector/analysis/story/StoryRuns.h"

#include "app/commands/EntityFinder.h"
#include "app/commands/HistoryJson.h"
#include "app/commands/Output.h"
#include "app/commands/Subcommands.h"
#include "ecs/base/Text.h"
#include "ecs/world/BuiltIns.h"
#include "inspector/sdk/HistoryText.h"

#include <ostream>

namespace orrery::cli {
namespace {

/// A world that can spell the event's entities. An imported one knows its engine's ids only of the living.
MomentPtr worldForEvent(const Timeline& timeline, const Story& story, const StoryEvent& event)
{
    if (const Death* death = story.deathAt(event))
        return death->last;
    return timeline.back()->count(intrinsic::sourceId) == 0 ? timeline.back() : timeline.at(event.position);
}

void printStoryJson(std::ostream& out, const Timeline& timeline, const Story& story, bool isExact)
{
    out << "{\"events\": [";
    for (const StoryEvent& event : story.events) {
        const Death* death = story.deathAt(event);
        Value entry = death ? deathJson(*death) : whenAndWho(event.frame, event.sinceFrame, event.author);
        entry["kind"] = std::string(storyKindName(event.kind));
        entry["field"] = event.field.empty() ? Value() : Value(event.field);
        entry["old"] = event.before.value_or(Value());
        entry["new"] = event.after.value_or(Value());
        if (!event.command.empty())
            entry["command"] = event.command;
        out << (&event == &story.events.front() ? "" : ", ")
            << valueJson(*worldForEvent(timeline, story, event), entry);
    }
    out << (isExact ? "]}\n" : "], \"exact\": false}\n");
}

std::vector<std::string> storyLine(const Timeline& timeline, const Story& story, std::span<const std::size_t> run)
{
    const StoryEvent& first = story.events[run.front()];
    const StoryEvent& last = story.events[run.back()];
    const auto brief = [&](const StoryEvent& event, const std::optional<Value>& value) {
        return value ? valueSummary(*worldForEvent(timeline, story, event), value).toStdString() : "-";
    };
    return {storyFramesText(first, last).toStdString(),
            authorText(*worldForEvent(timeline, story, first), first.author).toStdString(),
            storyEventText(first, run.size()).toStdString(), brief(first, first.before), brief(last, last.after)};
}

void printStory(std::ostream& out, const Timeline& timeline, const Story& story)
{
    if (story.isThereAtFirst)
        out << referenceText(*timeline.front(), story.entity).toStdString() << " is there from the start.\n";
    else if (story.deaths.empty() && !timeline.back()->isAlive(story.entity))
        out << "It was " << storyEndText(timeline, story).toStdString() << ".\n";
    Table table{{"Frame", "System", "Event", "Old", "New"}};
    for (const StoryRun& run : foldStory(story)) {
        const bool isSpawn = story.events[run.front()].kind == StoryEvent::Kind::Spawned;
        for (std::size_t i = 0; i < (isSpawn ? run.size() : 1); ++i)
            table.push_back(storyLine(timeline, story, std::span(run).subspan(i, isSpawn ? 1 : run.size())));
    }
    if (table.size() > 1)
        printTable(out, table);
    else if (story.isThereAtFirst)
        out << (timeline.firstUnbroken() == 0 ? "Nothing happened to it.\n"
                                              : "It is the same at every moment that is kept.\n");
    for (const Death& death : story.deaths) {
        constexpr std::size_t mostNamed = 10;
        const std::vector<Entity> taken = death.takenAlong();
        out << referenceText(*death.last, story.entity).toStdString() << " was " << death.text().toStdString() << '.';
        for (std::size_t i = 0; i < std::min(taken.size(), mostNamed); ++i)
            out << (i == 0 ? " It took with it: " : ", ") << referenceText(*death.last, taken[i]).toStdString();
        if (taken.size() > mostNamed)
            out << " and " << taken.size() - mostNamed << " more";
        out << (taken.empty() ? "\n" : ".\n");
        if (const std::vector<std::string> names = death.candidates(); !names.empty())
            out << "Candidates, whose queries matched it just before: " << printable(detail::joined(names, ", "))
                << ".\n";
    }
}

} // namespace

void story(CommandWorld& world, const QuestionOptions& options, std::ostream& out)
{
    EntityFinder finder(options.entity);
    Timeline timeline;
    Story story;
    world.withTimeline([&](const Timeline& read) {
        timeline = read;
        finder = EntityFinder(options.entity);
        if (const std::optional<Entity> entity = finder.findIn(timeline, Direction::Forwards))
            story = storyOf(timeline, *entity, {}, terminalProgress());
    });
    if (world.thinnedUpTo())
        report("warning", "the history is " + world.gapText() + ", so events there may be missing");
    std::ignore = finder.require();
    finder.warnOfNamesake(world.world());
    if (!story.unseenTypes.empty()) {
        report("warning", "only the coming and going of these is recorded, not their values: " +
                              detail::joined(story.unseenTypes, ", "));
    }
    if (world.options().json)
        printStoryJson(out, timeline, story, !world.thinnedUpTo() && story.unseenTypes.empty());
    else
        printStory(out, timeline, story);
}

} // namespace orrery::cli
