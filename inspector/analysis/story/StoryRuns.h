#pragma once

#include "inspector/analysis/story/Story.h"

namespace orrery {

/// Positions in `Story::events`, ascending.
using StoryRun = std::vector<std::size_t>;

/// Puts together the events of one kind, field and author, for as long as they come in every frame or nothing else
/// touches that field, and all of them if that leaves many runs. A spawn takes in its components. Runs are in the order
/// of their first events. A field's last event stands alone where the last row about it would otherwise be an older
/// one.
std::vector<StoryRun> foldStory(const Story& story);

} // namespace orrery
