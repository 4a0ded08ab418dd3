#include "ecs/world/EntityNames.h"
#include "inspector/panels/inspect/ValueTreeModel.h"
#include "inspector/sdk/ValueText.h"
#include "tests/support/Clicks.h"
#include "tests/support/MockFlecs.h"
#include "tests/support/Suite.h"

#include <QApplication>
#include <QLineEdit>
#include <QMimeData>
#include <QTableView>
#include <QToolButton>

namespace orrery::test {
namespace {

/// Making and changing many things at once, from the outline, the Selection and the table.
class MakingTest : public QObject {
    Q_OBJECT

    static void openPets(WindowDriver& ui)
    {
        ui.openText(R"({"orrery": 1, "plugins": ["lua"],
            "components": [{"name": "Hunger", "fields": [{"name": "level", "type": "f32"}, {"name": "fed", "type": "bool"}]},
                           {"name": "Legs", "fields": [{"name": "count", "type": "u8"}]}],
            "systems": [{"name": "A", "lua": ""}, {"name": "B", "lua": ""}, {"name": "C", "lua": ""}],
            "entities": [{"id": 1, "name": "cat", "components": {"Hunger": {"level": 1}, "Legs": {"count": 4}}},
                         {"id": 2, "name": "dog", "components": {"Hunger": {"level": 2}}}, {"id": 3, "name": "rock"}]})");
    }

    static int columnOf(const WindowDriver& ui, const QString& heading)
    {
        const QAbstractItemModel& model = *ui.find<QAbstractItemView>("entityTable").model();
        for (int column = 0; column < model.columnCount(); ++column) {
            if (model.headerData(column, Qt::Horizontal).toString() == heading)
                return column;
        }
        throw Error("no column " + heading.toStdString());
    }

    static int count(const WindowDriver& ui, const QString& query)
    {
        return static_cast<int>(matching(ui.world(), query).split(',', Qt::SkipEmptyParts).size());
    }

private Q_SLOTS:
    void attachEditAndRemoveReachTheWholeSelectionAsOneEditEach()
    {
        WindowDriver ui;
        openPets(ui);
        ui.debugger().apply(edit::Spawn{101});
        ui.settle();
        const QString before = ui.bytes();
        ui.choose(ui.find<QToolButton>("attachComponent"), {"Legs"});
        QCOMPARE(count(ui, "Legs"), 102);
        QCOMPARE(ui.debugger().status().undoText, "Attach Legs to 101 entities");
        ui.edit("componentTree", {"Legs", "count"}, 1, "6");
        QCOMPARE(count(ui, "Legs where Legs.count == 6"), 101);
        ui.click("componentTree", {"Legs"}, ValueTreeModel::ActionColumn);
        QCOMPARE(count(ui, "Legs"), 1);
        for (int undo = 0; undo < 3; ++undo)
            ui.debugger().submit(request::Undo{});
        ui.settle();
        QCOMPARE(ui.bytes(), before);
    }

    void aValueThatTheCurrentEntityHasAlreadyGoesToTheOthersOnlyWithReturn()
    {
        WindowDriver ui;
        openPets(ui);
        ui.debugger().select({{3}, {1}, {2}});
        ui.settle();
        ui.doubleClick("componentTree", {"Hunger", "level"}, 1);
        ui.find<QWidget>("entitySearch").setFocus();
        ui.settle();
        QVERIFY(!ui.window().isWindowModified());
        ui.edit("componentTree", {"Hunger", "level"}, 1, "2");
        QCOMPARE(matching(ui.world(), "Hunger where Hunger.level == 2"), "1,2");
    }

