#include "tests/support/Program.h"

#include <QImage>
#include <QProcess>
#include <QTemporaryDir>

namespace orrery::test {
namespace {

/// Runs the real program, with no display.
class CommandLineTest : public QObject {
    Q_OBJECT

    [[nodiscard]] QString file(const QByteArray& contents) const
    {
        return writeFile(m_folder.filePath("in.json"), contents);
    }

    [[nodiscard]] QString people() const
    {
        return file(R"({"orrery": 1, "components": [{"name": "Frozen"}], "entities": [
            {"id": 1, "name": "=1+1, \"x\"", "components": {"Position": {"x": -2, "y": "NaN"}}},
            {"id": "2v1", "name": "\u001b[31m", "parent": 1, "components": {"Position": {"x": 5}, "Frozen": {}}}, {"id": 3}]})");
    }

    QTemporaryDir m_folder;

private Q_SLOTS:
    void infoSummarisesAWorld()
    {
        QCOMPARE(
            runOrrery({"info", people(), "--json"}).out,
            R"({"format": "orrery", "entities": 3, "components": {"Position": 2, "Frozen": 1}, "resources": ["Time"], "systems": [], "warnings": []})"
            "\n");
        QCOMPARE(runOrrery({"info", exampleFile("boids"), "--json"}).json()["entities"], 5000);
    }

    void queryPrintsJsonCsvOrACount()
    {
        QCOMPARE(
            runOrrery({"query", people(), "Position", "--json", "--sort", "Position.x", "--desc", "--limit", "1"}).out,
            "[\n"
            R"(  {"id": "2v1", "name": "\u001b[31m", "parent": "1", "components": {"Position": {"x": 5, "y": 0}, "Frozen": {}}})"
            "\n]\n");
        QCOMPARE(runOrrery({"query", people(), "Position, Maybe(Frozen)", "--csv"}).out,
                 "id,name,parent,Position.x,Position.y,Frozen\n1,\"'=1+1, "
                 "\"\"x\"\"\",,-2,NaN,false\n2v1,\\u001b[31m,1,5,0,true\n");
        QCOMPARE(runOrrery({"query", people(), "", "--count"}).out, "3\n");
        QCOMPARE(runOrrery({"query", people(), "Frozen"}).out,
                 "id   name        parent  Frozen\n2v1  \\u001b[31m  1       true\n");
    }

    void motionRunsInBatchesOfFifty()
    {
        const QJsonDocument result = runOrrery({"run", exampleFile("motion"), "--frames", "1", "--json"}).json();
        QCOMPARE(result["frames"], 1);
        QVERIFY(result["stopped"].isNull());
        QCOMPARE(result["systems"][0]["name"], "Movement");
        QCOMPARE(result["systems"][0]["rows"], 167);
        QList<int> rows;
        for (const auto batch : result["systems"][0]["batches"].toArray())
            rows << batch.toObject()["rows"].toInt();
        QCOMPARE(rows, (QList<int>{50, 50, 50, 17}));
    }

    void examplesSaveTheSameBytesOnAnyThreadsAndAcrossASave_data()
    {
        QTest::addColumn<QString>("example");
        for (const char* name : {"motion", "boids", "arena"})
            QTest::newRow(name) << exampleFile(name);
    }

    void examplesSaveTheSameBytesOnAnyThreadsAndAcrossASave()
    {
        QFETCH(const QString, example);
        const QString out = m_folder.filePath("out.json");
        const auto after = [&out](const QString& in, const char* frames, const char* threads) {
            const ProgramResult result =
                runOrrery({"run", in, "--frames", frames, "--threads", threads, "--save", out});
            return result.status == 0 && result.err.isEmpty() ? contentsOf(out) : throw Error(result.err.toStdString());
        };
        const QByteArray serial = after(example, "200", "1");
        QVERIFY(after(example, "0", "1") == contentsOf(example));
        QVERIFY(serial.mid(serial.indexOf("\"entities\"")) !=
                contentsOf(out).mid(contentsOf(out).indexOf("\"entities\"")));
        QVERIFY(after(example, "200", "2") == serial);
        QVERIFY(after(example, "200", "8") == serial);
        after(example, "130", "2");
        QVERIFY(after(writeFile(m_folder.filePath("half.json"), contentsOf(out)), "70", "2") == serial);
    }

    void theArenaKillsAndScores()
    {
        const QString out = m_folder.filePath("out.json");
        QCOMPARE(runOrrery({"convert", exampleFile("arena"), out, "--frames", "900"}).status, 0);
        const QJsonDocument world = QJsonDocument::fromJson(contentsOf(out));
        QVERIFY(world["resources"]["Score"]["red"].toInt() > 0 && world["resources"]["Score"]["blue"].toInt() > 0);
        QVERIFY(contentsOf(out).contains("v1\", \"name\""));
    }

    void errorsGoToStandardErrorWithStatusTwo_data()
    {
        QTest::addColumn<QByteArray>("contents");
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* contents, const QStringList& arguments, const char* expected) {
            QTest::newRow(expected) << QByteArray(contents) << arguments << expected;
        };
        const char* empty = R"({"orrery": 1})";
        row(empty, {"query", "Position, Not(Rotaton)"},
            "Position, Not(Rotaton)\n              ^ unknown component \"Rotaton\"");
        row(empty, {"query", "", "--sort", "Position.q"}, "Position has no field");
        row(empty, {"run", "--frames", "-1"}, "expected a whole number from 0");
        row(empty, {"run", "--threads", "0"}, "from 1 to 256");
        row(empty, {"convert", "/no/such/folder/x"}, "Cannot save /no/such/folder/x");
        row(empty, {"convert", "x", "--format", "png"}, "unknown format \"png\"");
        row("{\"orrery\": 1,\n  oops}", {"info"}, "in.json:2:3: expected a key in double quotes");
        row("", {"info"}, "the file is empty");
        row("{}", {"info"}, "not a world in a known format");
        row("version https://git-lfs.example/spec/v1", {"info"}, "Git LFS pointer");
        row(R"({"orrery": 1, "systems": [{"name": "S", "spawn": "x"}]})", {"info"},
            "in.json:1:27: systems.0: spawn takes a number");
    }

