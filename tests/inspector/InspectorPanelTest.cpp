#include "inspector/panels/inspect/ValueTreeModel.h"
#include "tests/support/WindowDriver.h"

#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>
#include <QToolButton>

namespace orrery::test {
namespace {

class InspectorPanelTest : public QObject {
    Q_OBJECT

    static constexpr int valueColumn = ValueTreeModel::ValueColumn;
    static constexpr int actionColumn = ValueTreeModel::ActionColumn;

    static void openHero(WindowDriver& ui, const QString& values)
    {
        ui.openText(
            QString(
                R"({"orrery": 1, "components": [%1, {"name": "Ammo", "type": "u16"}], "entities": [{"id": 2, "name": "friend"},
            {"id": 1, "name": "hero", "components": {"Ammo": 500, "Everything": %2}}]})")
                .arg(everythingType, values));
        ui.click("entityTree", {"hero"});
    }

private Q_SLOTS:
    void lookingNeverChangesAValue()
    {
        WindowDriver ui;
        for (const char* number : {"\"NaN\"", "1e300", "0.123456789012", "-0.0"}) {
            openHero(
                ui,
                QString(
                    R"({"double": %1, "single": 0.1, "big": 9007199254740993, "text": "two\nlines\u0000", "other": "9v4",
                "mood": 77, "layers": 64, "blob": {"a": 1.0}})")
                    .arg(number));
            const QString before = ui.bytes();
            QList<QStringList> paths{{"Ammo"}};
            for (const char* field : {"double", "single", "big", "text", "other", "mood", "layers", "blob"})
                paths << QStringList{"Everything", field};
            for (const QStringList& path : paths) {
                ui.doubleClick("componentTree", path, valueColumn);
                QVERIFY2(!QApplication::focusWidget()->inherits("QTreeView"), qPrintable(path.back()));
                if (path.back().size() % 2 == 0)
                    ui.press(Qt::Key_Return);
                else
                    ui.click(ui.find<QLineEdit>("entitySearch"));
            }
            QCOMPARE(ui.bytes(), before);
            QVERIFY(ui.debugger().status().undoText.isEmpty());
        }
    }

    void everyFieldTypeCanBeEdited()
    {
        WindowDriver ui;
        openHero(ui, "{}");
        const QList<std::pair<QString, QString>> typed = {
            {"tiny", "-128"},    {"big", "9007199254740993"}, {"huge", "18446744073709551615"},
            {"single", "inf"},   {"double", "1e-300"},        {"text", " 12 "},
            {"other", "friend"}, {"layers", "Air | Ground"},  {"inner/b", "2.5"},
            {"pair/1", "7"},     {"blob", "[true]"}};
        for (const auto& [path, text] : typed)
            ui.edit("componentTree", ("Everything/" + path).split('/'), valueColumn, text);
        ui.clickCheckBox("componentTree", {"Everything", "flag"}, valueColumn);
        ui.doubleClick("componentTree", {"Everything", "mood"}, valueColumn);
        ui.press(Qt::Key_Down);
        for (int i = 0; i < 2; ++i)
            ui.click("componentTree", {"Everything", "names"}, actionColumn);
        ui.edit("componentTree", {"Everything", "names", "1"}, valueColumn, "kept");
        ui.click("componentTree", {"Everything", "names", "0"}, actionColumn);
        VERIFY_CONTAINS(
            ui.bytes(),
            R"({"flag": true, "tiny": -128, "big": 9007199254740993, "huge": 18446744073709551615, "single": "Inf", )"
            R"("double": 1e-300, "text": " 12 ", "other": 2, "mood": "Angry", "layers": "Air|Ground", )"
            R"("inner": {"a": 7, "b": 2.5}, "pair": [0, 7], "names": ["kept"], "blob": [true]})");
    }

    void aPluginsEditorTakesPrecedence()
    {
        WindowDriver ui;
        openHero(ui, "{}");
        ui.doubleClick("componentTree", {"Ammo"}, valueColumn);
        QVERIFY(qobject_cast<QSpinBox*>(QApplication::focusWidget()));
        ui.press(Qt::Key_Down);
        ui.press(Qt::Key_Return);
        QCOMPARE(fieldOf(ui.world(), {1}, "Ammo"), Value(98));
    }

    void inputThatDoesNotFitIsExplainedAndKept()
    {
        WindowDriver ui;
        openHero(ui, "{}");
        ui.edit("componentTree", {"Everything", "tiny"}, valueColumn, "300");
        QCOMPARE(ui.label("componentTreeFeedback"), "Everything.tiny: 300 does not fit i8, which holds -128 to 127");
        ui.press(Qt::Key_Backspace);
        ui.press(Qt::Key_Return);
        QCOMPARE(fieldOf(ui.world(), {1}, "Everything.tiny"), Value(30));
        ui.edit("componentTree", {"Everything", "single"}, valueColumn, "0.123456789012");
        VERIFY_CONTAINS(ui.label("componentTreeFeedback"), "now holds 0.12345679");
    }

    void nonFiniteValuesStandOutUpToTheirComponent()
    {
        WindowDriver ui;
        openHero(ui, R"({"inner": {"b": "NaN"}})");
        const auto flagged = [&ui](const QStringList& path) {
            return ui.cell("componentTree", path, valueColumn).data(Qt::DecorationRole).isValid();
        };
        QVERIFY(flagged({"Everything"}) && flagged({"Everything", "inner", "b"}));
        QVERIFY(!flagged({"Everything", "inner", "a"}) && !flagged({"Ammo"}));
    }

    void linksCanBeFollowed()
    {
        WindowDriver ui;
        openHero(ui, R"({"other": 2})");
        QCOMPARE(ui.text("componentTree", {"Everything", "other"}, valueColumn), "friend (#2)");
        ui.click("componentTree", {"Everything", "other"}, actionColumn);
        QCOMPARE(ui.label("inspectorTitle"), "friend (#2)");
        QCOMPARE(ui.find<QAbstractItemView>("entityTree").currentIndex().data(), "friend");
    }

    void attachingAndRemovingChangeWhichSystemsMatch()
    {
        WindowDriver ui;
        ui.open(exampleFile("motion"));
        ui.click("entityTree", {"rock 3"});
        const auto verdicts = [&ui] {
            return ui.rowText("explanation", {"Movement"}) + "\n" + ui.rowText("explanation", {"Bounce"});
        };
        QCOMPARE(verdicts(), "Movement | pass | \nBounce | pass | ");
        ui.choose(ui.find<QToolButton>("attachComponent"), {"Frozen"});
        QCOMPARE(verdicts(), "Movement | fail | Not(Frozen): has Frozen\nBounce | pass | ");
        ui.click("componentTree", {"Velocity"}, actionColumn);
        QCOMPARE(verdicts(), "Movement | fail | has no Velocity\nBounce | fail | has no Velocity");
    }

    void aSmallVariantIsOneRowAndIsTypedAsItReads()
    {
        WindowDriver ui;
        ui.openText(R"((resources: {}, entities: {
            4294967296: (components: {"bevy_ecs::name::Name": "fox", "g::Mode": Walk(2.0), "g::Ai": (fear: Some(3), prey: None)}),
            4294967297: (components: {"g::Mode": Patrol([1, 2]), "g::Ai": (fear: None, prey: Some(4294967296))})}))");
        ui.click("entityTree", {"fox"});
        QCOMPARE(ui.label("inspectorTitle"), "fox (#0v1)");
        QCOMPARE(ui.text("componentTree", {"Ai"}, valueColumn), "fear: Some(3), prey: None");
        const QModelIndex fear = ui.cell("componentTree", {"Ai", "fear"}, 0);
        QCOMPARE(fear.model()->rowCount(fear), 0);
        ui.edit("componentTree", {"Ai", "fear"}, valueColumn, "Some(2.5)");
        VERIFY_CONTAINS(ui.label("componentTreeFeedback"), "expected a whole number");
        ui.press(Qt::Key_Escape);
        ui.edit("componentTree", {"Ai", "fear"}, valueColumn, "None");
        ui.edit("componentTree", {"Ai", "prey"}, valueColumn, "Some(1v1)");
        QCOMPARE(ui.text("componentTree", {"Ai"}, valueColumn), "fear: None, prey: Some(#1v1)");
        ui.edit("componentTree", {"Mode"}, valueColumn, "Walk");
        QCOMPARE(ui.label("componentTreeFeedback"), "Mode: Walk needs a value for its field \"0\"");
        ui.press(Qt::Key_Escape);
        ui.click("componentTree", {"Ai", "prey"}, actionColumn);
        QCOMPARE(ui.text("componentTree", {"Mode"}, valueColumn), "Patrol([1, 2])");
        QCOMPARE(ui.text("componentTree", {"Mode", "0"}, valueColumn), "[1, 2]");
    }

    void anEntityCanBeTypedIntoAnOptionThatWasNeverSet()
    {
        WindowDriver ui;
        ui.openText(R"((resources: {}, entities: {
            4294967296: (components: {"bevy_ecs::name::Name": "fox", "g::Ai": (prey: None)}),
            4294967297: (components: {"bevy_ecs::name::Name": "hen"})}))");
        ui.click("entityTree", {"fox"});
        ui.edit("componentTree", {"Ai", "prey"}, valueColumn, "Some(hen)");
        QCOMPARE(fieldOf(ui.world(), {1}, "Ai.prey.0"), Value(Entity{2}));
        ui.edit("componentTree", {"Ai", "prey"}, valueColumn, "Some(owl)");
        VERIFY_CONTAINS(ui.label("componentTreeFeedback"), "no living entity");
    }

    void aPairIsOneRow()
    {
        WindowDriver ui;
        ui.openText(
            R"json({"results": [{"name": "Bob", "id": 500}, {"name": "Eve", "id": 501}, {"name": "Likes", "id": 502},
            {"name": "Owes", "id": 503}, {"name": "Ann", "id": 504, "pairs": {"Likes": ["Bob", "Eve"]},
            "components": {"(Owes,Bob)": {"coins": 3}}}]})json");
        ui.click("entityTree", {"Ann"});
        QCOMPARE(ui.text("componentTree", {"(Owes, Bob)"}, valueColumn), "coins: 3");
        ui.edit("componentTree", {"(Owes, Bob)", "data", "coins"}, valueColumn, "4");
        QCOMPARE(ui.text("componentTree", {"(Owes, Bob)"}, valueColumn), "coins: 4");
        ui.edit("componentTree", {"(Likes, Bob)"}, valueColumn, "Ann");
        ui.click("componentTree", {"(Likes, Eve)"}, actionColumn);
        QCOMPARE(matching(ui.world(), "(Likes, Ann), !(Likes, Bob), !(Likes, Eve)"), "5");
        ui.click("componentTree", {"(Likes, Ann)"}, actionColumn);
        QCOMPARE(matching(ui.world(), "(Likes, *)"), "");
    }

    void typingSurvivesARunningWorld()
    {
        WindowDriver ui;
        ui.open(exampleFile("motion"));
        QCOMPARE(ui.text("resourceTree", {"Workload", "microsecondsPerRow"}, valueColumn), "20");
        ui.edit("resourceTree", {"Workload", "microsecondsPerRow"}, valueColumn, "0");
        VERIFY_CONTAINS(ui.bytes(), R"("Workload": {"microsecondsPerRow": 0})");
        ui.click("entityTree", {"rock 3"});
        ui.doubleClick("componentTree", {"Position", "x"}, valueColumn);
        ui.type("12");
        ui.debugger().submit(request::StepFrame{});
        ui.settle();
        ui.type("3");
        ui.press(Qt::Key_Return);
        QCOMPARE(fieldOf(ui.world(), {3}, "Position.x"), Value(123.F));
    }
};

ORRERY_SUITE(InspectorPanelTest)

} // namespace
} // namespace orrery::test

#include "InspectorPanelTest.moc"
