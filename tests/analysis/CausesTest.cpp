#include "inspector/panels/inspect/ValueTreeModel.h"
#include "tests/analysis/CausedWorld.h"
#include "tests/support/Clicks.h"
#include "tests/support/Program.h"

#include <QLabel>

#ifdef ORRERY_HAS_ENTT
#include "ecs/record/EnttRecorder.h"
#endif

namespace orrery::test {
namespace {

#ifdef ORRERY_HAS_ENTT

/// In frame 12 a sale makes the baker's price 150 times too high. It reaches the customer's purse in frame 20.
void recordMarket(const QString& path)
{
    struct Price {
        double each = 2.5;
    };
    struct Basket {
        entt::entity seller = entt::null;
        double total = 0;
    };
    struct Debt {
        double owed = 0;
    };
    struct Purse {
        double coins = 100;
    };
    struct Spot {
        double x = 0;
    };
    entt::registry registry;
    const entt::entity baker = registry.create();
    const entt::entity customer = registry.create();
    auto& price = registry.emplace<Price>(baker);
    auto& basket = registry.emplace<Basket>(customer, baker);
    auto& debt = registry.emplace<Debt>(customer);
    auto& purse = registry.emplace<Purse>(customer);
    registry.emplace<Spot>(baker);
    registry.emplace<Spot>(customer);
    EnttRecorder recorder(registry, path.toStdString());
    recorder.component<Price>("Price").field("each", &Price::each);
    recorder.component<Basket>("Basket").field("seller", &Basket::seller).field("total", &Basket::total);
    recorder.component<Debt>("Debt").field("owed", &Debt::owed);
    recorder.component<Purse>("Purse").field("coins", &Purse::coins);
    recorder.component<Spot>("Spot").field("x", &Spot::x);
    for (int frame = 1; frame <= 25; ++frame) {
        recorder.beginFrame();
        registry.view<Spot>().each([](Spot& spot) { spot.x += 0.37; });
        recorder.endSystem("stroll");
        price.each *= frame == 12 ? 150 : 1;
        recorder.endSystem("sale");
        basket.total = 3 * price.each;
        recorder.endSystem("shop");
        debt.owed = 1.25 * basket.total;
        recorder.endSystem("bill");
        purse.coins -= frame == 20 ? debt.owed : 0;
        recorder.endSystem("pay");
        recorder.endFrame();
    }
}

#endif

class CausesTest : public QObject {
    Q_OBJECT

    /// Each value with its inputs in brackets, and "~" before those that are inferred.
    static QString chainOf(const CausedWorld& world, const std::vector<CausedValue>& causes, std::size_t which = 0)
    {
        QStringList inputs;
        for (const CausedValue::Input& input : causes[which].inputs)
            inputs << chainOf(world, causes, input.value);
        return (causes[which].isExact ? "" : "~") + world.labelOf(causes[which]) +
               (inputs.isEmpty() ? "" : " [" + inputs.join(", ") + ']');
    }

    static QStringList listedIn(const ProgramResult& result)
    {
        QStringList lines;
        for (const QJsonValue cause : result.json()["causes"].toArray()) {
            lines << QString("%1 %2 %3 %4 %5%6")
                         .arg(cause["frame"].toInt())
                         .arg(cause["system"].toString("-"), cause["entity"].toString("-"), cause["field"].toString(),
                              cause["value"].toVariant().toString(), cause["exact"].toBool() ? "" : "?");
        }
        return lines;
    }

    static constexpr const char* pair = R"(
        {"id": 1, "components": {"P": {"x": 1, "y": 2}, "Q": {"x": 10, "y": 20}, "Bag": {"items": [{"x": 5}, {"x": 6}]}}},
        {"id": 2, "parent": 1, "components": {"R": {"x": 7, "y": 8}, "Tag": {}}})";