    void attachHasASearchAndMakesANewComponent()
    {
        WindowDriver ui;
        openPets(ui);
        ui.debugger().select({{2}, {3}});
        ui.settle();
        QTimer::singleShot(0, [&ui] {
            auto* search = ui.window().findChild<QLineEdit*>("attachSearch");
            QTest::keyClicks(QApplication::activePopupWidget()->focusWidget(), "leg");
            QTest::keyClick(search, Qt::Key_Return);
        });
        ui.click(ui.find<QToolButton>("attachComponent"));
        QCOMPARE(matching(ui.world(), "Legs"), "1,2,3");
        ui.choose(ui.find<QToolButton>("attachComponent"), {"New Component…"});
        ui.type("Tame");
        Clicks(ui).button("Create");
        QCOMPARE(matching(ui.world(), "Tame"), "2,3");
    }

    void aGameGetsTheEditForEachEntity()
    {
        const MockFlecs game(MockFlecs::smallGame());
        WindowDriver ui;
        ui.open(game.address());
        const TypeId velocity = ui.world().schema().require("Velocity");
        const std::array lacking{findEntity(ui.world(), "rock"), findEntity(ui.world(), "hero.hat")};
        const int before = count(ui, "Velocity");
        ui.debugger().apply(edit::Attach{lacking[0], velocity, std::vector(100, lacking[1])});
        EVENTUALLY(ui.label("notice") == "At most 100 entities of a game can be edited at once.");
        ui.debugger().apply(edit::Attach{lacking[0], velocity, {lacking[1]}});
        EVENTUALLY(count(ui, "Velocity") == before + 2);
    }

    void theTableShowsAndEditsEveryComponent()
    {
        WindowDriver ui;
        openPets(ui);
        ui.showTab("Table");
        QCOMPARE(ui.rowText("entityTable", {"dog"}), "dog | 2 | 2 | false | ");
        ui.edit("entityTable", {"cat"}, columnOf(ui, "Legs\ncount"), "300");
        VERIFY_CONTAINS(ui.label("notice"), "Legs.count: ");
        ui.press(Qt::Key_A, Qt::ControlModifier);
        ui.type("3");
        ui.press(Qt::Key_Return);
        ui.doubleClick("entityTable", {"cat"}, columnOf(ui, "Hunger\nfed"));
        QCOMPARE(ui.rowText("entityTable", {"cat"}), "cat | 1 | 1 | true | 3");
        ui.doubleClick("entityTable", {"rock"}, columnOf(ui, "Legs\ncount"));
        QCOMPARE(matching(ui.world(), "Legs"), "1,3");
        ui.clickAction("Undo Attach Legs to rock");
        QCOMPARE(matching(ui.world(), "Legs"), "1");
    }

    void anEnginesWorldWithNothingToDrawOpensOnTheTable()
    {
        WindowDriver ui;
        QStringList fields;
        for (char name = 'a'; name <= 'k'; ++name)
            fields << QString(R"("%1": 1)").arg(name);
        ui.openText(R"({"results": [{"name": "one", "id": 10, "components": {"Wide": {)" + fields.join(',') + "}}}]}");
        QCOMPARE(ui.all<QWidget>("entityTable").size(), 1);
        QCOMPARE(ui.find<QAbstractItemView>("entityTable").model()->columnCount(), 3);
        VERIFY_CONTAINS(ui.text("entityTable", {"one"}, 2), "a: 1, b: 1");
        ui.find<QTableView>("entityTable").sortByColumn(2, Qt::DescendingOrder);
        ui.settle();
        QCOMPARE(ui.consoleBadge(), "Console");
    }

    void anOpenCellStaysWithItsEntityWhileOthersComeAndGo()
    {
        WindowDriver ui;
        openPets(ui);
        ui.showTab("Table");
        ui.doubleClick("entityTable", {"dog"}, columnOf(ui, "Hunger\nlevel"));
        ui.debugger().apply(edit::Destroy{{{1}}});
        ui.settle();
        ui.press(Qt::Key_A, Qt::ControlModifier);
        ui.type("9");
        ui.press(Qt::Key_Return);
        QCOMPARE(matching(ui.world(), "Hunger where Hunger.level == 9"), "2");
        QCOMPARE(ui.cell("entityTable", {"dog"}).row(), 0);
    }

