#include "inspector/lessons/HandIn.h"
#include "inspector/sdk/ScriptDefinition.h"
#include "tests/lessons/Homework.h"
#include "tests/support/Clicks.h"
#include "tests/support/LessonDriver.h"
#include "tests/support/Program.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QLineEdit>
#include <QToolButton>

namespace orrery::test {
namespace {

/// A lesson's one file, from packing it to handing it in.
class AssignmentTest : public QObject {
    Q_OBJECT

    static QString packed(const QString& folder, const QString& path, const QStringList& options = {})
    {
        if (const ProgramResult result = runOrrery(QStringList{"lesson", "pack", folder, path} + options);
            result.status != 0)
            throw Error(result.err.toStdString());
        return path;
    }

    static QString assignmentFor(const WindowDriver& ui)
    {
        return packed(writeHomework(ui.scratchFile("teacher")), ui.scratchFile("fuel.orrery-lesson"), {"--assignment"});
    }

    static void push(const WindowDriver& ui, const QString& name) { ui.click(ui.find<QPushButton>(name)); }
    static QString page(const WindowDriver& ui) { return ui.find<QTextBrowser>("lessonPage").toPlainText(); }
    static void goTo(const WindowDriver& ui, int step) { ui.click(*ui.all<QToolButton>("lessonStep").at(step - 1)); }

    static void follow(const WindowDriver& ui, const QString& start)
    {
        auto& browser = ui.find<QTextBrowser>("lessonPage");
        const QString link = QRegularExpression("href=\"(" + start + "[^\"]*)").match(browser.toHtml()).captured(1);
        QVERIFY(!link.isEmpty());
        Q_EMIT browser.anchorClicked(QUrl(link));
        ui.settle();
    }

    static void fuelTheBarge(const WindowDriver& ui)
    {
        ui.click("entityTree", {"barge"});
        ui.choose(ui.find<QToolButton>("attachComponent"), {"Fuel"});
    }

    static void writeBurn(const WindowDriver& ui, const std::string& body)
    {
        ScriptDefinition script;
        script.query = "Fuel";
        script.writes = {"Fuel"};
        script.body = body;
        ui.debugger().apply(edit::DefineSystem{"Burn", "lua", script.entry("lua")});
        ui.settle();
    }

    static QString handIn(const WindowDriver& ui, const QString& name)
    {
        ui.replaceText("handInName", name);
        push(ui, "handInSave");
        ui.chooseFile(ui.scratchFile("out.orrery-handin"));
        return ui.scratchFile("out.orrery-handin");
    }

private Q_SLOTS:
    void theStudentsFileHasNothingOfTheTeachers()
    {
        const QTemporaryDir scratch;
        const QString folder = writeHomework(scratch.filePath("teacher"));
        const QString students = packed(folder, scratch.filePath("a.orrery-lesson"), {"--assignment"});
        const QString teachers = packed(folder, scratch.filePath("t.orrery-lesson"));
        for (const char* secret : {"SECRET", "[x]", "solution", "solved", "teacherOnly"})
            QVERIFY2(!contentsOf(students).contains(secret), secret);
        QCOMPARE(QJsonDocument::fromJson(contentsOf(students))["pictures"].toObject().keys(), {"ship.png"});
        QCOMPARE(QJsonDocument::fromJson(contentsOf(teachers))["pictures"].toObject().keys(),
                 QStringList({"ship.png", "solved.png"}));
        QCOMPARE(runOrrery({"lesson", "check", teachers}).status, 0);
        VERIFY_CONTAINS(runOrrery({"lesson", "check", students}).err, "has no solutions");
        VERIFY_CONTAINS(runOrrery({"lesson", "grade", students, folder}).err, "grade with the teacher's copy");

        const QByteArray bytes = contentsOf(teachers);
        VERIFY_CONTAINS(runOrrery({"lesson", "pack", folder, teachers, "--assignment"}).err, "is a teacher's copy");
        VERIFY_CONTAINS(runOrrery({"lesson", "pack", teachers, teachers}).err, "is read from it");
        QCOMPARE(contentsOf(teachers), bytes);
        QCOMPARE(contentsOf(packed(teachers, scratch.filePath("b.orrery-lesson"), {"--assignment"})),
                 contentsOf(students));
    }

