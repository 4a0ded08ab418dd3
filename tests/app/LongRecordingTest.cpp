#include "tests/support/Program.h"
#include "tests/support/WindowDriver.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QSpinBox>
#include <QToolButton>

namespace orrery::test {
namespace {

class LongRecordingTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    /// A copy of 700 frames in which a Lua system adds 1 to an x. They make three chunks.
    [[nodiscard]] QString recording(const QString& name, bool isDamaged = false) const
    {
        QByteArray bytes = contentsOf(m_folder.filePath("whole.orrery"));
        qsizetype offset = 0;
        for (int frame = 0; isDamaged && frame < 300; ++frame)
            offset = bytes.indexOf("OFRM", offset + 1);
        if (isDamaged)
            bytes[offset + 25] = static_cast<char>(~bytes[offset + 25]);
        return writeFile(m_folder.filePath(name), bytes);
    }

    static double xAt(const QString& file, const QString& frame)
    {
        return runOrrery({"query", file, "Position", "--json", "--frames", frame})
            .json()[0]["components"]["Position"]["x"]
            .toDouble(-1);
    }

    static void goTo(const WindowDriver& ui, const QString& frames)
    {
        ui.press(Qt::Key_G, Qt::ControlModifier);
        ui.type(frames);
        ui.press(Qt::Key_Return);
    }

    static float xShown(const WindowDriver& ui)
    {
        return static_cast<const Position*>(ui.world().valueAt(ui.world().schema().require("Position"), 1))->x;
    }

private Q_SLOTS:
    void initTestCase()
    {
        const QString world = writeFile(
            m_folder.filePath("walk.world.json"),
            R"({"orrery": 1, "plugins": ["lua"], "entities": [{"name": "a", "components": {"Position": {}}}], "systems":
               [{"name": "Walk", "query": "Position", "writes": ["Position"], "lua": "Position.x = Position.x + 1"}]})");
        QCOMPARE(runOrrery({"run", world, "--frames", "700", "--record", m_folder.filePath("whole.orrery")}).status, 0);
    }

    void clipWritesThoseFramesWithTheirNumbers()
    {
        const QString source = recording("source.orrery");
        const QString clip = m_folder.filePath("clip.orrery");
        QCOMPARE(runOrrery({"clip", source, clip, "--from", "250", "--to", "270"}).out,
                 "Wrote frames 250 to 270 to " + clip + ".\n");
        QCOMPARE(xAt(clip, "260"), 260);
        const QJsonArray changes = runOrrery({"blame", clip, "a", "Position.x", "--json"}).json()["changes"].toArray();
        QCOMPARE(changes.size(), 21);
        QCOMPARE(changes.first()["frame"], 250);
        QCOMPARE(changes.first()["system"], "Walk");
        QVERIFY(QFileInfo(clip).size() < QFileInfo(source).size() / 10);

        const QByteArray bytes = contentsOf(clip);
        VERIFY_CONTAINS(runOrrery({"clip", source, clip, "--from", "701"}).err, "it goes from frame 0 to 700");
        VERIFY_CONTAINS(runOrrery({"clip", source, clip, "--from", "9", "--to", "8"}).err,
                        "--from must not be greater");
        VERIFY_CONTAINS(runOrrery({"clip", clip, clip, "--from", "255"}).err, "would replace the recording being read");
        VERIFY_CONTAINS(runOrrery({"clip", exampleFile("drag"), clip}).err, "is one world");
        QCOMPARE(contentsOf(clip), bytes);
    }

    void convertUpgradesVersionOne()
    {
        const QString old = fixtureFile("versions/1.orrery");
        const QString upgraded = m_folder.filePath("upgraded.orrery");
        QCOMPARE(runOrrery({"convert", old, upgraded}).status, 0);
        QCOMPARE(contentsOf(upgraded).mid(11, 5), QByteArray("\2\0\0\0\1", 5));
        QCOMPARE(runOrrery({"diff", old, upgraded}).status, 0);
        QCOMPARE(runOrrery({"run", upgraded, "--json"}).out, runOrrery({"run", old, "--json"}).out);
        QCOMPARE(runOrrery({"clip", old, upgraded, "--from", "5", "--to", "9", "--json"}).json()["to"], 9);
        QCOMPARE(runOrrery({"query", upgraded, "", "--json"}).out,
                 runOrrery({"query", old, "", "--json", "--frames", "9"}).out);
    }

    void theCommandsReadPastDamageAndSaySo()
    {
        const QString file = recording("broken.orrery", true);
        QCOMPARE(runOrrery({"info", file, "--frames", "100"}).status, 0);
        QCOMPARE(xAt(file, "650"), 650);
        VERIFY_CONTAINS(runOrrery({"info", file, "--frames", "400"}).err, "has no frame 400: it is damaged there");
        const QString clip = m_folder.filePath("edge.orrery");
        VERIFY_CONTAINS(runOrrery({"clip", file, clip, "--from", "400", "--to", "410"}).err, "299 straight to 512");
        QCOMPARE(runOrrery({"clip", file, clip, "--from", "400", "--to", "520", "--json"}).json()["from"], 512);
        const ProgramResult blamed = runOrrery({"blame", file, "a", "Position.x", "--json"});
        QCOMPARE(blamed.status, 2);
        VERIFY_CONTAINS(blamed.err, "what lies between frames 299 and 512 is lost");
        QCOMPARE(blamed.json()["exact"], false);
        QCOMPARE(blamed.json()["changes"][299]["since"], 299);
        QCOMPARE(blamed.json()["changes"].toArray().last()["new"], 700);
    }