    QTemporaryDir m_folder;

private Q_SLOTS:
    void aScriptIsFollowedByWhatItRead_data()
    {
        QTest::addColumn<QString>("query");
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("asked");
        QTest::addColumn<QString>("chain");
        QTest::newRow("neighbour") << "P, Q" << "P.x = P.x + Q.x P.y = P.y + Q.y" << "1.P.y"
                                   << "1.P.y=22 S0@1 [1.P.y=2 @0, 1.Q.y=20 @0]";
        QTest::newRow("short circuit") << "P, Q" << "P.x = Q.x > 0 and G.x or G.y" << "1.P.x"
                                       << "1.P.x=3 S0@1 [1.Q.x=10 @0, 0.G.x=3 @0]";
        QTest::newRow("twice") << "P, Q" << "P.x = Q.x\nP.x = P.x * 2" << "1.P.x"
                               << "1.P.x=20 S0@1 [1.P.x=10 S0@1 [1.Q.x=10 @0]]";
        QTest::newRow("early return") << "P, Q" << "if Q.x < 0 then return end P.x = 9" << "1.P.x"
                                      << "1.P.x=9 S0@1 [1.Q.x=10 @0]";
        QTest::newRow("condition") << "P, Q where Q.y > G.x" << "P.x = 9" << "1.P.x"
                                   << "1.P.x=9 S0@1 [1.Q.y=20 @0, 0.G.x=3 @0]";
        QTest::newRow("absent") << "P, ?R" << "if not R then P.x = 9 end" << "1.P.x" << "1.P.x=9 S0@1 [1.R=false @0]";
        QTest::newRow("dt") << "P" << "P.x = dt > 0 and 9 or 0" << "1.P.x"
                            << "1.P.x=9 S0@1 [0.Time.dt=0.016666666666666666 @0]";
        QTest::newRow("parent") << "R" << "R.x = world:get(entity.parent, 'Q').y" << "2.R.x"
                                << R"(2.R.x=20 S0@1 [2.Parent.entity="1" @0, 1.Q.y=20 @0])";
        QTest::newRow("count") << "" << "local n = 0 for e in world:query('Tag') do n = n + 1 end G.x = n" << "0.G.x"
                               << "0.G.x=1 S0@1 [2.Tag=true @0]";
        QTest::newRow("swap") << "Bag" << "local l = Bag.items local a = l[1] l[1] = l[2] l[2] = a" << "1.Bag.items.1.x"
                              << "1.Bag.items.1.x=5 S0@1 [1.Bag.items.0.x=5 @0, 1.Bag.items.0.y=0 @0]";
        QTest::newRow("second spawn") << "P, Q" << "world:spawn{R = {x = P.x}} world:spawn{R = {x = Q.x}}" << "4.R.x"
                                      << "4.R.x=10 S0@1 [1.Q.x=10 @0]";
        QTest::newRow("removed") << "P, Q" << "if P.x > 0 then world:remove(entity, 'Q') end" << "1.Q.x"
                                 << "1.Q.x=null S0@1 [1.P.x=1 @0]";
        QTest::newRow("cascade") << "P" << "if P.y > 0 then world:destroy(entity) end" << "2.R.x"
                                 << "2.R.x=null S0@1 [1.P.y=2 @0]";
        QTest::newRow("destroyed twice")
            << "P" << "if P.x > 0 then world:destroy(entity) end if P.y > 0 then world:destroy(entity) end" << "1.P.x"
            << "1.P.x=null S0@1 [1.P.x=1 @0]";
        QTest::newRow("removed twice")
            << "P" << "if P.x > 0 then world:remove(entity, 'Q') end if P.y > 0 then world:remove(entity, 'Q') end"
            << "1.Q.x" << "1.Q.x=null S0@1 [1.P.x=1 @0]";
        QTest::newRow("read often") << "P, Q" << "local n = 0 for i = 1, 30000 do n = n + Q.x end P.x = n + Q.y"
                                    << "1.P.x" << "1.P.x=300020 S0@1 [1.Q.x=10 @0, 1.Q.y=20 @0]";
        QTest::newRow("old line ends") << "P, Q" << "local n = Q.x -- a\rlocal m = Q.y\rP.x = m" << "1.P.x"
                                       << "1.P.x=20 S0@1 [1.Q.y=20 @0]";
        QTest::newRow("untouched") << "P" << "P.x = 9" << "1.P.y" << "1.P.y=2 @0";
    }

    void aScriptIsFollowedByWhatItRead()
    {
        QFETCH(const QString, query);
        QFETCH(const QString, body);
        QFETCH(const QString, asked);
        CausedWorld world(pair, {{query, body}});
        world.runWithoutFailure(1);
        QTEST(chainOf(world, world.causesOf({asked.left(1).toUInt()}, asked.mid(2).toStdString())), "chain");
    }

    void repeatedStepsLeadToTheirOutlierAndToTheirStart()
    {
        CausedWorld world(pair, {{"P, Q", "P.x = P.x + (frame == 4 and Q.y or 1)"}});
        world.runWithoutFailure(9);
        const std::vector<CausedValue> causes =
            findCauses(flow::catalog(), world.timeline(), 9, world.subject({1}, "P.x"), {.followsRepeats = false});
        QCOMPARE(chainOf(world, causes), "1.P.x=29 S0@9 [1.P.x=28 S0@8 [~1.P.x=24 S0@4 [~1.P.x=4 S0@3 [~1.P.x=1 @0], "
                                         "~1.Q.y=20 @0], ~1.P.x=1 @0]]");
    }

