#pragma once

#include <cstddef>

namespace orrery {
class Catalog;
class ViewportPanel;
} // namespace orrery

/// A world of jointed figures, seven levels deep, whose every box moves in every frame. Its transforms are Bevy's.
namespace orrery::bench {

inline constexpr std::size_t boxCount = 100'000;
inline constexpr const char* boxesWorld = ORRERY_SOURCE_DIR "/tests/bench/boxes.world.json";

/// Adds the plugin that `boxesWorld` names. Its first frame makes the boxes.
void addBoxesPlugin(Catalog& catalog);

/// Throws unless the viewport shows each of them as a box.
void requireAllBoxes(const ViewportPanel& viewport);

} // namespace orrery::bench