    void errorsGoToStandardErrorWithStatusTwo()
    {
        QFETCH(const QByteArray, contents);
        QFETCH(QStringList, arguments);
        QFETCH(const QString, expected);
        arguments.insert(1, file(contents));
        const ProgramResult result = runOrrery(arguments);
        VERIFY_CONTAINS(result.err, expected);
        QCOMPARE(result.status, 2);
        QCOMPARE(result.out, "");
    }

    void aFailedSystemStillGivesResultsButStatusTwo()
    {
        const QString world =
            file(R"({"orrery": 1, "plugins": ["probe"], "entities": [{"components": {"Position": {}}}]})");
        const ProgramResult result =
            runOrrery({"query", world, "Position where Position.x == 3", "--frames", "3", "--count"});
        QCOMPARE(result.out, "1\n");
        QCOMPARE(result.err.count("Thrower failed"), 1);
        QCOMPARE(result.status, 2);
    }

    void aSaveThatCannotFinishLeavesTheOldFile()
    {
#ifndef Q_OS_UNIX
        QSKIP("This limits the file size with a POSIX shell.");
#endif
        const QString out = writeFile(m_folder.filePath("old.json"), "old");
        const ProgramResult result = runOrrery({"-c", R"(trap '' XFSZ; ulimit -f 2; exec "$0" convert "$1" "$2")",
                                                ORRERY_PROGRAM, exampleFile("arena"), out},
                                               "sh");
        VERIFY_CONTAINS(result.err, "Cannot save");
        QCOMPARE(result.status, 2);
        QCOMPARE(contentsOf(out), "old");
    }

    void screenshotIgnoresADisplayThatIsGone()
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.remove("QT_QPA_PLATFORM");
        environment.insert("DISPLAY", "gone");
        QProcess orrery;
        orrery.setProcessEnvironment(environment);
        orrery.start(ORRERY_PROGRAM, {"--frames", "1", "--screenshot", m_folder.filePath("gone.png")});
        QVERIFY(orrery.waitForFinished(-1));
        QVERIFY(QFile::exists(m_folder.filePath("gone.png")));
    }

    void screenshotNeedsNoDisplayButTheWindowDoes()
    {
        const QString picture = m_folder.filePath("window.png");
        QCOMPARE(runOrrery({"missing.json", "--screenshot", picture}).status, 2);
        QVERIFY(!QFile::exists(picture));
        QCOMPARE(runOrrery({"--screenshot", picture}).status, 0);
        QCOMPARE(QImage(picture).size(), QSize(1520, 920));
#ifdef Q_OS_LINUX
        VERIFY_CONTAINS(runOrrery({}).err, "there is no display");
#endif
    }
};

ORRERY_SUITE(CommandLineTest)

} // namespace
} // namespace orrery::test

#include "CommandLineTest.moc"
