#include "app/window/Area.h"
#include "app/window/Split.h"
#include "inspector/sdk/Panel.h"
#include "inspector/widgets/Appearance.h"
#include "tests/support/Clicks.h"
#include "tests/support/Clipping.h"
#include "tests/support/LessonDriver.h"
#include "tests/support/Suite.h"

#include <QLineEdit>
#include <QProgressBar>
#include <QSemaphore>
#include <QTableView>
#include <QToolButton>
#include <QTreeView>

namespace orrery::test {
namespace {

/// Each of its refreshes takes until the test lets it go.
class SlowPanel final : public Panel {
public:
    explicit SlowPanel(Session& session) : Panel(session), job(errorReporter())
    {
        setShareWhilePlaying(job, listShare);
    }

    QSemaphore turns;
    BackgroundJob job;

protected:
    void refresh() override
    {
        job.refresh([this](const std::stop_token& stop) {
            BackgroundJob::reportProgress(0.4);
            while (!stop.stop_requested() && !turns.tryAcquire(1, 5)) {
            }
            return [] {};
        });
    }
};

/// Modes, areas, and what surrounds them.
class WorkspaceTest : public QObject {
    Q_OBJECT

    static constexpr QSize smallScreen{1366, 700}; // What the desktop and the frame leave of 1366x768.

    static QString areasInSight(const WindowDriver& ui)
    {
        QStringList ids;
        for (const Area* area : ui.all<Area>())
            ids << area->currentPage().id;
        ids.sort();
        return ids.join(' ');
    }

    static void useMode(const WindowDriver& ui, const QString& mode) { Clicks(ui).button(mode); }

    static void drag(QSplitterHandle& handle, QPoint by)
    {
        const QPoint grip(1, 1);
        QTest::mousePress(&handle, Qt::LeftButton, {}, grip);
        QMouseEvent move(QEvent::MouseMove, grip + by, handle.mapToGlobal(grip + by), Qt::NoButton, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&handle, &move);
        QTest::mouseRelease(&handle, Qt::LeftButton, {}, grip);
    }

private Q_SLOTS:
    void eachModeShowsItsOwnPlaces()
    {
        WindowDriver ui;
        ui.open(exampleFile("sparks"));
        QCOMPARE(areasInSight(ui), "batches entities inspector systems types viewport");
        ui.click("entityTree", {"left"});
        QCOMPARE(areasInSight(ui), "batches entities explain inspector systems types viewport");
        ui.click("systemList", {"Fly"}, 3);
        QCOMPARE(areasInSight(ui), "batches entities inspector script systems types viewport");
        QCOMPARE(ui.find<QLineEdit>("scriptQuery").text(), "Position, Velocity");
        QCOMPARE(ui.label("systemWaits"), "Emit: it reads Position, which this writes");
        useMode(ui, "Query");
        QCOMPARE(areasInSight(ui), "batches inspector masks query viewport");
        useMode(ui, "Profile");
        QCOMPARE(areasInSight(ui), "batches timings");
        useMode(ui, "Memory");
        Clicks(ui).button(ui.consoleBadge());
        QCOMPARE(areasInSight(ui), "batches inspector problems storage");
    }

    void everyPanelOfTheOldWindowCanStillBeReached()
    {
        WindowDriver ui;
        ui.open(exampleFile("sparks"));
        for (const QString& id : builtInPanelIds() + QStringList("probe")) {
            ui.debugger().show({id});
            ui.settle();
            QVERIFY2(ui.window().workspace().panel(id)->isVisible(), qPrintable(id));
        }
    }

    void whatDoesNotApplyTakesNoRoom()
    {
        WindowDriver ui;
        ui.open(fixtureFile("harbour.scn.ron"));
        ui.click("entityTree", {"*"});
        QCOMPARE(areasInSight(ui), "batches entities inspector systems types viewport");
        QVERIFY(ui.all<QWidget>("frameChart").isEmpty() && ui.all<QWidget>("batchChart").isEmpty());
        for (const char* name : {"systemsArea", "batchesArea"})
            QVERIFY2(ui.find<Area>(name).height() < 3 * ui.window().fontMetrics().height(), name);
        QVERIFY_THROWS_EXCEPTION(Error, useMode(ui, "Profile"));
    }

