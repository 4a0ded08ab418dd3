#include "inspector/panels/viewport/SceneLook.h"

#include "inspector/widgets/Appearance.h"

#include <QGuiApplication>
#include <QPalette>

namespace orrery {

SceneTheme SceneTheme::current()
{
    const QPalette palette = QGuiApplication::palette();
    const QRgb base = palette.color(QPalette::Base).rgb();
    const QRgb text = palette.color(QPalette::Text).rgb();
    const bool isDark = QColor(base).lightness() < 128;
    // A little off the base, so that a game's white or black things can be seen.
    const QRgb background = mixed(base, 0x5A6E8C, 14);
    return {background,   mixed(background, text, 18),  mixed(background, text, 64),
            mutedColor(), mixed(background, text, 220), QColor(isDark ? Qt::white : Qt::black),
            errorColor()};
}

QRgb SceneTheme::shade(QRgb color, Emphasis emphasis) const
{
    if (emphasis == Emphasis::Selected)
        return selection.rgb();
    return emphasis == Emphasis::Dimmed ? mixed(color, background.rgb(), 180) : color;
}

} // namespace orrery
