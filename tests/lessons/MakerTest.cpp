#include "inspector/panels/inspect/ValueTreeModel.h"
#include "inspector/panels/script/ScriptEditor.h"
#include "inspector/widgets/SystemsModel.h"
#include "tests/support/Clipping.h"
#include "tests/support/Program.h"

#include <QApplication>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRadioButton>
#include <QTableWidget>
#include <QTextBrowser>
#include <QTimer>
#include <QToolButton>

namespace orrery::test {
namespace {

/// A window with a lesson begun on a world of a comet, a rock and a probe that is frozen.
class MakerDriver : public WindowDriver {
public:
    MakerDriver()
    {
        window().resize(1350, 720);
        openText(R"({"orrery": 1, "components": [
            {"name": "Velocity", "fields": [{"name": "x", "type": "f32"}]}, {"name": "Frozen"}],
            "entities": [
            {"id": 1, "name": "comet", "components": {"Position": {"x": 1}, "Velocity": {"x": 60}}},
            {"id": 2, "name": "rock", "components": {"Position": {"x": 20}}},
            {"id": 3, "name": "probe", "components": {"Position": {"x": 30}, "Velocity": {"x": 6}, "Frozen": {}}}]})");
        openMaker();
        push("makerNew");
        replaceText("makerTitle", "Moving things");
    }

    void openMaker() const { chooseFromMenuBar({"Help", "Make a Lesson…"}); }
    void push(const QString& name) const { click(find<QAbstractButton>(name)); }

    void write(const QString& name, const QString& text) const
    {
        click(*find<QPlainTextEdit>(name).viewport());
        const QStringList lines = text.split('\n');
        for (qsizetype line = 0; line < lines.size(); ++line) {
            if (line != 0)
                press(Qt::Key_Return);
            type(lines[line]);
        }
    }

    void addStep(const QString& kind, const QString& heading, const QString& text) const
    {
        choose(find<QPushButton>("makerAdd"), {kind});
        type(heading);
        write("makerText", text);
    }

    void startTask(const QString& heading) const
    {
        addStep("Task", heading, "Do it.");
        push("makerStart");
    }

    void attach(const QString& entity, const QString& component) const
    {
        click("entityTree", {entity});
        choose(find<QToolButton>("attachComponent"), {component});
    }

    void setField(const QString& entity, const QStringList& path, const QString& text) const
    {
        click("entityTree", {entity});
        edit("componentTree", path, ValueTreeModel::ValueColumn, text);
    }

    void addSystem(const QString& name, const QString& query, const QString& code) const
    {
        chooseFromMenuBar({"Define", "New System…"});
        replaceText("definitionName", name);
        push("define");
        replaceText("scriptQuery", query);
        replaceText("scriptWrites", "Position");
        writeScript(code);
    }

    void writeScript(const QString& code) const
    {
        find<ScriptEditor>().setFocus();
        press(Qt::Key_A, Qt::ControlModifier);
        type(code);
    }

    /// With "[x] " or "[ ] " before each.
    [[nodiscard]] QStringList checks() const
    {
        const auto& table = find<QTableWidget>("makerChecks");
        QStringList lines;
        for (int row = 0; row < table.rowCount(); ++row) {
            lines << (table.item(row, 0)->checkState() == Qt::Checked ? "[x] " : "[ ] ") + table.item(row, 0)->text() +
                         ' ' + table.item(row, 1)->text().simplified();
        }
        return lines;
    }

    [[nodiscard]] QString problem() const { return all<QLabel>("makerProblem").isEmpty() ? "" : label("makerProblem"); }

    [[nodiscard]] QString save(const char* button, const QString& name) const
    {
        push(button);
        chooseFile(scratchFile(name));
        return label("makerNotice");
    }
};

class MakerTest : public QObject {
    Q_OBJECT

    /// The start, with the rock at that speed, and a system.
    static QString solvedWorld(const WindowDriver& ui, const QString& speed, const QString& query, const QString& code)
    {
        const QString text = R"({"orrery": 1, "plugins": ["lua"], "components": [
            {"name": "Velocity", "fields": [{"name": "x", "type": "f32"}]}, {"name": "Frozen"}],
            "queries": [{"name": "Find the frozen", "text": "Velocity, Frozen"}],
            "systems": [{"name": "Mine", "query": "%2", "writes": ["Position"], "lua": "%3"}],
            "entities": [
            {"id": 1, "name": "comet", "components": {"Position": {"x": 500}, "Velocity": {"x": 60}}},
            {"id": 2, "name": "rock", "components": {"Position": {"x": 20}, "Velocity": {"x": %1}}},
            {"id": 3, "name": "probe", "components": {"Position": {"x": 30}, "Velocity": {"x": 6}, "Frozen": {}}},
            {"id": 9, "name": "moon"}]})";
        return writeFile(ui.scratchFile("student.world.json"), text.arg(speed, query, code).toUtf8());
    }

