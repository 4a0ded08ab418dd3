#pragma once

#include "inspector/analysis/causes/OpenInput.h"

namespace orrery {

/// What has made entities start or stop matching a query between two moments. With an entity, only of that one, and
/// not its spawn.
std::vector<OpenInput> matchChanges(const RecordedMoment& earlier, const RecordedMoment& now, const std::string& query,
                                    Entity only);

} // namespace orrery
