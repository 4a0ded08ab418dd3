#include "tests/support/Program.h"

#include <QDir>
#include <QFileInfo>
#include <QTemporaryDir>

namespace orrery::test {
namespace {

/// `why`, `blame`, `diff`, and what `run` can stop at and write.
class HistoryCommandsTest : public QObject {
    Q_OBJECT

    [[nodiscard]] QString path(const QString& name) const { return m_folder.filePath(name); }

    /// The drag example, with one piece of text replaced.
    [[nodiscard]] QString dragWith(const QByteArray& old, const QByteArray& fresh) const
    {
        return writeFile(path("changed.json"), contentsOf(exampleFile("drag")).replace(old, fresh));
    }

    [[nodiscard]] QString recordingOf(const QString& example, const QString& frames) const
    {
        const ProgramResult result = runOrrery({"run", exampleFile(example), "--frames", frames, "--record",
                                                path("run.orrery"), "--save", path("end.json")});
        return result.status == 0 ? path("run.orrery") : throw Error(result.err.toStdString());
    }

    static QString compact(const QJsonValue& object)
    {
        return QJsonDocument(object.toObject()).toJson(QJsonDocument::Compact);
    }

    QTemporaryDir m_folder;

private Q_SLOTS:
    void whyListsTermsThenConditionsAndFailsWithStatusOne()
    {
        const ProgramResult result =
            runOrrery({"why", exampleFile("drag"), "feather", "Mass, Not(Velocity) where Mass.value > 0", "--json"});
        QCOMPARE(result.status, 1);
        QCOMPARE(result.json()["matches"], false);
        QCOMPARE(result.json()["terms"].toArray().size(), 3);
        QCOMPARE(result.json()["terms"][1]["passed"], false);
        QCOMPARE(compact(result.json()["terms"][2]),
                 R"({"detail":"Mass.value is 0","passed":false,"text":"Mass.value > 0"})");
        QCOMPARE(runOrrery({"why", exampleFile("drag"), "3", "--system", "Drag"}).status, 0);
        const ProgramResult idle =
            runOrrery({"why", exampleFile("arena"), "lead", "--system", "ShowLead", "--frames", "2"});
        VERIFY_CONTAINS(idle.out, "lead (#6) matches, and the system does not run.");
        VERIFY_CONTAINS(idle.out, "is due in 4");
    }

    void runNeverDestroysAFileThatItWasNotAskedTo()
    {
        const QString recording = recordingOf("drag", "3");
        const QByteArray intact = contentsOf(recording);
        const QString drag = exampleFile("drag");
        VERIFY_CONTAINS(runOrrery({"run", recording, "--save", recording}).err, "would replace the recording");
        VERIFY_CONTAINS(runOrrery({"convert", recording, recording}).err, "would replace the recording");
        VERIFY_CONTAINS(runOrrery({"run", drag, "--record", recording, "--trace", path("absent/t")}).err,
                        "Cannot write");
        VERIFY_CONTAINS(runOrrery({"run", drag, "--record", recording, "--trace", recording}).err,
                        "two options name it");
        VERIFY_CONTAINS(runOrrery({"run", drag, "--record", path("new"), "--save", path("new")}).err,
                        "two options name it");
        VERIFY_CONTAINS(runOrrery({"run", drag, "--record", recording, "--break", ""}).err, "needs a query");
        QCOMPARE(contentsOf(recording), intact);
    }

    void aSystemThatOnlyOneRunHasIsWhereTheyPart()
    {
        const QString idle = dragWith(R"("enabled": true},)", R"("enabled": false},)");
        for (const QStringList& sides : {QStringList{exampleFile("drag"), idle}, {idle, exampleFile("drag")}}) {
            QCOMPARE(
                compact(runOrrery({"diff", sides[0], sides[1], "--frames", "3", "--json"}).json()["diverged"]),
                QString(
                    R"({"entity":"1","exact":true,"field":"Velocity.x","frame":1,"new":%1,"old":%2,"system":"Drag"})")
                    .arg(sides[0] == idle ? "69.854164" : "70", sides[0] == idle ? "70" : "69.854164"));
        }
    }

    void answersThatCouldMisleadComeWithAWarning()
    {
        VERIFY_CONTAINS(runOrrery({"blame", exampleFile("drag"), "goal", "Velocity.x"}).err,
                        "goal never had Velocity.x");
        const QString recording = recordingOf("drag", "5");
        VERIFY_CONTAINS(runOrrery({"diff", path("end.json"), recording, "--frames", "5"}).err, "frame 10 with frame 5");
    }

