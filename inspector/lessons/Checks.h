#pragma once

#include "inspector/analysis/input/InputState.h"
#include "inspector/lessons/Measures.h"
#include "inspector/sdk/Catalog.h"

namespace orrery {

/// Measures one thing about a world, and says what is expected of it.
struct LessonCheck {
    Measure measure;
    std::optional<Value> is;
    std::optional<Value> atLeast;
    std::optional<Value> atMost;
    std::string hint; ///< "{found}" stands for what was measured.

    std::uint32_t frames = 0;
    std::string query;      ///< The one that it measures, if any,
    std::string savedQuery; ///< or its name.

    /// Takes the place of the world's own: a list as in a world file, or "start" for the lesson's.
    std::optional<Value> entities;
    std::optional<Value> resources = {};  ///< By name. With it, all else in the resources gets its default.
    std::optional<InputState> input = {}; ///< Held in all the frames, and pressed in the first.

    bool isTeacherOnly = false; ///< An assignment leaves it out.

    /// Whether playing the world cannot change its result.
    [[nodiscard]] bool testsOnlyProgram() const { return entities && resources; }
};

/// A world that a check cannot run to its end.
class EndlessWorld : public Error {
public:
    using Error::Error;
};

/// Throws PathError.
LessonCheck parseLessonCheck(Value entry);

/// Empty if the world passes; otherwise the hint. It runs only on copies, and so on any thread.
/// Throws EndlessWorld.
std::string hintAfter(const LessonCheck& check, const Catalog& catalog, const SnapshotPtr& world,
                      const std::string& startJson, const std::stop_token& stop = {});

} // namespace orrery
