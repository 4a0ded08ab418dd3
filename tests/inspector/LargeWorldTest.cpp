#include "inspector/panels/viewport/ViewportPanel.h"
#include "inspector/widgets/Outline.h"
#include "tests/support/Program.h"
#include "tests/support/WindowDriver.h"

#include <QHeaderView>
#include <QScrollBar>
#include <QSignalSpy>
#include <QTableView>
#include <QTreeView>

namespace orrery::test {
namespace {

class LargeWorldTest : public QObject {
    Q_OBJECT

    static void openSwarm(WindowDriver& ui, int size)
    {
        ui.open(exampleFile("swarm"));
        const TypeId swarm = ui.world().schema().require("Swarm", Role::Resource);
        ui.debugger().apply(edit::SetFields{{}, swarm, {{{"size"}, size}}});
        ui.stepFrames(1);
    }

    static void clickRow(const WindowDriver& ui, QTableView& table, int row, Qt::KeyboardModifiers modifiers = {})
    {
        table.scrollTo(table.model()->index(row, 0));
        ui.click(*table.viewport(), table.visualRect(table.model()->index(row, 0)).center(), modifiers);
    }

private Q_SLOTS:
    void showingAnOutlineAgainMakesNoRowThatNobodyLookedAt()
    {
        int made = 0;
        const std::function<OutlineRow(std::size_t)> make = [&](std::size_t) {
            ++made;
            return OutlineRow{{"row"}}.withChildren(50, make);
        };
        OutlineModel model({"What"});
        model.show(make(0));
        QVERIFY(model.index(3, 0, {}).isValid());
        for (int again = 0; again < 8; ++again) {
            made = 0;
            model.show(make(0));
            QCOMPARE(made, 2);
        }
    }

    void anOutlineIsPaintedAgainOnlyWhenARowLooksDifferent()
    {
        OutlineModel model({"What"});
        const auto show = [&model](const OutlineRow& leaf) {
            model.show(OutlineRow().withChildren({OutlineRow{{"top"}}.withChildren({leaf})}));
        };
        show({{"a"}});
        QCOMPARE(model.index(0, 0, model.index(0, 0, {})).data().toString(), "a");
        const QSignalSpy changes(&model, &QAbstractItemModel::dataChanged);
        show({{"a"}});
        QCOMPARE(changes.size(), 0);
        show({{"b"}});
        QCOMPARE(changes.size(), 1);
        show({{"b"}, OutlineRow::Tone::Bad});
        QCOMPARE(changes.size(), 2);
    }

    void aVeryDeepHierarchyCanBeExpandedWhole()
    {
        constexpr int depth = 50'000;
        QStringList entities{R"({"id": 1})"};
        for (int id = 2; id <= depth; ++id)
            entities << QString(R"({"id": %1, "parent": %2})").arg(id).arg(id - 1);
        WindowDriver ui;
        ui.stopTestingModels();
        ui.openText(R"({"orrery": 1, "entities": [)" + entities.join(',') + "]}");
        auto& tree = ui.find<QTreeView>("entityTree");
        tree.expandAll();
        ui.settle();
        tree.scrollToBottom();
        ui.click(*tree.viewport(), {tree.viewport()->width() - 4, tree.viewport()->height() / 2});
        ui.press(Qt::Key_End);
        QCOMPARE(ui.selection(), QString::number(depth));
    }

    void sortingIsOverAllOfAMillion()
    {
        WindowDriver ui;
        ui.stopTestingModels();
        ui.open(exampleFile("swarm"));
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.world().count(intrinsic::alive), 1'000'000U);
        auto& table = ui.find<QTableView>("queryResults");
        table.horizontalHeader()->setSortIndicator(2, Qt::DescendingOrder);
        ui.settle();
        QCOMPARE(table.model()->index(0, 2).data().toString(), "999999");

