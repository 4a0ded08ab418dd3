#include "inspector/panels/script/ScriptEditor.h"
#include "tests/support/LessonDriver.h"

#include <QFileDialog>

namespace orrery::test {
namespace {

/// The program, the start and the run: what going back keeps, and what Save writes.
class ProgramTest : public QObject {
    Q_OBJECT

    static QString openLives(WindowDriver& ui)
    {
        ui.openText(R"({"orrery": 1, "plugins": ["lua"],
            "components": [{"name": "Life", "fields": [{"name": "value", "type": "i32"}]}],
            "queries": [{"name": "weak", "text": "Life where Life.value < 8"}],
            "systems": [{"name": "Decay", "query": "Life", "writes": ["Life"], "lua": "Life.value = Life.value - 1"}],
            "entities": [{"id": 1, "name": "a", "components": {"Life": {"value": 10}}}]})");
        ui.showTab("Script");
        return ui.window().document().path();
    }

    static void typeCode(const WindowDriver& ui, const QString& code)
    {
        ui.find<ScriptEditor>().setFocus();
        ui.press(Qt::Key_A, Qt::ControlModifier);
        ui.type(code);
    }

    static void applyCode(const WindowDriver& ui, const QString& code)
    {
        typeCode(ui, code);
        ui.press(Qt::Key_Return, Qt::ControlModifier);
    }

    static void apply(const WindowDriver& ui, const Edit& edit)
    {
        ui.debugger().apply(edit);
        ui.settle();
    }

    static Value life(const WindowDriver& ui, const char* field = "Life.value")
    {
        return fieldOf(ui.world(), {1}, field);
    }
    static void toStart(const WindowDriver& ui) { ui.press(Qt::Key_Home, Qt::AltModifier); }
    static void save(const WindowDriver& ui) { ui.press(Qt::Key_S, Qt::ControlModifier); }
    static void undo(const WindowDriver& ui)
    {
        ui.chooseFromMenuBar({"Edit", "Undo " + ui.debugger().status().undoText});
    }

private Q_SLOTS:
    void playingAndGoingBackLeavesTheFileItsEntities()
    {
        const WindowDriver ui;
        const QString path = ui.scratchFile("three.world.json");
        for (int i = 0; i < 3; ++i)
            ui.chooseFromMenuBar({"Edit", "Spawn"});
        save(ui);
        ui.chooseFile(path);
        const QByteArray first = contentsOf(path);
        for (int round = 0; round < 3; ++round) {
            ui.stepFrames(4);
            toStart(ui);
            QCOMPARE(ui.world().count(intrinsic::alive), 3U);
        }
        ui.debugger().submit(request::Seek{0});
        ui.stepFrames(2);
        QCOMPARE(ui.world().count(intrinsic::alive), 3U);
        QVERIFY(!ui.window().isWindowModified());
        save(ui);
        QCOMPARE(contentsOf(path), first);
    }

    void aFixSurvivesGoingBackInEitherOrder()
    {
        WindowDriver ui;
        const QString path = openLives(ui);
        ui.stepFrames(3);
        applyCode(ui, "Life.value = Life.value - 2");
        ui.press(Qt::Key_F10, Qt::ShiftModifier);
        ui.press(Qt::Key_F10, Qt::ShiftModifier);
        VERIFY_CONTAINS(ui.label("position"), "older program");
        QCOMPARE(ui.find<ScriptEditor>().text(), "Life.value = Life.value - 2");
        const double before = life(ui).toDouble().value_or(0);
        ui.stepFrames(1);
        QCOMPARE(life(ui).toDouble(), before - 2);
        for (int round = 0; round < 2; ++round) {
            toStart(ui);
            ui.stepFrames(2);
            QCOMPARE(life(ui), Value(6));
        }
        toStart(ui);
        applyCode(ui, "Life.value = Life.value - 3");
        ui.stepFrames(2);
        QCOMPARE(life(ui), Value(4));
        save(ui);
        VERIFY_CONTAINS(QString(contentsOf(path)), "Life.value - 3");
        VERIFY_CONTAINS(QString(contentsOf(path)), R"("value": 10)");
        undo(ui);
        QCOMPARE(ui.find<ScriptEditor>().text(), "Life.value = Life.value - 2");
        QVERIFY(ui.window().isWindowModified());
    }

