#pragma once

namespace orrery {
class Registry;
} // namespace orrery

namespace arena {

void addScenes(orrery::Registry& registry);

} // namespace arena
