#include "ecs/runtime/Registry.h"
#include "inspector/files/PluginLoader.h"
#include "inspector/files/WorldFiles.h"
#include "inspector/lessons/Checks.h"
#include "inspector/sdk/ValueText.h"
#include "tests/support/Program.h"

#include <QRegularExpression>
#include <QTemporaryDir>

namespace orrery::test {
namespace {

/// Expressions, `select` and `series` on the command line.
class SeriesTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    QString m_world = exampleFile("skirmish");
    QString m_recording = m_folder.filePath("skirmish.orrery");

    static QString compact(const ProgramResult& result) { return result.json().toJson(QJsonDocument::Compact); }

private Q_SLOTS:
    void initTestCase() { QCOMPARE(runOrrery({"run", m_world, "--frames", "320", "--record", m_recording}).status, 0); }

    void theManualsQuestionsHaveItsAnswers()
    {
        const QString page = contentsOf(ORRERY_SOURCE_DIR "/resources/docs/queries.md");
        static const QRegularExpression question(R"(^\| [^|]+\? \| `(.+)` \| (.+) \|$)",
                                                 QRegularExpression::MultilineOption);
        int count = 0;
        for (const QRegularExpressionMatch& row : question.globalMatch(page)) {
            for (const QStringList& source : {QStringList{m_recording}, {m_world, "--frames", "320"}}) {
                const QString text = row.captured(1);
                const QStringList lines =
                    runOrrery(QStringList{"query", "--csv"} << source << text).out.trimmed().split('\n');
                QStringList answers;
                for (const QString& line : lines.mid(1)) {
                    const QStringList cells = line.split(',').mid(lines.front().startsWith("id,") ? 1 : 0);
                    answers << (text.contains("select") ? cells.join(' ') : cells.front());
                }
                QCOMPARE(text + ": " + answers.join(", "), text + ": " + row.captured(2));
            }
            ++count;
        }
        QVERIFY(count >= 12);
    }

    void jsonIsKeyedByNamesOrElseByText()
    {
        QCOMPARE(
            compact(runOrrery({"query", m_recording,
                               "Shield select Health.hp/Health.max, Target.entity as foe, Bag.items", "--json"})),
            R"([{"Bag.items":null,"Health.hp/Health.max":0.8625,"foe":"1","id":"2"},{"Bag.items":[],"Health.hp/Health.max":1,"foe":"3","id":"5"}])");
        QCOMPARE(compact(runOrrery(
                     {"query", m_recording,
                      "Enemy, Velocity, Team select count() as n, mean(length(Velocity)) as speed by Team.id as team",
                      "--json"})),
                 R"([{"n":2,"speed":4.5,"team":2},{"n":2,"speed":3,"team":3}])");
        QCOMPARE(compact(runOrrery(
                     {"query", m_recording, "Heals, Bag select count() as n, mean(Health.hp) as hp", "--json"})),
                 R"([{"hp":null,"n":0}])");
    }

    void rowsSortByAColumnOrAnExpression()
    {
        const auto sorted = [this](const QString& text, const QString& by) {
            return runOrrery({"query", m_recording, text, "--csv", "--sort", by, "--desc", "--limit", "2"}).out;
        };
        QCOMPARE(sorted("Enemy select Health.hp as hp", "hp"), "id,name,hp\n5,troll,200\n2,orc,69\n");
        QCOMPARE(sorted("Enemy select Team.id as team", "length(Velocity)"), "id,name,team\n3,wolf,2\n6,bat,3\n");
        QCOMPARE(sorted("Enemy", "was(Health.hp, 320) - Health.hp"),
                 "id,name,parent,Enemy\n3,wolf,,true\n2,orc,,true\n");
        QCOMPARE(sorted("Team select count() as n by Team.id", "sum(Health.hp)"), "Team.id,n\n3,2\n1,1\n");
    }

    void textStaysTextInCsv()
    {
        QCOMPARE(runOrrery({"query", m_world, R"(select "=1+1" as `a,b`, -1, @hero.Bag.items)", "--csv"}).out,
                 "\"a,b\",'-1,'@hero.Bag.items\n'=1+1,-1,\"[\"\"torch\"\", \"\"rope\"\"]\"\n");
    }

    void aWorldAndItsRecordingGiveTheSameSeries()
    {
        const QString text = "Enemy select count() as n, sum(was(Health.hp, 40) - Health.hp) as lost";
        for (const QString& file : {m_world, m_recording}) {
            const ProgramResult result = runOrrery({"series", file, text, "--from", "71", "--to", "73", "--json"});
            QCOMPARE(compact(result),
                     R"([{"frame":71,"lost":13,"n":5},{"frame":72,"lost":5,"n":4},{"frame":73,"lost":5,"n":4}])");
            QCOMPARE(result.err, "");
            QCOMPARE(runOrrery({"series", file, "Heals select Position.x", "--to", "1", "--csv"}).out,
                     "frame,id,name,Position.x\n0,6,bat,-28\n1,6,bat,-27.875\n");
        }
    }

