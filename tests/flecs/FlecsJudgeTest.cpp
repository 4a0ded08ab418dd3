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

    /// An entity that one of the two matches, and the other does not.
    struct Dispute {
        QString query;
        int id = 0;
        bool isOurMatch = false;
    };

    static std::vector<Dispute> disputesOver(const QString& query, const Ids& ours, const Ids& theirs)
    {
        std::vector<int> ids;
        std::ranges::set_symmetric_difference(ours, theirs, std::back_inserter(ids));
        std::vector<Dispute> disputes;
        disputes.reserve(ids.size());
        for (const int id : ids)
            disputes.push_back({query, id, ours.contains(id)});
        return disputes;
    }

    /// Flecs's caches for `up` and for transitive pairs lose and invent matches, depending on the order of its tables.
    /// So it is asked again about that entity alone, and is held to that answer.
    static std::vector<Dispute> lostOnAppeal(const QString& world, const std::vector<Dispute>& disputes)
    {
        QStringList questions;
        for (const Dispute& dispute : disputes)
            questions << QString("_, $this == #%1, ").arg(dispute.id) + dispute.query;
        const QStringList answers = FlecsGame::run({world, "answer"}, questions).last(questions.size());
        std::vector<Dispute> lost;
        for (qsizetype i = 0; i < answers.size(); ++i) {
            const Dispute& dispute = disputes[static_cast<std::size_t>(i)];
            if (!answers[i].startsWith("ids") || idsIn(answers[i]).contains(dispute.id) != dispute.isOurMatch)
                lost.push_back(dispute);
        }
        return lost;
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
            if (const QString query = random.next(); isAttached || random.suitsDump(query))
                queries << query;
        }
        const QStringList answers = FlecsGame::run({name, "answer"}, queries).mid(lines.size());
        QCOMPARE(answers.size(), queries.size());
        int answered = 0;
        int matched = 0;
        int disputed = 0;
        std::vector<Dispute> disputes;
        for (qsizetype i = 0; i < queries.size(); ++i) {
            if (!answers[i].startsWith("ids"))
                continue;
            ++answered;
            matched += answers[i] == "ids" ? 0 : 1;
            Ids ours;
            QCOMPARE(queries[i] + ": " + errorOf([&] { ours = matchesOf(*world, queries[i], own); }),
                     queries[i] + ": no error");
            const std::vector<Dispute> more = disputesOver(queries[i], ours, idsIn(answers[i]));
            disputes.insert(disputes.end(), more.begin(), more.end());
            disputed += more.empty() ? 0 : 1;
        }
        const std::vector<Dispute> lost = lostOnAppeal(name, disputes);
        for (const Dispute& dispute : lost)
            qInfo("seed %d: %s  =>  %s %d", seed, qPrintable(dispute.query), dispute.isOurMatch ? "extra" : "missing",
                  dispute.id);
        qInfo("Flecs answered %d of %d queries, %d with some match, and was asked again about %d.", answered,
              queriesPerWorld, matched, disputed);
        QVERIFY(answered > queriesPerWorld * 3 / 4 && matched > queriesPerWorld / 3);
        QCOMPARE(lost.size(), std::size_t{0});
        QVERIFY(disputed < answered / 10);
    }
};

ORRERY_SUITE(FlecsJudgeTest)

} // namespace
} // namespace orrery::test

#include "FlecsJudgeTest.moc"
