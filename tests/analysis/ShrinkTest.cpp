#include "inspector/analysis/shrink/Shrink.h"

#include "inspector/files/PluginLoader.h"
#include "inspector/sdk/ValueText.h"
#include "tests/support/Clicks.h"
#include "tests/support/Program.h"
#include "tests/support/Recorded.h"

namespace orrery::test {
namespace {

class ShrinkTest : public QObject {
    Q_OBJECT

    Catalog m_catalog;

    /// Entities 1 to 20, each with an A whose value is its index. `more` goes into the entries of some.
    static std::string crowd(const QString& systems, const QMap<int, QString>& more = {})
    {
        QStringList entities;
        for (int id = 1; id <= 20; ++id)
            entities << QString(R"({"id": %1, "components": {"A": {"value": %1}%2}})").arg(id).arg(more.value(id));
        return QString(R"({"orrery": 1, "plugins": ["lua"], "components": [
            {"name": "A", "fields": [{"name": "value", "type": "i32"}]}, {"name": "Bad"}, {"name": "Key"},
            {"name": "B", "fields": [{"name": "value", "type": "f64"}]},
            {"name": "Aim", "fields": [{"name": "at", "type": "entity"}]}], "systems": [%1], "entities": [%2]})")
            .arg(systems, entities.join(','))
            .toStdString();
    }

    [[nodiscard]] SnapshotPtr startOf(const std::string& text, int steps = 0) const
    {
        Registry registry;
        load(registry, text, m_catalog.host({}));
        for (int step = 0; step < steps; ++step)
            registry.schedule().step();
        return registry.capture();
    }

    [[nodiscard]] CutTest cut(const SnapshotPtr& start,
                              const Breakpoint& breakpoint = {Breakpoint::Kind::StartsMatching, "Bad"}) const
    {
        std::optional<CutTest> test = cutTest({start, {breakpoint}, 200}, m_catalog.host({}));
        if (!test)
            throw Error("it never hits");
        return *test;
    }

    /// As "2,6 at 112".
    [[nodiscard]] QString outcome(const CutTest& test) const
    {
        return QString("%1 at %2").arg(ids(startOf(test.text)->holdersOf(intrinsic::alive))).arg(test.frame);
    }

    static constexpr const char* lostSilk = "Crane where not Crane.crate.Position.x > -1000";

private Q_SLOTS:
    void initTestCase() { QCOMPARE(fillCatalog(m_catalog), QStringList()); }