    void blameFindsTheOriginAtFrameFifty()
    {
        const QString expected =
            R"({"changes": [{"frame": 1, "system": "Move", "old": -300, "new": "NaN"}], )"
            R"("origin": {"frame": 1, "system": "Drag", "entity": "3", "field": "Velocity.x", "guess": true}})"
            "\n";
        QCOMPARE(runOrrery({"blame", exampleFile("drag"), "feather", "Position.x", "--frames", "50", "--json"}).out,
                 expected);
        QCOMPARE(runOrrery({"blame", recordingOf("drag", "50"), "feather", "Position.x", "--json"}).out, expected);
        const QJsonDocument finite =
            runOrrery({"blame", path("run.orrery"), "ball", "Position.x", "--frames", "20", "--json"}).json();
        QCOMPARE(finite["changes"].toArray().size(), 20);
        QVERIFY(finite["origin"].isNull());
    }

    void blameFollowsAnEntityThatIsSpawnedAndDestroyedDuringTheRun()
    {
        const QJsonArray changes =
            runOrrery({"blame", exampleFile("arena"), "red 1", "Health.max", "--frames", "900", "--json"})
                .json()["changes"]
                .toArray();
        QCOMPARE(changes.size(), 2);
        QCOMPARE(compact(changes[0]), R"({"frame":1,"new":100,"old":null,"system":"SpawnFighters"})");
        QCOMPARE(changes[1]["system"], "Death");
        VERIFY_CONTAINS(runOrrery({"blame", exampleFile("arena"), "null", "Census.joined", "--frames", "1"}).out,
                        "TakeCensus  0    10");
    }

    void diffPairsEntitiesAndFindsWhereRunsPart()
    {
        const QString heavier = dragWith(R"("value": 4)", R"("value": 4.5)");
        const ProgramResult result = runOrrery({"diff", exampleFile("drag"), heavier, "--json"});
        QCOMPARE(result.status, 1);
        QCOMPARE(compact(result.json().object()),
                 R"({"added":[],"changed":[{"entity":"1","field":"Mass.value","new":4.5,"old":4}],"removed":[]})");
        QCOMPARE(runOrrery({"diff", exampleFile("drag"), heavier, "--tolerance", "0.5"}).status, 0);
        QCOMPARE(
            compact(runOrrery({"diff", exampleFile("drag"), heavier, "--tolerance", "0.5", "--frames", "60", "--json"})
                        .json()["diverged"]),
            R"({"entity":"1","exact":true,"field":"Velocity.x","frame":33,"new":65.84658,"old":65.344536,"system":"Drag"})");
        QCOMPARE(runOrrery({"diff", exampleFile("arena"), recordingOf("arena", "40"), "--frames", "30"}).status, 0);
    }

    void runStopsAtTheFirstMomentThatMatches()
    {
        const auto stopOf = [](const QString& file, const QString& query) {
            const ProgramResult result = runOrrery({"run", file, "--frames", "9", "--break", query, "--json"});
            return QString::number(result.status) + compact(result.json()["stopped"]);
        };
        QCOMPARE(stopOf(exampleFile("drag"), "Position where not finite(Position.x)"),
                 R"(1{"entity":"3","frame":1,"system":"Move"})");
        QCOMPARE(stopOf(exampleFile("drag"), "Mass"), R"(1{"entity":"1","frame":0,"system":null})");
        QCOMPARE(stopOf(exampleFile("drag"), "Rotation"), "0{}");
        QCOMPARE(stopOf(exampleFile("arena"), "Health where Health.max == 100"),
                 R"(1{"entity":"27","frame":1,"system":"SpawnFighters"})");
        QCOMPARE(stopOf(recordingOf("drag", "9"), "Velocity where not finite(Velocity.x)"),
                 R"(1{"entity":"3","frame":1,"system":"Drag"})");

        runOrrery({"run", exampleFile("drag"), "--frames", "9", "--break", "Velocity where not finite(Velocity.x)",
                   "--save", path("stop.json")});
        QCOMPARE(runOrrery({"query", path("stop.json"), "Position where finite(Position.x)", "--count"}).out, "5\n");
    }

