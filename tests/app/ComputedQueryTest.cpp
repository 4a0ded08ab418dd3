#include "inspector/widgets/PlotDrag.h"
#include "tests/support/Program.h"
#include "tests/support/WindowDriver.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QTableView>
#include <QToolButton>

namespace orrery::test {
namespace {

/// In each frame everything moves by its Velocity and every Fuse burns down by 1. One that reaches 0 costs 10 hp.
constexpr const char* skirmish = R"({"orrery": 1, "plugins": ["lua"],
  "components": [
    {"name": "Enemy"},
    {"name": "Health", "fields": [{"name": "hp", "type": "i32"}, {"name": "max", "type": "i64", "default": 90}]},
    {"name": "Fuse", "fields": [{"name": "left", "type": "i32"}]},
    {"name": "Team", "fields": [{"name": "id", "type": "u8"}]},
    {"name": "Target", "fields": [{"name": "entity", "type": "entity"}]},
    {"name": "Velocity", "fields": [{"name": "x", "type": "f32"}, {"name": "y", "type": "f32"}]}],
  "systems": [
    {"name": "Move", "query": "Position, Velocity", "writes": ["Position"],
     "lua": "Position.x = Position.x + Velocity.x\nPosition.y = Position.y + Velocity.y"},
    {"name": "Burn", "query": "Health, Fuse", "writes": ["Health", "Fuse"],
     "lua": "Fuse.left = Fuse.left - 1\nif Fuse.left == 0 then Health.hp = Health.hp - 10 end"}],
  "entities": [
    {"id": 1, "name": "hero", "components": {"Position": {}, "Health": {"hp": 90}, "Fuse": {"left": 350}}},
    {"id": 2, "name": "wolf", "components": {"Enemy": {}, "Position": {"x": 406}, "Velocity": {"x": -1}, "Team": {"id": 1},
      "Health": {"hp": 30}, "Fuse": {"left": 50}, "Target": {"entity": 1}}},
    {"id": 3, "name": "bat", "components": {"Enemy": {}, "Position": {"x": 5}, "Velocity": {"x": 3, "y": 4}, "Team": {"id": 2},
      "Health": {"hp": 60}, "Fuse": {"left": 150}, "Target": {"entity": 2}}},
    {"id": 4, "name": "ant", "components": {"Enemy": {}, "Position": {"y": 50}, "Velocity": {"y": 2}, "Team": {"id": 1},
      "Health": {"hp": 9}}}]})";

class ComputedQueryTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    void openRecordingAt(WindowDriver& ui, const QString& frames) const
    {
        ui.open(m_folder.filePath("skirmish.orrery"));
        ui.press(Qt::Key_G, Qt::ControlModifier);
        ui.type(frames);
        ui.press(Qt::Key_Return);
    }

    /// As pasting does, so that no list of completions opens.
    static void ask(const WindowDriver& ui, const QString& text)
    {
        ui.find<QLineEdit>("queryText").setText(text);
        ui.settle();
    }

    static QString queryText(const WindowDriver& ui) { return ui.find<QLineEdit>("queryText").text(); }

    /// Cells are joined by " | ", and rows by "; ".
    static QString cells(const WindowDriver& ui, const QString& view = "queryResults")
    {
        const QAbstractItemModel& model = *ui.find<QTableView>(view).model();
        QStringList rows;
        for (int row = 0; row < model.rowCount(); ++row) {
            QStringList texts;
            for (int column = 0; column < model.columnCount(); ++column)
                texts << model.index(row, column).data().toString();
            rows << texts.join(" | ");
        }
        return rows.join("; ");
    }

    static QToolButton& chip(const WindowDriver& ui, const QString& text)
    {
        for (QToolButton* button : ui.find<QWidget>("queryComposer").findChildren<QToolButton*>()) {
            if (button->isVisible() && button->text() == text)
                return *button;
        }
        throw Error("no chip " + text.toStdString());
    }

    static QString function(ExpressionSyntax::Op call)
    {
        return QString::fromStdString(std::string(queryFunction(call).form) + '\t' +
                                      std::string(queryFunction(call).summary));
    }

    static void enter(const WindowDriver& ui, const QString& line, const QString& text)
    {
        ui.replaceText(line, text);
        ui.press(Qt::Key_Return);
    }

    static void sortBy(const WindowDriver& ui, const QString& view, int column)
    {
        const QHeaderView& header = *ui.find<QTableView>(view).horizontalHeader();
        ui.click(*header.viewport(), {header.sectionViewportPosition(column) + 15, 5});
    }

    static QString dragged(const WindowDriver& ui, const QString& view, int row, int column)
    {
        const QAbstractItemModel& model = *ui.find<QTableView>(view).model();
        const std::unique_ptr<QMimeData> data(model.mimeData({model.index(row, column)}));
        return data ? QString::fromUtf8(data->data(plotMimeType)) : "nothing";
    }

    static QAction& action(const WindowDriver& ui, const QString& text)
    {
        for (QAction* found : ui.window().findChildren<QAction*>()) {
            if (found->text() == text)
                return *found;
        }
        throw Error("no action " + text.toStdString());
    }

