#pragma once

#include "ecs/world/MomentStore.h"

#include <filesystem>

namespace orrery {

/// Writes to files in the folder, on a thread of its own. They lose their names as soon as they are open, so no other
/// program finds them, and the system frees them when the process ends, however it does.
std::shared_ptr<MomentStore> makeDiskStore(std::filesystem::path folder);

} // namespace orrery