    void nothingIsClippedOnASmallScreen_data()
    {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QStringList>("entity");
        QTest::newRow("arena") << exampleFile("arena") << QStringList{"red base", "red captain 1"};
        QTest::newRow("sparks") << exampleFile("sparks") << QStringList{"left"};
        QTest::newRow("bevy") << fixtureFile("harbour.scn.ron") << QStringList{"*"};
        QTest::newRow("flecs") << fixtureFile("orchard.flecs.json") << QStringList{"tree", "cox"};
    }

    void nothingIsClippedOnASmallScreen()
    {
        QFETCH(const QString, path);
        QFETCH(const QStringList, entity);
        WindowDriver ui;
        ui.stopTestingModels();
        ui.window().resize(smallScreen);
        ui.open(path);
        ui.stepFrames(3);
        ui.press(Qt::Key_F10, Qt::ShiftModifier);
        ui.click("entityTree", entity);
        QStringList clipped;
        const auto look = [&](const QString& where) {
            ui.settle();
            for (const QString& part : clippedParts(ui))
                clipped << where + ": " + part;
        };
        for (QAction* mode : ui.window().workspace().modeActions()) {
            mode->trigger();
            look(mode->text());
        }
        for (const QString& id : builtInPanelIds()) {
            ui.debugger().show({id});
            look(id);
        }
        if (const std::vector<SystemInfo>& systems = ui.world().schedule().systems; !systems.empty())
            ui.debugger().pick({Picked::Kind::System, systems.back().name});
        look("a system");
        QCOMPARE(ui.window().size(), smallScreen);
        QVERIFY2(clipped.isEmpty(), qPrintable(clipped.join('\n')));
    }

    void theCheckForClippingFindsIt()
    {
        WindowDriver ui;
        ui.open(exampleFile("arena"));
        ui.find<QLabel>("position").setText(QString(400, 'x'));
        ui.find<QTreeView>("resourceTree").setColumnWidth(0, 20);
        QCOMPARE(clippedParts(ui), QStringList({"the label " + QString(400, 'x'), "the heading Name"}));
    }

    void theWindowFitsAScreenAtTwiceTheScale()
    {
        constexpr QSize inside(960, 490); // Of 1920x1080.
        WindowDriver ui;
        ui.open(exampleFile("sparks"));
        ui.window().resize(inside);
        for (const QString& id : builtInPanelIds() + QStringList("learn")) {
            ui.debugger().show({id});
            ui.settle();
            QCOMPARE(ui.window().size(), inside);
        }
        ui.window().workspace().showRail(false);
        ui.window().workspace().showFirstMode();
        ui.press(Qt::Key_2, Qt::ControlModifier);
        const auto& results = ui.find<QTableView>("queryResults");
        QVERIFY(results.viewport()->height() >= results.rowHeight(0));
    }

    void oneKeyMaximisesTheAreaWithTheKeyboard()
    {
        WindowDriver ui;
        ui.open(exampleFile("motion"));
        const QString before = areasInSight(ui);
        ui.showTab("Table");
        ui.find<QWidget>("entityTable").setFocus();
        ui.press(Qt::Key_F12);
        QCOMPARE(areasInSight(ui), "batches table");
        QVERIFY(ui.find<QWidget>("entityTable").width() > ui.window().width() - 20);
        ui.press(Qt::Key_F12);
        ui.showTab("Viewport");
        QCOMPARE(areasInSight(ui), before);
    }

