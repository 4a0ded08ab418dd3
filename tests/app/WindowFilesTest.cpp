#include "tests/support/WindowDriver.h"

#include <QAbstractButton>
#include <QDropEvent>
#include <QFileDialog>
#include <QMessageBox>
#include <QMimeData>
#include <QTextBrowser>

namespace orrery::test {
namespace {

class WindowFilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aMalformedFileLeavesTheOpenWorldAsItWas()
    {
        WindowDriver ui;
        ui.open(exampleFile("arena"));
        const QString before = ui.bytes();
        ui.openText("{\"entities\": [],\n \"orrery\": \"<i>\"}");
        VERIFY_CONTAINS(ui.find<QMessageBox>().text(), "opened.world.json:2:2: orrery: expected a number");
        QCOMPARE(ui.find<QMessageBox>().textFormat(), Qt::PlainText);
        ui.answer(QMessageBox::Ok);
        QCOMPARE(ui.bytes(), before);
        QCOMPARE(ui.window().document().path(), exampleFile("arena"));
    }

    void unsavedChangesAreAskedAbout()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1})");
        const QString path = ui.window().document().path();
        ui.chooseFromMenuBar({"Edit", "Spawn"});
        const QString edited = ui.bytes();
        ui.window().close();
        ui.settle();
        ui.answer(QMessageBox::Cancel);
        QVERIFY(ui.window().isVisible() && ui.window().isWindowModified());
        ui.press(Qt::Key_N, Qt::ControlModifier);
        ui.answer(QMessageBox::Save);
        QCOMPARE(contentsOf(path), edited.toUtf8());
        QCOMPARE(ui.world().count(intrinsic::alive), 0U);

        ui.chooseFromMenuBar({"Edit", "Spawn"});
        ui.chooseFromMenuBar({"File", "Open Recent", path});
        ui.answer(QMessageBox::Discard);
        QCOMPARE(ui.bytes(), edited);
    }

    void anEditMadeWhileAFileLoadsIsNotLost()
    {
        const WindowDriver ui;
        ui.window().files().open(exampleFile("motion"));
        ui.debugger().apply(edit::Spawn{});
        ui.settle();
        VERIFY_CONTAINS(ui.find<QMessageBox>().text(), "was not opened");
        QCOMPARE(ui.label("entityCount"), "1 entity");
    }

    void savingTakesWhatIsStillBeingTyped()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1})");
        ui.doubleClick("resourceTree", {"Time", "dt"}, 1);
        ui.type("0.25");
        ui.press(Qt::Key_S, Qt::ControlModifier);
        VERIFY_CONTAINS(contentsOf(ui.window().document().path()), R"({"dt": 0.25})");
        QVERIFY(!ui.window().isWindowModified());
    }

    void anImportThatCannotBeWrittenIsSavedUnderANewNameAndOpensAgain()
    {
        WindowDriver ui;
        const QByteArray dump =
            R"({"results": [{"ids": [], "entities": ["Sol"]}, {"ids": [], "parent": "Sol", "entities": [501]}]})";
        ui.press(Qt::Key_O, Qt::ControlModifier);
        ui.chooseFile(writeFile(ui.scratchFile("dump.json"), dump));
        QCOMPARE(ui.text("entityTree", {"Sol", "#501"}, 1), "501");
        ui.press(Qt::Key_S, Qt::ControlModifier);
        ui.chooseFile(ui.scratchFile("copy"));
        QCOMPARE(contentsOf(ui.scratchFile("dump.json")), dump);
        ui.open(ui.scratchFile("copy.world.json"));
        QCOMPARE(ui.text("entityTree", {"Sol", "#501"}, 1), "501");
    }

    void aFailedSaveKeepsTheWorldOpenAndModified()
    {
        const WindowDriver ui;
        ui.chooseFromMenuBar({"Edit", "Spawn"});
        ui.window().document().save({ui.scratchFile("no/such/folder.json"), &ui.debugger().catalog().format("orrery")});
        ui.settle();
        VERIFY_CONTAINS(ui.find<QMessageBox>().text(), "Cannot save");
        QVERIFY(ui.window().isWindowModified());
    }

    void aDroppedFileOpens()
    {
        const WindowDriver ui;
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(exampleFile("motion"))});
        QDragEnterEvent enter({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent drop({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&ui.window(), &enter);
        QCoreApplication::sendEvent(&ui.window(), &drop);
        ui.settle();
        QCOMPARE(ui.label("entityCount"), "167 entities");
    }

    void anExampleOpensMoving()
    {
        const WindowDriver ui;
        ui.chooseFromMenuBar({"File", "Open Example", "arena"});
        QVERIFY(QTest::qWaitFor([&ui] { return ui.world().schedule().frame > 2; }, 30'000));
        QVERIFY(!ui.window().document().formatInPlace());
    }

    void aLessonOpensInAWindowThatWasLeftMaximised()
    {
        const WindowDriver ui;
        QSettings settings(ui.scratchFile("maximised.ini"), QSettings::IniFormat);
        for (const bool isFirstStart : {true, false}) {
            MainWindow window(ui.debugger().catalog(), settings);
            if (isFirstStart) {
                window.resize(500, 400);
                window.showMaximized();
            } else {
                window.files().open(":/lessons/01-entities");
                window.show();
                EVENTUALLY(window.windowTitle().startsWith("Entities"));
            }
            QTest::qWait(200);
            QVERIFY(window.isMaximized());
            window.close();
        }
    }

    void theManualOpensAndItsLinksLeadSomewhere()
    {
        const WindowDriver ui;
        ui.press(Qt::Key_F1);
        VERIFY_CONTAINS(ui.find<QTextBrowser>("manual").toPlainText(), "World files");
        for (const QFileInfo& page : QDir(":/docs").entryInfoList()) {
            for (const QRegularExpressionMatch& link :
                 QRegularExpression(R"(\]\(([\w-]+\.md))").globalMatch(QString(contentsOf(page.filePath()))))
                QVERIFY2(QFile::exists(":/docs/" + link.captured(1)), qPrintable(link.captured(1)));
        }
    }

    void aRealFlecsDumpShowsItsHierarchy()
    {
        REQUIRE_CORPUS();
        WindowDriver ui;
        ui.open(corpusFile("flecs/v4.1.6-game.json"));
        QCOMPARE(ui.text("entityTree", {"Sol", "Mars", "Moon"}, 1), "481");
        QCOMPARE(ui.label("entityCount"), "123 entities");
        ui.chooseFromMenuBar({"View", "Show Type Definitions"});
        QCOMPARE(ui.label("entityCount"), "132 entities");
        QCOMPARE(ui.label("queryCount"), "132 matches");
    }
};

ORRERY_SUITE(WindowFilesTest)

} // namespace
} // namespace orrery::test

#include "WindowFilesTest.moc"
