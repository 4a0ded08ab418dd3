#include "tests/support/EngineFiles.h"
#include "tests/support/Program.h"

#include <QDir>

namespace orrery::test {
namespace {

/// The small Flecs files that come with the corpus, through the real program.
class FlecsCasesTest : public QObject {
    Q_OBJECT

    static QString flecsCase(const QString& name) { return smallCase("flecs/" + name); }

    [[nodiscard]] QByteArray converted(const QString& path) const
    {
        const ProgramResult result = runOrrery({"convert", path, m_files.path("out"), "--format", "flecs"});
        return result.status == 0 ? contentsOf(m_files.path("out")) : result.err.toUtf8();
    }

    EngineFiles m_files;

private Q_SLOTS:
    void initTestCase() { REQUIRE_CORPUS(); }

    void aQueryResultOpensIfItNamesItsFields()
    {
        const QString path = flecsCase("query-result.json");
        QCOMPARE(runOrrery({"query", path, "Position", "--count"}).out, "2\n");
        const ProgramResult checked = runOrrery({"check", path});
        VERIFY_CONTAINS(checked.out, ":4:52: ");
        QCOMPARE(checked.out.count("it is NaN"), 1);

        const QByteArray nameless = '{' + contentsOf(path).mid(contentsOf(path).indexOf("\"results\""));
        const ProgramResult refused = runOrrery({"info", writeFile(m_files.path(), nameless)});
        QCOMPARE(refused.status, 2);
        VERIFY_CONTAINS(refused.err, "add field_info=true");
    }

    void oneEntityOpens()
    {
        const ProgramResult result = runOrrery({"query", flecsCase("one-entity.json"), "Health where Health.hp == 5"});
        QCOMPARE(result.err, "orrery: note: field types are guessed for Health\n");
        VERIFY_CONTAINS(result.out, "grunt");
    }

    void aTextLikeANumberIsNotRewritten()
    {
        const QString path = flecsCase("text-like-number.json");
        QCOMPARE(converted(path), contentsOf(path));
        QCOMPARE(runOrrery({"convert", path, m_files.path("world")}).status, 0);
        const QString full = converted(m_files.path("world"));
        VERIFY_CONTAINS(full, R"({"text":"1e5"})");
        VERIFY_CONTAINS(full, R"({"text":"12e34"})");
    }

    void aTextLikeANameIsNotRewritten()
    {
        const QString path = flecsCase("text-like-name.json");
        VERIFY_CONTAINS(runOrrery({"query", path, "Label"}).out, "Exit");
        const LoadedWorld world = loadWorld(m_files.catalog, path);
        world.registry->setName(findEntity(*world.registry, "Exit"), "Gate");
        VERIFY_CONTAINS(m_files.save(*world.registry, "flecs"), R"("Exit" in it does not change)");
        QCOMPARE(contentsOf(m_files.path("out")), contentsOf(path).replace(R"("name":"Exit")", R"("name":"Gate")"));
    }

    void aStaleReferenceDangles()
    {
        const QString path = flecsCase("stale-reference.json");
        const ProgramResult checked = runOrrery({"check", path});
        QCOMPARE(checked.status, 1);
        QCOMPARE(checked.out.count("dangling-reference"), 1);
        VERIFY_CONTAINS(checked.out, "#505");
        QCOMPARE(converted(path), contentsOf(path));
        QCOMPARE(runOrrery({"convert", path, m_files.path("world")}).status, 0);
        VERIFY_CONTAINS(QString(converted(m_files.path("world"))), R"({"who":"#505"})");
    }

    void aTargetInAModuleIsNoProblem() { QCOMPARE(runOrrery({"check", flecsCase("module-target.json")}).status, 0); }

    void aScriptIsRefusedByName()
    {
        const QString script = flecsCase("script.flecs");
        for (const QString& path : {script, writeFile(m_files.path("level.txt"), contentsOf(script))}) {
            const ProgramResult result = runOrrery({"info", path});
            QCOMPARE(result.status, 2);
            VERIFY_CONTAINS(result.err, "this is a Flecs script");
            VERIFY_CONTAINS(result.err, "ecs_world_to_json");
        }
    }

    void everyDumpOfFlecsFourKeepsItsBytes()
    {
        const QFileInfoList dumps = QDir(corpusFile("flecs")).entryInfoList({"v4*.json"});
        QVERIFY(!dumps.isEmpty());
        for (const QFileInfo& dump : dumps) {
            QCOMPARE(m_files.save(*loadWorld(m_files.catalog, dump.filePath()).registry, "flecs"), "");
            QVERIFY2(contentsOf(m_files.path("out")) == contentsOf(dump.filePath()), qPrintable(dump.fileName()));
        }
    }
};

ORRERY_SUITE(FlecsCasesTest)

} // namespace
} // namespace orrery::test

#include "FlecsCasesTest.moc"
