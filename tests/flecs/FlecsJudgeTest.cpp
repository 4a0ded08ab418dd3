#include "ecs/query/TextQuery.h"
#include "tests/flecs/FlecsGame.h"
#include "tests/flecs/RandomQueries.h"
#include "tests/support/EngineFiles.h"

namespace orrery::test {
namespace {

/// Flecs itself says what each random query matches in each random world.
class FlecsJudgeTest : public QObject {
    Q_OBJECT

    using Ids = std::set<int>;

    static constexpr int queriesPerWorld = 250;

    static int setting(const char* name, int otherwise)
    {
        return qEnvironmentVariableIsEmpty(name) ? otherwise : qEnvironmentVariableIntValue(name);
    }

    static Ids idsIn(const QString& line)
    {
        Ids ids;
        for (const QString& id : line.split(' ').mid(1))
            ids.insert(id.toInt());
        return ids;
    }

    /// Flecs's own entities are no part of the comparison, and only some dumps have them.
    static Ids matchesOf(const WorldView& world, const QString& query, const Ids& own,
                         QueryUse use = QueryUse::Question)
    {
        const RowSet rows = selectRows(world, compileQuery(world, query.toStdString(), use).filter, Definitions::Shown);
        Ids ids;
        for (const RowSet::Page& page : rows.pages()) {
            page.mask.forEachSlot([&](std::uint32_t slot) {
                if (const int id = std::stoi(idText(world, world.entityAt((page.index * pageSize) + slot)));
                    own.contains(id))
                    ids.insert(id);
            });
        }
        return ids;
    }

    static QString listed(const Ids& ids, const Ids& except)
    {
        QStringList texts;
        for (const int id : ids) {
            if (!except.contains(id))
                texts << QString::number(id);
        }
        return texts.join(' ');
    }

    /// Both as a question and as a system's query, which Flecs caches. It refuses some queries, aborts on a few, and
    /// contradicts itself on others.
    static void compare(const WorldView& world, const Ids& own, const QString& seed, const QStringList& queries,
                        QueryUse use)
    {
        const char* mode = use == QueryUse::System ? "cached" : "answer";
        const QStringList answers = FlecsGame::run({seed, mode}, queries).last(queries.size());
        int answered = 0;
        int matched = 0;
        int differing = 0;
        for (qsizetype i = 0; i < queries.size(); ++i) {
            if (!answers[i].startsWith("ids"))
                continue;
            ++answered;
            const Ids theirs = idsIn(answers[i]);
            matched += theirs.empty() ? 0 : 1;
            Ids ours;
            QCOMPARE(queries[i] + ": " + errorOf([&] { ours = matchesOf(world, queries[i], own, use); }),
                     queries[i] + ": no error");
            if (ours != theirs) {
                ++differing;
                qInfo("%s %s => extra: %s; missing: %s", mode, qPrintable(queries[i]), qPrintable(listed(ours, theirs)),
                      qPrintable(listed(theirs, ours)));
            }
        }
        qInfo("Flecs answered %d of %d queries, %d with some match, and contradicted itself on %d.", answered,
              queriesPerWorld, matched, static_cast<int>(answers.filter("inconsistent").size()));
        QVERIFY(answered > queriesPerWorld * 2 / 3 && matched > queriesPerWorld / 3);
        QCOMPARE(differing, 0);
    }

    EngineFiles m_files;

private Q_SLOTS:
    void initTestCase() { REQUIRE_FLECS(); }

    void orreryAgrees_data()
    {
        QTest::addColumn<int>("seed");
        QTest::addColumn<bool>("isAttached");
        const int first = setting("ORRERY_FLECS_SEED", 0);
        for (int seed = first; seed < first + setting("ORRERY_FLECS_WORLDS", 16); ++seed) {
            QTest::addRow("dump %d", seed) << seed << false;
            QTest::addRow("attached %d", seed) << seed << true;
        }
    }

    void orreryAgrees() const
    {
        QFETCH(const int, seed);
        QFETCH(const bool, isAttached);
        const QString name = QString::number(seed);
        QStringList lines = FlecsGame::run({name, "dump", m_files.path()});
        const Ids own = idsIn(lines.takeLast());
        const LoadedWorld loaded = loadWorld(m_files.catalog, isAttached ? FlecsGame(name).address() : m_files.path());
        std::shared_ptr<const WorldView> world;
        if (isAttached)
            world = loaded.recording->next();
        else
            world = loaded.registry->capture();
        QVERIFY(matchesOf(*world, "", own) == own);

        RandomQueries random(lines, static_cast<quint32>(seed));
        QStringList queries;
        while (queries.size() < queriesPerWorld) {
            if (const QString query = random.next();
                random.avoidsKnownFaults(query) && (isAttached || random.suitsDump(query)))
                queries << query;
        }
        compare(*world, own, name, queries, QueryUse::Question);
        compare(*world, own, name, queries, QueryUse::System);
    }
};

ORRERY_SUITE(FlecsJudgeTest)

} // namespace
} // namespace orrery::test

#include "FlecsJudgeTest.moc"
