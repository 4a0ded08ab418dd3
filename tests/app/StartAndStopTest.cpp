#include "tests/support/MockFlecs.h"
#include "tests/support/Program.h"

#include <QDir>
#include <QTemporaryDir>

#include <csignal>

namespace orrery::test {
namespace {

/// What the real program's window says as it starts, and leaves behind when it is stopped from outside.
class StartAndStopTest : public QObject {
    Q_OBJECT

    /// The plugins are those of the given folder, and the user's own files are out of reach.
    static void start(QProcess& orrery, const QTemporaryDir& home, const QStringList& arguments, const QString& plugins,
                      const QString& probeAction = {})
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("XDG_CONFIG_HOME", home.path());
        environment.insert("XDG_DATA_HOME", home.path());
        environment.insert("ORRERY_PLUGIN_PATH", plugins);
        environment.insert("ORRERY_PROBE_ACTION", probeAction);
        orrery.setProcessEnvironment(environment);
#ifdef Q_OS_LINUX
        // Tests that run in the background or under nohup would pass on that these are ignored.
        orrery.setChildProcessModifier([] {
            std::ignore = std::signal(SIGINT, SIG_DFL);
            std::ignore = std::signal(SIGHUP, SIG_DFL);
        });
#endif
        orrery.start(ORRERY_PROGRAM, arguments);
    }

#ifdef Q_OS_LINUX
    static bool diesOf(QProcess& orrery, int number)
    {
        return orrery.state() == QProcess::Running && kill(static_cast<pid_t>(orrery.processId()), number) == 0 &&
               orrery.waitForFinished(50'000) && orrery.exitStatus() == QProcess::CrashExit &&
               orrery.exitCode() == number;
    }
#endif

private Q_SLOTS:
    void aPluginThatWasNotLoadedIsNamedWhateverIsOpened_data()
    {
        QTest::addColumn<QString>("path");
        QTest::addColumn<bool>("opens");
        QTest::newRow("world") << exampleFile("motion") << true;
        QTest::newRow("lesson") << firstLesson() << true;
        QTest::newRow("missing world") << "missing.json" << false;
        writeFile(m_folder.filePath("lesson.md"), "");
        writeFile(m_folder.filePath("checks.json"), "");
        QTest::newRow("broken lesson") << m_folder.path() << false;
    }

    void aPluginThatWasNotLoadedIsNamedWhateverIsOpened()
    {
        QFETCH(const QString, path);
        QFETCH(const bool, opens);
        const QTemporaryDir home;
        QProcess orrery;
        start(orrery, home, {path, "--screenshot", home.filePath("window.png")}, QFileInfo(ORRERY_STALE_PLUGIN).path());
        QVERIFY(orrery.waitForFinished(200'000));
        QCOMPARE(orrery.readAllStandardError().count("built for Orrery.Plugin/0"), 1);
        QCOMPARE(orrery.exitCode(), opens ? 0 : 2);
        QCOMPARE(QFile::exists(home.filePath("window.png")), opens);
    }

    void aLessonSaysThatItRunsNoFrames()
    {
        const ProgramResult result =
            runOrrery({firstLesson(), "--frames", "3", "--screenshot", m_folder.filePath("window.png")});
        VERIFY_CONTAINS(result.err, "--frames was not used");
        QCOMPARE(result.status, 0);
    }

    void aPausedGameRunsOnAfterASignal()
    {
#ifdef Q_OS_LINUX
        for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
            MockFlecs game(MockFlecs::smallGame());
            const QTemporaryDir home;
            QProcess orrery;
            start(orrery, home, {game.address()}, ORRERY_TEST_PLUGINS, "pause");
            EVENTUALLY(game.writes().count("enable=false") == 2);
            QVERIFY(diesOf(orrery, number));
            QCOMPARE(game.writes().count("enable=true"), 2);
        }
#else
        QSKIP("It needs signals, and the user's folders to be moved.");
#endif
    }

    void anEditJustBeforeASignalIsKept()
    {
#ifdef Q_OS_LINUX
        const QTemporaryDir home;
        QProcess orrery;
        const QString world = writeFile(home.filePath("empty.world.json"), R"({"orrery": 1})");
        start(orrery, home, {world}, ORRERY_TEST_PLUGINS, "spawn");
        QVERIFY(orrery.waitForReadyRead(200'000));
        QVERIFY(diesOf(orrery, SIGTERM));
        const QDir unsaved(home.filePath("orrery/unsaved"));
        const QStringList copies = unsaved.entryList({"*.world.json", "*.lock"}, QDir::Files);
        QCOMPARE(copies.size(), 1);
        QCOMPARE(runOrrery({"query", unsaved.filePath(copies.front()), "", "--count"}).out, "3\n");
#else
        QSKIP("It needs signals, and the user's folders to be moved.");
#endif
    }

private:
    static QString firstLesson()
    {
        const QDir lessons(ORRERY_SOURCE_DIR "/resources/lessons");
        return lessons.filePath(lessons.entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name).front());
    }

    QTemporaryDir m_folder;
};

ORRERY_SUITE(StartAndStopTest)

} // namespace
} // namespace orrery::test

#include "StartAndStopTest.moc"
