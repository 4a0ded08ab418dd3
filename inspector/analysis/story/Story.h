#pragma once

#include "inspector/analysis/story/Death.h"

namespace orrery {

/// One thing that happened to an entity.
struct StoryEvent {
    enum class Kind : std::uint8_t { Spawned, Added, Changed, Removed, Destroyed, Dropped };

    Kind kind = Kind::Changed;
    std::uint64_t position = 0;
    std::uint64_t frame = 0;
    std::uint64_t sinceFrame = 0; ///< Of the moment kept before.
    Author author = {};
    std::string field = {}; ///< As a query spells it: a component, or for a change one of its fields.
    std::optional<Value> before = {};
    std::optional<Value> after = {}; ///< For a dropped add, what it would have added.
    /// What was dropped: "add", "remove" or "destroy". Of a command that no moment holds, what its failure said.
    std::string command = {};
};

/// All that happened to one entity.
struct Story {
    Entity entity;
    bool isThereAtFirst = false;
    std::vector<StoryEvent> events = {}; ///< Oldest first. A spawn is followed by the components that came with it.
    std::vector<Death> deaths = {};      ///< There may be several, since a restore or an undo brings it back.
    std::vector<std::string> unseenTypes = {}; ///< Those of its components whose values are not recorded.

    /// Null for an event of another kind, and for an entity that lived only between two moments.
    [[nodiscard]] const Death* deathAt(const StoryEvent& event) const;
    /// The event that destroyed an entity which lived only between two moments. Otherwise null.
    [[nodiscard]] const StoryEvent* briefEnd() const;
};

/// Before `Timeline::firstUnbroken`, events may be missing. `progress` hears what share has been searched.
Story storyOf(const Timeline& timeline, Entity entity, const std::stop_token& stop = {},
              const std::function<void(double)>& progress = {});

/// For one that is dead by the end: what follows "it was".
QString storyEndText(const Timeline& timeline, const Story& story);

/// "spawned", "added" and so on.
std::string_view storyKindName(StoryEvent::Kind kind);

/// "3", or for several "3 to 40".
QString storyFramesText(const StoryEvent& first, const StoryEvent& last);
/// "changed Position.x, 38 times", "dropped: remove Shield".
QString storyEventText(const StoryEvent& event, std::size_t count = 1);

} // namespace orrery