    void aDamagedPackageSaysWhereAndWritesNothingOutside()
    {
        const QTemporaryDir scratch;
        const QString path = packed(writeHomework(scratch.filePath("teacher")), scratch.filePath("t.orrery-lesson"));
        const QByteArray bytes = contentsOf(path);
        const auto errorWith = [&](const char* right, const char* wrong) {
            return runOrrery({"lesson", "check", writeFile(path, QByteArray(bytes).replace(right, wrong))}).err;
        };
        VERIFY_CONTAINS(errorWith("panel:query", "panel:quarry"), path + "/lesson.md:33: there is no panel");
        VERIFY_CONTAINS(errorWith("\"ship.png\"", "\"../ship.png\""), "expected the name of a file inside the lesson");
        VERIFY_CONTAINS(errorWith("\"ship.png\"", "\"/tmp/ship.png\""), "expected the name of a file inside");
        VERIFY_CONTAINS(errorWith("\"lessonPackage\": 1", "\"lessonPackage\": 2"), path + ":1:");
        VERIFY_CONTAINS(runOrrery({"lesson", "check", writeFile(path, bytes.left(300))}).err, path + ":2:");
        QCOMPARE(errorWith("\n", "\r\n"), "");
    }

    void itJoinsTheListAndKeepsTheWorkBetweenSittings()
    {
        WindowDriver ui;
        const QString file = assignmentFor(ui);
        ui.open(file);
        QCOMPARE(ui.label("lessonTitle"), "Fuel *and* [more] · step 1 of 4");
        QVERIFY(ui.all<QPushButton>("lessonShowMe").isEmpty());
        ui.click(*ui.all<QPushButton>("lessonChoice").at(0));
        QCOMPARE(ui.label("lessonFeedback"), "Noted: Both");
        goTo(ui, 2);
        VERIFY_CONTAINS(ui.label("lessonTitle"), "step 2 of 4 · 2 points");
        ui.press(Qt::Key_S, Qt::AltModifier);
        QCOMPARE(matching(ui.world(), "Fuel"), "1");
        fuelTheBarge(ui);
        push(ui, "lessonMain");
        QVERIFY(QFile::remove(file));

        ui.restart();
        ui.chooseFromMenuBar({"Help", "Welcome and Lessons"});
        VERIFY_CONTAINS(page(ui), "Fuel *and* [more] (begun)");
        follow(ui, "shelf:");
        QCOMPARE(matching(ui.world(), "Fuel"), "1,2");
        QCOMPARE(ui.label("lessonFeedback"), "✓ Done.");
        goTo(ui, 1);
        QCOMPARE(ui.label("lessonFeedback"), "Noted: Both");

        ui.chooseFromMenuBar({"Help", "Welcome and Lessons"});
        follow(ui, "unshelve:");
        ui.answer(QMessageBox::Ok);
        QVERIFY(!page(ui).contains("Fuel"));
        ui.open(assignmentFor(ui));
        QCOMPARE(matching(ui.world(), "Fuel"), "1,2");
    }

    void handInChecksAgainAndTheTeachersCopyChecksMore()
    {
        WindowDriver ui;
        ui.open(assignmentFor(ui));
        ui.click(*ui.all<QPushButton>("lessonChoice").at(2));
        goTo(ui, 2);
        push(ui, "lessonMain");
        fuelTheBarge(ui);
        push(ui, "lessonMain");
        goTo(ui, 3);
        writeBurn(ui, "Fuel.left = Fuel.left - 1");
        push(ui, "lessonMain");
        QCOMPARE(ui.label("lessonFeedback"), "✓ Done so far. Your teacher has further checks.");
        goTo(ui, 4);
        ui.debugger().apply(edit::Detach{{2}, ui.world().schema().require("Fuel")});
        ui.replaceText("queryText", "Fuel");
        push(ui, "lessonHandIn");
        QCOMPARE(ui.label("handInState"), "✗ Not done in the world as it is now: Fuel the barge.");
        QVERIFY(!ui.find<QPushButton>("handInSave").isEnabled());
        const QString file = handIn(ui, "Zoe <b>O'Neil</b>");
        VERIFY_CONTAINS(page(ui), "Points: at most 3.5 of 5.5");

        const QJsonValue row = runOrrery({"lesson", "grade", ui.scratchFile("teacher"), file, "--json"}).json()[0];
        QCOMPARE(row["student"], "Zoe <b>O'Neil</b>");
        QCOMPARE(row["tasks"][0]["hint"], "Only tug has Fuel.");
        QCOMPARE(row["tasks"][0]["hints"], 1);
        QCOMPARE(row["tasks"][1]["hint"], "SECRET: it goes on to -4.");
        QCOMPARE(row["tasks"][2]["done"], true);
        QCOMPARE(row["points"], 0.5);
        QCOMPARE(row["predictions"][0]["choice"], "Neither");
        QCOMPARE(row["predictions"][0]["right"], false);
    }

