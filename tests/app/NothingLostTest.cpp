#include "ecs/stream/RecordingWriter.h"
#include "tests/support/EngineFiles.h"
#include "tests/support/Program.h"
#include "tests/support/WindowDriver.h"

#include <QDir>
#include <QMessageBox>
#include <QPushButton>

#ifdef Q_OS_UNIX
#include <csignal>

#include <sys/resource.h>
#endif

namespace orrery::test {
namespace {

class NothingLostTest : public QObject {
    Q_OBJECT

    static QStringList copiesOf(const WindowDriver& ui)
    {
        return QDir(ui.scratchFile("unsaved")).entryList({"*.world.json"}, QDir::Files);
    }

    static bool awaitCopies(const WindowDriver& ui, int count)
    {
        return QTest::qWaitFor([&] { return copiesOf(ui).size() == count && ui.window().isIdle(); }, 60'000);
    }

    /// Restarts with what a killed program would have left: its files, and no living owner.
    static void crash(WindowDriver& ui)
    {
        const QString copy = ui.scratchFile("unsaved/" + copiesOf(ui).front());
        const QByteArray world = contentsOf(copy);
        const QByteArray origin = contentsOf(copy + ".origin");
        ui.restart();
        writeFile(copy, world);
        writeFile(copy + ".origin", origin);
        ui.window().offerRecovery();
        ui.settle();
    }

private Q_SLOTS:
    void unsavedEditsComeBackAfterACrash()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1, "entities": [{"name": "old"}]})");
        const QString path = ui.window().document().path();
        const QByteArray onDisk = contentsOf(path);
        ui.chooseFromMenuBar({"Edit", "Spawn"});
        const QString edited = ui.bytes();
        ui.press(Qt::Key_Home, Qt::AltModifier);
        QVERIFY(awaitCopies(ui, 1));
        ui.window().offerRecovery();
        QVERIFY(ui.all<QMessageBox>().isEmpty()); // Its owner is alive.

        crash(ui);
        VERIFY_CONTAINS(ui.find<QMessageBox>().text(), path);
        ui.answer(QMessageBox::Cancel);
        ui.restart();
        ui.window().offerRecovery();
        ui.settle();
        const QStringList leftover = copiesOf(ui);
        ui.answer(QMessageBox::Open);
        QCOMPARE(ui.bytes(), edited);
        QVERIFY(ui.window().isWindowModified());
        QCOMPARE(contentsOf(path), onDisk);
        EVENTUALLY(!copiesOf(ui).isEmpty() && !copiesOf(ui).contains(leftover.front()));

        ui.press(Qt::Key_S, Qt::ControlModifier);
        ui.chooseFile(ui.scratchFile("kept.world.json"));
        QVERIFY(awaitCopies(ui, 0));
        QCOMPARE(QString(contentsOf(ui.scratchFile("kept.world.json"))), edited);
    }

    void aCopyGoesWithTheEditsThatItHolds()
    {
        WindowDriver ui;
        ui.chooseFromMenuBar({"Edit", "Spawn"});
        QVERIFY(awaitCopies(ui, 1));
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(awaitCopies(ui, 0));
        ui.chooseFromMenuBar({"Edit", "Spawn"});
        QVERIFY(awaitCopies(ui, 1));
        crash(ui);
        ui.answer(QMessageBox::Discard);
        QVERIFY(QDir(ui.scratchFile("unsaved")).isEmpty());
    }

    void editsInTheAbandonedFutureStayInTheCopy()
    {
        const WindowDriver ui;
        ui.chooseFromMenuBar({"Edit", "Spawn"});
        ui.press(Qt::Key_Home, Qt::AltModifier);
        ui.press(Qt::Key_F10);
        QVERIFY(awaitCopies(ui, 1));
        VERIFY_CONTAINS(QString(contentsOf(ui.scratchFile("unsaved/" + copiesOf(ui).front()))), "Position");
    }

