#include "inspector/panels/viewport/ScenePainter.h"
#include "inspector/panels/viewport/ViewportPanel.h"
#include "tests/support/WindowDriver.h"

namespace orrery::test {
namespace {

class ViewportTest : public QObject {
    Q_OBJECT

    static constexpr const char* scene = R"({"orrery": 1, "entities": [
        {"id": 1, "components": {"Position": {"x": -100, "y": -100}}},
        {"id": 2, "components": {"Position": {"x": 100, "y": 100}}},
        {"id": 3, "components": {"Position": {"x": 13, "y": 17}, "Rotation": {"angle": 1.5708}}},
        {"id": 4, "components": {"Position": {"x": 230, "y": 20}, "ScreenSpace": {}}},
        {"id": 5, "components": {"Position": {"x": "NaN"}}}]})";

    static void drag(const WindowDriver& ui, QPoint from, QPoint by)
    {
        auto& view = ui.find<ViewportPanel>();
        QTest::mousePress(&view, Qt::LeftButton, {}, from);
        for (const QPoint point : {from + (by / 2), from + by}) {
            QMouseEvent move(QEvent::MouseMove, point, point, Qt::NoButton, Qt::LeftButton, {});
            QCoreApplication::sendEvent(&view, &move);
            ui.settle();
        }
        QTest::mouseRelease(&view, Qt::LeftButton, {}, from + by);
        ui.settle();
    }

    static QPoint pixelOf(const WindowDriver& ui, QPointF point)
    {
        return ui.find<ViewportPanel>().camera().toScreen(point).toPoint();
    }
    static int brightnessAt(const WindowDriver& ui, QPoint pixel)
    {
        return ui.find<ViewportPanel>().grab().toImage().pixelColor(pixel).value();
    }

private Q_SLOTS:
    void aFlecsModulesPositionsAreSeenFromAbove()
    {
        WindowDriver ui;
        ui.openText(R"({"results": [
            {"name": "Hp", "id": 1, "components": {"flecs.core.Component": {"size": 8, "alignment": 4}}},
            {"name": "near", "id": 2, "components": {"flecs.components.transform.Position3": {"x": 1, "y": 0, "z": 2}}},
            {"name": "far", "id": 3, "components": {"flecs.components.transform.Position3": {"x": 30, "y": 1, "z": 40}}}]})");
        QCOMPARE(vectorFields(ui.world()).size(), 1U);
        ui.click(ui.find<ViewportPanel>(), pixelOf(ui, {30, 40}));
        QCOMPARE(ui.selection(), "3");
    }

    void clickingPicksWithoutEditing()
    {
        WindowDriver ui;
        ui.openText(scene);
        auto& view = ui.find<ViewportPanel>();
        ui.click(view, pixelOf(ui, {100, 100}) + QPoint(3, 3));
        ui.click(view, {230, 20}, Qt::ControlModifier);
        QCOMPARE(ui.selection(), "2,4");
        ui.click(view, pixelOf(ui, {-60, 60}));
        QCOMPARE(ui.selection(), "");
        QVERIFY(!ui.window().isWindowModified());
    }

    void aDragIsOneUndoEntry()
    {
        WindowDriver ui;
        ui.openText(scene);
        const QString before = ui.bytes();
        const double zoom = ui.find<ViewportPanel>().camera().zoom;
        drag(ui, pixelOf(ui, {13, 17}), {60, -40});
        QCOMPARE(fieldOf(ui.world(), {3}, "Position.x"), Value(static_cast<float>(13 + (60 / zoom))));
        QCOMPARE(fieldOf(ui.world(), {3}, "Position.y"), Value(static_cast<float>(17 - (40 / zoom))));
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(ui.bytes(), before);
        QVERIFY(ui.debugger().status().undoText.isEmpty());
    }

    void panningAndZoomingLeaveScreenSpaceEntitiesInPlace()
    {
        WindowDriver ui;
        ui.openText(scene);
        auto& view = ui.find<ViewportPanel>();
        const QPoint before = pixelOf(ui, {13, 17});
        drag(ui, pixelOf(ui, {-60, 60}), {30, 50});
        QCOMPARE(pixelOf(ui, {13, 17}), before + QPoint(30, 50));
        const double zoom = view.camera().zoom;
        const QPointF anchor = view.camera().toScreen({13, 17});
        QWheelEvent wheel(anchor, anchor, {}, {0, 240}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&view, &wheel);
        ui.settle();
        QCOMPARE(view.camera().zoom, zoom * 1.44);
        QVERIFY(brightnessAt(ui, before + QPoint(30, 50)) > 150);
        QVERIFY(brightnessAt(ui, {230, 20}) > 150);
        QVERIFY(brightnessAt(ui, before) < 100);
    }

    void rotationTurnsTheMarker()
    {
        WindowDriver ui;
        ui.openText(scene);
        const QPoint centre = pixelOf(ui, {13, 17});
        QVERIFY(brightnessAt(ui, centre + QPoint(0, 2)) > 150);
        QVERIFY(brightnessAt(ui, centre + QPoint(4, 0)) < 100);
    }

    void matchesAreBrighterThanTheRest()
    {
        WindowDriver ui;
        ui.openText(scene);
        const auto brightness = [&ui](double coordinate) {
            return brightnessAt(ui, pixelOf(ui, {coordinate, coordinate}));
        };
        QCOMPARE(brightness(100), brightness(-100));
        ui.replaceText("queryText", "Position where Position.x > 50");
        QVERIFY(brightness(100) > brightness(-100) + 50);
        QCOMPARE(Scene::build(ui.debugger().moment().world, {}).nonFinite, 1U);
    }

    void namesAtOnePlaceAreStacked()
    {
        const auto topOfText = [](const char* secondName) {
            WindowDriver ui;
            ui.openText(QByteArray(R"({"orrery": 1, "entities": [{"name": "MMM", "components": {"Position": {}}},
                {"name": "%1", "components": {"Position": {}}}]})")
                            .replace("%1", secondName));
            const QImage image = ui.find<ViewportPanel>().grab().toImage();
            const QPoint centre = pixelOf(ui, {0, 0});
            int top = 0;
            for (int up = 1; up < 60; ++up) {
                for (int x = -10; x <= 10; ++x)
                    top = image.pixelColor(centre + QPoint(x, -up)).value() > 150 ? up : top;
            }
            return top;
        };
        QCOMPARE_GT(topOfText("MMM"), topOfText("") + 8);
    }
};

ORRERY_SUITE(ViewportTest)

} // namespace
} // namespace orrery::test

#include "ViewportTest.moc"