        clickRow(ui, table, 600'000);
        const int scrolled = table.verticalScrollBar()->value();
        const QString x = table.model()->index(600'000, 3).data().toString();
        ui.press(Qt::Key_F10);
        QVERIFY(table.model()->index(600'000, 3).data().toString() != x);
        QCOMPARE(table.verticalScrollBar()->value(), scrolled);
        QCOMPARE(ui.selection(), "400000");
        QVERIFY(table.selectionModel()->isRowSelected(600'000));
    }

    void manySiblingsAreGroupedAndGroupsStayOpen()
    {
        WindowDriver ui;
        openSwarm(ui, 10'050);
        const auto& tree = ui.find<QTreeView>("entityTree");
        QCOMPARE(tree.model()->rowCount(), 2);
        ui.click("entityTree", {"10001 to 10050"});
        QCOMPARE(ui.debugger().selection().size(), 50U);
        ui.debugger().select({Entity{10'020}});
        ui.press(Qt::Key_F10);
        QVERIFY(tree.isExpanded(ui.cell("entityTree", {"10001 to 10050"})));
        QCOMPARE(tree.currentIndex().siblingAtColumn(1).data().toString(), "10020");
        ui.debugger().apply(edit::Reparent{{Entity{5000}}, Entity{6000}});
        ui.settle();
        QCOMPARE(tree.model()->rowCount(ui.cell("entityTree", {"1 to 10000"})), 9999);
    }

    void aLargeSelectionIsWholeThoughViewsHoldOnlyWhatIsInSight()
    {
        WindowDriver ui;
        ui.stopTestingModels();
        openSwarm(ui, 25'000);
        auto& table = ui.find<QTableView>("queryResults");
        clickRow(ui, table, 3);
        ui.press(Qt::Key_A, Qt::ControlModifier);
        QCOMPARE(ui.debugger().selection().size(), 25'000U);
        QCOMPARE(ui.find<QTreeView>("entityTree").selectionModel()->selectedRows().isEmpty(), false);

        ui.showTab("Query");
        clickRow(ui, table, 20'000, Qt::ControlModifier);
        QCOMPARE(ui.debugger().selection().size(), 24'999U);
        QVERIFY(!table.selectionModel()->isRowSelected(20'000) && table.selectionModel()->isRowSelected(19'999));

        clickRow(ui, table, 100);
        clickRow(ui, table, 15'099, Qt::ShiftModifier);
        QCOMPARE(ui.debugger().selection().size(), 15'000U);
        clickRow(ui, table, 2099, Qt::ShiftModifier);
        QCOMPARE(ui.debugger().selection().size(), 2000U);
        ui.press(Qt::Key_Delete);
        QCOMPARE(ui.world().count(intrinsic::alive), 23'000U);

        ui.click("entityTree", {"20001 to 25000"});
        ui.press(Qt::Key_A, Qt::ControlModifier);
        QCOMPARE(ui.debugger().selection().size(), 23'000U);
    }

    void aSelectionTellsGenerationsApart()
    {
        std::vector<Entity> entities{{7, 1}};
        for (EntityIndex index = 1; index <= 2000; ++index)
            entities.push_back({index});
        entities.push_back({5});
        const Selection selection(entities);
        QCOMPARE(selection.entities().size(), 2001U);
        QCOMPARE(selection.entities().back().index, 5U);
        QVERIFY(selection.contains({7}) && selection.contains({7, 1}));
        QVERIFY(!selection.contains({8, 1}) && !selection.contains({2001}));
    }

    void aCrowdIsDrawnByDensityAndALoneEntityStillShows()
    {
        QString json = R"({"orrery": 1, "entities": [{"components": {"Position": {"x": -50, "y": -50}}},
            {"components": {"Position": {"x": 50, "y": 50}}}, {"components": {"Position": {"x": 20, "y": -20}}})";
        json += QString(R"(, {"components": {"Position": {}}})").repeated(40'000);
        json += R"(, {"components": {"Position": {"x": -20, "y": 20}}}]})";
        WindowDriver ui;
        ui.stopTestingModels();
        ui.openText(json);
        auto& view = ui.find<ViewportPanel>();
        const auto contrastAt = [&view](QPointF point) {
            const QPointF pixel = view.camera().toScreen({point.x(), point.y(), 0});
            const QColor color =
                view.grab().toImage().pixelColor(static_cast<int>(pixel.x()), static_cast<int>(pixel.y()));
            return std::abs(color.lightness() - SceneTheme::current().background.lightness());
        };
        const int lone = contrastAt({20, -20});
        QCOMPARE(contrastAt({-20, 20}), lone);
        QVERIFY(lone > contrastAt({33, 11}) + 20);
        QVERIFY(contrastAt({0, 0}) > lone + 80);
        ui.click(view, view.camera().toScreen({-20, 20, 0}).toPoint());
        QCOMPARE(ui.selection(), "40004");
    }

    void wideVectorsChangeNoBit()
    {
        const QTemporaryDir folder;
        const QString in =
            writeFile(folder.filePath("in.json"), contentsOf(exampleFile("swarm")).replace("1000000", "9000"));
        const auto after = [&](const char* threads) {
            const ProgramResult result =
                runOrrery({"run", in, "--frames", "40", "--threads", threads, "--save", folder.filePath("out.json")});
            return result.status == 0 ? contentsOf(folder.filePath("out.json")) : throw Error(result.err.toStdString());
        };
        const QByteArray wide = after("2");
        QCOMPARE(wide.count("\"hp\": "), 9000);
        qputenv("ORRERY_NO_AVX2", "1");
        const QByteArray narrow = after("1");
        qunsetenv("ORRERY_NO_AVX2");
        QVERIFY(narrow == wide);
    }
};

ORRERY_SUITE(LargeWorldTest)

} // namespace
} // namespace orrery::test

#include "LargeWorldTest.moc"
