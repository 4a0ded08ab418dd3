#pragma once

#include "ecs/world/EntityNames.h"
#include "inspector/panels/viewport/Placer.h"
#include "inspector/panels/viewport/ViewDialog.h"
#include "inspector/panels/viewport/ViewportPanel.h"
#include "tests/support/WindowDriver.h"

#include <QToolButton>

namespace orrery::test {

/// "1 2.5 0", to three decimals.
inline QString spelled(const glm::dvec3& point)
{
    const auto rounded = [](double number) { return (std::round(number * 1000) / 1000) + 0.0; };
    return QString("%1 %2 %3").arg(rounded(point.x)).arg(rounded(point.y)).arg(rounded(point.z));
}

/// A window, with ways to work and to read its viewport.
class ViewportDriver : public WindowDriver {
public:
    [[nodiscard]] ViewportPanel& view() const { return find<ViewportPanel>("viewport"); }
    [[nodiscard]] const Scene& scene() const { return *view().scene(); }
    [[nodiscard]] QPoint pixelOf(const glm::dvec3& point) const { return view().camera().toScreen(point).toPoint(); }
    [[nodiscard]] QString buttonText(const QString& name) const { return find<QToolButton>(name).text().simplified(); }

    static int contrastOf(const QColor& color)
    {
        const QColor background = SceneTheme::current().background;
        return std::max({std::abs(color.red() - background.red()), std::abs(color.green() - background.green()),
                         std::abs(color.blue() - background.blue())});
    }
    [[nodiscard]] QColor colorAt(QPoint pixel) const { return view().grab().toImage().pixelColor(pixel); }
    [[nodiscard]] int contrastAt(QPoint pixel) const { return contrastOf(colorAt(pixel)); }

    [[nodiscard]] QString placeOf(const std::string& name) const
    {
        const Entity entity = findEntity(world(), name);
        const std::optional<glm::dvec3> place = Placer(world(), scene().settings.layers).positionOf(entity);
        return place && scene().rows.contains(entity.index) ? spelled(*place) : "nowhere";
    }

    /// Null for a point.
    [[nodiscard]] const Solid* solidOf(const std::string& name) const
    {
        const auto found = std::ranges::find(scene().solids, findEntity(world(), name).index, &Solid::index);
        return found == scene().solids.end() ? nullptr : &*found;
    }

    /// "box 2 1 4 at 0 0 0": its shape, its whole size along the world's axes, and its centre.
    [[nodiscard]] QString extentOf(const std::string& name) const
    {
        const Solid* solid = solidOf(name);
        if (!solid)
            return "point";
        const glm::dvec3 reach = glm::abs(solid->axes[0]) + glm::abs(solid->axes[1]) + glm::abs(solid->axes[2]);
        return QStringList{"", "box", "sphere", "cylinder", "capsule", "cone"}[static_cast<int>(solid->shape)] + ' ' +
               spelled(reach * 2.0) + " at " + spelled(solid->centre);
    }

    [[nodiscard]] QString legend() const
    {
        QStringList lines;
        for (const LegendLine& line : view().picture()->legend)
            lines << line.text;
        return lines.join(" | ");
    }

    /// As the dialog would, whose own boxes have their tests.
    void chooseLooks(const ViewChoice& choice) const
    {
        click(find<QToolButton>("placeButton"));
        Q_EMIT find<ViewDialog>().choiceChanged(choice);
        find<ViewDialog>().accept();
        settle();
    }

    void pressInView(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const
    {
        window().activateWindow();
        view().setFocus();
        settle();
        press(key, modifiers);
    }

    void drag(QPoint from, QPoint by, Qt::KeyboardModifiers modifiers = {}) const
    {
        QTest::mousePress(&view(), Qt::LeftButton, modifiers, from);
        for (const QPoint point : {from + (by / 2), from + by}) {
            QMouseEvent move(QEvent::MouseMove, point, point, Qt::NoButton, Qt::LeftButton, modifiers);
            QCoreApplication::sendEvent(&view(), &move);
            settle();
        }
        QTest::mouseRelease(&view(), Qt::LeftButton, modifiers, from + by);
        settle();
    }
};

} // namespace orrery::test