    void everyFrameCanBeReachedWithTheLeastMemory()
    {
        WindowDriver ui;
        ui.debugger().submit(request::SetBudget{{1, 0}});
        ui.settle();
        ui.open(recording("seek.orrery"));
        QCOMPARE(ui.debugger().moment().timeline.size(), 701U);
        for (const int frame : {613, 7, 257}) {
            goTo(ui, QString::number(frame));
            QCOMPARE(xShown(ui), static_cast<float>(frame));
        }
        ui.click("entityTree", {"a"});
        VERIFY_CONTAINS(ui.cell("componentTree", {"Position", "x"}, 5).data().toString(), "Walk · 257");
    }

    void theWindowShowsDamageAsAGapAndPlaysPastIt()
    {
        WindowDriver ui;
        ui.open(recording("gap.orrery", true));
        EVENTUALLY(ui.debugger().moment().timeline.damage().size() == 1);
        VERIFY_CONTAINS(ui.find<QToolButton>("memory").toolTip(), "damaged before frame 512");
        goTo(ui, "299");
        ui.press(Qt::Key_F10);
        QCOMPARE(xShown(ui), 512.0F);
    }

    void aBookmarkIsSavedAtOnceAndGoesIntoAClip()
    {
        const QString file = recording("marked.orrery");
        const QByteArray bytes = contentsOf(file);
        WindowDriver ui;
        ui.open(file);
        goTo(ui, "300");
        ui.press(Qt::Key_B, Qt::ControlModifier);
        ui.type("the bug");
        ui.press(Qt::Key_Return);
        QVERIFY(contentsOf(file).startsWith(bytes));
        ui.restart();
        ui.open(file);
        goTo(ui, "290-310");
        ui.clickAction("Save the Range as a Clip…");
        ui.chooseFile(ui.scratchFile("report.orrery"));
        ui.open(ui.scratchFile("report.orrery"));
        const Timeline clip = ui.debugger().moment().timeline;
        QCOMPARE(clip.size(), 22U);
        QCOMPARE(clip.bookmarks(), (std::vector<Mark>{{300, "the bug"}}));
    }

    void aBookmarkThatTheFileCannotTakeIsNotDroppedUnasked()
    {
        WindowDriver ui;
        ui.open(fixtureFile("versions/1.orrery"));
        ui.debugger().submit(request::SetBookmark{{3, "odd"}});
        ui.chooseFromMenuBar({"File", "New"});
        VERIFY_CONTAINS(ui.answer(QMessageBox::Cancel), "not in the recording's file");
        ui.chooseFromMenuBar({"File", "Save Recording…"});
        ui.chooseFile(ui.scratchFile("kept.orrery"));
        ui.chooseFromMenuBar({"File", "New"});
        QCOMPARE(ui.debugger().moment().timeline.size(), 1U);
    }

    void playingFromTheLatestMomentFollowsAgain()
    {
        const QByteArray bytes = contentsOf(m_folder.filePath("whole.orrery"));
        const qsizetype half = bytes.indexOf("OFRM", bytes.size() / 4);
        QFile file(writeFile(m_folder.filePath("growing.orrery"), bytes.left(half)));
        WindowDriver ui;
        ui.open(file.fileName());
        goTo(ui, "5");
        EVENTUALLY(xShown(ui) == 5);
        ui.press(Qt::Key_End, Qt::AltModifier);
        QVERIFY(ui.debugger().moment().isLatest());
        QVERIFY(file.open(QIODevice::Append));
        file.write(bytes.mid(half, bytes.indexOf("OIDX") - half));
        file.close();
        EVENTUALLY(ui.debugger().moment().timeline.size() == 701);
        QVERIFY(xShown(ui) < 350);
        ui.debugger().submit(request::SetSpeed{0.001});
        ui.debugger().submit(request::SetPlaying{true});
        EVENTUALLY(ui.debugger().isSettled());
        QCOMPARE(xShown(ui), 700.0F);
    }

    void anyMomentBecomesAWorldThatRunsItsScripts()
    {
        WindowDriver ui;
        ui.open(recording("start.orrery"));
        goTo(ui, "690");
        ui.clickAction("Run From Here");
        QVERIFY(ui.debugger().whyNot(Ability::Change).isEmpty());
        ui.stepFrames(20);
        QCOMPARE(xShown(ui), 710.0F);
        QCOMPARE(ui.debugger().moment().timeline.start()->frame(), 690U);
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(ui.debugger().moment().timeline.size(), 701U);
        QCOMPARE(xShown(ui), 690.0F);
        QVERIFY(ui.window().document().path().endsWith("start.orrery"));
        ui.press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(xShown(ui), 710.0F);
        QCOMPARE(ui.window().document().path(), "");
    }

    void aLiveWorldGoesToDiskAndRunsOnFromThere()
    {
        WindowDriver ui;
        ui.open(m_folder.filePath("walk.world.json"));
        ui.click(ui.find<QToolButton>("memory"));
        ui.type("1");
        ui.press(Qt::Key_Return);
        ui.stepFrames(1500);
        QCOMPARE(ui.debugger().moment().timeline.size(), 1501U);
        goTo(ui, "33");
        QVERIFY(ui.find<QToolButton>("memory").text().endsWith("of 4096 on disk"));
        ui.stepFrames(2);
        QCOMPARE(xShown(ui), 35.0F);
        QCOMPARE(ui.debugger().moment().abandoned.size(), 1468U);
    }
};

ORRERY_SUITE(LongRecordingTest)

} // namespace
} // namespace orrery::test

#include "LongRecordingTest.moc"
