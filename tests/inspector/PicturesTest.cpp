#include "inspector/panels/memory/BitView.h"
#include "inspector/panels/profile/ProfileModel.h"
#include "tests/support/WindowDriver.h"

#include <QTreeView>

namespace orrery::test {
namespace {

class PicturesTest : public QObject {
    Q_OBJECT

    /// "label 0110" for each row.
    static QStringList bitsOf(const BitView& view)
    {
        QStringList rows;
        for (const BitRow& row : view.picture().rows) {
            rows << row.label + ' ';
            for (EntityIndex index = 1; index < view.picture().end; ++index)
                rows.back() += row.bits.contains(index) ? '1' : '0';
        }
        return rows;
    }

    static void pointAt(const BitView& view, EntityIndex index)
    {
        const QPointF point = view.cellOf(0, index).center();
        QMouseEvent move(QEvent::MouseMove, point, point, Qt::NoButton, {}, {});
        QCoreApplication::sendEvent(view.viewport(), &move);
    }

private Q_SLOTS:
    void masksCombineThroughEachModifierAndCondition()
    {
        WindowDriver ui;
        ui.open(":/lessons/04-queries/start.world.json");
        ui.showTab("Masks");
        ui.replaceText("queryText", "A, Xor(B, Not(C)) where not A.value > 3");
        const auto& view = ui.find<BitView>("maskRows");
        QCOMPARE(bitsOf(view), (QStringList{"alive 11111111", "A 01010101", "B 00110011", "C 00001111",
                                            "Not(C) 11110000", "Xor(B, Not(C)) 11000011", "= all so far 01000001",
                                            "A.value > 3 00000001", "not A.value > 3 11111110", "= matches 01000000"}));
        pointAt(view, 8);
        QCOMPARE(ui.label("maskCaption"), "abc (#8) does not match · not A.value > 3: A.value is 4");
        ui.click(*view.viewport(), view.cellOf(1, 3).center());
        ui.press(Qt::Key_Left);
        QCOMPARE(ui.selection(), "2");
        VERIFY_CONTAINS(ui.label("maskCaption"), "a (#2) matches");
        ui.replaceText("queryText", "D ");
        VERIFY_CONTAINS(ui.label("maskCaption"), "unknown component");
    }

    void masksAndExplainShowAnEnginesRules()
    {
        WindowDriver ui;
        ui.openText(R"({"results": [
            {"name": "Tank", "id": 10, "tags": ["flecs.core.Prefab"], "components": {"Armor": {"v": 5}}},
            {"name": "a", "id": 11, "pairs": {"flecs.core.IsA": "Tank"}}, {"name": "b", "id": 12},
            {"name": "Armor", "id": 1, "pairs": {"flecs.core.OnInstantiate": "flecs.core.Inherit"},
             "components": {"flecs.core.Component": {"size": 4, "alignment": 4}}}]})");
        ui.replaceText("queryText", "Armor ");
        ui.click("entityTree", {"a"});
        ui.showTab("Query");
        ui.clickAction("Explain for the Selected Entity");
        VERIFY_CONTAINS(ui.text("explanation", {"a (#11) matches", "Armor"}, 2), "inherited from Tank");
        ui.showTab("Masks");
        const auto& view = ui.find<BitView>("maskRows");
        QCOMPARE(bitsOf(view).last(), "= matches 010");
        pointAt(view, 1);
        VERIFY_CONTAINS(ui.label("maskCaption"), "left out because it is a prefab");
    }

    void aLargeWorldShowsDensityAndZoomsInToEntities()
    {
        WindowDriver ui;
        ui.stopTestingModels();
        ui.open(":/lessons/09-storages/start.world.json");
        ui.stepFrames(1);
        ui.showTab("Storage");
        const auto& view = ui.find<BitView>("storageColumns");
        pointAt(view, 1000);
        VERIFY_CONTAINS(ui.label("storageCaption"), "Indices ");
        VERIFY_CONTAINS(ui.label("storageCaption"), "Boss (vector) 1 ");
        for (int i = 0; i < 6 && ui.selection().isEmpty(); ++i)
            ui.click(*view.viewport(), view.cellOf(0, 1000).center());
        QCOMPARE(ui.selection(), "1000");

        const RowSet bits = RowSet::of({1, 63, 64, 4095, 4096, 9000});
        QCOMPARE(countBetween(bits, 0, 1U << 20U), 6U);
        QCOMPARE(countBetween(bits, 63, 4096), 3U);
        QCOMPARE(countBetween(bits, 2, 63), 0U);
    }

