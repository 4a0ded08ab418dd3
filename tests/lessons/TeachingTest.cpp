#include "app/window/Area.h"
#include "inspector/lessons/Lesson.h"
#include "tests/support/Clipping.h"
#include "tests/support/LessonDriver.h"
#include "tests/support/Program.h"

#include <QApplication>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QToolButton>

namespace orrery::test {
namespace {

/// What all lessons share, and what a teacher does with them.
class TeachingTest : public QObject {
    Q_OBJECT

    static QString copyOfFirstLesson(const QString& folder)
    {
        QDir().mkpath(folder);
        for (const char* name : {"/lesson.md", "/checks.json", "/start.world.json"})
            writeFile(folder + name, contentsOf(QString(":/lessons/01-entities") + name));
        return folder;
    }

private Q_SLOTS:
    void showMeSolvesEveryLesson_data()
    {
        QTest::addColumn<QString>("name");
        for (const QString& name :
             QDir(ORRERY_SOURCE_DIR "/resources/lessons").entryList(QDir::Dirs | QDir::NoDotAndDotDot))
            QTest::newRow(qPrintable(name)) << name;
    }

    void showMeSolvesEveryLesson()
    {
        QFETCH(const QString, name);
        const ProgramResult verified = runOrrery({"lesson", "check", name});
        QCOMPARE(verified.err, "");
        QCOMPARE(verified.status, 0);

        const LessonDriver ui(name);
        const QString saved = ui.scratchFile("learner.world.json");
        QCOMPARE(runOrrery({"lesson", "check", name, writeFile(saved, ui.bytes().toUtf8())}).status, 1);
        ui.window().resize(1366, 700);
        ui.settle();
        while (ui.mainButton() != "Finish") {
            QCOMPARE(clippedParts(ui).join("; "), "");
            if (ui.find<QPushButton>("lessonShowMe").isEnabled()) {
                ui.push("lessonShowMe");
                VERIFY_CONTAINS(ui.label("lessonFeedback"), "✓");
            }
            ui.next();
        }
        QCOMPARE(runOrrery({"lesson", "check", name, writeFile(saved, ui.bytes().toUtf8())}).status, 0);
        ui.finish();

        const QString glossary = QString(contentsOf(":/docs/glossary.md")).toLower();
        const QString text(contentsOf(":/lessons/" + name + "/lesson.md"));
        for (const QRegularExpressionMatch& link : QRegularExpression(R"(\(glossary:([^)]*))").globalMatch(text))
            QVERIFY2(glossary.contains("### " + link.captured(1).replace('-', ' ') + '\n'),
                     qPrintable(link.captured()));
    }

    void progressAndTheLayoutOutliveTheWindow()
    {
        LessonDriver ui("01-entities");
        QVERIFY(ui.all<Area>("systemsArea").isEmpty());
        ui.next();
        QVERIFY(!ui.page().contains("never sees it"));
        ui.pick("Nothing");
        QCOMPARE(ui.label("lessonFeedback"), "✗ You said: Nothing\nIt is: Only the comet");
        VERIFY_CONTAINS(ui.page(), "never sees it");
        ui.next();
        ui.next();
        ui.restart();
        QCOMPARE(ui.all<Area>("systemsArea").size(), 1);
        ui.chooseFromMenuBar({"Help", "Welcome and Lessons"});
        VERIFY_CONTAINS(ui.page(), "Entities and components (begun)");
        ui.follow("lesson:01-entities");
        VERIFY_CONTAINS(ui.label("lessonTitle"), "step 4 of 5");
        QCOMPARE(matching(ui.world(), "Velocity"), "1,2");

        ui.debugger().apply(edit::Destroy{{Entity{2}}});
        ui.push("lessonShowMe");
        VERIFY_CONTAINS(ui.label("lessonFeedback"), "Reset brings");
        ui.push("lessonReset");
        ui.answer(QMessageBox::Ok);
        ui.push("lessonShowMe");
        QCOMPARE(matching(ui.world(), "Velocity"), "1");
    }

    void anExampleEndsTheLessonAndAFileGetsTheWholeWindowBesideIt()
    {
        LessonDriver ui("04-queries");
        ui.openText(R"({"orrery": 1})");
        QCOMPARE(ui.all<Area>("typesArea").size(), 1);
        VERIFY_CONTAINS(ui.label("lessonTitle"), "step 1");
        ui.window().files().playExample("drag");
        EVENTUALLY(ui.all<Area>("learnArea").isEmpty());
    }

    void aTeachersLessonOpensAndItsWorldIsNeverOverwritten()
    {
        const WindowDriver ui;
        const QString folder = copyOfFirstLesson(ui.scratchFile("my lesson"));
        writeFile(folder + "/lesson.md", "\xEF\xBB\xBF" + contentsOf(folder + "/lesson.md").replace("\n", "\r\n"));
        ui.chooseFromMenuBar({"Help", "Open a Lesson…"});
        ui.chooseFile(folder);
        QCOMPARE(ui.label("lessonTitle"), "Entities and components · step 1 of 5");
        ui.press(Qt::Key_S, Qt::ControlModifier);
        QCOMPARE(ui.all<QFileDialog>().size(), 1);
    }

