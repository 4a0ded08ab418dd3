#include "inspector/panels/viewport/ViewportPanel.h"
#include "tests/support/EngineFiles.h"
#include "tests/support/WindowDriver.h"

#include <QDialogButtonBox>
#include <QDir>
#include <QInputDialog>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QToolBar>
#include <QToolButton>

namespace orrery::test {
namespace {

class ImportedWorldTest : public QObject {
    Q_OBJECT

    static QString openCopy(WindowDriver& ui, const QString& fixture)
    {
        const QString path = writeFile(ui.scratchFile(fixture), contentsOf(fixtureFile(fixture)));
        ui.open(path);
        return path;
    }

    static bool offersReload(const WindowDriver& ui)
    {
        return QTest::qWaitFor([&ui] { return !ui.all<QToolBar>("reloadBar").isEmpty(); }, 30'000);
    }

private Q_SLOTS:
    void inheritedValuesAreShownApartAndCanBeOverridden()
    {
        WindowDriver ui;
        openCopy(ui, "orchard.flecs.json");
        ui.click("entityTree", {"tree", "cox"});
        QCOMPARE(ui.text("componentTree", {"Ripeness"}, 1), "from Fruit  level: 0.25");
        QVERIFY(!ui.cell("componentTree", {"Ripeness", "level"}, 1).flags().testFlag(Qt::ItemIsEditable));
        ui.chooseFromContextMenu("componentTree", {"Ripeness"}, "Override");
        QCOMPARE(ui.text("componentTree", {"Ripeness"}, 1), "level: 0.25");
        ui.edit("componentTree", {"Ripeness", "level"}, 1, "1");
        QCOMPARE(shownField(ui.world(), "Fruit", "Ripeness.level"), "0.25");
        ui.click("componentTree", {"Picker", "who"}, 4);
        QCOMPARE(ui.label("inspectorTitle"), "#504");
    }

    void aGuessIsMarkedAndCanBeCorrected()
    {
        WindowDriver ui;
        openCopy(ui, "harbour.scn.ron");
        ui.click("entityTree", {"The \"Otter\""});
        QCOMPARE(ui.text("componentTree", {"Towing", "load"}, 3), "i64?");
        const auto correct = [&ui](const QStringList& row, const QString& field, const QString& type) {
            ui.chooseFromContextMenu("componentTree", row, "Correct Type…");
            ui.edit("fields", {field}, 1, type);
            ui.click(*ui.find<QDialogButtonBox>().button(QDialogButtonBox::Ok));
        };
        correct({"Towing", "load"}, "load", "entity");
        QCOMPARE(ui.text("componentTree", {"Towing", "load"}, 1), "Ferry (#0v0)");
        QCOMPARE(ui.text("componentTree", {"Towing", "load"}, 3), "entity");
        correct({"Mode"}, "value", "enum (Sailing, Moored, Sunk)");
        QCOMPARE(matching(ui.world(), "Mode where Mode == Moored or Mode == Sunk"), "3");
    }

    void editsReachTheEnginesOwnComponentsAndSaveInPlace()
    {
        WindowDriver ui;
        const QString path = openCopy(ui, "harbour.scn.ron");
        ui.debugger().apply(edit::Rename{{3}, "Otter"});
        ui.debugger().apply(edit::Reparent{{{2}}, {3}});
        ui.click("entityTree", {"Ferry"});
        ui.edit("componentTree", {"Name"}, 1, "Queen");
        ui.press(Qt::Key_S, Qt::ControlModifier);
        QVERIFY(!ui.window().isWindowModified());
        const QString text = QString(contentsOf(path)).simplified();
        VERIFY_CONTAINS(text, R"("bevy_ecs::hierarchy::ChildOf": (4294967293))");
        VERIFY_CONTAINS(text, R"(4294967295: ( components: { "bevy_ecs::name::Name": "Queen")");
        VERIFY_CONTAINS(text, R"(4294967293: ( components: { "bevy_ecs::name::Name": "Otter")");
        VERIFY_CONTAINS(text, R"(spare: [4294967294]), "bevy_ecs::hierarchy::Children": ([4294967294]),)");
        QCOMPARE(ui.text("entityTree", {"Queen"}, 1), "0v0");
        QVERIFY(!ui.consoleBadge().contains("problem"));
    }

    void whatTheTargetCannotHoldIsListedBeforeWriting()
    {
        WindowDriver ui;
        const QString path = openCopy(ui, "orchard.flecs.json");
        const QByteArray original = contentsOf(path);
        ui.debugger().apply(edit::SaveQuery{"ripe", "Ripeness"});
        ui.debugger().apply(edit::Rename{{9}, "ladder"});
        ui.press(Qt::Key_S, Qt::ControlModifier);
        VERIFY_CONTAINS(ui.find<QMessageBox>().text(), "saved queries are left out: ripe");
        ui.answer(QMessageBox::Cancel);
        QVERIFY(contentsOf(path) == original && ui.window().isWindowModified());
        ui.press(Qt::Key_S, Qt::ControlModifier);
        ui.answer(QMessageBox::Ok);
        QCOMPARE(contentsOf(path), QByteArray(original).replace("#504", "ladder"));
        QVERIFY(!ui.window().isWindowModified());
    }

    void entitiesUnderATypeStayUnderIt()
    {
        WindowDriver ui;
        ui.open(writeFile(ui.scratchFile("herd.json"), R"({"results":[
            {"name":"herd", "id":500, "components":{"flecs.core.Component":{"size":0}}},
            {"parent":"herd", "name":"ewe", "id":501}]})"));
        QCOMPARE(ui.text("entityTree", {"herd", "ewe"}, 1), "501");
    }