    void sizesAreRememberedForEachMode()
    {
        WindowDriver ui;
        const auto selectionWidth = [&ui] { return ui.find<Area>("inspectorArea").width(); };
        const int usual = selectionWidth();
        drag(*ui.find<Split>("row").handle(2), {-100, 0});
        const int dragged = selectionWidth();
        QVERIFY(dragged > usual + 90);
        useMode(ui, "Query");
        QCOMPARE(selectionWidth(), usual);
        ui.restart();
        QCOMPARE(selectionWidth(), dragged);
        ui.chooseFromMenuBar({"View", "Reset the Sizes"});
        QCOMPARE(selectionWidth(), usual);

        ui.open(exampleFile("motion"));
        const int height = ui.find<Area>("batchesArea").height();
        drag(*ui.find<Split>("rows").handle(1), {0, -100});
        QVERIFY(ui.find<Area>("batchesArea").height() > height + 90);
        useMode(ui, "Query");
        QCOMPARE(ui.find<Area>("batchesArea").height(), height);
    }

    void valuesAndIdsKeepTheirRoomAtEveryWidth()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1, "entities": [{"id": 1000, "name": "a", "components": {"Position": {}}},
            {"id": 1, "name": "b", "parent": 1000}]})");
        ui.stepFrames(1);
        ui.click("entityTree", {"a"});
        const int number = ui.window().fontMetrics().horizontalAdvance("-000.00000");
        for (int step = 0; step < 20; ++step) {
            drag(*ui.find<Split>("row").handle(2), {-20, 0});
            ui.settle();
            QVERIFY(ui.find<QTreeView>("componentTree").columnWidth(1) > number);
        }
        QVERIFY(ui.find<QTreeView>("entityTree").columnWidth(1) > ui.window().fontMetrics().horizontalAdvance("1000"));
    }

    void aPanelCanHaveAWindowOfItsOwn()
    {
        WindowDriver ui;
        ui.open(exampleFile("motion"));
        ui.find<Area>("entitiesArea").popOut("entities");
        ui.settle();
        QWidget* own = ui.find<QWidget>("entityTree").window();
        QVERIFY(own != &ui.window() && !areasInSight(ui).contains("entities"));
        ui.debugger().apply(edit::Spawn{});
        ui.settle();
        QCOMPARE(ui.label("entityCount"), "168 entities");
        own->close();
        ui.settle();
        QCOMPARE(ui.find<QWidget>("entityTree").window(), &ui.window());
    }

    void anErrorGoesWhenItsCauseDoes()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1, "plugins": ["lua"], "systems": [{"name": "Bad", "lua": "error 'no'"}]})");
        ui.press(Qt::Key_F10);
        VERIFY_CONTAINS(ui.label("notice"), "Bad failed");
        VERIFY_CONTAINS(ui.consoleBadge(), "1 message");
        ui.debugger().apply(edit::Spawn{});
        ui.settle();
        VERIFY_CONTAINS(ui.label("notice"), "Bad failed");
        Value mended;
        mended["lua"] = "local a = 1";
        ui.debugger().apply(edit::DefineSystem{"Bad", "lua", mended});
        ui.settle();
        QCOMPARE(ui.label("notice"), "");
        QCOMPARE(ui.consoleBadge(), "Console");
    }

    void slowWorkSaysHowFarItIsAndWhichFrameItShows()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        SlowPanel panel(ui.debugger());
        panel.turns.release();
        panel.show();
        ui.stepFrames(0);
        bool wasGivenUp = false;
        panel.job.setTitle("Counting sheep", [&wasGivenUp] { wasGivenUp = true; });
        ui.debugger().submit(request::StepFrame{});
        const auto* lag = panel.findChild<QLabel*>("lag");
        EVENTUALLY(lag->isVisible() && !ui.all<QProgressBar>().isEmpty());
        QCOMPARE(lag->text(), "as of frame 0");
        EVENTUALLY(ui.find<QProgressBar>().value() == 40);
        QCOMPARE(ui.find<QToolButton>("cancelWork").text(), "Counting sheep");
        ui.click(ui.find<QToolButton>("cancelWork"));
        QVERIFY(wasGivenUp);
        EVENTUALLY(ui.all<QProgressBar>().isEmpty());
    }

    void theWelcomeCardLeadsToALessonAnEmptyWorldOrAnExample()
    {
        WindowDriver ui;
        const auto greet = [&ui] {
            ui.open(exampleFile("motion"));
            ui.window().learning().greet();
            ui.settle();
        };
        greet();
        Clicks(ui).button("Start with an empty world");
        QCOMPARE(ui.label("entityCount"), "0 entities");
        EVENTUALLY(ui.all<QWidget>("welcomeCard").isEmpty());
        greet();
        Q_EMIT ui.find<QLabel>("welcomeExamples").linkActivated("do:examples");
        for (const QString& name : exampleNames())
            QVERIFY2(!QImage(":/pictures/" + name + ".png").isNull(), qPrintable(name));
        Clicks(ui).button("dragExample");
        EVENTUALLY(ui.window().windowTitle().startsWith("drag"));
        greet();
        Clicks(ui).button("Take the first lesson");
        QCOMPARE(ui.label("lessonTitle"), "Why ECS? · step 1 of 9");
    }

    void aLessonsStepShowsOnlyWhatItNeedsAndHasKeys()
    {
        const LessonDriver ui("04-queries");
        QCOMPARE(areasInSight(ui), "batches learn masks query");
        const QRect mainButton = ui.find<QPushButton>("lessonMain").geometry();
        ui.press(Qt::Key_Return, Qt::AltModifier);
        QCOMPARE(ui.mainButton(), "Check");
        ui.replaceText("queryText", "A, Not(B)");
        ui.press(Qt::Key_Return, Qt::AltModifier);
        QCOMPARE(ui.mainButton(), "Next");
        QCOMPARE(ui.all<QToolButton>("lessonStep").at(1)->text(), "✓");
        QCOMPARE(ui.find<QPushButton>("lessonMain").geometry().size(), mainButton.size());
        ui.press(Qt::Key_Left, Qt::AltModifier);
        VERIFY_CONTAINS(ui.label("lessonTitle"), "step 1 of");
        Clicks(ui).button("lessonLeave");
        QCOMPARE(areasInSight(ui), "batches entities inspector learn systems types viewport");
    }

    void theScaleReachesMarksAndLines()
    {
        WindowDriver ui;
        ui.open(exampleFile("drag"));
        const auto markPixels = [&ui] {
            const QImage picture = ui.find<QWidget>("viewport").grab().toImage();
            int count = 0;
            for (int y = 0; y < picture.height(); ++y) {
                for (int x = 0; x < picture.width(); ++x)
                    count += picture.pixelColor(x, y).hsvSaturation() > 140 && picture.pixelColor(x, y).value() > 140
                                 ? 1
                                 : 0;
            }
            return count;
        };
        const int usual = markPixels();
        for (int step = 0; step < 5; ++step)
            ui.press(Qt::Key_Equal, Qt::ControlModifier);
        QCOMPARE(presentationScale(), 2.0);
        QVERIFY(usual > 0 && markPixels() > usual * 3);
        QStringList leftSmall;
        for (const QWidget* widget : ui.all<QWidget>()) {
            if (widget->font().pointSizeF() < QApplication::font().pointSizeF() * 0.7)
                leftSmall << widget->metaObject()->className() + (' ' + widget->objectName());
        }
        QCOMPARE(leftSmall.join(", "), "");
    }

    void theManualHasSearchAndBack()
    {
        const WindowDriver ui;
        ui.press(Qt::Key_F1);
        auto& page = ui.find<QTextBrowser>("manual");
        const auto search = [&](const QString& words) {
            ui.find<QLineEdit>("manualSearch").setText(words);
            QTest::keyClick(&ui.find<QLineEdit>("manualSearch"), Qt::Key_Return);
        };
        search("<b>no such thing");
        QCOMPARE(page.toPlainText(), R"(The manual has nothing on "<b>no such thing")");
        search("sync point");
        VERIFY_CONTAINS(page.toHtml(), "qrc:/docs/glossary.md#sync-point");
        page.setSource(QUrl("qrc:/docs/glossary.md#sync-point"));
        QCOMPARE(page.textCursor().selectedText(), "Sync point");
        Clicks(ui).button("Back");
        QVERIFY(page.toPlainText().startsWith(R"("sync point" in the manual)"));
    }
};

ORRERY_SUITE(WorkspaceTest)

} // namespace
} // namespace orrery::test

#include "WorkspaceTest.moc"
