#pragma once

#include "inspector/panels/viewport/ScenePainter.h"
#include "inspector/sdk/Moment.h"

#include <set>

namespace orrery {

/// What the work on a picture needs of the GUI thread.
struct PictureOrder {
    Moment moment;
    SceneSettings settings;
    std::span<const Placement> declared;
    std::vector<Layer> found; ///< Empty to look again.
    std::shared_ptr<const Scene> known;
    SceneLook look;
    std::vector<std::string> hiddenSystems;
    Entity followed;
    bool mustFit = false;
    std::optional<View> view;
    std::optional<std::string> formerKind; ///< Of the world before, while this one has had no picture.
};

struct PictureOutcome {
    std::shared_ptr<const Picture> picture;
    std::vector<Layer> found;
    std::set<std::string> drawingSystems;
    std::vector<Bounds> fitted;
    Bounds stage;     ///< Where a world that takes input is played: the largest box that it draws.
    std::string kind; ///< A view that the user has chosen also suits the next world, if that is of the same kind.
    bool hasFollowed = false;
    bool dropsView = false;
};

/// Finds the layers, builds the scene, aims the camera and paints. For any thread.
PictureOutcome fulfil(PictureOrder order, const std::stop_token& stop);

} // namespace orrery
