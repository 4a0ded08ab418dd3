#include "ecs/history/Diff.h"
#include "ecs/record/DumpSequence.h"
#include "inspector/files/DumpOrder.h"
#include "tests/support/ComparedFiles.h"
#include "tests/support/EngineFiles.h"

namespace orrery::test {
namespace {

class ComparingTest : public QObject {
    Q_OBJECT

    static constexpr quint64 early = 4294967296;
    static constexpr quint64 late = 8589934700;

    /// "+ADDED -REMOVED", and then "; FIELD" for each change.
    QString changes(const QByteArray& before, const QByteArray& after, const QStringList& options = {})
    {
        const ProgramResult result =
            runOrrery(QStringList{"diff", m_files.write("a", before), m_files.write("b", after), "--json"} + options);
        const QJsonDocument json = result.json();
        QString text = QString("+%1 -%2").arg(json["added"].toArray().size()).arg(json["removed"].toArray().size());
        for (const auto& change : json["changed"].toArray())
            text += "; " + change.toObject()["field"].toString();
        return result.status == 2 ? result.err : text;
    }

    /// As the Diff panel has them: each was read by itself.
    QString changesReadApart(const QByteArray& one, const QByteArray& other)
    {
        const SnapshotPtr old = m_engines.open(one).registry->capture();
        const SnapshotPtr fresh = m_engines.open(other).registry->capture();
        const Diff diff(*old, *fresh);
        QString text = QString("+%1 -%2").arg(diff.added().size()).arg(diff.removed().size());
        for (const Diff::Entry& entry : diff.changed()) {
            for (const FieldChange& change : diff.fieldsOf(entry))
                text += "; " + toQt(diff.fieldName(entry, change.path));
        }
        return text;
    }

    static QString countIn(const QString& path, const QString& query, const QStringList& options = {})
    {
        const ProgramResult result = runOrrery(QStringList{"query", path, query, "--count"} + options);
        return result.status == 0 ? result.out.trimmed() : result.err;
    }

