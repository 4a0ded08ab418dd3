#pragma once

#include "ecs/world/FrozenView.h"
#include "inspector/sdk/Placement.h"

namespace orrery {

/// One way in which a world places entities. It names only fields that the world has.
struct Layer {
    enum class Source : std::uint8_t { Engine, Guess, User };

    Placement placement;
    Source source = Source::Engine;
    bool isSettled = true; ///< False for a guess that had too little to go by.

    friend bool operator==(const Layer&, const Layer&) = default;
};

/// What the plugins declare and the components called Position, or else a guess. Those in use come first, and an
/// entity belongs to the first that places it.
std::vector<Layer> layersOf(const FrozenView& world, std::span<const Placement> declared);

/// The user's placement, with all that the first of those found says besides. Those, if the world lacks its position.
std::vector<Layer> correctedLayers(const Schema& schema, const std::vector<Layer>& found, Placement chosen);

} // namespace orrery