    void showMeLeavesATraceAndEarnsNoPoints()
    {
        const LessonDriver ui("01-entities");
        ui.next();
        ui.push("lessonShowMe");
        ui.next();
        ui.next();
        ui.push("lessonShowMe");
        ui.next();
        ui.next();
        VERIFY_CONTAINS(ui.page(), "Make the rock move, with the solution shown");
        ui.follow("do:start-over");
        ui.answer(QMessageBox::Ok);
        goTo(ui, 4);
        ui.push("lessonShowMe");
        ui.chooseFromMenuBar({"Help", "Hand In…"});
        const QJsonValue row = runOrrery({"lesson", "grade", "1", handIn(ui, "Sam"), "--json"}).json()[0];
        QCOMPARE(row["done"], 2);
        QCOMPARE(row["points"], 0);
        QCOMPARE(row["tasks"][0]["shown"], true);
        QCOMPARE(row["tasks"][1]["shown"], true);
        QCOMPARE(row["predictions"].toArray().size(), 0);
        QCOMPARE(row["resets"], 1);
    }

    void aSolutionSeenAfterOnesOwnCostsNothing()
    {
        WindowDriver ui;
        ui.open(writeHomework(ui.scratchFile("teacher")));
        goTo(ui, 2);
        fuelTheBarge(ui);
        push(ui, "lessonMain");
        push(ui, "lessonShowMe");
        goTo(ui, 3);
        push(ui, "lessonReset");
        ui.answer(QMessageBox::Ok);
        ui.chooseFromMenuBar({"Help", "Hand In…"});
        const LessonRecord record = HandIn::read(handIn(ui, "Sam")).record;
        QCOMPARE(record, (LessonRecord{{}, {}, {}, 1, record.outline}));
    }

    void aVerdictFollowsTheWorldAndAgreesWithWhatIsSaved()
    {
        WindowDriver ui;
        const QString folder = writeHomework(ui.scratchFile("teacher"));
        ui.open(folder);
        goTo(ui, 2);
        push(ui, "lessonMain");
        QCOMPARE(ui.label("lessonFeedback"), "✗ Not yet. Only tug has Fuel.");
        ui.stepFrames(3);
        fuelTheBarge(ui);
        VERIFY_CONTAINS(ui.label("lessonFeedback"), "Changed since the last check");
        push(ui, "lessonMain");
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(ui.label("lessonFeedback"), "✗ No longer done. Only tug has Fuel.");
        QCOMPARE(ui.all<QToolButton>("lessonStep").at(1)->text(), "2");
        ui.press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(ui.label("lessonFeedback"), "✓ Done.");

        // Looking at the past takes nothing from the work.
        ui.debugger().submit(request::Seek{0});
        ui.settle();
        QCOMPARE(matching(ui.world(), "Fuel"), "1");
        QCOMPARE(ui.label("lessonFeedback"), "✓ Done.");
        const QString saved = ui.scratchFile("mine.world.json");
        ui.press(Qt::Key_S, Qt::ControlModifier);
        ui.chooseFile(saved);
        VERIFY_CONTAINS(runOrrery({"lesson", "check", folder, saved}).out, "done      Fuel the barge");

        goTo(ui, 3);
        ui.debugger().submit(request::Seek{ui.debugger().moment().timeline.back()->position});
        ui.settle();
        ui.debugger().apply(edit::Destroy{{Entity{2}}});
        ui.settle();
        QCOMPARE(ui.all<QToolButton>("lessonStep").at(1)->text(), "2");
    }

    void restartStillReachesTheStartInALaterSitting_data()
    {
        QTest::addColumn<bool>("editsInRun");
        QTest::newRow("played") << false;
        QTest::newRow("edited while it ran") << true;
    }

    void restartStillReachesTheStartInALaterSitting()
    {
        QFETCH(const bool, editsInRun);
        WindowDriver ui;
        const QString file = assignmentFor(ui);
        ui.open(file);
        goTo(ui, 2);
        writeBurn(ui, "Fuel.left = Fuel.left - 1");
        ui.stepFrames(3);
        if (editsInRun)
            fuelTheBarge(ui);
        const QString left = ui.bytes();
        for (int sitting = 0; sitting < 2; ++sitting) {
            ui.restart();
            ui.open(file);
            QCOMPARE(ui.bytes(), left);
            QVERIFY(!ui.window().document().isModified());
        }
        ui.stepFrames(1);
        QCOMPARE(fieldOf(ui.world(), {1}, "Fuel.left"), Value(1));
        writeBurn(ui, "Fuel.left = Fuel.left - 2");
        ui.clickAction("Restart");
        if (editsInRun)
            VERIFY_CONTAINS(ui.answer(QMessageBox::Ok), "Your edits while it ran");
        ui.stepFrames(1);
        QCOMPARE(ui.world().schedule().frame, 1U);
        QCOMPARE(matching(ui.world(), "Fuel"), "1");
        QCOMPARE(fieldOf(ui.world(), {1}, "Fuel.left"), Value(3));
    }