    void undoShowsTheProgramThatWouldRun()
    {
        WindowDriver ui;
        openLives(ui);
        ui.stepFrames(2);
        apply(ui, edit::SaveQuery{"first", "Life"});
        apply(ui, edit::SaveQuery{"second", "Life"});
        ui.clickAction("Restart");
        ui.stepFrames(3);
        const QString before = ui.bytes();
        for (const std::size_t queries : {2U, 1U}) {
            undo(ui);
            QCOMPARE(ui.world().info().queries.size(), queries);
        }
        for (const std::size_t queries : {2U, 3U}) {
            ui.debugger().submit(request::Redo{});
            ui.settle();
            QCOMPARE(ui.world().info().queries.size(), queries);
        }
        QCOMPARE(ui.bytes(), before);
    }

    void restartKeepsTheRunBeforeIt()
    {
        WindowDriver ui;
        openLives(ui);
        ui.stepFrames(4);
        const QString unchanged = ui.bytes();
        ui.clickAction("Restart");
        QCOMPARE(life(ui), Value(10));
        ui.stepFrames(4);
        QCOMPARE(ui.bytes(), unchanged);
        applyCode(ui, "Life.value = 0");
        ui.press(Qt::Key_F5, Qt::ControlModifier | Qt::ShiftModifier);
        ui.stepFrames(1);
        QCOMPARE(life(ui), Value(0));
        QCOMPARE(fieldOf(*ui.debugger().moment().abandoned.back(), {1}, "Life.value"), Value(6));
    }

    void anEditInTheRunIsDroppedOnlyByAQuestionThatNamesIt()
    {
        WindowDriver ui;
        openLives(ui);
        ui.stepFrames(3);
        apply(ui, edit::Rename{{1}, "renamed"});
        ui.clickAction("Restart");
        VERIFY_CONTAINS(ui.answer(QMessageBox::Cancel), "Rename a, in frame 3");
        QCOMPARE(ui.world().nameOf({1}), "renamed");
        toStart(ui);
        applyCode(ui, "Life.value = 1"); // This costs the run nothing.
        ui.press(Qt::Key_F10);
        ui.answer(QMessageBox::Cancel);
        QCOMPARE(ui.debugger().moment().timeline.back()->nameOf({1}), "renamed");
        ui.press(Qt::Key_F10);
        VERIFY_CONTAINS(ui.answer(QMessageBox::Ok), "Rename a");
        QCOMPARE(ui.world().nameOf({1}), "a");
        QCOMPARE(life(ui), Value(1));
    }

    void saveOffersTheMomentThatHasTheEdits()
    {
        WindowDriver ui;
        const QString path = openLives(ui);
        ui.stepFrames(3);
        apply(ui, edit::Rename{{1}, "renamed"});
        ui.stepFrames(2);
        toStart(ui);
        save(ui);
        ui.answer(QMessageBox::Cancel);
        QVERIFY(ui.window().isWindowModified());
        ui.press(Qt::Key_N, Qt::ControlModifier);
        VERIFY_CONTAINS(ui.answer(QMessageBox::Save), "Rename a");
        VERIFY_CONTAINS(ui.answer(QMessageBox::Yes), "Rename a, in frame 3");
        ui.open(path);
        QCOMPARE(ui.world().nameOf({1}), "renamed");
        QCOMPARE(life(ui), Value(7));

        ui.stepFrames(1);
        apply(ui, edit::Rename{{1}, "again"});
        save(ui);
        ui.answer(QMessageBox::No);
        QVERIFY(!contentsOf(path).contains("again"));
        QVERIFY(!ui.window().isWindowModified());
    }

    void saveThisMomentWritesACopy()
    {
        WindowDriver ui;
        const QString path = openLives(ui);
        ui.stepFrames(2);
        ui.chooseFromMenuBar({"File", "Save This Moment…"});
        ui.chooseFile(ui.scratchFile("moment.world.json"));
        QCOMPARE(QString(contentsOf(ui.scratchFile("moment.world.json"))), ui.bytes());
        QCOMPARE(ui.window().document().path(), path);
        const QByteArray before = contentsOf(path);
        ui.window().document().save({path, ui.window().document().formatInPlace(), Document::Contents::MomentOnShow});
        ui.settle();
        VERIFY_CONTAINS(ui.answer(QMessageBox::Ok), "was read from it");
        QCOMPARE(contentsOf(path), before);
    }