    void missingHistoryIsNeverASilentNo()
    {
        const QString text = "Health where Health.hp < was(Health.hp, 100)";
        for (const QString& file : {m_world, m_recording}) {
            const ProgramResult early = runOrrery({"query", file, text, "--frames", "99"});
            QCOMPARE(early.status, 2);
            VERIFY_CONTAINS(early.err, "looks 100 frames back from frame 99, but the history begins at frame 0");
            const ProgramResult series =
                runOrrery({"series", file, text + " select count() as n", "--to", "100", "--csv"});
            QCOMPARE(series.out, "frame,n\n100,1\n");
            VERIFY_CONTAINS(series.err, "No answer for frames 0 to 99");
            QCOMPARE(runOrrery({"series", file, text + " select count()", "--to", "99"}).status, 2);
            const ProgramResult stop = runOrrery({"run", file, "--break", text, "--frames", "200", "--json"});
            QCOMPARE(stop.json()["stopped"]["frame"].toInt(), 100);
            QCOMPARE(stop.json()["untested"]["to"].toInt(), 99);
            QCOMPARE(runOrrery({"run", file, "--break", text, "--frames", "50"}).status, 2);
        }
    }

    void aSeriesRefusesWhatItCannotAnswer()
    {
        const auto errorFor = [](const QStringList& arguments) {
            const ProgramResult result = runOrrery(QStringList{"series"} << arguments);
            return result.status == 2 ? result.err : "no error";
        };
        VERIFY_CONTAINS(errorFor({m_recording, "Enemy"}), "a series needs \"select\"");
        VERIFY_CONTAINS(errorFor({m_world, "select count()"}), "with --to or --frames");
        VERIFY_CONTAINS(errorFor({m_recording, "Enmy select count()"}), "did you mean \"Enemy\"");
        VERIFY_CONTAINS(errorFor({m_recording, "select @hera.Health.hp", "--from", "9"}), "did you mean \"hero\"");
        VERIFY_CONTAINS(errorFor({m_recording, "select count()", "--from", "321"}), "no frame in that range");
        VERIFY_CONTAINS(errorFor({m_recording, "select count()", "--from", "2", "--to", "1"}), "--from must not");
        VERIFY_CONTAINS(errorFor({m_recording, "select count() as frame"}), "another name");
    }

    void whatAScriptsQueryReadsKeepsItFromRunningBesideTheWriter()
    {
        const QString world = writeFile(m_folder.filePath("reads.world.json"), R"({"orrery": 1, "plugins": ["lua"],
            "components": [{"name": "Seen", "fields": [{"name": "times", "type": "i32"}]}],
            "systems": [{"name": "Walk", "query": "Position", "writes": ["Position"], "batch": 1,
                         "lua": "for i = 1, 2000 do Position.x = Position.x + 1 end"},
                        {"name": "Watch", "query": "Seen where @hero.Position.x % 4000 == 0", "writes": ["Seen"], "batch": 1,
                         "lua": "Seen.times = Seen.times + 1"}],
            "entities": [{"id": 1, "name": "hero", "components": {"Position": {}}}, {"id": 2, "components": {"Seen": {}}}]})");
        QCOMPARE(runOrrery(
                     {"query", world, "Seen select sum(Seen.times) as n", "--frames", "101", "--threads", "4", "--csv"})
                     .out,
                 "n\n50\n");
    }

    void aLessonsCheckCanSelectAndLookBack()
    {
        Catalog catalog;
        QCOMPARE(fillCatalog(catalog), QStringList());
        const SnapshotPtr world = loadWorld(catalog, m_world).registry->capture();
        const auto hintFor = [&](const std::string& check) {
            return hintAfter(parseLessonCheck(JsonText(R"({"hint": "found {found}", )" + check + '}').parse()), catalog,
                             world, "{}");
        };
        QCOMPARE(hintFor(R"j("query": "Health where Health.hp < was(Health.hp, 10)", "frames": 40, "is": ["imp"])j"),
                 "");
        QCOMPARE(hintFor(R"j("query": "Enemy select sum(Health.hp)", "atMost": 100)j"), "found 380");
        QCOMPARE(hintFor(R"j("query": "Shield select Target.entity, Position.y", "is": ["hero", 0, "wolf", 40])j"), "");
        VERIFY_CONTAINS(toQt(hintFor(R"j("query": "Health where changed(Health)", "is": 0)j")), "no history here");
    }

    void anEnginesWorldAnswersByItsOwnRules()
    {
        REQUIRE_CORPUS();
        const QString file = corpusFile("flecs/v4.1.6-game.json");
        const auto totals = [&file](const QString& text) {
            return runOrrery({"query", file, text, "--csv"}).out.section('\n', 1);
        };
        const auto count = [&file](const QString& text) { return runOrrery({"query", file, text, "--count"}).out; };
        QVERIFY(count("Defense") != count("Defense(self)"));
        QCOMPARE(totals("(IsA, *) select count(Defense)"), count("(IsA, *), Defense"));
        QCOMPARE(totals("Position select count(size(DockedTo) > 0)"), count("Position, (DockedTo, *)"));
        VERIFY_CONTAINS(runOrrery({"query", file, "select sum(Health.max * Time.dt)"}).err, "has no resource Time");
        const ProgramResult stop =
            runOrrery({"run", file, "--frames", "3", "--break", "Health where changed(Health, 1s)"});
        QCOMPARE(stop.status, 2);
        VERIFY_CONTAINS(stop.err, "does not tell how long its frames take");
    }
};

ORRERY_SUITE(SeriesTest)

} // namespace
} // namespace orrery::test

#include "SeriesTest.moc"
