#pragma once

#include "ecs/query/Past.h"
#include "inspector/sdk/Catalog.h"

namespace orrery {

/// A copy of a world, before and after it ran a check's frames.
struct Trial {
    SnapshotPtr before;
    SnapshotPtr after;
    FrameTrace lastFrame = {};
    Past past = {}; ///< The frames that were run.
};

/// Measures one thing about a world, and says what is expected of it.
struct LessonCheck {
    std::function<Value(const Trial&)> measure; ///< Throws if the world lacks what it names.
    std::optional<Value> is;
    std::optional<Value> atLeast;
    std::optional<Value> atMost;
    std::string hint; ///< "{found}" stands for what was measured.

    std::uint32_t frames = 0;
    std::string query;      ///< The one that it measures, if any,
    std::string savedQuery; ///< or its name.

    /// Takes the place of the world's own: a list as in a world file, or "start" for the lesson's.
    std::optional<Value> entities;
};

/// Throws PathError.
LessonCheck parseLessonCheck(Value entry);

/// Empty if the world passes; otherwise the hint. It runs only on copies, and so on any thread.
std::string hintAfter(const LessonCheck& check, const Catalog& catalog, const SnapshotPtr& world,
                      const std::string& startJson, const std::stop_token& stop = {});

} // namespace orrery