    void aFileThatChangesOnDiskOffersItsDiffAndAReload()
    {
        WindowDriver ui;
        const QString path = openCopy(ui, "orchard.flecs.json");
        QVERIFY(ui.all<QToolBar>("reloadBar").isEmpty());
        writeFile(path, contentsOf(path).replace("-3.5", "12.75"));
        QVERIFY(offersReload(ui));
        ui.press(Qt::Key_S, Qt::ControlModifier);
        VERIFY_CONTAINS(ui.find<QMessageBox>().text(), "the file has changed on disk");
        ui.answer(QMessageBox::Cancel);
        const QString change = "tree  Position.y | -3.5 | 12.75";
        ui.clickAction("Show Differences");
        QCOMPARE(ui.rowText("diff", {"Changed*", "tree*"}), change);
        ui.clickAction("Reload");
        QCOMPARE(shownField(ui.world(), "tree", "Position.y"), "12.75");
        QCOMPARE(ui.rowText("diff", {"Changed*", "tree*"}), change);
        QVERIFY(ui.all<QToolBar>("reloadBar").isEmpty());

        // Many programs save by replacing the file.
        QVERIFY(QFile::remove(path) && QFile::copy(fixtureFile("orchard.flecs.json"), path));
        QVERIFY(offersReload(ui));
    }

    void reloadingKeepsTheViewAndAsksBeforeItDropsWork()
    {
        WindowDriver ui;
        const QString path = openCopy(ui, "harbour.scn.ron");
        ui.click("entityTree", {"The \"Otter\""});
        ui.chooseFromContextMenu("componentTree", {"Towing", "load"}, "Correct Type…");
        ui.edit("fields", {"load"}, 1, "entity");
        ui.click(*ui.find<QDialogButtonBox>().button(QDialogButtonBox::Ok));
        ui.choose(ui.find<QToolButton>("viewButton"), {"Along X"});
        ui.replaceText("queryText", "Hull");
        ui.press(Qt::Key_S, Qt::ControlModifier);
        ui.answer(QMessageBox::Ok);
        writeFile(path, contentsOf(path) + '\n');
        QVERIFY(offersReload(ui));
        ui.clickAction("Reload");
        VERIFY_CONTAINS(ui.find<QMessageBox>().text(), "corrections of guessed types are left out: Towing");
        ui.answer(QMessageBox::Ok);
        QCOMPARE(ui.text("componentTree", {"Towing", "load"}, 3), "i64?");
        QCOMPARE(ui.label("queryCount"), "2 matches");
        QCOMPARE(ui.find<QToolButton>("viewButton").text().simplified(), "Along X");
    }

    void aDestroyedEntityKeepsItsIdInWhatRefersToIt()
    {
        WindowDriver ui;
        openCopy(ui, "harbour.scn.ron");
        ui.debugger().apply(edit::Destroy{{{2}}});
        ui.settle();
        QCOMPARE(shownField(ui.world(), "4294967293", "Towing.spare"), R"(["4294967294"])");
    }