    void theWelcomeCardGoesOnWithTheLastLesson()
    {
        WindowDriver ui;
        ui.open(assignmentFor(ui));
        goTo(ui, 3);
        ui.restart();
        ui.window().learning().greet();
        ui.settle();
        Clicks(ui).button("Go on with “Fuel *and* [more]”");
        VERIFY_CONTAINS(ui.label("lessonTitle"), "step 3 of 4");
    }

    void keptWorkIsNotAskedAboutButWhatIsDiscardedIsGone()
    {
        WindowDriver ui;
        const QString folder = writeHomework(ui.scratchFile("teacher"));
        ui.open(folder);
        goTo(ui, 2);
        fuelTheBarge(ui);
        ui.chooseFromMenuBar({"Help", "Welcome and Lessons"});
        VERIFY_CONTAINS(page(ui), "0. Why ECS?");
        ui.open(folder);
        QVERIFY(ui.all<QMessageBox>().isEmpty());
        ui.press(Qt::Key_S, Qt::ControlModifier);
        ui.chooseFile(ui.scratchFile("mine.world.json"));
        writeBurn(ui, "-- saved");
        ui.press(Qt::Key_S, Qt::ControlModifier);
        writeBurn(ui, "-- discarded");
        ui.open(folder);
        ui.answer(QMessageBox::Discard);
        VERIFY_CONTAINS(ui.bytes(), "-- saved");
        QCOMPARE(matching(ui.world(), "Fuel"), "1,2");
    }

    void aScriptThatCannotRunComesFirstInTheHint()
    {
        WindowDriver ui;
        ui.open(writeHomework(ui.scratchFile("teacher")));
        goTo(ui, 3);
        writeBurn(ui, "Fuel.left -= 1");
        push(ui, "lessonMain");
        QCOMPARE(ui.label("lessonFeedback"),
                 "✗ Not yet. Burn cannot run: line 1: syntax error near '-'; Lua has no -=, "
                 "so write a = a - b\nThe tug has 5.");
    }

    void aStepShowsTheLearnersOwnQuery()
    {
        WindowDriver ui;
        const QString folder = writeHomework(ui.scratchFile("teacher"));
        writeFile(folder + "/start.world.json",
                  contentsOf(folder + "/start.world.json")
                      .replace("\"plugins\"", R"("queries": [{"name": "First", "text": "Name"}], "plugins")"));
        ui.open(folder);
        goTo(ui, 4);
        ui.replaceText("queryText", "Fuel where Fuel.left > 9");
        push(ui, "lessonMain");
        ui.restart();
        ui.open(folder);
        QCOMPARE(ui.debugger().shownQuery(), "Fuel where Fuel.left > 9");
    }

    void rewordingALessonKeepsWhatWasSaidAndShown()
    {
        WindowDriver ui;
        const QString folder = writeHomework(ui.scratchFile("teacher"));
        ui.open(folder);
        ui.click(*ui.all<QPushButton>("lessonChoice").at(1));
        goTo(ui, 2);
        push(ui, "lessonMain");
        push(ui, "lessonShowMe");
        ui.chooseFromMenuBar({"Help", "Hand In…"});
        const QString file = handIn(ui, "Sam");
        for (const char* name : {"/lesson.md", "/checks.json"}) {
            writeFile(
                folder + name,
                contentsOf(folder + name).replace("Fuel the barge", "Fill it").replace("Only the tug", "The tug"));
        }
        const QJsonValue row = runOrrery({"lesson", "grade", folder, file, "--json"}).json()[0];
        QCOMPARE(row["predictions"][0]["right"], true);
        QCOMPARE(row["tasks"][0]["hints"], 1);
        QCOMPARE(row["tasks"][0]["shown"], true);
        ui.open(folder);
        VERIFY_CONTAINS(ui.label("lessonTitle"), "step 2 of 4");
        QCOMPARE(ui.label("lessonFeedback"), "✓ Done.");
    }

