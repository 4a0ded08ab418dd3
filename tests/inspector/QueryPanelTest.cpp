#include "tests/support/WindowDriver.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QTableView>
#include <QToolButton>

namespace orrery::test {
namespace {

class QueryPanelTest : public QObject {
    Q_OBJECT

    static void openSixEntities(WindowDriver& ui)
    {
        Registry registry;
        fillSixEntities(registry);
        ui.openText(saved(registry));
    }

    static QToolButton& chip(const WindowDriver& ui, const QString& text)
    {
        for (QToolButton* button : ui.find<QWidget>("queryComposer").findChildren<QToolButton*>()) {
            if (button->isVisible() && button->text() == text)
                return *button;
        }
        throw Error("no chip " + text.toStdString());
    }

    static QString queryText(const WindowDriver& ui) { return ui.find<QLineEdit>("queryText").text(); }

private Q_SLOTS:
    void theComposerWritesNestedModifiers()
    {
        WindowDriver ui;
        openSixEntities(ui);
        QCOMPARE(ui.label("queryCount"), "6 matches");
        ui.choose(chip(ui, "Term"), {"Xor", "A"});
        ui.choose(ui.find<QToolButton>("addOperand"), {"C"});
        QCOMPARE(queryText(ui), "Xor(A, B, C)");
        QCOMPARE(ui.label("queryCount"), "3 matches");
        ui.choose(chip(ui, "B"), {"Wrap In", "Not"});
        ui.choose(chip(ui, "Xor"), {"Or"});
        ui.choose(chip(ui, "C"), {"Remove"});
        QCOMPARE(queryText(ui), "Or(A, Not(B))");
        QCOMPARE(ui.label("queryCount"), "5 matches");
        ui.choose(chip(ui, "B"), {"Remove"});
        QCOMPARE(queryText(ui), "A");
    }

    void theComposerWritesEachComparison()
    {
        WindowDriver ui;
        openSixEntities(ui);
        ui.choose(chip(ui, "Condition"), {"A.value"});
        ui.replaceText("conditionValue", "5");
        ui.press(Qt::Key_Return);
        const QList<std::pair<QString, int>> counts = {{"==", 1}, {"!=", 2}, {"<", 2}, {"<=", 3}, {">", 0}, {">=", 1}};
        for (const auto& [symbol, count] : counts) {
            ui.choose(ui.find<QToolButton>("conditionTest"), {symbol});
            QCOMPARE(queryText(ui), "A where A.value " + symbol + " 5");
            QCOMPARE(ui.find<QTableView>("queryResults").model()->rowCount(), count);
        }
    }

    void theComposerWritesSourcesAndVariables()
    {
        WindowDriver ui;
        ui.openText(R"({"results": [{"name": "Likes", "id": 1},
            {"name": "fleet", "id": 10, "components": {"Hp": {"v": 1}}},
            {"name": "ship", "parent": "fleet", "id": 11, "pairs": {"Likes": "fleet"}, "components": {"Hp": {"v": 2}}},
            {"name": "gun", "parent": "fleet.ship", "id": 12, "components": {"Hp": {"v": 3}}}]})");
        ui.replaceText("queryText", "Hp ");
        ui.choose(chip(ui, "Hp"), {"Held By", "An ancestor\tup"});
        ui.choose(chip(ui, "Term"), {"Hp"});
        ui.choose(chip(ui, "Condition"), {"Hp(up).v"});
        ui.replaceText("conditionValue", "1");
        ui.press(Qt::Key_Return);
        QCOMPARE(queryText(ui), "Hp(up), Hp where Hp(up).v > 1");
        QCOMPARE(ui.rowText("queryResults", {"gun"}), "gun | 12 | 2 | 3");

        ui.replaceText("queryText", "(Likes, *), Hp ");
        ui.choose(chip(ui, "(Likes, *)"), {"Target", "$target"});
        ui.choose(chip(ui, "Hp"), {"Held By", "A target\t$target"});
        QCOMPARE(queryText(ui), "(Likes, $target), Hp($target)");
        QCOMPARE(ui.label("queryCount"), "1 match");
    }

    void typedTextBecomesChips()
    {
        WindowDriver ui;
        openSixEntities(ui);
        ui.replaceText("queryText", "A, !C where not (A.value < 3 or A.value > 4)");
        QCOMPARE(ui.label("queryCount"), "1 match");
        ui.choose(chip(ui, "not"), {"Unwrap"});
        ui.choose(chip(ui, "Not"), {"Maybe"});
        QCOMPARE(queryText(ui), "A, Maybe(C) where A.value < 3 or A.value > 4");
    }

    void completionAndErrorsHelpWhileTyping()
    {
        WindowDriver ui;
        openSixEntities(ui);
        ui.replaceText("queryText", "A, rota");
        ui.press(Qt::Key_Return);
        QCOMPARE(queryText(ui), "A, Rotation");
        ui.type("s");
        QCOMPARE(ui.label("queryError"),
                 "A, Rotations\n   ^\nunknown component \"Rotations\"; did you mean \"Rotation\"?");
    }

    void resultsAreLiveSortedOverAllMatchesAndShareTheSelection()
    {
        WindowDriver ui;
        Registry registry;
        for (int i = 1; i <= 1500; ++i)
            registry.add(registry.createBare(), A{i % 1400});
        ui.openText(saved(registry));
        ui.replaceText("queryText", "A");
        QCOMPARE(ui.label("queryCount"), "1,500 matches");
        const auto& table = ui.find<QTableView>("queryResults");
        const QHeaderView& header = *table.horizontalHeader();
        for (int i = 0; i < 2; ++i)
            ui.click(*header.viewport(), {header.sectionViewportPosition(2) + 20, 5});
        QCOMPARE(table.model()->index(0, 2).data(), "1399");
        ui.click("queryResults", {"#1399"});
        QCOMPARE(ui.label("inspectorTitle"), "#1399");
        ui.edit("componentTree", {"A", "value"}, 1, "-1");
        QCOMPARE(table.model()->index(0, 2).data(), "1398");
        QCOMPARE(table.selectionModel()->selectedRows().value(0).row(), 1499);
    }

    void queriesAreSavedInTheWorld()
    {
        WindowDriver ui;
        openSixEntities(ui);
        ui.replaceText("queryText", "A, B");
        ui.choose(ui.find<QToolButton>("savedQueries"), {"Save This Query…"});
        ui.type("both");
        ui.press(Qt::Key_Return);
        VERIFY_CONTAINS(ui.bytes(), R"({"name": "both", "text": "A, B"})");
        ui.replaceText("queryText", "C");
        ui.choose(ui.find<QToolButton>("savedQueries"), {"both"});
        QCOMPARE(ui.label("queryCount"), "2 matches");
    }
};

ORRERY_SUITE(QueryPanelTest)

} // namespace
} // namespace orrery::test

#include "QueryPanelTest.moc"
