#pragma once

#include "ecs/world/RecordedMoment.h"
#include "inspector/panels/viewport/Camera.h"
#include "inspector/sdk/Selection.h"

#include <QColor>
#include <QFont>
#include <QRectF>

namespace orrery {

/// Each wins over those before it where entities share a pixel.
enum class Emphasis : std::uint8_t { Dimmed, Plain, Selected };

struct SceneTheme {
    QColor background;
    QColor grid;
    QColor axis;
    QColor muted;
    QColor text;
    QColor selection;
    QColor alarm;

    /// That of the application now. For the GUI thread.
    static SceneTheme current();

    [[nodiscard]] bool isDark() const { return background.lightness() < 128; }
    [[nodiscard]] QRgb shade(QRgb color, Emphasis emphasis) const;
};

/// From the first colour to the second, in 256ths.
inline QRgb mixed(QRgb from, QRgb to, std::uint32_t share)
{
    const auto mix = [&](std::uint32_t mask) {
        return ((((from & mask) * (256 - share)) + ((to & mask) * share)) >> 8U) & mask;
    };
    return 0xFF000000 | mix(0xFF00FF) | mix(0x00FF00);
}

/// All that a picture depends on, besides its scene.
struct SceneLook {
    Camera camera;
    SceneTheme theme;
    double pixelRatio = 1;
    QFont font;
    SelectionPtr selection;
    double scale = 1;    ///< Of marks and lines.
    QRectF covered = {}; ///< By buttons.
    bool hasLegend = true;
    Qt::Corner legendCorner = Qt::BottomRightCorner;
    MomentPtr earlier = {};              ///< To show movement since. Null for none.
    std::vector<DebugShape> shapes = {}; ///< What the systems have drawn in this frame.
};

} // namespace orrery
