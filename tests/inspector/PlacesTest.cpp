#include "tests/support/ViewportDriver.h"

namespace orrery::test {
namespace {

/// Where the viewport puts entities, and how dragging moves them.
class PlacesTest : public QObject {
    Q_OBJECT

    static constexpr const char* quarterAboutY = "0.0, 0.70710678, 0.0, 0.70710678";

    static QString bevyEntity(int key, const char* name, int parent, const char* at,
                              const char* turn = "0.0, 0.0, 0.0, 1.0", const char* scale = "1.0, 1.0, 1.0",
                              const QString& more = {})
    {
        const QString link = parent == 0 ? "" : QString(R"("bevy_ecs::hierarchy::ChildOf": (%1),)").arg(parent);
        const QString transform =
            QString(
                R"("bevy_transform::components::transform::Transform": (translation: (%1), rotation: (%2), scale: (%3)),)")
                .arg(at, turn, scale);
        return QString(R"(%1: (components: {"bevy_ecs::name::Name": "%2", %3 %4 %5}),)")
            .arg(key)
            .arg(name, link, *at == '\0' ? "" : transform, more);
    }
    static QString globalAt(const char* at)
    {
        return QString(R"("bevy_transform::components::global_transform::GlobalTransform":
            ((2.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 2.0, %1)),)")
            .arg(at);
    }
    static void openBevy(WindowDriver& ui, const QString& entities)
    {
        ui.open(writeFile(ui.scratchFile("level.scn.ron"), ("(resources: {}, entities: {" + entities + "})").toUtf8()));
        if (!ui.all<QMessageBox>().isEmpty())
            ui.answer(QMessageBox::Ok);
    }
    static void openCharacter(WindowDriver& ui)
    {
        const char* cube = R"("game::Cuboid": (half_size: (0.25, 0.25, 0.25)),)";
        openBevy(ui, bevyEntity(1, "body", 0, "10.0, 0.0, 5.0", quarterAboutY, "2.0, 2.0, 2.0", cube) +
                         bevyEntity(2, "arm", 1, "1.0, 1.0, 0.0", quarterAboutY, "1.0, 1.0, 1.0", cube) +
                         bevyEntity(3, "hand", 2, "1.0, 0.0, 0.0", "0.0, 0.0, 0.0, 1.0", "1.0, 1.0, 1.0", cube));
    }
    static QString localOf(const WindowDriver& ui, const char* name)
    {
        return spelled(
            FieldReader(ui.world(), "Transform.translation").numbersAt(findEntity(ui.world(), name).index).vector());
    }

private Q_SLOTS:
    void transformsComposeThroughTheParents()
    {
        ViewportDriver ui;
        openCharacter(ui);
        QCOMPARE(ui.placeOf("arm"), "10 2 3");
        QCOMPARE(ui.extentOf("hand"), "box 1 1 1 at 8 2 3");
        QCOMPARE(ui.buttonText("placeButton"), "Transform.translation…");
        QCOMPARE(ui.buttonText("viewButton"), "3D");
    }

    void aMissingParentLeavesTheEnginesOwnPlace()
    {
        ViewportDriver ui;
        const char* straight = "0.0, 0.0, 0.0, 1.0";
        const char* one = "1.0, 1.0, 1.0";
        openBevy(ui, bevyEntity(1, "orphan", 99, "1.0, 0.0, 0.0", straight, one, globalAt("7.0, 8.0, 0.0")) +
                         bevyEntity(2, "its child", 1, "1.0, 0.0, 0.0") + bevyEntity(3, "lost", 98, "-3.0, 0.0, 0.0") +
                         bevyEntity(4, "bare", 0, "") +
                         bevyEntity(5, "stranded", 4, "1.0, 0.0, 0.0", straight, one, globalAt("0.0, 4.0, 0.0")));
        QCOMPARE((QStringList{ui.placeOf("orphan"), ui.placeOf("its child"), ui.placeOf("lost"), ui.placeOf("bare"),
                              ui.placeOf("stranded")}),
                 (QStringList{"7 8 0", "9 8 0", "-3 0 0", "nowhere", "0 4 0"}));
        ui.chooseLooks({Placement{.position = {"Transform.scale"}, .space = Placement::Space::Parent}});
        QCOMPARE(ui.placeOf("orphan"), "1 1 1");
        ui.chooseLooks({});
        const double way = 40 / ui.view().camera().zoom;
        ui.drag(ui.pixelOf({7, 8, 0}), {-40, 0});
        QCOMPARE(ui.placeOf("orphan"), spelled({7 - way, 8, 0}));
        QCOMPARE(localOf(ui, "orphan"), spelled({1 - (way / 2), 0, 0}));
    }

