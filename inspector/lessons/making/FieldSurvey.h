#pragma once

#include "ecs/world/Snapshot.h"

namespace orrery {

/// The entities that get a check of their own for one field.
inline constexpr std::size_t mostSamples = 3;

/// One field, with its holders in one world by whether they have another value in a second.
struct FieldSurvey {
    const TypeInfo* info = nullptr;
    FieldPath path;
    std::string text;
    std::vector<Entity> differing = {}; ///< A null one for a resource.
    std::vector<Entity> same = {};

    /// Null where it is missing. The type goes by its name, so any world will do.
    [[nodiscard]] Value in(const Snapshot& world, Entity entity) const;

    /// The part of a check that has this field under `key`, and names the entity.
    [[nodiscard]] Value ruleFor(const char* key, const Snapshot& world, Entity entity) const;
};

/// The fields that differ for some holder. A value that `other` lacks counts as the default there.
std::vector<FieldSurvey> surveyFields(const Snapshot& world, const Snapshot& other);

/// A few that every student's world will know by the same word: those with names first, and then those that `earlier`
/// had already.
std::vector<Entity> samplesAmong(std::vector<Entity> entities, const Snapshot& world, const Snapshot& earlier,
                                 std::size_t most = mostSamples);

/// As a check sees it: a reference is its entity's name.
Value asMeasured(const Snapshot& world, Value value);

} // namespace orrery