    void storageShowsReusedIndicesAndArchetypes()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1, "entities": [{"id": "1v2", "components": {"Position": {}}},
            {"id": 3, "components": {"Position": {}}}, {"id": 4, "components": {"ScreenSpace": {}}}], "destroyed": [2]})");
        ui.showTab("Storage");
        const auto& view = ui.find<BitView>("storageColumns");
        QCOMPARE(bitsOf(view),
                 (QStringList{"alive 1011", "generation 1100", "Position (vector) 1010", "ScreenSpace (marker) 0001"}));
        pointAt(view, 2);
        QCOMPARE(ui.label("storageCaption"), "Index 2 is free. Its next entity will be 2v1.");
        pointAt(view, 1);
        QCOMPARE(ui.label("storageCaption"), "Entity #1v2: page 0, slot 1 · its index was freed 2 times · Position");
        ui.showTab("Costs");
        VERIFY_CONTAINS(ui.rowText("storageCosts", {"Position"}), "vector | 2 | 1 | 4,094 | 32.5 KiB");
        ui.showTab("Archetypes");
        QCOMPARE(ui.rowText("archetypes", {"Position"}), "Position | 2 | 32 bytes");
    }

    void anImportedWorldIsNotGivenOurIds()
    {
        WindowDriver ui;
        ui.openText(R"({"results": [{"name": "#700", "tags": ["Tall"]}, {"name": "#900", "tags": ["Tall"]}]})");
        ui.debugger().apply(edit::Destroy{{ui.world().entityAt(1)}});
        ui.settle();
        ui.showTab("Storage");
        const auto& view = ui.find<BitView>("storageColumns");
        pointAt(view, 2);
        VERIFY_CONTAINS(ui.label("storageCaption"), "#900: page 0, slot 2");
        pointAt(view, 1);
        QCOMPARE(ui.label("storageCaption"), "Index 1 is free.");
    }

    void aSourceIdThatEqualsItsIndexIsStillForeign()
    {
        WindowDriver ui;
        ui.openText(R"({"results": [{"name": "#1"}, {"name": "#700"}, {"name": "#900"}]})");
        ui.debugger().apply(edit::Destroy{{ui.world().entityAt(2)}});
        ui.settle();
        ui.showTab("Storage");
        pointAt(ui.find<BitView>("storageColumns"), 2);
        QCOMPARE(ui.label("storageCaption"), "Index 2 is free.");
    }

    void theScheduleSaysWhoWaitsForWhomAndWhy()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1, "plugins": ["lua"], "systems": [
            {"name": "Move", "query": "Position", "writes": ["Position"], "lua": ""},
            {"name": "Turn", "query": "Rotation", "writes": ["Rotation"], "lua": ""},
            {"name": "Off", "enabled": false, "writes": ["Position"], "lua": ""},
            {"name": "Look", "query": "Position, Rotation", "lua": "", "phase": "PostUpdate"},
            {"name": "Snap", "query": "Position", "writes": ["Position"], "lua": "", "phase": "PostUpdate"},
            {"name": "Flush", "sync": true, "phase": "OnStore"}]})");
        const auto waits = [&ui](const QString& system) {
            return ui.text("profileTable", {system}, ProfileModel::WaitsColumn);
        };
        QCOMPARE(waits("Turn"), "nothing");
        QCOMPARE(waits("Off"), "it does not run");
        QCOMPARE(waits("Look"),
                 "Move: it writes Position, which this reads; Turn: it writes Rotation, which this reads");
        QCOMPARE(waits("Snap"), "Look: it reads Position, which this writes");
        QCOMPARE(waits("Flush"), "Snap: a sync point runs alone");
        QCOMPARE(ui.text("profileTable", {"Look"}, 1), "PostUpdate");
        QCOMPARE(ui.label("criticalPath"), "Critical path (thick): Move → Look → Snap → Flush");
        ui.press(Qt::Key_F11);
        VERIFY_CONTAINS(ui.cell("profileTable", {"Turn"}).data(Qt::ToolTipRole).toString(), "About to run");
    }
};

ORRERY_SUITE(PicturesTest)

} // namespace
} // namespace orrery::test

#include "PicturesTest.moc"
