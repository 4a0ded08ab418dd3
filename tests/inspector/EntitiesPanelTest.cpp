#include "tests/support/WindowDriver.h"

#include <QDropEvent>
#include <QMimeData>
#include <QTreeView>

namespace orrery::test {
namespace {

class EntitiesPanelTest : public QObject {
    Q_OBJECT

    static constexpr const char* family = R"({"orrery": 1, "entities": [{"id": 1, "name": "ship"},
        {"id": 2, "name": "turret", "parent": 1}, {"id": 3, "name": "<b>rock</b>"}]})";

    /// QtTest cannot start a real drag, so this sends what the window system would.
    static void drag(const WindowDriver& ui, const QStringList& from, const QStringList& onto)
    {
        const auto& tree = ui.find<QTreeView>("entityTree");
        const std::unique_ptr<QMimeData> data(tree.model()->mimeData({ui.cell("entityTree", from)}));
        const QPoint point = tree.visualRect(ui.cell("entityTree", onto)).center();
        QDragEnterEvent enter(point, Qt::MoveAction, data.get(), Qt::LeftButton, {});
        QDropEvent drop(point, Qt::MoveAction, data.get(), Qt::LeftButton, {});
        QCoreApplication::sendEvent(tree.viewport(), &enter);
        QCoreApplication::sendEvent(tree.viewport(), &drop);
        ui.settle();
    }

private Q_SLOTS:
    void everyEditIsUndoneAndRedoneToTheSameBytes()
    {
        WindowDriver ui;
        ui.openText(family);
        QStringList states{ui.bytes()};
        ui.click("entityTree", {"ship"});
        ui.press(Qt::Key_D, Qt::ControlModifier);
        QCOMPARE(ui.selection(), "4");
        QCOMPARE(ui.label("entityCount"), "5 entities");
        states << ui.bytes();

        ui.press(Qt::Key_F2);
        ui.type("copy");
        ui.press(Qt::Key_Return);
        QCOMPARE(ui.text("entityTree", {"copy", "turret"}, 1), "5");
        states << ui.bytes();

        ui.click("entityTree", {"<b>rock</b>"});
        drag(ui, {"<b>rock</b>"}, {"copy"});
        QVERIFY(ui.find<QTreeView>("entityTree").isExpanded(ui.cell("entityTree", {"copy"})));
        QCOMPARE(ui.text("entityTree", {"copy", "<b>rock</b>"}, 1), "3");
        states << ui.bytes();

        ui.click("entityTree", {"copy"});
        ui.press(Qt::Key_Delete);
        QCOMPARE(matching(ui.world(), ""), "1,2");
        states << ui.bytes();

        ui.press(Qt::Key_Insert, Qt::ShiftModifier);
        ui.type("4");
        ui.press(Qt::Key_Return);
        QCOMPARE(matching(ui.world(), "Position, Rotation"), "3,4,5,6");
        QCOMPARE(ui.selection(), "3v1,4v1,5v1,6");
        states << ui.bytes();

        for (qsizetype i = states.size() - 1; i-- > 0;) {
            ui.press(Qt::Key_Z, Qt::ControlModifier);
            QCOMPARE(ui.bytes(), states[i]);
        }
        QVERIFY(!ui.window().isWindowModified());
        for (const QString& state : states.mid(1)) {
            ui.press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
            QCOMPARE(ui.bytes(), state);
        }
    }

    void aQueuedDestroyShowsUntilTheFrameEnds()
    {
        WindowDriver ui;
        ui.openText(family);
        ui.click("entityTree", {"ship"});
        ui.press(Qt::Key_Delete, Qt::ShiftModifier);
        QVERIFY(ui.cell("entityTree", {"ship"}).data(Qt::FontRole).value<QFont>().strikeOut());
        VERIFY_CONTAINS(ui.label("position"), "1 queued change");
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.label("entityCount"), "1 entity");
    }

    void draggingAParentIntoItsChildIsRefused()
    {
        WindowDriver ui;
        ui.openText(family);
        const QString before = ui.bytes();
        drag(ui, {"ship"}, {"ship", "turret"});
        VERIFY_CONTAINS(ui.label("notice"), "its own ancestor");
        QCOMPARE(ui.bytes(), before);
        QVERIFY(ui.debugger().status().undoText.isEmpty());
    }

    void searchKeepsTheAncestorsOfItsMatches()
    {
        WindowDriver ui;
        ui.openText(family);
        VERIFY_CONTAINS(ui.cell("entityTree", {"<b>rock</b>"}).data(Qt::ToolTipRole).toString(), "&lt;b&gt;rock");
        ui.press(Qt::Key_F, Qt::ControlModifier);
        ui.type("TUR");
        QCOMPARE(ui.label("entityCount"), "1 of 3 entities");
        QCOMPARE(ui.find<QTreeView>("entityTree").model()->rowCount(), 1);
        QCOMPARE(ui.text("entityTree", {"ship", "turret"}, 1), "2");
    }

    void selectionAndExpansionSurviveSpawningAndDying()
    {
        WindowDriver ui;
        ui.open(exampleFile("arena"));
        ui.click("entityTree", {"score bar", "lead"});
        for (int frame = 0; frame < 20; ++frame)
            ui.press(Qt::Key_F10);
        const auto& tree = ui.find<QTreeView>("entityTree");
        QCOMPARE(ui.text("entityTree", {"red base", "red 3"}, 0), "red 3");
        QCOMPARE(tree.selectionModel()->selectedRows(), QModelIndexList{ui.cell("entityTree", {"score bar", "lead"})});
        QVERIFY(tree.isExpanded(ui.cell("entityTree", {"score bar"})));
    }
};

ORRERY_SUITE(EntitiesPanelTest)

} // namespace
} // namespace orrery::test

#include "EntitiesPanelTest.moc"