    void aLessonOfVersion1StillPlaysAndPacks()
    {
        const WindowDriver ui;
        const QString folder = ui.scratchFile("old");
        QDir().mkpath(folder);
        for (const char* name : {"/lesson.md", "/checks.json", "/start.world.json"})
            writeFile(folder + name, contentsOf(fixtureFile("versions/1-lesson") + name));
        writeFile(folder + "/lesson.md", contentsOf(folder + "/lesson.md").replace("## In code", "## In `code`"));
        QCOMPARE(runOrrery({"lesson", "pack", folder, ui.scratchFile("old.orrery-lesson")}).status, 0);
        ui.window().files().open(folder);
        ui.settle();
        while (ui.find<QPushButton>("lessonMain").text() != "Finish") {
            ui.click(ui.find<QPushButton>("lessonShowMe"));
            ui.click(ui.find<QPushButton>("lessonSkip"));
        }
        QVERIFY(ui.find<QTextBrowser>("lessonPage").toPlainText().startsWith("In code\n"));
        ui.click(ui.find<QPushButton>("lessonMain"));
        VERIFY_CONTAINS(ui.find<QTextBrowser>("lessonPage").toPlainText(), "✓ done");
    }

    void aLessonOpensLikeAnyFile()
    {
        for (const char* part : {"", "/", "/lesson.md", "/checks.json"}) {
            const WindowDriver ui;
            ui.window().files().open(copyOfFirstLesson(ui.scratchFile("mine")) + part);
            ui.settle();
            QCOMPARE(ui.label("lessonTitle"), "Entities and components · step 1 of 5");
            QCOMPARE(ui.label("entityCount"), "4 entities");
        }
    }

    void aMistakeIsReportedWithItsFileAndLine_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("right");
        QTest::addColumn<QString>("wrong");
        QTest::addColumn<QString>("message");
        const auto add = [](const char* file, const char* right, const char* wrong, const char* message) {
            QTest::newRow(message) << file << right << wrong << message;
        };
        add("lesson.md", "# Entities and", "Entities and", "a lesson begins with");
        add("lesson.md", "panel:viewport", "panel:view", "there is no panel \"view\"");
        add("lesson.md", "- [ ] Nothing", "- [x] Nothing", "only one choice");
        add("lesson.md", "## Stop the comet", "## Who will move?", "has this heading too");
        add("checks.json", "Stop the comet", "Stop the comets", "did you mean");
        add("checks.json", "\"atLeast\"", "\"atleast\"", "atleast");
        add("checks.json", "Name, Velocity", "Name,, Velocity", "query: expected");
        add("checks.json", "\"attach\"", "\"add\"", "exactly one of the keys");
        add("checks.json", "\"lesson\": 1", "\"lesson\": 2", "not 2");
        add("start.world.json", "\"x\": -150", "\"x\": -15 0", "expected");
    }

    void aMistakeIsReportedWithItsFileAndLine()
    {
        QFETCH(const QString, file);
        QFETCH(const QString, right);
        QFETCH(const QString, wrong);
        QFETCH(const QString, message);
        const QTemporaryDir folder;
        const QString path = copyOfFirstLesson(folder.path()) + '/' + file;
        QString text(contentsOf(path));
        const qsizetype at = text.indexOf(right);
        writeFile(path, text.replace(at, right.size(), wrong).toUtf8());
        const ProgramResult result = runOrrery({"lesson", "check", folder.path()});
        QCOMPARE(result.status, 2);
        VERIFY_CONTAINS(result.err, QString("%1:%2:").arg(path).arg(text.left(at).count('\n') + 1));
        VERIFY_CONTAINS(result.err, message);
    }

    void aSolutionThatDoesNotSolveIsFound()
    {
        const QTemporaryDir folder;
        const QString path = copyOfFirstLesson(folder.path()) + "/checks.json";
        writeFile(path, contentsOf(path).replace("\"to\": 30", "\"to\": 0"));
        VERIFY_CONTAINS(runOrrery({"lesson", "check", folder.path()}).err,
                        "checks.json:4:5: the task is not done after its solution");
        VERIFY_CONTAINS(runOrrery({"lesson", "check", "1", folder.filePath("start.world.json"), "--json"}).out,
                        R"({"step": "Make the rock move", "done": false, "hint": "The rock has no Velocity.)");
    }

    void eachPanelLeadsToItsEntryInTheGlossary()
    {
        const WindowDriver ui;
        for (const PanelKind& kind : ui.debugger().catalog().panels) {
            Area& area = *ui.window().workspace().areaOf(kind.id);
            area.showPage(kind.id);
            area.findChild<QMenu*>(QString(), Qt::FindDirectChildrenOnly)->actions().back()->trigger();
            auto& manual = ui.find<QTextBrowser>("manual");
            QCOMPARE(manual.source().fileName(), "glossary.md");
            QVERIFY2(manual.textCursor().hasSelection() || kind.id.startsWith("probe"), qPrintable(kind.id));
            manual.moveCursor(QTextCursor::Start);
        }
    }

    void textGrowsEverywhereAndStaysSo()
    {
        WindowDriver ui;
        const auto sizes = [&ui] {
            return std::pair(ui.find<QLabel>("entityCount").font().pointSizeF(),
                             ui.find<QWidget>("queryText").font().pointSizeF());
        };
        const auto [label, line] = sizes();
        for (int i = 0; i < 2; ++i)
            ui.press(Qt::Key_Equal, Qt::ControlModifier);
        ui.restart();
        QCOMPARE(sizes().first, label * 1.4);
        QCOMPARE(sizes().second, line * 1.4);
        ui.press(Qt::Key_0, Qt::ControlModifier);
        QCOMPARE(sizes().first, label);
    }
};

ORRERY_SUITE(TeachingTest)

} // namespace
} // namespace orrery::test

#include "TeachingTest.moc"