    ComparedFiles m_files;
    EngineFiles m_engines;

private Q_SLOTS:
    void aGuessIsNeverAChange_data()
    {
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QByteArray>("after");
        const auto flecs = [](const char* name, const QByteArray& kept, const QByteArray& added) {
            const QByteArray rows = R"({"name":"Exit","id":500}, {"name":"a","id":501,"components":{"T":{"v":)" + kept +
                                    R"x(},"(R,Exit)":{"v":)x" + kept + "}}}";
            QTest::newRow(name) << flecsRows(rows)
                                << flecsRows(rows + R"(,{"name":"b","id":502,"components":{"T":{"v":)" + added +
                                             R"x(},"(R,Exit)":{"v":)x" + added + "}}}");
        };
        flecs("integer or float", "2", "2.5");
        flecs("f32 or f64", "0.1000000015", "0.1234567891234");
        flecs("reference or text", R"("Exit")", R"("Way out")");
        flecs("text or no entity", R"("#0")", R"("Exit")");
        flecs("text or number", R"("1e5")", "7");
        flecs("struct or any", R"({"at":"Exit","n":"NaN"})", "null");
        const auto bevy = [](const char* name, const QByteArray& kept, const QByteArray& added) {
            QTest::newRow(name) << bevyEntities({{early, R"("g::T": )" + kept}})
                                << bevyEntities({{early, R"("g::T": )" + kept}, {early + 1, R"("g::T": )" + added}});
        };
        bevy("enum or variant", "Idle", "Walk(2.0)");
        bevy("one variant or several", "Walk(2.0)", "Follow(4294967296)");
        bevy("a reference among variants", "Follow(4294967296)", "Walk(2.0)");
        bevy("none or some", "(v: None)", "(v: Some(4294967296))");
        bevy("reference or number", "(4294967296)", "(7)");
        bevy("shortest digits", "(0.1)", "(0.123456789012)");
        bevy("vector or any", "(v: (1.0, 2.0))", "(w: 1)");
    }

    void aGuessIsNeverAChange()
    {
        QFETCH(const QByteArray, before);
        QFETCH(const QByteArray, after);
        QCOMPARE(changes(before, after), "+1 -0");
        QCOMPARE(changesReadApart(before, after), "+1 -0");
        QCOMPARE(changesReadApart(after, before), "+0 -1");
        const QString series = m_files.series({before, after, before});
        const ProgramResult blamed = runOrrery({"blame", series, before.startsWith('{') ? "a" : "4294967296", "T"});
        VERIFY_CONTAINS(blamed.out, "Nothing changed it.");
    }

    void idsThatComeAgainByChanceDoNotPair()
    {
        const auto save = [](quint64 hero, quint64 sword, const QByteArray& hp) {
            return bevyEntities({{hero, bevyName("hero") + R"("g::Hp": )" + hp}, {sword, bevyName("sword")}});
        };
        QCOMPARE(changes(save(early, early + 1, "(10)"), save(early + 1, early + 2, "(9)")), "+0 -0; Hp.0");
        QCOMPARE(changes(save(early, early + 1, "(10)"), save(early, early + 2, "(10)")), "+1 -1");
    }

    void inARunningGameANewIdIsANewEntity()
    {
        DumpSequence samples;
        const auto sample = [&](const QByteArray& id) {
            const LoadedWorld world = m_engines.open(flecsRows(R"({"name":"hero","id":)" + id + '}'));
            return samples.addSample(*world.registry, {}, {});
        };
        const MomentPtr first = sample("500");
        QVERIFY(!sample("501")->isAlive(findEntity(*first, "hero")));
    }

    void aSeriesAnswersOneQueryInEveryFrame()
    {
        const auto label = [](const QByteArray& text) {
            return flecsRows(R"({"name":"Exit","id":1}, {"name":"a","id":2,"components":{"T":{"v":)" + text + "}}}");
        };
        QCOMPARE(countIn(m_files.series({label(R"("Exit")"), label(R"("Go")")}), R"(T where T.v == "Exit")",
                         {"--frames", "0"}),
                 "1");
        QCOMPARE(countIn(m_files.series({label("5"), label(R"("1e5")")}), "T where T.v > 99999"), "1");
        QCOMPARE(countIn(m_files.series({label(R"("Exit")"), label(R"("#0")")}), "T where T.v == null"), "1");
        const QString modes = m_files.series(
            {bevyEntities({{early, R"("g::Mode": Idle)"}}), bevyEntities({{early, R"("g::Mode": Run)"}})});
        QCOMPARE(countIn(modes, "Mode where Mode == Run", {"--frames", "0"}), "0");
        QCOMPARE(countIn(modes, "Mode where Mode == Run"), "1");
    }

    void onlyWhatFlecsWritesForANumberIsOne()
    {
        const auto typeOfValues = [this](const QByteArray& field, const QByteArrayList& values) {
            QByteArrayList rows;
            for (const QByteArray& value : values)
                rows << R"({"name":"e)" + QByteArray::number(rows.size()) + R"(","components":{"T":{")" + field +
                            "\":" + value + "}}}";
            return typeNamed(*m_engines.open(flecsRows(rows.join(','))).registry, "T");
        };
        QCOMPARE(typeOfValues("v", {R"("1e5")", R"("2.5e6")"}), "{v: string}");
        QCOMPARE(typeOfValues("v", {R"("-.1e6")", "3"}), "{v: f64}");
        QCOMPARE(typeOfValues("x", {R"("1e5")"}), "{x: f64}");
        QCOMPARE(typeOfValues("x", {R"("12e34")"}), "{x: string}");
        QCOMPARE(typeOfValues("v", {R"("12e34")", "3"}), "{v: any}");
        QCOMPARE(typeOfValues("v", {"0.1000000015", "2"}), "{v: f32}");
        QCOMPARE(typeOfValues("v", {"0.1", "2"}), "{v: f64}");
    }

    void theCasesOfGuessing() const
    {
        REQUIRE_CORPUS();
        const LoadedWorld codes = loadWorld(m_engines.catalog, smallCase("flecs/text-like-number.json"));
        QCOMPARE(typeNamed(*codes.registry, "Code") + typeNamed(*codes.registry, "Serial"),
                 "{text: string}{text: string}");
        QCOMPARE(countIn(smallCase("flecs/float-in-module.json"), "Speed where Speed.v == 0.1"), "1");
        QCOMPARE(countIn(smallCase("flecs/float-in-module.json"), "Speed where Speed.v <= 0.3"), "2");
        const QJsonDocument blamed =
            runOrrery({"blame", smallCase("flecs/decimal-names"), "a", "P.t", "--json"}).json();
        QJsonArray values{blamed["changes"][0]["old"]};
        for (const auto& change : blamed["changes"].toArray())
            values << change.toObject()["new"];
        QCOMPARE(values, (QJsonArray{0.5, 1.25, 1.5, 1.75, 2}));
        QCOMPARE(blamed["guessed"].toArray(), QJsonArray{"P"});
    }

    void theCasesOfComparing()
    {
        REQUIRE_CORPUS();
        const QStringList reloaded{"diff", smallCase("bevy/reloaded-before.scn.ron"),
                                   smallCase("bevy/reloaded-after.scn.ron")};
        const ProgramResult text = runOrrery(reloaded);
        QCOMPARE(text.status, 1);
        VERIFY_CONTAINS(text.out, "Entities are paired by name, since they have other ids now.\n~  hero");
        VERIFY_CONTAINS(text.out, "10 -> 9\nField types are guessed for g::Hp.\n");
        QCOMPARE(text.out.count('\n'), 3);
        QCOMPARE(runOrrery(reloaded + QStringList{"--json"}).json()["pairedBy"].toString(), "name");
        QCOMPARE(changes(contentsOf(reloaded[1]), contentsOf(reloaded[2]), {"--pair-by", "id"}), "+2 -2");
        const QByteArray before = contentsOf(smallCase("bevy/option-before.scn.ron"));
        const QByteArray after = contentsOf(smallCase("bevy/option-after.scn.ron"));
        QCOMPARE(changes(before, after), "+0 -0; Ai.target");
        QCOMPARE(changesReadApart(before, after), "+0 -0; Ai.target");
    }

    void dumpsAreInTheOrderThatTheirNamesMean()
    {
        for (const char* names :
             {"t0.5 t1.25 t1.5 t2 t2.05 t2.50 t10", "frame_1.2 frame_1.9 frame_1.10 frame_1.11 frame_2.0",
              "v1.9 v1.12 v2.1", "2026.1.5 2026.1.15 2026.10.2", "f2 f10 f100",
              "2026-01-09_23.59 2026-01-10_00.05 2026-01-10_00.10", "1.2 1.2.9 1.2.10"}) {
            const QStringList sorted = QString(names).replace(' ', ".json ").append(".json").split(' ');
            QCOMPARE(inDumpOrder({sorted.rbegin(), sorted.rend()}), sorted);
        }
    }

    void mapsAndPairsGoByTheirKeys()
    {
        const auto bag = [](const QByteArray& map) {
            return bevyEntities({{early, R"("g::Bag": (items: )" + map + ')'}});
        };
        QCOMPARE(changes(bag(R"({"a": 1, "b": 2})"), bag(R"({"b": 2, "a": 1})")), "+0 -0");
        QCOMPARE(changes(bag(R"({"a": 1, "b": 2, "c": 3})"), bag(R"({"d": 0, "b": 5, "a": 1})")),
                 "+0 -0; Bag.items.d; Bag.items.b; Bag.items.c");
        QCOMPARE(changes(bag("{Red: 1, Blue: 2}"), bag("{Blue: 2, Red: 4}")), "+0 -0; Bag.items.Red");
        const auto likes = [](const QByteArray& targets) {
            return flecsRows(R"({"name":"x","id":1},{"name":"y","id":2},{"name":"z","id":3,"pairs":{"Likes":)" +
                             targets + "}}");
        };
        QCOMPARE(changes(likes(R"(["x","y"])"), likes(R"(["y","x"])")), "+0 -0");
        QCOMPARE(changes(likes(R"(["x","y"])"), likes(R"("y")")).count(';'), 1);
    }

    void repeatedNamesNamelessEntitiesAndReferencesPairSensibly()
    {
        const auto under = [](quint64 parent) {
            return R"("bevy_ecs::hierarchy::ChildOf": ()" + QByteArray::number(parent) + "), ";
        };
        const auto hp = [](int now) { return R"("g::Hp": ()" + QByteArray::number(now) + ')'; };
        const auto aim = [](quint64 at) { return bevyName("hero") + R"("g::Aim": ()" + QByteArray::number(at) + ')'; };
        const QByteArray before = bevyEntities({{early, bevyName("orc") + hp(1)},
                                                {early + 1, bevyName("orc") + hp(2)},
                                                {early + 2, under(early) + hp(10)},
                                                {early + 3, under(early + 1) + hp(20)},
                                                {early + 4, aim(early + 1)}});
        const auto after = [&](quint64 target, int health) {
            return bevyEntities({{late + 4, aim(target)},
                                 {late, bevyName("orc") + hp(2)},
                                 {late + 1, bevyName("orc") + hp(1)},
                                 {late + 2, under(late) + hp(health)},
                                 {late + 3, under(late + 1) + hp(10)}});
        };
        QCOMPARE(changes(before, after(late, 20)), "+0 -0");
        QCOMPARE(changes(before, after(late + 1, 21)), "+0 -0; Aim.0; Hp.0");
        const QString series = m_files.series({before, after(late, 20), before, after(late + 1, 20)});
        const ProgramResult blamed = runOrrery({"blame", series, "hero", "Aim.0", "--json"});
        QCOMPARE(blamed.json()["changes"].toArray().size(), 1);
        QCOMPARE(blamed.json()["changes"][0]["frame"].toInt(), 3);
        QCOMPARE(blamed.err.count("paired by name"), 1);
        QCOMPARE(runOrrery({"why", series, QString::number(late + 4), "Aim"}).status, 0);
    }

    void aFieldCanPairEntitiesAndOthersCanBeIgnored()
    {
        const auto world = [](const QByteArray& first, const QByteArray& second) {
            return flecsRows(R"({"name":"a","id":1,"components":{"K":)" + first +
                             R"(}},{"name":"b","id":2,"components":{"K":)" + second + "}}");
        };
        const QByteArray before = world(R"({"key":1,"n":5})", R"({"key":2,"n":6})");
        const QByteArray after = world(R"({"key":2,"n":6})", R"({"key":1,"n":7})");
        QCOMPARE(changes(before, after, {"--pair-by", "K.key", "--ignore", "Name"}), "+0 -0; K.n");
        QCOMPARE(changes(before, after, {"--ignore", "K.key"}), "+0 -0; K.n; K.n");
        QCOMPARE(changes(before, after, {"--ignore", "K.key", "--ignore", "K.n"}), "+0 -0");
        VERIFY_CONTAINS(changes(before, after, {"--pair-by", "K.kye"}), "cannot pair by K.kye");
        VERIFY_CONTAINS(changes(before, after, {"--ignore", "Q"}), "cannot ignore Q: unknown component");
    }

    void anIdThatIsGivenOutAgainIsAnotherEntityUnlessNamesAreAskedFor()
    {
        const QByteArray before = flecsRows(R"({"name":"a","id":1})");
        const QByteArray after = flecsRows(R"({"name":"a","id":1,"version":1})");
        QCOMPARE(changes(before, after), "+1 -1");
        QCOMPARE(changes(before, after, {"--pair-by", "name"}), "+0 -0");
    }

    void aForeignWorldHasNoTimeOfOurs()
    {
        const QByteArray dump = flecsRows(R"({"name":"a","id":1,"components":{"Time":{"left":2.5}}})");
        const QString path = m_files.write("dump.json", dump);
        const QString world = m_files.write("saved.world.json", "");
        QCOMPARE(runOrrery({"convert", path, world}).status, 0);
        for (const QString& source : {path, world, m_files.series({dump, dump})}) {
            const QJsonDocument summary = runOrrery({"info", source, "--json"}).json();
            QCOMPARE(summary["entities"].toInt(), 1);
            QCOMPARE(summary["resources"].toArray(), QJsonArray());
            QCOMPARE(summary["guessed"].toArray(), QJsonArray{"Time"});
        }
        const QByteArray scripted = contentsOf(world).replace(
            R"("orrery": 1,)",
            R"("orrery": 1, "plugins": ["lua"], "systems": [{"name": "Tick", "query": "Time", "writes": ["Time"], "lua": "Time.left = Time.left - dt * 30"}],)");
        QCOMPARE(
            countIn(m_files.write("scripted.world.json", scripted), "Time where Time.left == 1.5", {"--frames", "2"}),
            "1");
        const QString own = m_files.write("own.scn.ron", R"((resources: {"g::Time": (left: 3)}, entities: {}))");
        QCOMPARE(runOrrery({"info", own, "--json"}).json()["resources"].toArray(), QJsonArray{"g::Time"});
        QCOMPARE(runOrrery({"blame", own, "null", "Time.left"}).status, 0);
    }
};

ORRERY_SUITE(ComparingTest)

} // namespace
} // namespace orrery::test

#include "ComparingTest.moc"
