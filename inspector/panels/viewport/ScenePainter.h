#pragma once

#include "inspector/panels/viewport/Scene.h"
#include "inspector/sdk/Selection.h"

#include <QFont>
#include <QImage>

namespace orrery {

struct SceneLook {
    Camera camera;
    double pixelRatio = 1;
    QFont font;
    SelectionPtr selection;
    double scale = 1; ///< Of marks and lines.
};

/// Draws into an image, so that it can run off the GUI thread. The more markers are in view, the simpler each gets.
QImage paintScene(const Scene& scene, const SceneLook& look);

QColor sceneBackground();

} // namespace orrery
