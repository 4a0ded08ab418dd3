#pragma once

#include "inspector/lessons/Checks.h"

namespace orrery {

/// Runs the check's frames on a copy of the world, with its entities, resources and input. Throws what fails.
Trial trialFor(const LessonCheck& check, const Catalog& catalog, const SnapshotPtr& world, const std::string& startJson,
               const std::stop_token& stop);

} // namespace orrery