private Q_SLOTS:
    void initTestCase()
    {
        const QString world = writeFile(m_folder.filePath("skirmish.world.json"), skirmish);
        QCOMPARE(runOrrery({"run", world, "--frames", "400", "--record", m_folder.filePath("skirmish.orrery")}).status,
                 0);
    }

    void oneLineTellsWhoIsNearThePlayer()
    {
        WindowDriver ui;
        openRecordingAt(ui, "400");
        ui.replaceText("queryText", "Enemy, Position where distance(Position, @hero.Position) < 10");
        QCOMPARE(cells(ui), "wolf | 2 | yes | 6 | 0");
        openRecordingAt(ui, "1");
        ask(ui, "Enemy, Position where distance(Position, @hero.Position) < 10");
        QCOMPARE(cells(ui), "bat | 3 | yes | 8 | 4");
    }

    void oneLineTellsWhoLostHealthInTheLastFiveSeconds()
    {
        WindowDriver ui;
        openRecordingAt(ui, "400");
        ui.replaceText("queryText", "Health where Health.hp < was(Health.hp, 5s)");
        QCOMPARE(cells(ui), "hero | 1 | 80 | 90; bat | 3 | 50 | 90");
        QVERIFY(ui.all<QLabel>("maskError").isEmpty());
        QVERIFY(ui.all<QLabel>("whyNoHighlight").isEmpty());

        ui.click("queryResults", {"bat"});
        ui.clickAction("Explain for the Selected Entity");
        const QModelIndex verdict = ui.cell("explanation", {"bat (#3) matches", "Health.hp < was(Health.hp, 5s)"});
        QStringList values;
        for (int row = 0; row < verdict.model()->rowCount(verdict); ++row)
            values << verdict.model()->index(row, 0, verdict).data().toString();
        VERIFY_CONTAINS(values.join('\n'), "Health.hp is 50");
        VERIFY_CONTAINS(values.join('\n'), "60 in frame 100");
    }

    void missingHistoryIsAnErrorInEveryView()
    {
        WindowDriver ui;
        openRecordingAt(ui, "100");
        ask(ui, "Health where Health.hp < was(Health.hp, 300)");
        const QString error = ui.label("queryError");
        VERIFY_CONTAINS(error, "was(Health.hp");
        const QStringList lines = error.split('\n');
        QCOMPARE(lines[1].indexOf('^'), lines[0].indexOf("was("));
        QCOMPARE(ui.label("queryCount"), "");
        VERIFY_CONTAINS(ui.label("maskError"), lines[2]);
        QCOMPARE(ui.label("whyNoHighlight"), "Nothing is highlighted: " + lines[2]);
        ui.clickAction("Explain for the Selected Entity");
        VERIFY_CONTAINS(ui.label("explainError"), "^\n" + lines[2]);
    }

    void anOverflowIsAnErrorAndNotAnEmptyResult()
    {
        WindowDriver ui;
        ui.openText(skirmish);
        for (const QString& text : {QString("Health where Health.max * 9000000000000000000 > 0"),
                                    QString("Health select Health.max * 9000000000000000000")}) {
            ask(ui, text);
            VERIFY_CONTAINS(ui.label("queryError"), "overflow");
            QCOMPARE(ui.label("queryCount"), "");
            QCOMPARE(cells(ui), "");
        }
    }

    void columnsKeepTheirEntitiesWhenSorted()
    {
        WindowDriver ui;
        ui.openText(skirmish);
        ask(ui, "Enemy, Health select Health.hp / Health.max as share, Target.entity as Id");
        QCOMPARE(ui.label("queryCount"), "3 matches");
        const QString wolf = "wolf | 2 | 0.3333333 | hero (#1)";
        const QString bat = "bat | 3 | 0.6666667 | wolf (#2)";
        const QString ant = "ant | 4 | 0.1 | –";
        QCOMPARE(cells(ui), wolf + "; " + bat + "; " + ant);
        ui.click("queryResults", {"bat"}, 2);
        QCOMPARE(ui.selection(), "3");
        sortBy(ui, "queryResults", 2);
        QCOMPARE(cells(ui), ant + "; " + wolf + "; " + bat);
        QCOMPARE(ui.find<QTableView>("queryResults").selectionModel()->selectedRows().value(0).row(), 2);
        sortBy(ui, "queryResults", 0);
        QCOMPARE(cells(ui), ant + "; " + bat + "; " + wolf);
        sortBy(ui, "queryResults", 3);
        sortBy(ui, "queryResults", 3);
        QCOMPARE(cells(ui), bat + "; " + wolf + "; " + ant);
    }

    void totalsAreLiveSortedAndLeaveTheSelectionAlone()
    {
        WindowDriver ui;
        ui.openText(skirmish);
        ui.debugger().select({Entity{1}});
        ask(ui, "Enemy, Position, Team select count() as n, max(Position.y) by Team.id");
        QCOMPARE(cells(ui, "queryTotals"), "1 | 2 | 50; 2 | 1 | 0");
        QCOMPARE(ui.label("queryCount"), "Totals of 3 matches, in 2 rows");
        sortBy(ui, "queryTotals", 1);
        ui.stepFrames(2);
        QCOMPARE(cells(ui, "queryTotals"), "2 | 1 | 8; 1 | 2 | 54");
        ui.click("queryTotals", {"1"}, 2);
        ui.press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text(), "54");
        QCOMPARE(ui.selection(), "1");

        ask(ui, "Enemy, Not(Team) select count(), mean(Position.x)");
        QCOMPARE(cells(ui, "queryTotals"), "0 | –");
        QCOMPARE(ui.label("queryCount"), "Totals of 0 matches");
        ask(ui, "select @hero.Health.hp");
        QCOMPARE(cells(ui, "queryTotals"), "90");
        QCOMPARE(ui.label("queryCount"), "1 row");
    }

    void exportsAndCopiesHaveEveryDigit()
    {
        WindowDriver ui;
        ui.openText(skirmish);
        const auto exported = [&ui](const QString& item, const QString& name) {
            ui.chooseFromMenuBar({"File", "Export Table as CSV", item});
            ui.chooseFile(ui.scratchFile(name));
            return QString::fromUtf8(contentsOf(ui.scratchFile(name)));
        };
        ask(ui, "Target, Health select Health.hp / Health.max as share");
        sortBy(ui, "queryResults", 0);
        const QString rows = exported("Query results…", "rows.csv");
        QCOMPARE(rows, "id,name,share\n3,bat,0.6666666666666666\n2,wolf,0.3333333333333333\n");
        ui.chooseFromContextMenu("queryResults", {"bat"}, "Copy All as CSV");
        QCOMPARE(QApplication::clipboard()->text(), rows);
        ui.click("queryResults", {"wolf"}, 2);
        ui.chooseFromContextMenu("queryResults", {"wolf"}, "Copy Value");
        QCOMPARE(QApplication::clipboard()->text(), "0.3333333333333333");

        ask(ui, "Enemy, Team, Health select sum(Health.hp) / 7 as part by Team.id as team");
        QCOMPARE(exported("Query totals…", "totals.csv"), "team,part\n1,5.571428571428571\n2,8.571428571428571\n");
    }

    void cellsAreDraggedAsQueriesToPlot()
    {
        WindowDriver ui;
        ui.openText(skirmish);
        ask(ui, "Enemy, Health where Health.hp < 50");
        QCOMPARE(dragged(ui, "queryResults", 0, 0), "nothing");
        QCOMPARE(dragged(ui, "queryResults", 0, 2), "select has(@wolf.Enemy)");
        QCOMPARE(dragged(ui, "queryResults", 1, 3), "select @ant.Health.hp");
        QVERIFY(ui.all<QToolButton>("plotQuery").isEmpty());
        ask(ui, "Target select Target.entity.Health.hp * Time.dt, distance(Position, @hero.Position) as gap");
        QCOMPARE(dragged(ui, "queryResults", 1, 2), "select @bat.Target.entity.Health.hp * Time.dt");
        QCOMPARE(dragged(ui, "queryResults", 0, 3), "select distance(@wolf.Position, @hero.Position) as `wolf gap`");
        ask(ui, "Enemy, Health(hero) where Health.hp > 0");
        QCOMPARE(dragged(ui, "queryResults", 0, 3), "Enemy, Health(hero), $this == wolf select Health(hero).hp");

        const QString totals = "Enemy, Team where Team.id > 0 select Team.id, count(), sum(Health.hp) as hp by Team.id";
        ask(ui, totals);
        QCOMPARE(dragged(ui, "queryTotals", 0, 0), "nothing");
        const QString total = "Enemy, Team where Team.id > 0 select sum(Health.hp) as hp by Team.id";
        QCOMPARE(dragged(ui, "queryTotals", 1, 2), total);
        QStringList shown;
        const QObject listener;
        connect(&ui.debugger(), &Session::placeRequested, &listener,
                [&shown](const Place& place) { shown << place.panel + ": " + place.query.value_or(""); });
        ui.click("queryTotals", {"1"}, 2);
        ui.chooseFromContextMenu("queryTotals", {"1"}, "Plot");
        ui.click(ui.find<QToolButton>("plotQuery"));
        QCOMPARE(shown, (QStringList{"plots: " + total, "plots: " + totals}));
    }

    void aSystemTakesNeitherColumnsNorThePast()
    {
        WindowDriver ui;
        ui.openText(skirmish);
        ui.stepFrames(2);
        const QAction& newSystem = action(ui, "New System from This Query…");
        ask(ui, "Health select Health.hp");
        QVERIFY(!newSystem.isEnabled());
        VERIFY_CONTAINS(newSystem.statusTip(), "takes no columns");
        ask(ui, "Position where changed(Position)");
        QCOMPARE(ui.label("queryCount"), "3 matches");
        QVERIFY(!newSystem.isEnabled());
        VERIFY_CONTAINS(newSystem.statusTip(), "looks back");
        ask(ui, "Position where length(Position) > 1");
        QVERIFY(newSystem.isEnabled());
    }

    void totalsAreSavedInTheWorld()
    {
        WindowDriver ui;
        ui.openText(skirmish);
        ask(ui, "Health select sum(Health.hp)");
        ui.choose(ui.find<QToolButton>("savedQueries"), {"Save This Query…"});
        ui.type("all");
        ui.press(Qt::Key_Return);
        ask(ui, "Team");
        ui.choose(ui.find<QToolButton>("savedQueries"), {"all"});
        QCOMPARE(cells(ui, "queryTotals"), "189");
    }

    void theComposerWritesADistance()
    {
        WindowDriver ui;
        ui.openText(skirmish);
        ui.choose(chip(ui, "Condition"), {"Distance", "Position", "hero (#1)"});
        QCOMPARE(queryText(ui), "Position where distance(Position, @hero.Position) < 10");
        QCOMPARE(ui.label("queryCount"), "2 matches");
        ui.debugger().select({Entity{4}});
        ui.choose(chip(ui, "@hero.Position"), {"Of Another Entity", "The Selected Entity", "Position"});
        enter(ui, "conditionValue", "50.1");
        QCOMPARE(queryText(ui), "Position where distance(Position, @ant.Position) < 50.1");
        QCOMPARE(cells(ui), "hero | 1 | 0 | 0; ant | 4 | 0 | 50");
    }

    void theComposerLooksBack()
    {
        WindowDriver ui;
        openRecordingAt(ui, "400");
        ui.choose(chip(ui, "Condition"), {"Health.hp"});
        ui.choose(chip(ui, ">"), {"<"});
        ui.choose(ui.find<QToolButton>("valueMenu"), {"What the Left Side Was"});
        enter(ui, "timeBack", "300");
        QCOMPARE(queryText(ui), "Health where Health.hp < was(Health.hp, 300)");
        QCOMPARE(ui.label("queryCount"), "2 matches");
        enter(ui, "timeBack", "-1");
        QCOMPARE(queryText(ui), "Health where Health.hp < was(Health.hp, 300)");
        ui.choose(chip(ui, "was("), {"Count in Seconds"});
        enter(ui, "timeBack", "1.5");
        QCOMPARE(queryText(ui), "Health where Health.hp < was(Health.hp, 1.5s)");
        QCOMPARE(ui.label("queryCount"), "1 match");

        ui.click(ui.find<QToolButton>("removeCondition"));
        ui.choose(chip(ui, "Condition"), {"Changed", "Health"});
        QCOMPARE(queryText(ui), "Health where changed(Health)");
        ui.choose(chip(ui, "changed("), {"Wrap In", function(ExpressionSyntax::Op::Ever)});
        QCOMPARE(queryText(ui), "Health where ever(changed(Health), 60)");
        QCOMPARE(cells(ui), "hero | 1 | 80 | 90");
    }

    void theComposerOffersThePairsData()
    {
        WindowDriver ui;
        ui.openText(R"j({"orrery": 1, "components": [{"name": "(Eats,*)", "type": "list", "of": {"fields": [
            {"name": "target", "type": "entity"}, {"name": "data", "fields": [{"name": "amount", "type": "i32"}]}]}}],
            "entities": [{"id": 1, "components": {"(Eats,*)": [{"target": 1, "data": {"amount": 7}}]}}]})j");
        ask(ui, "(Eats, $food)");
        ui.choose(chip(ui, "Total"), {"Sum", "Eats.amount"});
        QCOMPARE(cells(ui, "queryTotals"), "7");
    }

    void theComposerWritesTotalsByGroup()
    {
        WindowDriver ui;
        ui.openText(skirmish);
        for (const char* term : {"Enemy", "Velocity", "Team"})
            ui.choose(chip(ui, "Term"), {term});
        ui.choose(chip(ui, "Total"), {"Count"});
        ui.choose(chip(ui, "Total"), {"Mean", "Length of Velocity"});
        ui.choose(chip(ui, "By"), {"Team.id"});
        QCOMPARE(queryText(ui), "Enemy, Velocity, Team select count(), mean(length(Velocity)) by Team.id");
        QCOMPARE(cells(ui, "queryTotals"), "1 | 2 | 1.5; 2 | 1 | 5");
        enter(ui, "columnName", "the team");
        ui.choose(chip(ui, "mean("), {function(ExpressionSyntax::Op::Greatest)});
        ui.click(*ui.all<QToolButton>("removeColumn").front());
        QCOMPARE(queryText(ui), "Enemy, Velocity, Team select max(length(Velocity)) by Team.id as `the team`");
        ui.click(*ui.all<QToolButton>("removeColumn").front());
        QCOMPARE(queryText(ui), "Enemy, Velocity, Team");
    }

    void theComposerReachesReferencesResourcesAndOptionalComponents()
    {
        using Op = ExpressionSyntax::Op;
        WindowDriver ui;
        ui.openText(skirmish);
        ui.choose(chip(ui, "Condition"), {"Through a Reference", "Target.entity", "Health.hp"});
        ui.choose(chip(ui, "Target.entity.Health.hp"), {"Arithmetic", "-"});
        ui.choose(chip(ui, "-"), {"Arithmetic", "*"});
        ui.choose(*ui.all<QToolButton>("valueMenu").at(1), {"Of a Resource", "Time.dt"});
        enter(ui, "conditionValue", "1");
        QCOMPARE(queryText(ui), "Target where (Target.entity.Health.hp - 1) * Time.dt > 1");
        QCOMPARE(cells(ui), "wolf | 2 | hero (#1)");

        ask(ui, "Health, Maybe(Fuse)");
        ui.choose(chip(ui, "Condition"), {"Fuse.left"});
        QCOMPARE(queryText(ui), "Health, Maybe(Fuse) where Fuse.left > 0");
        ui.choose(chip(ui, "Fuse.left"), {"Function", function(Op::Has)});
        ui.choose(chip(ui, "Condition"), {"Name.value"});
        ui.choose(chip(ui, "Name.value"), {"Function", function(Op::Contains)});
        enter(ui, "conditionValue", "o");
        ui.choose(chip(ui, "Column"), {"Health.hp"});
        ui.choose(chip(ui, "Health.hp"), {"Function", function(Op::Sqrt)});
        ui.choose(chip(ui, "sqrt("), {"Function", function(Op::Floor)});
        QCOMPARE(queryText(ui), "Health, Maybe(Fuse), Name where has(Fuse.left) and contains(Name.value, \"o\") "
                                "select floor(sqrt(Health.hp))");
        QCOMPARE(cells(ui), "hero | 1 | 9; wolf | 2 | 5");
    }

    void aChoiceThatChangesNothingLeavesWorkingChips()
    {
        WindowDriver ui;
        ui.openText(skirmish);
        ask(ui, "Position, Velocity where length(Position) > 0");
        ui.choose(chip(ui, "length("), {"Unwrap"});
        QCOMPARE(queryText(ui), "Position, Velocity where length(Position) > 0");
        ui.choose(ui.find<QToolButton>("conditionField"), {"Velocity"});
        QCOMPARE(queryText(ui), "Position, Velocity where length(Velocity) > 0");
    }

    void completionOffersFunctionsAndEntities()
    {
        WindowDriver ui;
        ui.openText(skirmish);
        ui.replaceText("queryText", "Position where dist");
        ui.press(Qt::Key_Return);
        ui.type("Position, @w");
        ui.press(Qt::Key_Return);
        QCOMPARE(queryText(ui), "Position where distance(Position, @wolf.");
        ui.press(Qt::Key_Return);
        ui.type(") < 1 sel");
        ui.press(Qt::Key_Return);
        ui.type("cou");
        ui.press(Qt::Key_Return);
        QCOMPARE(queryText(ui), "Position where distance(Position, @wolf.Position) < 1 select count()");
    }
};

ORRERY_SUITE(ComputedQueryTest)

} // namespace
} // namespace orrery::test

#include "ComputedQueryTest.moc"