    void helpFollowsARewordedStep_data()
    {
        QTest::addColumn<QString>("headings");
        QTest::addColumn<QString>("shown");
        QTest::newRow("reworded") << "A X C D" << "X";
        QTest::newRow("with its neighbour") << "Y X C D" << "X";
        QTest::newRow("while another is added") << "A X C D E" << "X";
        QTest::newRow("while another is deleted") << "A X C" << "X";
        QTest::newRow("moved") << "A C D B" << "B";
        QTest::newRow("deleted while another is added") << "A C D E" << "B";
    }

    void helpFollowsARewordedStep()
    {
        QFETCH(const QString, headings);
        Lesson lesson;
        for (const QString& heading : headings.split(' '))
            lesson.steps.push_back({heading});
        LessonRecord record{{}, {}, {"B"}, 0, {{"A"}, {"B"}, {"C"}, {"D"}}};
        record.follow(lesson);
        QTEST(record.shown.join(' '), "shown");
    }

    void anotherFileIsNeitherJudgedUnaskedNorKept()
    {
        WindowDriver ui;
        const QString folder = writeHomework(ui.scratchFile("teacher"));
        ui.open(folder);
        goTo(ui, 2);
        fuelTheBarge(ui);
        push(ui, "lessonMain");
        ui.open(writeFile(ui.scratchFile("old.world.json"), ui.bytes().replace("\"left\": 5", "\"left\": 1").toUtf8()));
        QCOMPARE(ui.find<QPushButton>("lessonMain").text(), "Check");
        push(ui, "lessonMain");
        QCOMPARE(ui.label("lessonFeedback"), "✓ Done.");
        ui.open(folder);
        QCOMPARE(matching(ui.world(), "Fuel where Fuel.left == 5"), "1");
        QCOMPARE(matching(ui.world(), "Fuel"), "1,2");
    }

    void workThatCannotBeKeptIsAskedAbout()
    {
        WindowDriver ui;
        writeFile(ui.scratchFile("lesson-worlds"), "in the way");
        ui.open(writeHomework(ui.scratchFile("teacher")));
        goTo(ui, 2);
        fuelTheBarge(ui);
        ui.press(Qt::Key_N, Qt::ControlModifier);
        VERIFY_CONTAINS(ui.answer(QMessageBox::Cancel), "unsaved changes");
    }

    void finishingGivesASummaryAndTheNextLesson()
    {
        const LessonDriver ui("01-entities");
        ui.next();
        ui.pick("Nothing");
        ui.next();
        ui.push("lessonShowMe");
        while (ui.mainButton() != "Next Lesson")
            ui.next();
        VERIFY_CONTAINS(ui.page(), "1 of 2 tasks done");
        VERIFY_CONTAINS(ui.page(), "Stop the comet, not done in the world as it is now");
        VERIFY_CONTAINS(ui.page(), "Predictions right at the first try: 0 of 1");
        ui.push("lessonMain");
        VERIFY_CONTAINS(ui.label("lessonTitle"), lessonTitle(":/lessons/02-systems") + " · step 1");
    }

    /// The keys and values are as release a35af3d stored them.
    void progressFromTheFirstReleaseGoesOn()
    {
        WindowDriver ui;
        QSettings settings(ui.scratchFile("settings.ini"), QSettings::IniFormat);
        settings.setValue("lessons/%3A%2Flessons%2F01-entities/step", "Stop the comet");
        settings.setValue("lessons/%3A%2Flessons%2F01-entities/passed",
                          QStringList{"Who will move?", "Make the rock move"});
        settings.setValue("lessons/%3A%2Flessons%2F01-entities/complete", false);
        settings.setValue("lessons/%3A%2Flessons%2F02-systems/complete", true);
        settings.sync();
        ui.restart();
        ui.chooseFromMenuBar({"Help", "Welcome and Lessons"});
        VERIFY_CONTAINS(page(ui), lessonTitle(":/lessons/02-systems") + " ✓ done");
        follow(ui, "lesson:01");
        VERIFY_CONTAINS(ui.label("lessonTitle"), "step 4 of 5");
        QCOMPARE(matching(ui.world(), "Velocity"), "1,2");
        QCOMPARE(ui.all<QToolButton>("lessonStep").at(1)->text() + ui.all<QToolButton>("lessonStep").at(2)->text(),
                 "✓✓");
        ui.chooseFromMenuBar({"Help", "Hand In…"});
        QCOMPARE(HandIn::read(handIn(ui, "Sam")).record.shown, QStringList());
    }
};

ORRERY_SUITE(AssignmentTest)

} // namespace
} // namespace orrery::test

#include "AssignmentTest.moc"