    void whatTheBugNeedsStaysWithItsIds()
    {
        const SnapshotPtr start =
            startOf(crowd(R"j({"name": "Sum", "query": "A where A.value == 7", "lua":
            "local sum = 0 for _, _, a in world:query('Key, A') do sum = sum + a.value end if frame == 5 and sum >= 30 then world:add(entity, 'Bad', {}) end"})j",
                          {{2, R"(, "Key": {})"}, {13, R"(, "Key": {})"}, {19, R"(, "Key": {})"}}));
        const CutTest test = cut(start);
        QCOMPARE(outcome(test), "7,13,19 at 5");
        QCOMPARE(test.summary(), "The test has 3 of 20 entities. In frame 5, #7 started to match Bad.");
        QCOMPARE(test.command("a b's.json"), R"(orrery run 'a b'\''s.json' --frames 5 --break Bad)");
        QVERIFY(test.text.find("\"destroyed\"") == std::string::npos);
    }

    void everyKindOfBreakpointCanBeCut()
    {
        using enum Breakpoint::Kind;
        const SnapshotPtr start = startOf(crowd(R"j({"name": "Act", "query": "A, B", "writes": ["B"], "lua":
            "if frame == A.value then B.value = 0 / 0 world:spawn{Key = {}} elseif frame == A.value + 1 then world:destroy(entity) end"})j",
                                                {{4, R"(, "B": {})"}, {9, R"(, "B": {})"}}));
        QCOMPARE(outcome(cut(start, {NonFinite})), "4 at 4");
        QCOMPARE(outcome(cut(start, {Spawn, "Key"})), "4 at 4");
        QCOMPARE(outcome(cut(start, {Destroy, "A where A.value > 5"})), "9 at 10");
        QCOMPARE(outcome(cut(start, {FieldChanges, "B.value", {9}})), "9 at 9");
        QCOMPARE(outcome(cut(start, {AfterSystem, "Act"})), " at 1");
        QCOMPARE(cut(start, {NonFinite}).command("a"), "");
    }

    void aHitThatOnlyTheRemovalCausesIsRefused()
    {
        const QString reap =
            R"j({"name": "Reap", "query": "A where A.value == 9", "lua": "if frame == 6 then world:destroy(entity) end"},)j";
        const QMap<int, QString> aim{{3, R"(, "Aim": {"at": 9})"}};
        // Without its target it would be Bad at once,
        QCOMPARE(outcome(cut(startOf(crowd(reap + R"j({"name": "Watch", "query": "Aim", "lua":
            "if not Aim.at.alive then world:add(entity, 'Bad', {}) end"})j",
                                           aim)))),
                 "3,9 at 7");
        // or its system would fail.
        QCOMPARE(outcome(cut(
                     startOf(crowd(R"j({"name": "Read", "query": "Aim", "lua": "print(world:get(Aim.at, 'A').value)"},
            {"name": "Mark", "query": "Aim", "lua": "if frame == 2 then world:add(entity, 'Bad', {}) end"})j",
                                   aim)))),
                 "3,9 at 2");
        // A target that plays no part goes, and stays dead.
        const CutTest test = cut(startOf(
            crowd(R"j({"name": "Mark", "query": "Aim", "lua": "if frame == 2 then world:add(entity, 'Bad', {}) end"})j",
                  aim)));
        QCOMPARE(outcome(test), "3 at 2");
        QCOMPARE(startOf(test.text)->entityAt(9), (Entity{9, 1}));
    }

    void whatMatchesFromTheStartCountsOnlyIfNothingElseDoes()
    {
        const QString mark =
            R"j({"name": "Mark", "query": "Key", "lua": "if frame == 2 then world:add(entity, 'Bad', {}) end"})j";
        QCOMPARE(outcome(cut(startOf(crowd(mark, {{3, R"(, "Bad": {})"}, {8, R"(, "Key": {})"}})))), "8 at 2");
        const CutTest test = cut(startOf(crowd(mark, {{3, R"(, "Bad": {})"}})));
        QCOMPARE(outcome(test), "3 at 0");
        VERIFY_CONTAINS(toQt(test.warnings.at(0)), "at the very start");
    }

    void aSpawnKeepsTheIdThatItsBugNeeds()
    {
        const QString systems = R"j({"name": "Emit", "query": "Key", "lua": "world:spawn{B = {}}"},
            {"name": "Mark", "query": "B", "lua": "if %1 then world:add(entity, 'Bad', {}) end"})j";
        const QMap<int, QString> key{{5, R"(, "Key": {})"}};
        QCOMPARE(outcome(cut(startOf(crowd(systems.arg("tostring(entity.id) == '22'"), key)))), "5 at 3");
        const CutTest anyId = cut(startOf(crowd(systems.arg("frame == 3"), key)));
        QCOMPARE(outcome(anyId), "5 at 3");
        QVERIFY(anyId.text.find("\"destroyed\"") == std::string::npos);
    }

    void withinAFrameTheQueueShrinksToo()
    {
        const SnapshotPtr start = startOf(crowd(R"j({"name": "Emit", "query": "A", "lua":
            "world:add(entity, 'Key', {}) world:add(world:spawn{B = {value = A.value}}, 'Parent', entity)"},
            {"name": "Mark", "query": "B where B.value == 12", "lua": "world:add(entity, 'Bad', {})"})j"),
                                          1);
        QVERIFY(start->schedule().inFrame);
        const CutTest test = cut(start);
        QCOMPARE(outcome(test), " at 2");
        QCOMPARE(startOf(test.text)->queuedChangeCount(), 2U);
    }

    void itSaysWhenItCannot()
    {
        const SnapshotPtr calm = startOf(crowd(R"j({"name": "Rest", "query": "A", "lua": "local a = 1"})j"));
        QCOMPARE(errorOf([&] { std::ignore = cut(calm); }), "it never hits");
        VERIFY_CONTAINS(errorOf([&] { std::ignore = cut(startOf(crowd(""))); }), "no system that can run");
        Registry game;
        game.spawn(A());
        game.addSystem("Count", countUp);
        VERIFY_CONTAINS(errorOf([&] { std::ignore = cut(game.capture()); }),
                        "cannot run here, since the code of Count");

        const std::stop_source stop;
        const ShrinkQuestion question{calm, {{Breakpoint::Kind::AfterSystem, "Rest"}}, 3};
        QVERIFY_THROWS_EXCEPTION(Cancelled, cutTest(question, m_catalog.host(stop.get_token()),
                                                    [&stop](double) { std::stop_source(stop).request_stop(); }));
    }

    void failuresOnTheWayAreReported()
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath("fails.json");
        const QString out = folder.filePath("test.world.json");
        QFile file(path);
        QVERIFY(file.open(QIODevice::WriteOnly));
        file.write(crowd(R"j({"name": "Boom", "query": "A", "lua": "error('boom')"},
            {"name": "Up", "query": "A", "writes": ["A"], "lua": "A.value = A.value + 1"})j")
                       .c_str());
        file.close();
        for (const QStringList& more : {QStringList{"A where A.value > 22"}, QStringList{"Bad"},
                                        QStringList{"A where A.value > 22", "--from", "2"}}) {
            const ProgramResult result = runOrrery(QStringList{"shrink", path, out, "--frames", "5", "--break"} + more);
            QCOMPARE(result.status, 2);
            QCOMPARE(result.err.count("error: System Boom failed in frame 1"), 1);
            QCOMPARE(result.err.contains("ends with status 2"), more == QStringList{"A where A.value > 22"});
        }
        QCOMPARE(ids(startOf(contentsOf(out).toStdString())->holdersOf(intrinsic::alive)), "20");
    }

    void theSubcommandWritesAWorldThatStopsAtTheSameHit()
    {
        const QTemporaryDir folder;
        const QString out = folder.filePath("test.world.json");
        const QString recording = folder.filePath("harbour.orrery");
        QCOMPARE(runOrrery({"run", exampleFile("harbour"), "--frames", "60", "--record", recording}).status, 0);
        for (const QString& file : {exampleFile("harbour"), recording}) {
            const ProgramResult result =
                runOrrery({"shrink", file, out, "--break", lostSilk, "--frames", "100", "--from", "50"});
            QCOMPARE(result.status, 0);
            VERIFY_CONTAINS(result.out, "3 of 12 entities");
            VERIFY_CONTAINS(result.out, QString("--frames 62 --break '%1'").arg(lostSilk));
            QCOMPARE(ids(startOf(contentsOf(out).toStdString())->holdersOf(intrinsic::alive)), "2,6,10");
            const ProgramResult run = runOrrery({"run", out, "--frames", "62", "--break", lostSilk, "--json"});
            QCOMPARE(run.status, 1);
            QCOMPARE(run.json()["stopped"]["frame"], 112);
            QVERIFY(QFile::remove(out));
        }
        const ProgramResult never = runOrrery({"shrink", recording, out, "--break", lostSilk, "--frames", "100"});
        QCOMPARE(never.status, 1);
        QCOMPARE(never.out, "Nothing starts to match up to frame 100, so nothing was written.\n");
        QCOMPARE(runOrrery({"shrink", recording, out, "--break", "Crain", "--frames", "1"}).status, 2);
        QCOMPARE(runOrrery({"shrink", recording, out, "--break", "Crane", "--frames", "1", "--from", "61"}).status, 2);
        QVERIFY(!QFile::exists(out));
        const QByteArray before = contentsOf(recording);
        QCOMPARE(runOrrery({"shrink", recording, recording, "--break", lostSilk, "--frames", "200"}).status, 2);
        QCOMPARE(contentsOf(recording), before);
    }

    void aPluginsSystemsRunToo()
    {
        QCOMPARE(outcome(cut(startOf(contentsOf(exampleFile("drag")).toStdString()), {Breakpoint::Kind::NonFinite})),
                 "3 at 1");
    }

    void theWindowCutsATestWhereABreakpointHasStoppedPlay()
    {
        WindowDriver ui;
        ui.open(exampleFile("harbour"));
        ui.showTab("Breakpoints");
        Clicks(ui).button("Cut a Test");
        VERIFY_CONTAINS(ui.answer(QMessageBox::Ok), "First add a breakpoint");
        ui.debugger().addBreakpoint({Breakpoint::Kind::StartsMatching, lostSilk});
        ui.debugger().submit(request::SetSpeed{0});
        ui.debugger().submit(request::SetPlaying{true});
        EVENTUALLY(!ui.debugger().hits().empty());
        ui.settle();
        Clicks(ui).button("Cut a Test");
        const QString path = ui.scratchFile("silk.world.json");
        ui.chooseFile(path);
        const QString said = ui.answer(QMessageBox::Open);
        VERIFY_CONTAINS(said, "The test has 3 of 12 entities. In frame 112, crane 2 started to match");
        VERIFY_CONTAINS(said, QString("orrery run %1 --frames 1 --break '%2'").arg(path, lostSilk));
        QCOMPARE(ids(ui.world().holdersOf(intrinsic::alive)), "2,6,10");
        QCOMPARE(ui.world().schedule().frame, 111U);
        ui.stepFrames(1);
        QCOMPARE(ui.debugger().hits().size(), 1U);
    }
};

ORRERY_SUITE(ShrinkTest)

} // namespace
} // namespace orrery::test

#include "ShrinkTest.moc"