    void aCycleAndALongChainDoNoHarm()
    {
        QString entities;
        constexpr int length = 30'000;
        const auto add = [&entities](int id, int parent) {
            entities +=
                QString(
                    R"({"id": %1, "name": "n%1", "components": {"Local": {"pos": {"x": 1, "y": 0}, "parent": %2}}},)")
                    .arg(id)
                    .arg(parent);
        };
        for (int id = 1; id <= length; ++id)
            add(id, id == length ? length - 1 : id + 1);
        add(length + 1, length + 1);
        entities.chop(1);
        ViewportDriver ui;
        ui.stopTestingModels();
        ui.openText(R"({"orrery": 1, "components": [{"name": "Local", "fields": [{"name": "parent", "type": "entity"},
            {"name": "pos", "type": "struct", "fields": [{"name": "x", "type": "f32"}, {"name": "y", "type": "f32"}]}]}],
            "entities": [)" +
                    entities + "]}");
        QCOMPARE((QStringList{ui.placeOf("n30000"), ui.placeOf("n29999"), ui.placeOf("n29998"), ui.placeOf("n30001"),
                              ui.placeOf("n1")}),
                 (QStringList{"1 0 0", "1 0 0", "2 0 0", "1 0 0", "29999 0 0"}));
        QCOMPARE(ui.buttonText("placeButton"), "Local.pos (guessed)…");
    }

    void ourOwnPositionsStayAbsolute()
    {
        ViewportDriver ui;
        ui.openText(R"({"orrery": 1, "entities": [{"id": 1, "components": {"Position": {"x": 100, "y": 100}}},
            {"id": 2, "name": "child", "parent": 1, "components": {"Position": {"x": 1, "y": 2}}}]})");
        QCOMPARE(ui.placeOf("child"), "1 2 0");
        QCOMPARE(ui.buttonText("placeButton") + ui.buttonText("viewButton"), "Position…2D");
        QCOMPARE_GT(ui.pixelOf({0, 100, 0}).y(), ui.pixelOf({0, 0, 0}).y());
    }

    void theHubModulesPassOverAncestorsWithoutAPosition()
    {
        ViewportDriver ui;
        ui.openText(QString(R"({"results": [
            {"name": "Box", "parent": "flecs.components.geometry", "id": 9, "pairs": {"flecs.core.OnInstantiate": "flecs.core.Inherit"},
             "components": {"flecs.core.Component": {"size": 12, "alignment": 4}}},
            {"name": "Crate", "id": 1, "tags": ["flecs.core.Prefab"], "components": {"@Position3": {"x": 0, "y": 0, "z": 0},
                "flecs.components.geometry.Box": {"width": 1, "height": 2, "depth": 3}}},
            {"name": "turret", "id": 2, "components": {"@Position3": {"x": 10, "y": 0, "z": 20},
                "@Rotation3": {"x": 1.5707963, "y": 1.5707963, "z": 0}}},
            {"name": "group", "parent": "turret", "id": 3},
            {"name": "load", "parent": "turret.group", "id": 4, "pairs": {"flecs.core.IsA": "Crate"},
             "components": {"@Position3": {"x": 5, "y": 0, "z": 0}}}]})")
                        .replace("@", "flecs.components.transform."));
        QCOMPARE(ui.extentOf("load"), "box 3 1 2 at 10 5 20");
        QCOMPARE(ui.placeOf("Crate"), "nowhere");
        QCOMPARE(ui.legend(), "Shapes: Box");
    }

    void aChildsNumbersTellWhetherTheyAreAnOffset_data()
    {
        QTest::addColumn<int>("x");
        QTest::addColumn<QString>("place");
        QTest::newRow("near zero") << 3 << "103 0 0";
        QTest::newRow("near the parent") << 98 << "98 0 0";
    }
    void aChildsNumbersTellWhetherTheyAreAnOffset()
    {
        QFETCH(const int, x);
        ViewportDriver ui;
        ui.openText(QString(R"({"results": [{"name": "ship", "id": 1, "components": {"game.Pos": {"x": 100, "y": 0}}},
            {"name": "gun", "parent": "ship", "id": 2, "components": {"game.Pos": {"x": %1, "y": 0}}}]})")
                        .arg(x));
        QTEST(ui.placeOf("gun"), "place");
        QCOMPARE(ui.buttonText("placeButton"), "Pos (guessed)…");
    }

    void aYawInDegreesTurnsAboutTheUpAxis()
    {
        ViewportDriver ui;
        ui.openText(R"({"results": [
            {"name": "tank", "id": 1, "components": {"Xform": {"pos": {"x": 50, "y": 0, "z": 40}, "yaw": 90}}},
            {"name": "gun", "parent": "tank", "id": 2, "components": {"Xform": {"pos": {"x": 2, "y": 1, "z": 0}, "yaw": 0}}}]})");
        QCOMPARE(ui.placeOf("gun"), "50 1 38");
    }

    void theCorpusHasWholeCharacters()
    {
        ViewportDriver ui;
        for (const auto& [file, count] : {std::pair("modal_editor-childof-a", 12U), {"space_editor-level_test", 3U}}) {
            ui.open(corpusFile(QString("bevy/%1.scn.ron").arg(file)));
            Placer placer(ui.world(), ui.scene().settings.layers);
            const RowSet parts = placer.children();
            QCOMPARE_GE(parts.count(), count);
            for (const Entity part : parts.entities(ui.world())) {
                const glm::dvec3 local =
                    FieldReader(ui.world(), "Transform.translation").numbersAt(part.index).vector();
                const glm::dmat4 parent = placer.placeOf(placer.parentOf(part.index).index).value_or(glm::dmat4(0));
                QCOMPARE(spelled(placer.positionOf(part).value_or(glm::dvec3(NAN))),
                         spelled(parent * glm::dvec4(local, 1)));
            }
        }
    }

    void draggingAChildWritesItsLocalValue()
    {
        ViewportDriver ui;
        openCharacter(ui);
        ui.pressInView(Qt::Key_Y);
        ui.click(ui.view(), ui.pixelOf({8, 2, 3}));
        QCOMPARE(ui.world().nameOf(ui.debugger().current()), "hand");
        const double way = 30 / ui.view().camera().zoom;
        ui.drag(ui.pixelOf({8, 2, 3}), {30, 0});
        QCOMPARE(ui.placeOf("hand"), spelled({8 + way, 2, 3}));
        QCOMPARE(localOf(ui, "hand"), spelled({1 - (way / 2), 0, 0}));
    }

    void inThreeDimensionsADragOrbitsUntilSomethingIsSelected()
    {
        ViewportDriver ui;
        openCharacter(ui);
        const QPoint before = ui.pixelOf({8, 2, 3});
        ui.drag(before, {40, 10});
        QCOMPARE_NE(ui.pixelOf({8, 2, 3}), before);
        QVERIFY(!ui.window().isWindowModified() && ui.selection().isEmpty());

        ui.click(ui.view(), ui.pixelOf({10, 0, 5}));
        const QPoint hand = ui.pixelOf({8, 2, 3});
        ui.drag(hand, {25, -15});
        QCOMPARE(localOf(ui, "hand"), "1 0 0");
        const glm::dvec3 moved = ui.solidOf("hand")->centre;
        QCOMPARE(ui.pixelOf(moved), hand + QPoint(25, -15));
        QCOMPARE(spelled({0, moved.y, 0}), "0 2 0");

        ui.drag(ui.pixelOf(moved), {0, -20}, Qt::ShiftModifier);
        const glm::dvec3 lifted = ui.solidOf("hand")->centre;
        QCOMPARE(ui.pixelOf(lifted), hand + QPoint(25, -35));
        QCOMPARE(spelled({lifted.x, 0, lifted.z}), spelled({moved.x, 0, moved.z}));
    }

    void theNearerSolidIsSeenAndPicked()
    {
        ViewportDriver ui;
        openCharacter(ui);
        ui.pressInView(Qt::Key_X);
        ui.click(ui.view(), ui.pixelOf({8, 2, 3}));
        QCOMPARE(ui.world().nameOf(ui.debugger().current()), "arm");
        ui.pressInView(Qt::Key_3);
        ui.drag({5, 60}, {272, -76});
        ui.click(ui.view(), ui.pixelOf({8, 2, 3}));
        QCOMPARE(ui.world().nameOf(ui.debugger().current()), "hand");
    }

    void aSpritesZOnlyOrdersTheLayers()
    {
        ViewportDriver ui;
        const auto sprite = [](int key, const char* name, const char* at, const char* size, const char* color) {
            return bevyEntity(
                key, name, 0, at, "0.0, 0.0, 0.0, 1.0", "1.0, 1.0, 1.0",
                QString(R"("bevy_sprite::sprite::Sprite": (color: Srgba((%1, alpha: 1.0)), custom_size: Some((%2))),)")
                    .arg(color, size));
        };
        openBevy(ui, sprite(1, "under", "0.0, 0.0, 0.0", "20.0, 20.0", "red: 1.0, green: 0.0, blue: 0.0") +
                         sprite(2, "over", "20.0, 0.0, 900.0", "40.0, 30.0", "red: 0.0, green: 0.0, blue: 1.0"));
        QCOMPARE(ui.buttonText("viewButton"), "2D");
        QCOMPARE(ui.colorAt(ui.pixelOf({5, -5, 0})), QColor(Qt::blue));
        QCOMPARE(ui.colorAt(ui.pixelOf({-5, -5, 0})), QColor(Qt::red));
        QCOMPARE_LT(ui.pixelOf({0, 10, 0}).y(), ui.pixelOf({0, 0, 0}).y());
    }

    void aCorrectionKeepsThePluginsShapes()
    {
        ViewportDriver ui;
        ui.open(corpusFile("bevy/jam3-parents.scn.ron"));
        ui.chooseLooks({Placement{{"Transform.translation"}}});
        QCOMPARE(ui.legend(), "Shapes: Aabb");
    }

    void aFogDoesNotHideTheLevel()
    {
        ViewportDriver ui;
        ui.open(corpusFile("bevy/modal_editor-childof-a.scn.ron"));
        QCOMPARE(ui.scene().shells.size(), 1U);
        QCOMPARE(ui.scene().shells.front().index, findEntity(ui.world(), "Fog Volume 1").index);
        const QPoint head = ui.pixelOf({-5.36, 2.5, -0.3});
        ui.click(ui.view(), head);
        QCOMPARE(ui.world().nameOf(ui.debugger().current()), "Sphere 1");
        QTest::mouseDClick(&ui.view(), Qt::LeftButton, {}, head);
        QCOMPARE(ui.world().nameOf(ui.debugger().current()), "dude");
    }

    void aVastGroundDoesNotShrinkTheLevel()
    {
        QString entities = bevyEntity(20, "ground", 0, "0.0, -1.0, 0.0", "0.0, 0.0, 0.0, 1.0", "900.0, 1.0, 900.0");
        for (int key = 1; key < 10; ++key)
            entities += bevyEntity(key, "post", 0, qPrintable(QString("%1.0, 0.0, %1.0").arg(key)),
                                   "0.0, 0.0, 0.0, 1.0", "1.0, 2.0, 1.0");
        ViewportDriver ui;
        openBevy(ui, entities);
        QCOMPARE(spelled(ui.scene().bounds.high), "9.5 1 9.5");
        QCOMPARE(ui.legend(), "Shapes guessed from scale");
    }
};

ORRERY_SUITE(PlacesTest)

} // namespace
} // namespace orrery::test

#include "PlacesTest.moc"
