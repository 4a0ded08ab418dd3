#include "inspector/panels/viewport/Grid.h"
#include "tests/support/ViewportDriver.h"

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

private Q_SLOTS:
    void clickingPicksWithoutEditing()
    {
        ViewportDriver ui;
        ui.openText(scene);
        auto& view = ui.find<ViewportPanel>();
        ui.click(view, ui.pixelOf({100, 100, 0}) + QPoint(3, 3));
        ui.click(view, {230, 20}, Qt::ControlModifier);
        QCOMPARE(ui.selection(), "2,4");
        ui.click(view, ui.pixelOf({-60, 60, 0}));
        QCOMPARE(ui.selection(), "");
        QVERIFY(!ui.window().isWindowModified());
    }

    void aDragIsOneUndoEntry()
    {
        ViewportDriver ui;
        ui.openText(scene);
        const QString before = ui.bytes();
        const double zoom = ui.find<ViewportPanel>().camera().zoom;
        ui.drag(ui.pixelOf({13, 17, 0}), {60, -40});
        QCOMPARE(fieldOf(ui.world(), {3}, "Position.x"), Value(static_cast<float>(13 + (60 / zoom))));
        QCOMPARE(fieldOf(ui.world(), {3}, "Position.y"), Value(static_cast<float>(17 - (40 / zoom))));
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(ui.bytes(), before);
        QVERIFY(ui.debugger().status().undoText.isEmpty());
    }

    void panningAndZoomingLeaveScreenSpaceEntitiesInPlace()
    {
        ViewportDriver ui;
        ui.openText(scene);
        auto& view = ui.find<ViewportPanel>();
        const QPoint before = ui.pixelOf({13, 17, 0});
        ui.drag(ui.pixelOf({-60, 60, 0}), {30, 50});
        QCOMPARE(ui.pixelOf({13, 17, 0}), before + QPoint(30, 50));
        const double zoom = view.camera().zoom;
        const QPointF anchor = view.camera().toScreen({13, 17, 0});
        QWheelEvent wheel(anchor, anchor, {}, {0, 240}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&view, &wheel);
        ui.settle();
        QCOMPARE(view.camera().zoom, zoom * 1.44);
        QVERIFY(ui.contrastAt(before + QPoint(30, 50)) > 60);
        QVERIFY(ui.contrastAt({230, 20}) > 60);
        QVERIFY(ui.contrastAt(before) < 40);
    }

    void rotationTurnsTheMarker()
    {
        ViewportDriver ui;
        ui.openText(scene);
        const QPoint centre = ui.pixelOf({13, 17, 0});
        QVERIFY(ui.contrastAt(centre + QPoint(0, 2)) > 60);
        QVERIFY(ui.contrastAt(centre + QPoint(4, 0)) < 40);
    }

    void matchesStandOutFromTheRest()
    {
        ViewportDriver ui;
        ui.openText(scene);
        const auto contrast = [&ui](double coordinate) {
            return ui.contrastAt(ui.pixelOf({coordinate, coordinate, 0}));
        };
        QCOMPARE(contrast(100), contrast(-100));
        ui.replaceText("queryText", "Position where Position.x > 50");
        QVERIFY(contrast(100) > contrast(-100) + 50);
        QCOMPARE(ui.find<ViewportPanel>().scene()->nonFinite, 1U);
    }

    void namesAtOnePlaceAreStacked()
    {
        const auto topOfText = [](const char* secondName) {
            ViewportDriver ui;
            ui.openText(QByteArray(R"({"orrery": 1, "entities": [{"name": "MMM", "components": {"Position": {}}},
                {"name": "%1", "components": {"Position": {}}}]})")
                            .replace("%1", secondName));
            const QImage image = ui.find<ViewportPanel>().grab().toImage();
            const QPoint centre = ui.pixelOf({0, 0, 0});
            int top = 0;
            for (int up = 1; up < 60; ++up) {
                for (int x = -10; x <= 10; ++x)
                    top = ViewportDriver::contrastOf(image.pixelColor(centre + QPoint(x, -up))) > 100 ? up : top;
            }
            return top;
        };
        QCOMPARE_GT(topOfText("MMM"), topOfText("") + 8);
    }

    void thePictureFollowsTheTheme()
    {
        ViewportDriver ui;
        ui.openText(scene);
        const auto lightness = [&ui] {
            return ui.view().grab().toImage().pixelColor(ui.pixelOf({-63, 63, 0})).lightness();
        };
        ui.chooseFromMenuBar({"View", "Theme", "Dark"});
        QCOMPARE_LT(lightness(), 70);
        QCOMPARE_GT(ui.contrastAt(ui.pixelOf({100, 100, 0})), 60);
        ui.chooseFromMenuBar({"View", "Theme", "Light"});
        QCOMPARE_GT(lightness(), 200);
    }

    void aLabelLeavesTheAxesAndOtherLabelsAlone()
    {
        const ViewportDriver ui;
        SceneLook look{{}, SceneTheme::current(), 1, QFont(), {}};
        look.camera.size = {300, 200};
        QImage image(300, 200, QImage::Format_RGB32);
        image.fill(look.theme.background);
        QImage before;
        std::vector<QRectF> boxes;
        {
            Canvas canvas(image, look);
            paintAxes(canvas);
            before = image.copy();
            for (int y = 2; y < 200; y += 7) {
                for (const int x : {3, 150}) {
                    if (const std::optional<QRectF> box = canvas.label("A name", QPointF(x, y), 6, Qt::red))
                        boxes.push_back(*box);
                }
            }
        }
        QCOMPARE_GT(boxes.size(), 10U);
        for (const QRectF& box : boxes) {
            QCOMPARE(std::ranges::count_if(boxes, [&box](const QRectF& other) { return other.intersects(box); }), 1);
            QImage blank(box.toRect().size(), QImage::Format_RGB32);
            blank.fill(look.theme.background);
            QCOMPARE(before.copy(box.toRect()), blank);
        }
    }

    void anArrowLeadsToASelectedEntityThatIsOutOfView()
    {
        ViewportDriver ui;
        ui.openText(scene);
        ui.click(ui.view(), ui.pixelOf({100, 100, 0}));
        QVERIFY(ui.view().picture()->pointer.isNull());
        ui.drag(ui.pixelOf({-60, 60, 0}), {3000, 0});
        const QRectF pointer = ui.view().picture()->pointer;
        QCOMPARE_GT(pointer.center().x(), ui.view().width() * 0.75);
        ui.click(ui.view(), pointer.center().toPoint());
        QCOMPARE(spelled(ui.view().camera().centre), "100 100 0");
        QCOMPARE(ui.selection(), "2");
    }
};

ORRERY_SUITE(ViewportTest)

} // namespace
} // namespace orrery::test

#include "ViewportTest.moc"
