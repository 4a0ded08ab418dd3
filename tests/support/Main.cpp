#include "tests/support/Suite.h"

#ifdef QT_WIDGETS_LIB
#include <QApplication>
#include <QTemporaryDir>
#else
#include <QCoreApplication>
#endif

std::map<QString, orrery::test::SuiteFactory>& orrery::test::suites()
{
    static std::map<QString, SuiteFactory> all;
    return all;
}

/// The first argument names a test class; the rest go to QtTest.
int main(int argc, char** argv)
{
#ifdef QT_WIDGETS_LIB
    // Set ORRERY_TEST_PLATFORM to watch the window tests on a real display.
    qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("ORRERY_TEST_PLATFORM", "offscreen").toUtf8());
    const QTemporaryDir cache; // History that leaves the memory goes there.
    qputenv("XDG_CACHE_HOME", cache.path().toUtf8());
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
#else
    qputenv("ORRERY_CHECK_WRITES", "1");
    const QCoreApplication application(argc, argv);
#endif
    QStringList arguments = QCoreApplication::arguments();
    const auto suite = orrery::test::suites().find(arguments.size() > 1 ? arguments.takeAt(1) : QString());
    if (suite == orrery::test::suites().end()) {
        qWarning("Name a test class:");
        for (const auto& entry : orrery::test::suites())
            qWarning("  %s", qPrintable(entry.first));
        return 2;
    }
    return QTest::qExec(suite->second().get(), arguments);
}
