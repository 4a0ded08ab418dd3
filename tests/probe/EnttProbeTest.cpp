#include "tests/probe/Games.h"
#include "tests/probe/Judge.h"
#include "tests/support/Worlds.h"

#include <QTemporaryDir>

namespace orrery::test {
namespace {

class EnttProbeTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    /// ORRERY_RANDOM_ENTT names another build of the game, as with another version of EnTT.
    static QString randomGame(const QString& variant = {})
    {
        return qEnvironmentVariable("ORRERY_RANDOM_ENTT", testGame("random_entt")) + variant;
    }

    [[nodiscard]] QString truth() const { return m_folder.filePath("truth"); }

    /// Runs the game with no Orrery, and gives its truth.
    [[nodiscard]] QByteArray playAlone(const QString& game, const QString& recording = {}) const
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("ORRERY_RECORD", recording);
        QProcess process;
        process.setProcessEnvironment(environment);
        process.start(game, {"7", truth()});
        if (!process.waitForFinished(60'000) || process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0)
            throw Error("the game failed");
        return contentsOf(truth());
    }

private Q_SLOTS:
    void initTestCase()
    {
        if (QFile::exists(randomGame()))
            return;
        QVERIFY2(qgetenv("CI") != "true", "CI must test with EnTT, which was not found.");
        QSKIP("EnTT was not found, so its games were not built.");
    }

    void recordsEveryMomentOfARandomGame_data()
    {
        QTest::addColumn<QString>("game");
        QTest::addColumn<QString>("seed");
        for (int seed = 1; seed <= 6; ++seed)
            QTest::addRow("%d", seed) << randomGame(seed % 3 == 0 ? "_wide" : "") << QString::number(seed);
    }

    void recordsEveryMomentOfARandomGame()
    {
        QFETCH(const QString, game);
        QFETCH(const QString, seed);
        const Timeline recording = recordGame({game, seed, truth()});
        const Verdict verdict = judge(recording, truth(), Exactness::EveryMoment);
        QCOMPARE(verdict.fault, "");
        QCOMPARE_GT(verdict.states, 200U);
        QCOMPARE_GT(verdict.changes, 300U);
        QCOMPARE(verdict.ranges, 0U);
    }

    void blamesNoWrongSystemWithoutABudget()
    {
        std::size_t ranges = 0;
        for (int seed = 11; seed <= 18; ++seed) {
            const Timeline recording = recordGame({randomGame(), QString::number(seed), truth(), "0"});
            const Verdict verdict = judge(recording, truth(), Exactness::FrameEnds);
            QVERIFY2(verdict.fault.isEmpty(), qPrintable(QString("seed %1: %2").arg(seed).arg(verdict.fault)));
            QCOMPARE(verdict.states, 25U);
            ranges += verdict.ranges;
        }
        QCOMPARE_GT(ranges, 0U);
    }

    void changesNothingThatTheGameComputes()
    {
        const QByteArray unrecorded = playAlone(randomGame());
        QCOMPARE_GT(unrecorded.size(), 100'000);
        QVERIFY(playAlone(randomGame(), m_folder.filePath("alone.orrery")) == unrecorded);
        recordGame({randomGame(), "7", truth()});
        QVERIFY(contentsOf(truth()) == unrecorded);
    }

    void dropsFieldsWhoseSizeTheStorageContradicts()
    {
        const Timeline recording = recordGame({testGame("namesake_entt")});
        const MomentPtr last = recording[recording.size() - 1];
        QCOMPARE(matching(*last, "Thing"), "");
        QCOMPARE(matching(*last, "Thing_2").count(','), 2);
        QCOMPARE(last->schema()[last->schema().require("Thing_2")].type->kind, Kind::Opaque);
    }

    void showsOnlyDeclaredFieldsWithoutOrrery()
    {
        const QString recording = m_folder.filePath("file.orrery");
        QVERIFY(!playAlone(testGame("random_entt"), recording).isEmpty());
        const auto query = [&](const QString& text) { return runOrrery({"query", recording, text, "--json"}); };
        VERIFY_CONTAINS(query("Label").out, "a text too long");
        const ProgramResult placed = query("Position");
        QVERIFY(!placed.json().array().isEmpty());
        QVERIFY2(!placed.out.contains(R"("x")"), qPrintable(placed.out));
    }
};

ORRERY_SUITE(EnttProbeTest)

} // namespace
} // namespace orrery::test

#include "EnttProbeTest.moc"