    void oneSaveNeverCancelsAnother()
    {
        const WindowDriver ui;
        Document& document = ui.window().document();
        document.exportTimeline(Document::Export::Recording, ui.scratchFile("first"));
        document.exportTimeline(Document::Export::Timings, ui.scratchFile("second"));
        ui.settle();
        QVERIFY(QFile::exists(ui.scratchFile("first")));
        VERIFY_CONTAINS(ui.find<QMessageBox>().text(), "second was not written");
    }

    void aKillOrAFullDiskDuringASaveLeavesTheOldFile_data()
    {
        QTest::addColumn<bool>("isKilled");
        QTest::newRow("killed") << true;
        QTest::newRow("full") << false;
    }

    void aKillOrAFullDiskDuringASaveLeavesTheOldFile()
    {
#ifdef Q_OS_UNIX
        QFETCH(const bool, isKilled);
        const QTemporaryDir folder;
        const QByteArray old = R"({"orrery": 1})";
        const QString path = writeFile(folder.filePath("old.world.json"), old);
        QProcess save;
        // A write past the limit kills the process, or fails if it ignores that signal.
        save.setChildProcessModifier([isKilled] {
            const rlimit fileSize{20'000, 20'000};
            const rlimit noCore{0, 0};
            if (setrlimit(RLIMIT_FSIZE, &fileSize) != 0 || setrlimit(RLIMIT_CORE, &noCore) != 0 ||
                std::signal(SIGXFSZ, isKilled ? SIG_DFL : SIG_IGN) == SIG_ERR)
                std::_Exit(1);
        });
        save.start(ORRERY_PROGRAM, {"convert", exampleFile("boids"), path});
        QVERIFY(save.waitForFinished(200'000));
        QCOMPARE(save.exitStatus(), isKilled ? QProcess::CrashExit : QProcess::NormalExit);
        if (!isKilled)
            VERIFY_CONTAINS(QString(save.readAllStandardError()), "Cannot save " + path + ": File too large");
        QCOMPARE(contentsOf(path), old);
#else
        QSKIP("It needs a limit on the size of files.");
#endif
    }

    void aNewerFileIsRefusedByNameAndVersion()
    {
        const QTemporaryDir folder;
        QByteArray recording = contentsOf(fixtureFile("versions/1.orrery"));
        recording[11] = 9;
        for (const QByteArray& contents : {QByteArray(R"({"orrery": 9})"), recording}) {
            const ProgramResult result = runOrrery({"info", writeFile(folder.filePath("future"), contents)});
            QCOMPARE(result.status, 2);
            VERIFY_CONTAINS(result.err, QRegularExpression("future:.*has format version 9"));
        }
    }

    /// These files never change. A new format version adds its own, made the same way: the arena example after 40
    /// frames.
    void filesOfEveryVersionOpenWhole()
    {
        const auto opened = [](const QString& name) {
            const ProgramResult result = runOrrery({"query", fixtureFile("versions/" + name), "", "--json"});
            return result.status == 0 && result.err.isEmpty() ? result.json() : QJsonDocument();
        };
        const QJsonDocument expected = QJsonDocument::fromJson(contentsOf(fixtureFile("versions/entities.json")));
        QVERIFY(!expected.array().isEmpty());
        for (int version = 1; version <= worldFormatVersion; ++version) {
            QCOMPARE(opened(QString::number(version) + ".world.json"), expected);
            QCOMPARE(
                runOrrery({"run", fixtureFile(QString("versions/%1.world.json").arg(version)), "--frames", "5"}).status,
                0);
        }
        for (std::uint32_t version = 1; version <= recordingFormatVersion; ++version) {
            QCOMPARE(opened(QString::number(version) + ".orrery"), expected);
            QCOMPARE(
                runOrrery({"run", fixtureFile(QString("versions/%1.orrery").arg(version)), "--json"}).json()["frames"],
                40);
        }
    }
};

ORRERY_SUITE(NothingLostTest)

} // namespace
} // namespace orrery::test

#include "NothingLostTest.moc"