private Q_SLOTS:
    void anAssignmentIsMadeByClicksAlone()
    {
        const MakerDriver ui;
        ui.addStep("Prediction", "Who moves?", "Look at the ");
        ui.choose(ui.find<QPushButton>("makerLink"), {"Viewport"});
        ui.replaceText("makerChoice1", "The comet");
        ui.replaceText("makerChoice2", "Nothing");
        QCOMPARE(ui.problem(), "Mark the right choice.");
        ui.push("makerRight2");
        ui.write("makerAnswer", "No system runs yet.");
        QCOMPARE(clippedParts(ui), QStringList());

        ui.startTask("Give the rock speed");
        ui.push("makerDone");
        VERIFY_CONTAINS(ui.label("makerNotice"), "Nothing has changed yet");
        ui.attach("rock", "Velocity");
        ui.setField("rock", {"Velocity", "x"}, "30");
        QCOMPARE(clippedParts(ui), QStringList());
        ui.push("makerDone");
        QCOMPARE(ui.checks(), (QStringList{"[x] rock has Velocity. Fails",
                                           "[ ] The number of entities that match “Velocity” is 3. Fails",
                                           "[x] Velocity.x of rock is 30. Fails"}));
        ui.click("makerChecks", {"Velocity.x of rock*"});
        ui.chooseInBox("makerComparison", "at least");
        ui.replaceText("makerNumber", "10");
        ui.clickCheckBox("makerChecks", {"Velocity.x of rock is at least 10."}, 2);
        ui.edit("makerChecks", {"rock has*"}, 3, "What does the comet have?");
        VERIFY_CONTAINS(ui.label("makerVerdict"), "✓");
        ui.push("makerChecksOk");

        ui.startTask("Make them move");
        ui.click(ui.find<QDoubleSpinBox>("makerPoints"));
        ui.press(Qt::Key_A, Qt::ControlModifier);
        ui.type("3");
        ui.addSystem("Move", "Position, Velocity, Not(Frozen)", "Position.x = Position.x + Velocity.x * dt");
        ui.press(Qt::Key_Return, Qt::ControlModifier);
        ui.stepFrames(7);
        QCOMPARE(clippedParts(ui), QStringList());
        ui.push("makerDone");
        const QString after = "[x] After 10 frames from the lesson's start, Position.x of ";
        QCOMPARE(ui.checks().first(3),
                 (QStringList{after + "comet is between 10.9 and 11.1. Fails", after + "rock is 20. Holds already",
                              after + "probe is 30. Holds already"}));
        QVERIFY(ui.checks().contains("[ ] The system Move is switched on. Fails"));
        ui.push("makerChecksOk");

        ui.startTask("Add a moon");
        ui.clickAction("Spawn");
        ui.press(Qt::Key_F2);
        ui.type("moon");
        ui.press(Qt::Key_Return);
        ui.push("makerDone");
        QCOMPARE(ui.checks().filter("[x]"), QStringList{"[x] There is an entity moon. Fails"});
        ui.replaceText("makerQuery", "Frozzen");
        ui.push("makerAddQuery");
        VERIFY_CONTAINS(ui.label("makerVerdict"), "did you mean \"Frozen\"");
        ui.replaceText("makerQuery", "Frozen");
        ui.push("makerAddQuery");
        QCOMPARE(ui.checks().back(), "[x] What “Frozen” matches is probe. Holds already");
        ui.push("makerChecksOk");

        ui.startTask("Find the frozen");
        ui.replaceText("queryText", "Frozen, Position");
        ui.push("makerDone");
        QCOMPARE(ui.checks(),
                 QStringList{"[x] With the lesson's start, what the query “Find the frozen” matches is probe. Fails"});
        ui.push("makerChecksOk");

        QCOMPARE(ui.save("makerSaveAssignment", "week1"),
                 "Hand out week1.orrery-lesson.\nKeep week1-with-solutions.orrery-lesson to yourself, for grading.");
        const QString teachers = ui.scratchFile("week1-with-solutions.orrery-lesson");
        const QString students = ui.scratchFile("week1.orrery-lesson");
        for (const char* secret : {"Velocity.x * dt", "solution", "[x]", "No system runs yet", "teacherOnly"}) {
            QVERIFY2(contentsOf(teachers).contains(secret), secret);
            QVERIFY2(!contentsOf(students).contains(secret), secret);
        }
        VERIFY_CONTAINS(ui.save("makerSaveAssignment", "week2"), "Keep week2-with-solutions.orrery-lesson");
        VERIFY_CONTAINS(QString(contentsOf(students)), "[Viewport](panel:viewport)");
        QCOMPARE(runOrrery({"lesson", "check", teachers}).status, 0);
        QCOMPARE(Lesson::load(ui.debugger().catalog(), students).tasks()[1]->task.value_or(LessonTask()).points, 3.0);

        const QString otherWay = "local step = Velocity.x / 60 Position.x = step + Position.x";
        const QString right = solvedWorld(ui, "12", "Velocity, Position, !Frozen", otherWay);
        VERIFY_CONTAINS(runOrrery({"lesson", "check", teachers, right}).out, "4 of 4 tasks done.");
        const QString wrong = solvedWorld(ui, "2", "Velocity, Position", otherWay);
        const ProgramResult graded = runOrrery({"lesson", "check", teachers, wrong});
        QCOMPARE(graded.status, 1);
        VERIFY_CONTAINS(graded.out, "not done  Give the rock speed: Velocity.x of rock is 2, which is not");
        VERIFY_CONTAINS(graded.out,
                        "not done  Make them move: After 10 frames from the lesson's start, Position.x of probe");
        VERIFY_CONTAINS(runOrrery({"lesson", "check", students, wrong}).out, "3 of 4 tasks done.");

        VERIFY_CONTAINS(ui.save("makerSave", "other"), "Saved ");
        const QByteArray kept = contentsOf(teachers);
        ui.push("makerSaveAssignment");
        QTimer agree; // To the dialog's own question, for which it does not return.
        connect(&agree, &QTimer::timeout, [] {
            if (const auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget()))
                box->button(QMessageBox::Yes)->click();
        });
        agree.start();
        ui.chooseFile(teachers);
        agree.stop();
        VERIFY_CONTAINS(ui.label("makerNotice"), "would lose its solutions");
        QCOMPARE(contentsOf(teachers), kept);
        ui.push("makerClose");
        ui.openMaker();
        QCOMPARE(ui.find<QListWidget>("makerDrafts").count(), 0);
        ui.push("makerOpenFile");
        ui.chooseFile(students);
        VERIFY_CONTAINS(ui.label("makerNotice"), "Open the teacher's copy");
    }

    void faultyTasksAreExplained()
    {
        const MakerDriver ui;
        ui.startTask("Freeze the rock");
        ui.attach("rock", "Frozen");
        ui.push("makerDone");
        ui.clickCheckBox("makerChecks", {"rock has*"}, 0);
        VERIFY_CONTAINS(ui.label("makerVerdict"), "would count as done before the student does anything");
        ui.clickCheckBox("makerChecks", {"rock has*"}, 0);
        ui.clickCheckBox("makerChecks", {"rock has*"}, 2);
        VERIFY_CONTAINS(ui.label("makerVerdict"), "for the teacher only");
        ui.clickCheckBox("makerChecks", {"rock has*"}, 2);
        ui.push("makerChecksOk");

        ui.startTask("Clear it away");
        ui.click("entityTree", {"rock"});
        ui.press(Qt::Key_Delete);
        ui.push("makerDone");
        ui.push("makerChecksOk");
        VERIFY_CONTAINS(ui.problem(), "Step 1: The later task “Clear it away” undoes this check");
        VERIFY_CONTAINS(ui.save("makerSave", "faulty"), "rock has Frozen.");
        QVERIFY(!QFile::exists(ui.scratchFile("faulty.orrery-lesson")));
        ui.push("makerUp");
        VERIFY_CONTAINS(ui.problem(), "Step 2: What you did here no longer fits");

        ui.click("makerSteps", {"2. Task: Freeze the rock"});
        ui.push("makerStart");
        ui.attach("comet", "Frozen");
        ui.push("makerDone");
        QCOMPARE(ui.checks().filter("[x]"), QStringList{"[x] comet has Frozen. Fails"});
        ui.push("makerChecksOk");
        QCOMPARE(ui.problem(), "");
        ui.push("makerDelete");
        ui.answer(QMessageBox::Ok);
        QCOMPARE(ui.find<QListWidget>("makerSteps").count(), 1);
    }

    void aScriptThatShowsNothingIsNoticed()
    {
        const MakerDriver ui;
        ui.startTask("Write it");
        ui.addSystem("Move", "Position", "Position.x = = 1");
        ui.push("makerDone");
        VERIFY_CONTAINS(ui.label("makerNotice"), "Mend Move first");
        ui.writeScript("local x = 1");
        ui.push("makerDone");
        VERIFY_CONTAINS(ui.label("makerVerdict"), "any script would pass");
        ui.edit("makerChecks", {"The system Move*"}, 3, "Call it Move.");
        ui.push("makerChecksOk");

        ui.push("makerAmend");
        ui.click("systemList", {"Move"}, SystemsModel::RowsColumn);
        ui.writeScript("if frame == 100 then Position.x = 0 end");
        ui.push("makerDone");
        QCOMPARE(ui.checks().front(),
                 "[x] After 180 frames from the lesson's start, Position.x of comet is between -0.01 and 0.01. Fails");
        QCOMPARE(ui.text("makerChecks", {"The system Move*"}, 3), "Call it Move.");
        ui.push("makerChecksOk");

        ui.push("makerTry");
        ui.push("lessonShowMe");
        VERIFY_CONTAINS(ui.label("lessonFeedback"), "Done");
    }

    void textsComeBackAsTyped()
    {
        const QString heading = "## `a` *b* <i>[x]</i> & #";
        const QString text = "## Not a step\n- [x] not a choice\n### Answer\n\\## kept\n```\n## code\n```\n```open";
        const QString choice = "[x] ``` <b>&</b> #";
        const MakerDriver ui;
        ui.replaceText("makerTitle", "# <b>C#</b>");
        ui.addStep("Prediction", heading, text);
        ui.replaceText("makerChoice1", choice);
        ui.replaceText("makerChoice2", "### Answer");
        ui.push("makerRight2");
        ui.write("makerAnswer", "### Solution");
        VERIFY_CONTAINS(ui.save("makerSave", "odd"), "Saved ");
        const QString path = ui.scratchFile("odd.orrery-lesson");
        const QByteArray saved = contentsOf(path);

        ui.push("makerTry");
        VERIFY_CONTAINS(ui.find<QTextBrowser>("lessonPage").toPlainText(), heading);
        QCOMPARE(ui.all<QPushButton>("lessonChoice").size(), 2);
        ui.push("lessonLeave");
        ui.push("makerClose");
        ui.openMaker();
        ui.push("makerOpenFile");
        ui.chooseFile(path);
        QCOMPARE(ui.find<QLineEdit>("makerTitle").text(), "# <b>C#</b>");
        QCOMPARE(ui.find<QLineEdit>("makerHeading").text(), heading);
        QCOMPARE(ui.find<QPlainTextEdit>("makerText").toPlainText(), text);
        QCOMPARE(ui.find<QLineEdit>("makerChoice1").text(), choice);
        QVERIFY(ui.find<QRadioButton>("makerRight2").isChecked());
        QCOMPARE(ui.find<QPlainTextEdit>("makerAnswer").toPlainText(), "### Solution");
        VERIFY_CONTAINS(ui.save("makerSave", "again"), "Saved ");
        QCOMPARE(contentsOf(ui.scratchFile("again.orrery-lesson")), saved);
    }

    void anUnfinishedDraftIsKept()
    {
        MakerDriver ui;
        ui.startTask("Freeze the rock");
        // What a crash would leave is on disk already.
        const QFileInfoList drafts = QDir(ui.scratchFile("lesson-drafts")).entryInfoList({"*.draft"});
        QCOMPARE(drafts.size(), 1);
        VERIFY_CONTAINS(QString(contentsOf(drafts.front().filePath())), "Freeze the rock");
        ui.open(exampleFile("sparks"));
        ui.restart();
        ui.openMaker();
        ui.click("makerDrafts", {"Moving things*"});
        ui.push("makerResume");
        QCOMPARE(ui.find<QPlainTextEdit>("makerText").toPlainText(), "Do it.");
        ui.push("makerDone");
        VERIFY_CONTAINS(ui.answer(QMessageBox::Cancel), "Another world has been opened");
        ui.push("makerCancelTask");
        ui.push("makerStart");
        ui.attach("rock", "Frozen");
        ui.push("makerDone");
        QCOMPARE(ui.checks().front(), "[x] rock has Frozen. Fails");
    }
};

ORRERY_SUITE(MakerTest)

} // namespace
} // namespace orrery::test

#include "MakerTest.moc"
