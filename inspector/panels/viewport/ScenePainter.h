#pragma once

#include "inspector/panels/viewport/SceneLook.h"
#include "inspector/panels/viewport/SolidRaster.h"

namespace orrery {

/// A scene as one camera saw it.
struct Picture {
    std::shared_ptr<const Scene> scene;
    SceneLook look;
    QImage image;
    Legend legend;
    std::optional<SolidRaster> solids;
    std::size_t inView = 0;
    std::vector<QRectF> takenByAxes = {};
    std::vector<QRectF> taken = {}; ///< By labels too.
    QRectF pointer = {};            ///< Where it points to the current entity, if that is out of view.

    struct Hit {
        Entity entity;
        bool isPoint = false;
    };
    /// What is seen at a pixel, or near it.
    [[nodiscard]] std::optional<Hit> pick(QPointF pixel) const;
};

/// Draws into an image, so that it can run off the GUI thread. The more points are in view, the simpler each gets.
Picture paintScene(std::shared_ptr<const Scene> scene, SceneLook look, const std::stop_token& stop = {});

} // namespace orrery
