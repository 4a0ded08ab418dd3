#include "inspector/analysis/story/StoryRuns.h"

#include <algorithm>
#include <map>

namespace orrery {
namespace {

/// Systems that keep taking turns at a field would have a row for each turn.
void joinIfMany(std::vector<StoryRun>& runs, std::span<const std::size_t> alike)
{
    constexpr std::size_t mostApart = 3;
    if (alike.size() <= mostApart)
        return;
    for (const std::size_t later : alike.subspan(1))
        std::ranges::copy(std::exchange(runs[later], {}), std::back_inserter(runs[alike.front()]));
}

/// Gives a field's last event a run of its own, where its run begins before another that touched the field earlier.
void endInTrueState(const Story& story, std::vector<StoryRun>& runs)
{
    std::vector<std::size_t> runOf(story.events.size());
    for (std::size_t run = 0; run < runs.size(); ++run) {
        for (const std::size_t event : runs[run])
            runOf[event] = run;
    }
    const auto fieldAt = [&story](std::size_t i) {
        return story.events[i].kind == StoryEvent::Kind::Dropped ? std::string_view()
                                                                 : std::string_view(story.events[i].field);
    };
    std::map<std::string_view, std::size_t> lastEvents;
    for (std::size_t i = 0; i < story.events.size(); ++i)
        lastEvents[fieldAt(i)] = i;
    const auto isWithin = [](std::string_view part, std::string_view whole) {
        return part.starts_with(whole) && (part.size() == whole.size() || part[whole.size()] == '.');
    };
    std::map<std::string_view, std::size_t> latestStarts; // Of the runs that have touched each field so far.
    for (std::size_t i = 0; i < story.events.size(); ++i) {
        const std::string_view field = fieldAt(i);
        if (field.empty())
            continue;
        std::size_t start = runs[runOf[i]].front();
        const auto comesBelow = [&](const auto& other) {
            return other.second > start && (isWithin(field, other.first) || isWithin(other.first, field));
        };
        if (lastEvents[field] == i && std::ranges::any_of(latestStarts, comesBelow)) {
            std::erase(runs[runOf[i]], i);
            runs.push_back({i});
            start = i;
        }
        latestStarts[field] = std::max(latestStarts[field], start);
    }
    std::ranges::sort(runs);
}

} // namespace

std::vector<StoryRun> foldStory(const Story& story)
{
    using enum StoryEvent::Kind;
    std::vector<StoryRun> runs;
    std::map<std::tuple<StoryEvent::Kind, std::string, std::string, std::string>, std::vector<std::size_t>> alike;
    const auto endLife = [&] {
        for (const auto& [key, some] : std::exchange(alike, {}))
            joinIfMany(runs, some);
    };
    std::map<std::string, std::size_t> lastToTouch; // By field.
    for (std::size_t i = 0; i < story.events.size(); ++i) {
        const StoryEvent& event = story.events[i];
        const StoryEvent* head = runs.empty() ? nullptr : &story.events[runs.back().front()];
        if (event.kind == Added && head && head->kind == Spawned && head->position == event.position) {
            runs.back().push_back(i);
            continue;
        }
        if (event.kind == Spawned || event.kind == Destroyed) {
            endLife();
            runs.push_back({i});
            continue;
        }
        if (event.kind == Added || event.kind == Removed)
            std::erase_if(lastToTouch, [&](const auto& entry) { return entry.first.starts_with(event.field + '.'); });
        std::vector<std::size_t>& own = alike[{event.kind, event.field, event.author.text(), event.command}];
        const auto toucher = lastToTouch.find(event.field);
        if (own.empty() || (story.events[runs[own.back()].back()].frame + 1 < event.frame &&
                            (toucher == lastToTouch.end() || toucher->second != own.back()))) {
            own.push_back(runs.size());
            runs.emplace_back();
        }
        runs[own.back()].push_back(i);
        lastToTouch[event.field] = own.back();
    }
    endLife();
    std::erase(runs, StoryRun());
    endInTrueState(story, runs);
    return runs;
}

} // namespace orrery
