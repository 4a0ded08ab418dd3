#include "inspector/widgets/Appearance.h"
#include "tests/support/ViewportDriver.h"

namespace orrery::test {
namespace {

/// The shapes, colours and lines that the viewport gives entities.
class LooksTest : public QObject {
    Q_OBJECT

    static constexpr const char* squad = R"({"orrery": 1, "components": [
        {"name": "Unit", "fields": [{"name": "hp", "type": "f32"}, {"name": "range", "type": "f32"},
            {"name": "side", "type": "enum", "values": ["Us", "Them", "Nobody"]}, {"name": "foe", "type": "entity"},
            {"name": "call", "type": "string"}]},
        {"name": "Velocity", "fields": [{"name": "x", "type": "f32"}, {"name": "y", "type": "f32"}]}],
        "entities": [
        {"id": 1, "components": {"Position": {"x": -93, "y": -63}, "Velocity": {"x": 0, "y": 30},
            "Unit": {"hp": 10, "range": 8, "side": "Nobody", "foe": 2, "call": "<b>one</b>"}}},
        {"id": 2, "components": {"Position": {"x": 93, "y": -63}, "Unit": {"hp": 50.5, "range": 4, "side": "Us"}}},
        {"id": 3, "parent": 2, "components": {"Position": {"x": 93, "y": 63}}}]})";

    /// The most that any pixel near the point stands out.
    static int contrastNear(const ViewportDriver& ui, const glm::dvec3& point)
    {
        const QImage image = ui.view().grab().toImage();
        int most = 0;
        for (const QPoint step : {QPoint(0, 0), {-1, 0}, {0, -1}, {1, 0}, {0, 1}})
            most = std::max(most, ViewportDriver::contrastOf(image.pixelColor(ui.pixelOf(point) + step)));
        return most;
    }