    void aRecordingOpensWithNoPluginsAtAnyFrame()
    {
        const QString recording = recordingOf("arena", "60");
        QVERIFY(QFile::copy(ORRERY_PROGRAM, path("lone-orrery")));
        const ProgramResult lone = runOrrery({"convert", recording, path("last.json")}, path("lone-orrery"));
        QCOMPARE(lone.err, "");
        QVERIFY(contentsOf(path("last.json")) == contentsOf(path("end.json")));
        QCOMPARE(runOrrery({"query", recording, "Health", "--frames", "20", "--json"}).out,
                 runOrrery({"query", exampleFile("arena"), "Health", "--frames", "20", "--json"}).out);
        QCOMPARE(runOrrery({"info", recording, "--json"}).json()["format"], "recording");
        QCOMPARE(runOrrery({"run", recording, "--trace", path("trace.json"), "--json"}).json()["systems"][2]["name"],
                 "ChooseTargets");
        QVERIFY(QJsonDocument::fromJson(contentsOf(path("trace.json")))["traceEvents"].toArray().size() > 600);
    }

    void theExamplesMakeNoUntrackedWrite_data()
    {
        QTest::addColumn<QString>("file");
        for (const QFileInfo& file : QFileInfo(exampleFile("drag")).dir().entryInfoList(QDir::Files))
            QTest::newRow(qPrintable(file.fileName())) << file.filePath();
    }

    void theExamplesMakeNoUntrackedWrite()
    {
        QFETCH(const QString, file);
        const QString world = writeFile(path("smaller.json"), contentsOf(file).replace("1000000", "9000"));
        qputenv("ORRERY_CHECK_WRITES", "1");
        const ProgramResult result = runOrrery({"run", world, "--frames", "60", "--record", path("run.orrery")});
        qunsetenv("ORRERY_CHECK_WRITES");
        QVERIFY2(result.status == 0, qPrintable(result.err));
    }

    void aRecordingOfAKilledRunOpens()
    {
        QProcess process;
        process.start(ORRERY_PROGRAM,
                      {"run", exampleFile("arena"), "--frames", "100000000", "--record", path("killed.orrery")});
        QVERIFY(QTest::qWaitFor([this] { return QFileInfo(path("killed.orrery")).size() > 50'000; }, 60'000));
        process.kill();
        QVERIFY(process.waitForFinished());
        const ProgramResult result = runOrrery({"run", path("killed.orrery"), "--json"});
        QCOMPARE(result.status, 0);
        QVERIFY(result.json()["frames"].toInt() > 10);
        VERIFY_CONTAINS(result.err, "is cut short at byte");
    }

    void aDamagedRecordingIsAnError()
    {
        QByteArray bytes = contentsOf(recordingOf("drag", "50"));
        for (const auto& [offset, complaint] :
             {std::pair(bytes.size() - 1, "it is read up to frame 50"),
              {bytes.lastIndexOf("OFRM") - 1, "(its checksum does not match); it is read up to frame 4"}}) {
            bytes[offset] = static_cast<char>(bytes[offset] + 1);
            const ProgramResult result = runOrrery({"info", writeFile(path("damaged"), bytes)});
            QCOMPARE(result.status, 2);
            VERIFY_CONTAINS(result.err, complaint);
        }
    }

    void mistakesAreNamed_data()
    {
        const QString drag = exampleFile("drag");
        const QString recording = recordingOf("drag", "3");
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("message");
        QTest::newRow("no question") << QStringList{"why", drag, "rock"} << "why needs a query";
        QTest::newRow("system") << QStringList{"why", drag, "rock", "--system", "Mave"} << "did you mean \"Move\"";
        QTest::newRow("entity") << QStringList{"blame", drag, "fether", "Position.x", "--frames", "2"}
                                << "did you mean \"feather\"";
        QTest::newRow("field") << QStringList{"blame", drag, "rock", "Mass.valu"} << "Mass has no field \"valu\"";
        QTest::newRow("break") << QStringList{"run", drag, "--frames", "2", "--break", "Mas"}
                               << "did you mean \"Mass\"";
        QTest::newRow("tolerance") << QStringList{"diff", drag, drag, "--tolerance", "NaN"} << "0 or more";
        QTest::newRow("frame") << QStringList{"info", recording, "--frames", "4"}
                               << "has no frame 4: it ends at frame 3";
        QTest::newRow("over itself") << QStringList{"run", recording, "--record", recording}
                                     << "would replace the recording";
        QTest::newRow("full disk") << QStringList{"run", drag, "--record", "/dev/full"} << "Cannot write /dev/full";
    }

    void mistakesAreNamed()
    {
        QFETCH(const QStringList, arguments);
        QFETCH(const QString, message);
        const ProgramResult result = runOrrery(arguments);
        QCOMPARE(result.status, 2);
        QCOMPARE(result.out, "");
        VERIFY_CONTAINS(result.err, message);
    }
};

ORRERY_SUITE(HistoryCommandsTest)

} // namespace
} // namespace orrery::test

#include "HistoryCommandsTest.moc"