    void whatChangedAQuerysMatchesIsACause()
    {
        CausedWorld world(pair, {{"R", "if frame == 2 then R.x = 0 world:remove(entity, 'Tag') end"},
                                 {"P", "local n = 0 for e in world:query('R where R.x > 0') do n = n + 1 end P.y = n"},
                                 {"R, !Tag", "R.y = 99"}});
        world.runWithoutFailure(3);
        QCOMPARE(chainOf(world, world.causesOf({1}, "P.y")), "1.P.y=0 S1@2 [2.R.x=0 S0@2]");
        QCOMPARE(chainOf(world, world.causesOf({2}, "R.y")), "2.R.y=99 S2@3 [2.Tag=false S0@2]");
    }

    void aStatementOverSeveralLinesIsShownWhole()
    {
        CausedWorld world(pair, {{"P, Q", "-- a\r\nP.x =\r\n  Q.x +\r\n  Q.y\r\nP.y = 0"}});
        world.runWithoutFailure(1);
        const CausedValue sum = world.causesOf({1}, "P.x").front();
        QCOMPARE(sum.line, 2);
        QCOMPARE(sum.code, "P.x = Q.x + Q.y");
    }

    void ofTooManyInputsTheLargestStay()
    {
        CausedWorld world(pair, {{"P", "for i = 1, 50 do world:spawn{Q = {x = i == 40 and 99 or 0}} end"},
                                 {"P", "local n = 0 for e, q in world:query('Q') do n = n + q.x end P.x = n"}});
        world.runWithoutFailure(2);
        const std::vector<CausedValue> causes =
            findCauses(flow::catalog(), world.timeline(), 5, world.subject({1}, "P.x"), {.most = 5});
        QCOMPARE(world.labelOf(causes.at(1)), "42.Q.x=99 S0@1");
        QCOMPARE(causes.front().inputs.size() + causes.front().leftOut, 101U);
    }

    void aScriptThatFailedIsFollowedUpToThere()
    {
        CausedWorld world(pair, {{"P, Q", "P.x = Q.x\nerror('no')"}});
        world.run();
        VERIFY_CONTAINS(failuresOf(world.registry), "no");
        QCOMPARE(chainOf(world, world.causesOf({1}, "P.x")), "1.P.x=10 S0@1 [1.Q.x=10 @0]");
    }

    void aSystemInCppIsInferredFromWhatItMayRead()
    {
        CausedWorld world(pair, {});
        world.edit([&] {
            world.registry.add(Entity{1}, A{40});
            world.registry.add(Entity{1}, B{0});
            world.registry.add(Entity{2}, A{50});
            world.registry.addSystem(
                "Add", [](const Query<const A, B>& rows) { rows.each([](const A& a, B& b) { b.value += a.value; }); });
        });
        world.runWithoutFailure(2);
        const std::vector<CausedValue> causes = world.causesOf({1}, "B.value");
        QCOMPARE(chainOf(world, causes),
                 "1.B.value=80 Add@2 [~1.A.value=40 @0, ~1.B.value=40 Add@1 [~1.A.value=40 @0, ~1.B.value=0 @0]]");
        QCOMPARE(causes.front().inputs.front().clue, Clue::SameAsChange);
        QCOMPARE(causes[1].change.author.kind, Author::Kind::User);
    }

    void theSubcommandListsTheChainNearestFirst()
    {
        const QString recording = m_folder.filePath("armor.orrery");
        QCOMPARE(runOrrery({"run", exampleFile("armor"), "--frames", "45", "--record", recording}).status, 0);
        for (const QString& file : {exampleFile("armor"), recording}) {
            const QStringList question{"blame", file, "knight", "Health.hp", "--frames", "41", "--causes"};
            const ProgramResult result = runOrrery(question + QStringList{"--json"});
            QCOMPARE(result.status, 0);
            QCOMPARE(result.json()["write"]["line"].toInt(), 2);
            QCOMPARE(listedIn(result).first(2),
                     (QStringList{"20 Hurt 1 Health.hp 97", "31 Strike 1 Damage.amount -12"}));
            QVERIFY(listedIn(result).contains("31 Fortify 1 Armor.total 19"));
            QVERIFY(listedIn(result).contains("30 Bless 1 Buff.amount 15"));
            QVERIFY(listedIn(result).contains("0 - 4 Shrine.gift 15"));
            QVERIFY(listedIn(result).filter("?").isEmpty());
            VERIFY_CONTAINS(runOrrery(question).out.simplified(),
                            "Armor.total of knight (#1) 19, was 4 read on line 2 31 Fortify line 1: Armor.total = "
                            "Armor.base + Buff.amount");
        }
    }