    void anOpenCellIsLeftForARowThatHasGone()
    {
        WindowDriver ui;
        openPets(ui);
        ui.showTab("Table");
        const int level = columnOf(ui, "Hunger\nlevel");
        ui.doubleClick("entityTable", {"cat"}, level);
        ui.debugger().apply(edit::Destroy{{{2}, {3}}});
        ui.settle();
        auto& table = ui.find<QAbstractItemView>("entityTable");
        table.setCurrentIndex(ui.cell("entityTable", {"rock"}, level));
        QCOMPARE(table.model()->rowCount(), 3);
        EVENTUALLY(table.model()->rowCount() == 1);
    }

    void systemsAreReorderedByDragging()
    {
        WindowDriver ui;
        openPets(ui);
        QAbstractItemModel& model = *ui.find<QAbstractItemView>("systemList").model();
        const auto drag = [&](const QString& system, int gap) {
            const std::unique_ptr<QMimeData> data(model.mimeData({ui.cell("systemList", {system})}));
            model.dropMimeData(data.get(), Qt::MoveAction, gap, 0, {});
            ui.settle();
            QString order;
            for (const SystemInfo& one : ui.world().schedule().systems)
                order += toQt(one.name);
            return order;
        };
        QCOMPARE(drag("A", 2), "BAC");
        QCOMPARE(drag("C", 0), "CBA");
        QCOMPARE(drag("C", -1), "BAC");
    }

    void theSelectionShowsASystemOrATypeAndThenTheEntityAgain()
    {
        WindowDriver ui;
        ui.open(exampleFile("motion"));
        ui.click("entityTree", {"shard 1"});
        ui.click("systemList", {"Movement"}, 3);
        QCOMPARE(ui.label("inspectorTitle"), "System Movement");
        ui.replaceText("settingBatch", "20");
        ui.press(Qt::Key_Return);
        QCOMPARE(ui.world().schedule().find("Movement")->settings.batchSize, 20U);
        ui.replaceText("settingPace", "often");
        ui.press(Qt::Key_Return);
        VERIFY_CONTAINS(ui.label("notice"), "none of those");
        QCOMPARE(ui.find<QLineEdit>("settingPace").text(), "");
        ui.click("typeList", {"Components*", "Velocity"});
        QCOMPARE(ui.label("typeWriters") + '/' + ui.label("typeReaders"), "Bounce/Movement");
        ui.click("entityTree", {"shard 1"});
        QCOMPARE(ui.label("inspectorTitle"), "shard 1 (#1)");
    }

    void aSystemFromAnyQueryHasABodyThatRuns_data()
    {
        QTest::addColumn<QString>("query");
        QTest::addColumn<QString>("writes");
        QTest::newRow("a float") << "Hunger, Maybe(Legs)" << "Hunger";
        QTest::newRow("only integers") << "Legs" << "";
        QTest::newRow("no component") << "Not(Hunger)" << "";
        QTest::newRow("empty") << "" << "";
    }

    void aSystemFromAnyQueryHasABodyThatRuns()
    {
        QFETCH(const QString, query);
        QFETCH(const QString, writes);
        WindowDriver ui;
        openPets(ui);
        ui.replaceText("queryText", query + ' ');
        const int matches = count(ui, query);
        Clicks(ui).button("New System from This Query");
        ui.type("Mine");
        Clicks(ui).button("Create");
        ui.stepFrames(2);
        QCOMPARE(ui.world().schedule().find("Mine")->failure, "");
        QCOMPARE(static_cast<int>(ui.debugger().moment().trace->runs.back().rows), matches);
        QCOMPARE(ui.find<QLineEdit>("scriptWrites").text(), writes);
    }
};

ORRERY_SUITE(MakingTest)

} // namespace
} // namespace orrery::test

#include "MakingTest.moc"
