#include "ecs/query/Explain.h"
#include "inspector/panels/profile/ProfileModel.h"
#include "tests/support/EngineFiles.h"
#include "tests/support/WindowDriver.h"

#include <QAccessible>
#include <QApplication>
#include <QChartView>
#include <QClipboard>
#include <QLabel>
#include <QTreeWidget>

namespace orrery::test {
namespace {

class ComfortTest : public QObject {
    Q_OBJECT

    static constexpr const char* village = R"({"orrery": 1,
        "components": [{"name": "Watch", "fields": [{"name": "friend", "type": "entity"}, {"name": "foe", "type": "entity"},
                                                    {"name": "note", "type": "string"}, {"name": "range", "type": "f64"}]}],
        "entities": [{"id": 1, "name": "wolf"},
                     {"id": 2, "name": "guard", "components": {"Watch": {"friend": 3, "foe": 1, "note": "=1+1, \"x\"", "range": -0.12345678901234}}},
                     {"id": 3, "name": "dog", "parent": 2}]})";

    static void runCommand(const WindowDriver& ui, const QString& words)
    {
        ui.press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
        ui.type(words);
        ui.press(Qt::Key_Return);
    }

private Q_SLOTS:
    void thePaletteRunsAnyMenuItem()
    {
        const WindowDriver ui;
        runCommand(ui, "spawn");
        QCOMPARE(ui.world().count(intrinsic::alive), 1U);
        ui.press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
        ui.type("spawn");
        ui.click("commandList", {"Spawn from Class…"});
        QCOMPARE(ui.world().count(intrinsic::alive), 1U);
        ui.press(Qt::Key_Escape);
        runCommand(ui, "example drag");
        QVERIFY(ui.window().windowTitle().startsWith("Untitled")); // It asks about the unsaved entity first.
        ui.press(Qt::Key_Escape);
        runCommand(ui, "no such thing");
        QCOMPARE(ui.find<QTreeWidget>("commandList").topLevelItemCount(), 0);
    }

    void aThemeReachesChartsAndColouredTextAndIsRemembered()
    {
        WindowDriver ui;
        const auto lightness = [&ui] {
            return std::array{
                ui.window().findChild<QChartView*>("frameChart")->chart()->backgroundBrush().color().lightness(),
                ui.find<QLabel>("entityCount").palette().color(QPalette::WindowText).lightness()};
        };
        ui.chooseFromMenuBar({"View", "Theme", "Light"});
        const std::array light = lightness();
        ui.chooseFromMenuBar({"View", "Theme", "Dark"});
        const std::array dark = lightness();
        QVERIFY(light[0] > 200 && dark[0] < 60);
        QVERIFY(dark[1] > light[1]);
        ui.restart();
        QCOMPARE(lightness(), dark);
    }

    void aCommitThatComesAfterItsRowHasGoneIsDropped()
    {
        WindowDriver ui;
        ui.open(exampleFile("motion"));
        ui.doubleClick("profileTable", {"Movement"}, 4);
        QKeyEvent enter(QEvent::KeyPress, Qt::Key_Return, Qt::NoModifier);
        QApplication::sendEvent(QApplication::focusWidget(), &enter);
        ui.window().document().openEmpty();
        ui.settle();
        QVERIFY(!ui.window().isWindowModified()); // And Qt has not warned.
    }

    void timingsBeginAnewWithAnotherBatchSize()
    {
        WindowDriver ui;
        ui.open(exampleFile("motion"));
        ui.stepFrames(20);
        ui.edit("profileTable", {"Movement"}, 4, "10");
        ui.stepFrames(1);
        const QStringList figures =
            ui.rowText("profileTable", {"Movement"}).split(" | ").mid(ProfileModel::LastColumn, 4);
        QVERIFY(figures.front().endsWith("s"));
        QCOMPARE(figures, QStringList(4, figures.front()));
    }

    void explainSaysWhatFlecsItselfWouldDo()
    {
        WindowDriver ui;
        ui.open(fixtureFile("orchard.flecs.json"));
        ui.click("entityTree", {"tree", "cox"});
        VERIFY_CONTAINS(toQt(explain(ui.world(), ui.debugger().current(), "Ripeness").terms.front().detail),
                        "inherited from Fruit");
        ui.click("entityTree", {"Fruit"});
        VERIFY_CONTAINS(ui.label("selectionNote"), "skip it, since it has Prefab");
    }