private Q_SLOTS:
    void anExtentIsReadByItsNames_data()
    {
        QTest::addColumn<QString>("component");
        QTest::addColumn<QString>("extent");
        const auto add = [](const char* component, const char* extent) {
            QTest::newRow(component) << component << extent;
        };
        add(R"("g::Box": (x: 4.0, y: 1.0, z: 2.0))", "box 4 1 2 at 100 0 0");
        add(R"("g::Size": (width: 4.0, height: 1.0))", "box 4 1 0 at 100 0 0");
        add(R"("g::Aabb": (center: (0.0, 1.0, 0.0), half_extents: (1.0, 2.0, 3.0)))", "box 2 4 6 at 100 1 0");
        add(R"("g::Bounds": (min: (-1.0, 0.0, -1.0), max: (1.0, 3.0, 1.0)))", "box 2 3 2 at 100 1.5 0");
        add(R"("g::Bounds": (min: (99.0, 0.0), max: (101.0, 3.0)))", "box 2 3 0 at 100 1.5 0");
        add(R"("g::Radius": (3.0))", "sphere 6 6 6 at 100 0 0");
        add(R"("g::Asteroid": (mass: 9.0, radius: 2.0))", "sphere 4 4 4 at 100 0 0");
        add(R"("g::Collider": Ball(2.0))", "sphere 4 4 4 at 100 0 0");
        add(R"("g::Collider": Capsule(radius: 1.0, half_height: 2.0))", "capsule 2 6 2 at 100 0 0");
        add(R"("g::Collider": Primitive(pos: (0.0, 2.0, 0.0), primitive: Cuboid((x: 1.0, y: 4.0, z: 1.0))))",
            "box 1 4 1 at 100 2 0");
        add(R"("g::Mesh": Plane((size: 8.0, subdivisions: 0)))", "box 8 0 8 at 100 0 0");
        add(R"("g::PrimitiveMarker": (shape: Cylinder))", "cylinder 1 1 1 at 100 0 0");
        add(R"("g::Collider": FromMesh)", "point");
        add(R"("g::Orbit": (radius: 50.0))", "point");
        add(R"("g::PointLight": (radius: 5.0, range: 20.0))", "point");
        add(R"("g::Box": (x: NaN, y: 1.0, z: 2.0))", "point");
    }
    void anExtentIsReadByItsNames()
    {
        QFETCH(const QString, component);
        ViewportDriver ui;
        ui.open(writeFile(ui.scratchFile("one.scn.ron"),
                          QString(R"((resources: {}, entities: {1: (components: {"bevy_ecs::name::Name": "it", %1,
            "bevy_transform::components::transform::Transform": (translation: (100.0, 0.0, 0.0),
                rotation: (0.0, 0.0, 0.0, 1.0), scale: (1.0, 1.0, 1.0))})}))")
                              .arg(component)
                              .toUtf8()));
        QTEST(ui.extentOf("it"), "extent");
    }

    void aNumberGetsAScaleAndAnEnumItsOwnColours()
    {
        ViewportDriver ui;
        ui.openText(squad);
        const auto colors = [&ui] {
            return QList{ui.colorAt(ui.pixelOf({-93, -63, 0})), ui.colorAt(ui.pixelOf({93, -63, 0}))};
        };
        ui.chooseLooks({.colorField = "Unit.hp"});
        QCOMPARE(ui.legend(), "Colour: Unit.hp | 0 to 50.5 | the rest");
        QCOMPARE(colors(), (QList{QColor(rampColor(10 / 50.5)), QColor(rampColor(1))}));
        QCOMPARE_LT(ui.colorAt(ui.pixelOf({93, 63, 0})).hsvSaturation(), 40);
        ui.chooseLooks({.colorField = "Unit.side"});
        QCOMPARE(ui.legend(), "Colour: Unit.side | Nobody | Us | the rest");
        QCOMPARE(colors(), (QList{categoryColor(2), categoryColor(0)}));
    }

    void theLegendGivesWayToAnEntity()
    {
        ViewportDriver ui;
        ui.openText(squad);
        ui.chooseLooks({.colorField = "Unit.hp"});
        const QPoint corner = ui.view().rect().bottomRight() - QPoint(30, 35);
        ui.drag(ui.pixelOf({93, 63, 0}), corner - ui.pixelOf({93, 63, 0}));
        QCOMPARE_NE(ui.view().picture()->look.legendCorner, Qt::BottomRightCorner);
        QCOMPARE_GT(ui.contrastAt(corner), 70);
    }

    void aScaleOnlyWidens()
    {
        ViewportDriver ui;
        ui.openText(squad);
        ui.chooseLooks({.colorField = "Unit.hp"});
        ui.debugger().apply(edit::Destroy{{{2}}});
        ui.settle();
        QCOMPARE(ui.legend(), "Colour: Unit.hp | 0 to 50.5");
    }

    void aChosenFieldThatIsMissingIsNamed()
    {
        ViewportDriver ui;
        ui.openText(squad);
        ui.chooseLooks({.labelField = "Unit.rank"});
        QCOMPARE(ui.legend(), "Chosen, but not in this world: Unit.rank");
    }

    void fieldsGiveShapesAndSizes()
    {
        ViewportDriver ui;
        ui.openText(squad);
        ui.chooseLooks({.sizeField = "Unit.range"});
        QCOMPARE(ui.extentOf("1") + ", " + ui.extentOf("3"), "sphere 16 16 16 at -93 -63 0, point");
        ui.chooseLooks({.shapeField = "Unit.side", .sizeField = "Unit.hp", .sizeFactor = 2});
        QCOMPARE(ui.extentOf("1") + ", " + ui.extentOf("2"), "cone 20 20 20 at -93 -63 0, box 101 101 101 at 93 -63 0");
        QCOMPARE(ui.legend(), "Shape: Unit.side | cone: Nobody | box: Us | Size: Unit.hp × 2");
        ui.click(ui.view(), ui.pixelOf({60, -30, 0}));
        QCOMPARE(ui.selection(), "2");
    }

    void aShapeWithoutASizeIsNoSmallerThanAPoint()
    {
        ViewportDriver ui;
        ui.openText(squad);
        ui.chooseLooks({.shape = Figure::Box, .colorField = "Position.x"});
        QCOMPARE(ui.colorAt(ui.pixelOf({93, 63, 0}) + QPoint(4, 4)), QColor(rampColor(1)));
        QCOMPARE(ui.legend(), "Colour: Position.x | -93 to 93");
    }

    void referencesParentsAndVectorsAreDrawn()
    {
        ViewportDriver ui;
        ui.openText(squad);
        const auto drawn = [&ui] {
            return QList{contrastNear(ui, {13, -63, 0}) > 70, contrastNear(ui, {93, 13, 0}) > 70,
                         contrastNear(ui, {-93, -13, 0}) > 70};
        };
        QCOMPARE(drawn(), (QList{false, false, false}));
        ui.chooseLooks({.lineField = "Unit.foe"});
        QCOMPARE(drawn(), (QList{true, false, false}));
        ui.chooseLooks({.labelField = "Unit.call", .arrowField = "Velocity", .arrowFactor = 2, .hasParentLines = true});
        QCOMPARE(drawn(), (QList{false, true, true}));
        QCOMPARE(ui.legend(), "to the parent | Velocity × 2 | Labels: Unit.call");
    }
};

ORRERY_SUITE(LooksTest)

} // namespace
} // namespace orrery::test

#include "LooksTest.moc"