    void inAnEnttGameTheLikeliestInputsLeadToTheFault()
    {
#ifdef ORRERY_HAS_ENTT
        const QString path = m_folder.filePath("market.orrery");
        recordMarket(path);
        const ProgramResult result = runOrrery({"blame", path, "1", "Purse.coins", "--causes", "--json"});
        const QStringList listed = listedIn(result);
        QStringList likeliest;
        for (QJsonValue value = result.json()["write"]; likeliest.size() < 3;) {
            const int first = value["inputs"][0]["cause"].toInt(-1);
            likeliest << listed.value(first);
            value = result.json()["causes"][first];
        }
        QCOMPARE(likeliest, (QStringList{"12 bill 1 Debt.owed 1406.25?", "12 shop 1 Basket.total 1125?",
                                         "12 sale 0 Price.each 375?"}));
#else
        QSKIP("EnTT is not installed.");
#endif
    }

    void aLongChainSaysWhereItWasCutOff()
    {
        const ProgramResult result = runOrrery(
            {"blame", exampleFile("skirmish"), "orc", "Position.x", "--frames", "1200", "--causes", "--json"});
        const QJsonArray causes = result.json()["causes"].toArray();
        QVERIFY(causes.size() >= 999 && causes.size() < 1010);
        QVERIFY(std::ranges::any_of(causes, [](const QJsonValue& cause) { return cause["inputs"].isNull(); }));
    }

    void theExampleIsSolvedByClicks()
    {
        WindowDriver ui;
        ui.open(exampleFile("armor"));
        ui.stepFrames(65);
        Clicks clicks(ui);
        clicks.row("entityTree", {"knight"});
        QCOMPARE(clicks.cell("componentTree", {"Health", "hp"}, ValueTreeModel::ValueColumn), "121");
        clicks.row("componentTree", {"Health", "hp"}, ValueTreeModel::SetByColumn);
        const QStringList buff{"Health.hp*", "Damage.amount*", "Armor.total*", "Buff.amount*"};
        QCOMPARE(clicks.cell("causes", buff, 1), "15");
        QCOMPARE(clicks.cell("causes", buff, 4), "Bless (queued)");
        QCOMPARE(clicks.cell("causes", buff.first(2), 5), "line 2: Damage.amount = attack.power - Armor.total");
        clicks.row("causes", buff);
        QCOMPARE(ui.debugger().moment().recorded()->frame(), 30U);
        QCOMPARE(clicks.cell("componentTree", {"Buff", "amount"}, ValueTreeModel::ValueColumn), "15");
        QCOMPARE(clicks.count(), 3);

        // The answer has stayed, and its field's earlier value can be followed in turn.
        clicks.row("causes", {"Health.hp*", "Health.hp*"});
        clicks.button("Follow From Here");
        QCOMPARE(clicks.cell("causes", {"Health.hp*"}, 1), "109, was 97");
        clicks.button("Back to the Question Before");
        QCOMPARE(clicks.cell("causes", {"Health.hp*"}, 1), "121, was 109");
    }

    void aCellOfTheTableLeadsToItsCauses()
    {
        WindowDriver ui;
        ui.open(exampleFile("armor"));
        ui.stepFrames(21);
        ui.debugger().show({"query", "Damage"});
        ui.settle();
        ui.click("queryResults", {"squire"}, 2);
        ui.chooseFromContextMenu("queryResults", {"squire"}, "Why Is It This Value?");
        QCOMPARE(ui.text("causes", {"Damage.amount of squire*", "Attack.power*"}, 1), "7");
    }

    void anAnswerAboutAnotherFutureIsDropped()
    {
        WindowDriver ui;
        ui.open(exampleFile("armor"));
        ui.stepFrames(21);
        ui.debugger().show({.panel = "blame", .field = Subject::named(ui.world().schema(), {1}, "Health.hp")});
        ui.settle();
        ui.clickAction("Why This Value?");
        QCOMPARE(ui.label("causesTitle"), "Health.hp of knight (#1) at frame 21, after Hurt");
        ui.debugger().submit(request::Restart{});
        ui.settle();
        QCOMPARE(ui.find<QAbstractItemView>("causes").model()->rowCount(), 0);
    }
};

ORRERY_SUITE(CausesTest)

} // namespace
} // namespace orrery::test

#include "CausesTest.moc"