    void aProblemLeadsToItsEntityAndItsLine()
    {
        WindowDriver ui;
        ui.openText("{\"orrery\": 1, \"entities\": [\n{\"id\": 1, \"name\": \"<b>\", \"components\": {\n\"Position\": "
                    "{\"x\": \"far\", \"y\": NaN}}},\n{\"id\": 2, \"par");
        VERIFY_CONTAINS(ui.find<QMessageBox>().text(), "entities.1 (id 2) is left out");
        ui.answer(QMessageBox::Ok);
        QVERIFY(!ui.window().document().formatInPlace());
        VERIFY_CONTAINS(ui.consoleBadge(), ": 3 problems");
        QCOMPARE(ui.text("problems", {"Unreadable*", "opened*"}, 1), "4");
        QCOMPARE(ui.rowText("problems", {"NaN*", "<b>*"}), "<b> (#1) Position.y | 3 | it is NaN");
        ui.click("problems", {"NaN*", "<b>*"});
        QCOMPARE(ui.selection(), "1");
        QCOMPARE(ui.label("problemLocation"), "opened.world.json:3:26: it is NaN");
        QVERIFY(ui.find<QPlainTextEdit>("problemExcerpt")
                    .extraSelections()
                    .front()
                    .cursor.selectedText()
                    .startsWith("\"y\": NaN"));
        ui.edit("componentTree", {"Position", "y"}, 1, "2");
        QVERIFY(ui.all<QPlainTextEdit>("problemExcerpt").isEmpty());
        ui.chooseFromContextMenu("problems", {"Values*", "<b>*"}, "Accept as It Is Now");
        VERIFY_CONTAINS(ui.consoleBadge(), ": 1 problem");
    }

    void theViewportFindsATranslationAndTakesAnotherPlane()
    {
        WindowDriver ui;
        openCopy(ui, "harbour.scn.ron");
        auto& view = ui.find<ViewportPanel>();
        auto& place = ui.find<QToolButton>("placeButton");
        auto& views = ui.find<QToolButton>("viewButton");
        const auto pickAt = [&](const glm::dvec3& point) {
            ui.click(view, view.camera().toScreen(point).toPoint());
            return ui.selection();
        };
        QCOMPARE(place.text(), "Transform.translation…");
        QCOMPARE(pickAt({-20, 0, 30}), "3");
        ui.choose(views, {"Along X"});
        QCOMPARE(pickAt({0, 0, -4.5}), "1");
        ui.click(place);
        ui.chooseInBox("positionField", "A field for each axis");
        ui.chooseInBox("upField", "Hull.strength");
        ui.click(*ui.find<QDialogButtonBox>().button(QDialogButtonBox::Ok));
        QCOMPARE(pickAt({0, 1000, 30}), "3");
    }

    void dumpsOpenedTogetherCanBeScrubbedAndSearched()
    {
        const WindowDriver ui;
        const QDir folder(ui.scratchFile("dumps"));
        QVERIFY(folder.mkpath("."));
        const auto addDump = [&folder](int frame) {
            return writeFile(
                folder.filePath(QString("f%1.json").arg(frame)),
                contentsOf(fixtureFile("orchard.flecs.json")).replace("-3.5", QByteArray::number(frame * 10)));
        };
        ui.window().files().open(Document::Files{{addDump(11), addDump(1), addDump(2)}});
        ui.settle();
        QCOMPARE(shownField(ui.world(), "tree", "Position.y"), "10");
        ui.replaceText("queryText", "Position where Position.y > 15");
        ui.clickAction("Go to the First Match in Time");
        QCOMPARE(ui.world().schedule().frame, 1U);
        ui.chooseFromContextMenu("componentTree", {"Position", "y"}, "Show History");
        QCOMPARE(ui.rowText("blame", {"2"}), "2 | f11.json | 20 | 110 | ");
        ui.debugger().show({"diff"});
        ui.chooseInBox("diffBefore", "A frame…");
        ui.find<QInputDialog>().setIntValue(2);
        ui.find<QInputDialog>().accept();
        ui.settle();
        QCOMPARE(ui.rowText("diff", {"Changed*", "tree*"}), "tree  Position.y | 110 | 20");

        ui.chooseFromMenuBar({"File", "Open Folder of Dumps…"});
        ui.chooseFile(folder.path());
        addDump(12);
        QVERIFY(offersReload(ui));
        ui.clickAction("Reload");
        QCOMPARE(ui.debugger().moment().timeline.size(), 4U);
    }

    void aSnapshotAsksForItsSchema()
    {
        WindowDriver ui;
        ui.openText(R"({"value0": 1, "value1": 1, "value2": 7, "value3": 0, "value4": 0, "value5": 1, "value6": 7})");
        ui.answer(QMessageBox::Open);
        ui.chooseFile(fixtureFile("kites.schema.json"));
        QCOMPARE(matching(ui.world(), "Enemy"), "1");
    }
};

ORRERY_SUITE(ImportedWorldTest)

} // namespace
} // namespace orrery::test

#include "ImportedWorldTest.moc"