    void everyControlHasANameToBeReadOut()
    {
        WindowDriver ui;
        ui.open(exampleFile("sparks"));
        QStringList nameless;
        int seen = 0;
        for (const PanelKind& kind : ui.debugger().catalog().panels) {
            ui.debugger().show({kind.id});
            ui.settle();
            for (QWidget* widget : ui.all<QWidget>()) {
                const bool isPart =
                    widget->focusProxy() || widget->objectName().startsWith("qt_") || widget->inherits("QTabBar");
                if (isPart || (!widget->inherits("QAbstractButton") && (widget->focusPolicy() & Qt::TabFocus) == 0))
                    continue;
                ++seen;
                if (QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty())
                    nameless << QString("%1 %2 in %3")
                                    .arg(widget->metaObject()->className(), widget->objectName(),
                                         widget->parent()->metaObject()->className());
            }
        }
        nameless.removeDuplicates();
        QVERIFY(seen > 100);
        QVERIFY2(nameless.isEmpty(), qPrintable(nameless.join("; ")));
    }

    void entitiesAreCopiedAsJsonWithinAndBetweenWorlds()
    {
        WindowDriver ui;
        ui.openText(village);
        const QString before = ui.bytes();
        ui.click("entityTree", {"guard"});
        ui.press(Qt::Key_C, Qt::ControlModifier);
        VERIFY_CONTAINS(QApplication::clipboard()->text(), R"("name": "dog")");
        ui.press(Qt::Key_V, Qt::ControlModifier);
        QCOMPARE(ui.selection(), "4");
        QCOMPARE(shownField(ui.world(), "4", "Watch.friend"), "5");
        QCOMPARE(shownField(ui.world(), "4", "Watch.foe"), "1");
        QCOMPARE(ui.world().parentOf({5}), Entity{4});
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(ui.bytes(), before);

        ui.press(Qt::Key_N, Qt::ControlModifier);
        ui.chooseFromMenuBar({"Edit", "Paste"});
        QCOMPARE(shownField(ui.world(), "guard", "Watch.range"), "-0.12345678901234");
        QCOMPARE(shownField(ui.world(), "guard", "Watch.foe"), "?wolf");
    }

    void aPasteThatDoesNotFitChangesNothing()
    {
        WindowDriver ui;
        ui.openText(village);
        const QString before = ui.bytes();
        const auto refusalOf = [&ui](const QString& text) {
            QApplication::clipboard()->setText(text);
            ui.chooseFromMenuBar({"Edit", "Paste"});
            return ui.label("notice");
        };
        VERIFY_CONTAINS(refusalOf("hello"), "it is not JSON of the form");
        VERIFY_CONTAINS(refusalOf("{\"orrery\": 1,\n\"entities\": [{\"name\": }]}"), "line 2, column 23");
        VERIFY_CONTAINS(refusalOf(QString(village).replace("f64", "string").replace("-0.12345678901234", R"("far")")),
                        "Watch.range");
        QCOMPARE(ui.bytes(), before);
    }

    void tablesAndChartsAreExported()
    {
        WindowDriver ui;
        ui.openText(village);
        ui.replaceText("queryText", "Watch");
        const auto exported = [&ui](const QString& menu, const QString& item, const QString& name) {
            ui.chooseFromMenuBar({"File", menu, item});
            ui.chooseFile(ui.scratchFile(name));
            return contentsOf(ui.scratchFile(name));
        };
        QCOMPARE(exported("Export Table as CSV", "Query results…", "a.csv"),
                 R"(id,name,parent,Watch.friend,Watch.foe,Watch.note,Watch.range
2,guard,,3,1,"'=1+1, ""x""",-0.12345678901234
)");
        ui.press(Qt::Key_1, Qt::ControlModifier);
        QCOMPARE(exported("Export Table as CSV", "Entities…", "b.csv"),
                 "depth,Name,Id\n0,wolf,1\n0,guard,2\n1,dog,3\n");
        QVERIFY(!ui.window().isWindowModified());
        ui.open(exampleFile("motion"));
        const QImage picture = QImage::fromData(exported("Export Picture", "Timeline…", "c.png"));
        QCOMPARE(picture.size(), ui.window().workspace().panel("batches")->size() * 2);
        QVERIFY(!ui.window().isWindowModified());
    }
};

ORRERY_SUITE(ComfortTest)

} // namespace
} // namespace orrery::test

#include "ComfortTest.moc"