    void whatIsOnlyTypedIsUnsavedWork()
    {
        WindowDriver ui;
        openLives(ui);
        ui.stepFrames(2);
        typeCode(ui, "Life.value = unfinished +");
        QVERIFY(ui.window().isWindowModified());
        ui.window().keepUnsavedWork();
        ui.restart();
        ui.window().offerRecovery();
        ui.settle();
        ui.answer(QMessageBox::Open);
        ui.showTab("Script");
        QCOMPARE(ui.find<ScriptEditor>().text(), "Life.value = unfinished +");
        VERIFY_CONTAINS(ui.label("scriptStatus"), "near <eof>");
        ui.stepFrames(1);
        QCOMPARE(life(ui), Value(9)); // The code that was applied still runs.
    }

    void aCrashKeepsBothTheStartAndTheEditedMoment()
    {
        for (const auto& [button, expected] : {std::pair(QMessageBox::Open, 8), {QMessageBox::Reset, 10}}) {
            WindowDriver ui;
            openLives(ui);
            apply(ui, edit::Spawn{1});
            ui.stepFrames(2);
            apply(ui, edit::Rename{{1}, "renamed"});
            ui.window().keepUnsavedWork();
            ui.restart();
            ui.window().offerRecovery();
            ui.settle();
            ui.answer(button);
            QCOMPARE(life(ui), Value(expected));
            QCOMPARE(ui.world().count(intrinsic::alive), 2U);
        }
    }

    void renamingCarriesOverToQueriesScriptsAndThePast()
    {
        WindowDriver ui;
        openLives(ui);
        ui.stepFrames(2);
        applyCode(ui, "local key = 'value'; Life.value = Life.value - 1");
        typeCode(ui, "Life.value = Life.value - 5");
        ui.chooseFromMenuBar({"Define", "Edit Type", "Life"});
        ui.replaceText("definitionName", "Health");
        ui.edit("fields", {"value"}, 0, "points");
        VERIFY_CONTAINS(ui.label("definitionNote"), "Decay, line 1: \"value\" is left as it is");
        ui.click(ui.find<QPushButton>("define"));
        QCOMPARE(ui.find<ScriptEditor>().text(), "Health.points = Health.points - 5");
        QCOMPARE(ui.debugger().shownQuery(), "Health where Health.points < 8");
        QCOMPARE(ui.world().info().queries.front().text, "Health where Health.points < 8");
        toStart(ui);
        QCOMPARE(life(ui), Value(10));
        ui.stepFrames(1);
        QCOMPARE(life(ui, "Health.points"), Value(9));
        undo(ui);
        QCOMPARE(ui.debugger().shownQuery(), "Life where Life.value < 8");
        QCOMPARE(life(ui), Value(10));
    }

    void deletingATypeSaysWhatUsesIt()
    {
        WindowDriver ui;
        const QString path = openLives(ui);
        ui.stepFrames(1);
        ui.chooseFromMenuBar({"Define", "Delete Type", "Life"});
        const QString question = ui.answer(QMessageBox::Ok);
        for (const char* part : {"taken from 1 entity", "The saved query weak", "The system Decay"})
            VERIFY_CONTAINS(question, part);
        QVERIFY(!ui.world().schema().find("Life"));
        save(ui);
        QVERIFY(!contentsOf(path).contains(R"("name": "Life")"));
        undo(ui);
        ui.stepFrames(1);
        QCOMPARE(life(ui), Value(8));
    }

    void aLessonsResetAsksAndCanBeUndone()
    {
        const LessonDriver ui("01-entities");
        const QString given = ui.bytes();
        ui.chooseFromMenuBar({"Edit", "Spawn"});
        const QString mine = ui.bytes();
        ui.push("lessonReset");
        VERIFY_CONTAINS(ui.answer(QMessageBox::Cancel), "Spawn 1 entity");
        QCOMPARE(ui.bytes(), mine);
        ui.push("lessonReset");
        ui.answer(QMessageBox::Ok);
        QCOMPARE(ui.bytes(), given);
        QCOMPARE(ui.debugger().status().undoText, "Reset");
        undo(ui);
        QCOMPARE(ui.bytes(), mine);
        QVERIFY(ui.window().isWindowModified());
        save(ui);
        QCOMPARE(QFileInfo(ui.find<QFileDialog>().selectedFiles().front()).fileName(), "my-01-entities.world.json");
    }
};

ORRERY_SUITE(ProgramTest)

} // namespace
} // namespace orrery::test

#include "ProgramTest.moc"
