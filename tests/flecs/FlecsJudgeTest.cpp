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
    static Ids matchesOf(const WorldView& world, const QString& query, const Ids& own)
    {
        const RowSet rows = selectRows(world, compileQuery(world, query.toStdString()).filter, Definitions::Shown);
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

    static QString without(const Ids& all, const Ids& others)
    {
        QStringList texts;
        for (const int id : all) {
            if (!others.contains(id))
                texts << QString::number(id);
        }
        return texts.mid(0, 8).join(' ') + (texts.size() > 8 ? QString(" … (%1)").arg(texts.size()) : QString());
    }

    /// Empty if they agree.
    static QString disagreement(const WorldView& world, const QString& query, const Ids& wanted, const Ids& own)
    {
        Ids found;
        if (const QString error = errorOf([&] { found = matchesOf(world, query, own); }); error != "no error")
            return "refused: " + error.simplified();
        return found == wanted ? QString()
                               : "missing [" + without(wanted, found) + "], extra [" + without(found, wanted) + ']';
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
        QCOMPARE(disagreement(*world, "", own, own), "");

        RandomQueries random(lines, static_cast<quint32>(seed));
        QStringList queries;
        while (queries.size() < queriesPerWorld) {
            if (const QString query = random.next(); isAttached || random.suitsDump(query))
                queries << query;
        }
        const QStringList answers = FlecsGame::run({name, "answer"}, queries).mid(lines.size());
        QCOMPARE(answers.size(), queries.size());
        int answered = 0;
        int matched = 0;
        int wrong = 0;
        for (qsizetype i = 0; i < queries.size(); ++i) {
            if (!answers[i].startsWith("ids"))
                continue;
            ++answered;
            matched += answers[i] == "ids" ? 0 : 1;
            if (const QString how = disagreement(*world, queries[i], idsIn(answers[i]), own); !how.isEmpty()) {
                qInfo("seed %d: %s  =>  %s", seed, qPrintable(queries[i]), qPrintable(how));
                ++wrong;
            }
        }
        qInfo("Flecs answered %d of %d queries, and %d with some match.", answered, queriesPerWorld, matched);
        QVERIFY(answered > queriesPerWorld * 3 / 4 && matched > queriesPerWorld / 3);
        QCOMPARE(wrong, 0);
    }
};

ORRERY_SUITE(FlecsJudgeTest)

} // namespace
} // namespace orrery::test

#include "FlecsJudgeTest.moc"
