#include "inspector/analysis/order/Order.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/SystemsModel.h"
#include "tests/analysis/FlowWorlds.h"
#include "tests/support/Clicks.h"
#include "tests/support/ComparedFiles.h"
#include "tests/support/Property.h"

#include <QComboBox>

namespace orrery::test {
namespace {

class OrderTest : public QObject {
    Q_OBJECT

    static QString verdicts(const Timeline& timeline, bool canRun = true, const std::string& system = {})
    {
        QStringList texts;
        for (const OrderPair& pair : findOrder(timeline, {flow::catalog().host({}), canRun, system}).pairs) {
            QStringList words{toQt(pair.first + '/' + pair.second)};
            if (pair.verdict == OrderPair::Verdict::Same)
                words << "same";
            if (!pair.differences.listed.empty()) {
                const OutcomeDifference& first = pair.differences.listed.front();
                words << QString::number(pair.frame) << ids({first.entity}) << toQt(first.field) << first.texts[0]
                      << first.texts[1];
            }
            texts << (words << orderRemark(pair)).join(' ').trimmed();
        }
        return texts.join("; ");
    }

    static QString verdictsOn(const QJsonArray& systems, int frames = 3)
    {
        flow::Run world(flow::worldOf(systems), frames);
        return failuresOf(world.registry) + verdicts(world.timeline());
    }

    static QJsonObject adding() { return flow::script("Add", "A", "A", "A.v = A.v + 1"); }
    static QJsonObject doubling() { return flow::script("Double", "A", "A", "A.v = A.v * 2"); }

    static QJsonObject randomSystem(int number)
    {
        const QString x = *rc::gen::element<QString>("A", "B", "C");
        const QString y = *rc::gen::element<QString>("A", "B", "C");
        const std::vector<QStringList> forms{
            {"$x", "$x", "$x.v = $x.v + $n"},
            {"$x", "$x", "$x.v = $x.v * 2 % 97"},
            {"$x", "$x", "$x.v = math.min($x.v, $n + 4)"},
            {"$x, $y", "$x", "if frame > $n then $x.v = $y.v end"},
            {"$x where $x.v > $n", "R", "R.v = (R.v + $x.v) % 89"},
            {"$x", "$x", "$x.v = ($x.v + R.v) % 83"},
            {"Old, $x", "E", "world:raise(entity, 'E', {v = $x.v})"},
            {"$x", "$x", "for _, e in world:events('E', entity) do $x.v = ($x.v + e.v) % 79 end"},
            {"Old, P, $x", "", "world:spawn{$y = {v = $x.v}}"},
            {"", "R", "world:spawn{$y = {v = $n}}"},
            {"", "", "world:spawn{A = {v = $n}, $y = {v = $n}}"},
            {"", "R", "for _, a in world:query('A, Not(Old)') do R.v = a.v break end"},
            {"Old, $x", "", "world:add(entity, '$y', {v = $n})"},
            {"Old, $x", "", "if frame > $n then world:remove(entity, '$y') end"},
            {"$x, Not(Old)", "", "if $x.v % 3 == 0 then world:destroy(entity) end"}};
        QStringList form = *rc::gen::elementOf(forms);
        form.replaceInStrings("$x", x).replaceInStrings("$y", y);
        form.replaceInStrings("$n", QString::number(*rc::gen::element(0, 1, 2, 3)));
        QJsonObject settings{{"phase", *rc::gen::element<QString>("PreUpdate", "OnUpdate", "OnUpdate", "PostUpdate")}};
        if (*rc::gen::element(0, 1, 2, 3, 4) == 0)
            settings["rate"] = 2;
        return flow::script("S" + QString::number(number), form[0], form[1], form[2], settings);
    }

    using Ends = std::array<std::vector<std::string>, 2>;

    /// Runs a frame of a saved world, perhaps with two systems swapped, and then one more in the usual order.
    static Ends endsOfFrames(const std::string& text, const OrderPair* swapped)
    {
        Registry registry;
        load(registry, text, flow::catalog().host({}));
        registry.schedule().setExecutor(makeExecutor(1));
        const SnapshotPtr start = registry.capture();
        Ends ends;
        for (std::vector<std::string>& end : ends) {
            if (swapped) {
                ScheduleState state = registry.schedule().state();
                SystemInfo& first = *std::ranges::find(state.systems, swapped->first, &SystemInfo::name);
                SystemInfo& second = *std::ranges::find(state.systems, swapped->second, &SystemInfo::name);
                std::swap(first, second);
                std::swap(first.settings.phase, second.settings.phase);
                registry.schedule().load(std::move(state));
            }
            end = endOfFrame(registry, start);
        }
        return ends;
    }

    /// Only the entities of `start` show their ids.
    static std::vector<std::string> endOfFrame(Registry& registry, const SnapshotPtr& start)
    {
        registry.schedule().runFrame();
        RC_ASSERT(failuresOf(registry).toStdString() == "");
        const SnapshotPtr end = registry.capture();
        std::vector<std::string> lines{valueText(*end, end->resourceValue(end->schema().require("R", Role::Resource)))};
        for (const Entity entity : end->holdersOf(intrinsic::alive)) {
            std::string& line = lines.emplace_back(start->isAlive(entity) ? toText(entity) : "new");
            for (const TypeId type : end->componentsOf(entity))
                line += end->schema()[type].name + valueText(*end, end->valueOf(entity, type));
        }
        for (const Event& event : end->events())
            lines.push_back("event " + toText(event.entity) + valueText(*end, event.value->ref()));
        std::ranges::sort(lines);
        return lines;
    }

    static QString orderOf(const WindowDriver& ui)
    {
        QStringList names;
        for (const SystemInfo& system : ui.world().schedule().systems)
            names << toQt(system.name + ':' + phaseName(system.settings.phase));
        return names.join(' ');
    }

    ComparedFiles m_files;

private Q_SLOTS:
    void aLargeRunIsTestedOnlyWhenAsked()
    {
        WindowDriver ui;
        ui.stopTestingModels();
        ui.open(exampleFile("boids"));
        ui.showTab("Order");
        ui.stepFrames(42);
        VERIFY_CONTAINS(ui.label("orderStatus"), "much to test");
        ui.debugger().setRange(FrameRange{3, 4});
        ui.settle();
        VERIFY_CONTAINS(ui.label("orderStatus"), "frames 3 to 4");
    }

    void eachVerdictIsThatOfReallySwappingTheTwo()
    {
        std::array<int, 2> seen{};
        VERIFY_PROPERTY([&seen] {
            QJsonArray systems;
            for (int left = *rc::gen::element(2, 3, 4, 5); left > 0; --left)
                systems << randomSystem(left);
            if (*rc::gen::element(0, 1, 2) == 0)
                systems.insert(*rc::gen::element(0, 1, 2), flow::syncPoint());
            RC_LOG() << QJsonDocument(systems).toJson().toStdString();
            flow::Run world(flow::worldOf(systems), 0);
            std::vector<std::string> starts;
            std::vector<Ends> ends;
            for (int frame = 0; frame < 4; ++frame, world.run())
                ends.push_back(endsOfFrames(starts.emplace_back(saved(world.registry).toStdString()), nullptr));
            const std::vector<OrderPair> pairs = findOrder(world.timeline(), {flow::catalog().host({})}).pairs;
            for (const OrderPair& pair : pairs) {
                // A pair that conflicts only by its commands is tested in the frames in which it does.
                const ScheduleState& schedule = world.registry.schedule().state();
                const SystemInfo* first = schedule.find(pair.first);
                const SystemInfo* second = schedule.find(pair.second);
                const bool isAlwaysTested =
                    first + 1 == second || first->access.conflictsWith(second->access, world.registry.schema());
                if (!isAlwaysTested && pair.frame == 0)
                    continue;
                std::size_t same = isAlwaysTested ? 0 : pair.frame - (pair.differences.areOfNextFrame ? 2 : 1);
                while (same < starts.size() && endsOfFrames(starts[same], &pair) == ends[same])
                    ++same;
                const bool matters = same < starts.size();
                ++seen.at(matters ? 1 : 0);
                RC_LOG() << pair.first << '/' << pair.second << '\n';
                RC_ASSERT(pair.verdict == (matters ? OrderPair::Verdict::Matters : OrderPair::Verdict::Same));
                const bool showsLater = matters && endsOfFrames(starts[same], &pair)[0] == ends[same][0];
                RC_ASSERT(pair.frame == (matters ? same + (showsLater ? 2 : 1) : 0));
            }
            const std::vector<SystemInfo>& all = world.registry.schedule().state().systems;
            for (auto first = all.begin(); first != all.end(); ++first) {
                for (auto second = first + 1; second != all.end(); ++second) {
                    const OrderPair unlisted{first->name, second->name};
                    if (std::ranges::any_of(pairs, [&](const OrderPair& pair) {
                            return pair.first == unlisted.first && pair.second == unlisted.second;
                        }))
                        continue;
                    RC_ASSERT(!first->access.conflictsWith(second->access, world.registry.schema()));
                    for (std::size_t i = 0; first + 1 == second && i < starts.size(); ++i)
                        RC_ASSERT(endsOfFrames(starts[i], &unlisted) == ends[i]);
                }
            }
        });
        QVERIFY(seen[0] > 20 && seen[1] > 20);
    }

    void theFirstDifferenceHasBothOutcomes()
    {
        QCOMPARE(verdictsOn({adding(), doubling()}), "Add/Double 1 1 A.v 4 3");
        QCOMPARE(verdictsOn({adding(), flow::script("More", "A", "A", "A.v = A.v + 5")}), "Add/More same");
        QCOMPARE(verdictsOn({adding(), flow::script("Cap", "A", "A", "A.v = math.min(A.v, 5)")}),
                 "Add/Cap 3 3 A.v 5 6");
        QCOMPARE(verdictsOn({adding(), flow::script("Other", "B", "B", "B.v = B.v * 2")}), "");
    }

    void aPairIsNotBlamedForAThirdSystemsPlace()
    {
        QCOMPARE(verdictsOn({adding(), doubling(), flow::script("More", "A", "A", "A.v = A.v + 5")}),
                 "Add/Double 1 1 A.v 9 8; Double/More 1 1 A.v 9 14; "
                 "Add/More 1 1 A.v 9 13 Only because the swap also takes them past Double.");
        const QJsonObject copying = flow::script("Copy", "A, B", "B", "B.v = A.v");
        VERIFY_CONTAINS(verdictsOn({adding(), doubling(), copying}),
                        "Add/Copy 1 1 A.v 4 3 Partly because the swap also takes them past Double.");
        VERIFY_CONTAINS(verdictsOn({adding(), flow::script("Look", "A", "", "print(A.v)"), copying}),
                        "Add/Copy 1 1 B.v 2 1;");
    }

    void eventsCommandsDeathsAndFailuresCount()
    {
        QCOMPARE(verdictsOn({adding(), flow::script("Tell", "A, P", "E", "world:raise(entity, 'E', {v = A.v})")}),
                 R"(Add/Tell 1 1 E [{"v": 2}] [{"v": 1}])");
        QCOMPARE(verdictsOn({flow::script("Give", "P", "", "world:add(entity, 'C', {v = 7})"),
                             flow::script("Take", "P", "", "world:add(entity, 'C', {v = 8})")}),
                 "Give/Take 1 1 C.v 8 7");
        QCOMPARE(verdictsOn({adding(), flow::script("Kill", "A where A.v > 3", "", "world:destroy(entity)")}),
                 "Add/Kill 1 3 alive false true");
        VERIFY_CONTAINS(verdictsOn({adding(), flow::script("Check", "A", "", "assert(A.v > 1)")}),
                        "Add/Check 1 null failure");
    }

    void otherIdsForTheSameSpawnsAreNoDifference()
    {
        const auto spawner = [](const QString& name, const QString& query, const QString& value) {
            return flow::script(name, query, "R",
                                "local e = world:spawn{C = {v = " + value +
                                    "}}\nworld:spawn{To = {e = e}}\nworld:add(entity, 'To', {e = e})\nR.v = frame");
        };
        QCOMPARE(verdictsOn({spawner("Left", "P", "1"), spawner("Right", "Mark", "2")}), "Left/Right same");
        QCOMPARE(verdictsOn({spawner("Left", "P", "1"), spawner("Right", "Mark", "1")}), "Left/Right same");
        QCOMPARE(verdictsOn({spawner("Left", "P", "7"), spawner("Right", "Mark", "R.v")}), "Left/Right 1 6 C.v 1 0");
    }

    void aValueThatFollowsFromTheIdsIsADifference()
    {
        const QJsonObject one = flow::script("One", "", "", "if frame == 2 then world:spawn{C = {v = 1}} end");
        const QJsonObject two = flow::script("Two", "", "", "if frame == 2 then world:spawn{C = {v = 2}} end");
        const QJsonObject first =
            flow::script("First", "P", "P", "for _, c in world:query('C, Not(Old)') do P.x = c.v break end");
        QCOMPARE(verdictsOn({one, two}), "One/Two same");
        QCOMPARE(verdictsOn({one, two, first}), "One/Two 3 1 P.x 1 2 The swap gives the spawns of frame 2 other ids.");
        VERIFY_CONTAINS(verdictsOn({one, two, flow::syncPoint(), first}), "One/Two 2 1 P.x 1 2;");
        const flow::Run world(flow::worldOf({one, two, first}), 5);
        const OrderPair pair = findOrder(world.timeline(), {flow::catalog().host({})}).pairs.at(0);
        QCOMPARE(world.timeline().at(pair.position)->frame(), 3U);
    }

    void aTagIsPresentOrAbsent()
    {
        QCOMPARE(verdictsOn({flow::script("Put", "P", "", "world:add(entity, 'Mark', {})"),
                             flow::script("Take", "P", "", "world:remove(entity, 'Mark')")}),
                 "Put/Take 1 1 Mark absent present");
    }

    void eachKeepsThePaceOfItsPhase()
    {
        const auto verdictsWith = [](const QString& code) {
            QByteArray text = flow::worldOf({flow::script("X", "P", "P", "P.x = P.x + 1", {{"phase", "PreUpdate"}}),
                                             flow::script("Y", "P", "P", code, {{"phase", "OnStore"}})});
            text.insert(1, R"("phases": [{"phase": "OnStore", "rate": 2}], )");
            return verdicts(flow::Run(text, 6).timeline());
        };
        QCOMPARE(verdictsWith("P.y = P.y + math.floor(dt * 600)"), "X/Y same");
        QCOMPARE(verdictsWith("if frame > 1 then P.y = P.x end"), "X/Y 3 1 P.y 3 2");
    }

    void thinnedFramesAreMadeAgainAndEditsAreFollowed()
    {
        const QByteArray text = flow::worldOf({adding(), flow::script("Cap", "A", "A", "A.v = math.min(A.v, 9)")});
        const flow::Run thinned(text, 12, 1);
        QVERIFY(thinned.timeline().size() < 6);
        QCOMPARE(verdicts(thinned.timeline()), "Add/Cap 7 3 A.v 9 10");

        flow::Run edited(text, 1);
        edited.edit([&] { edited.registry.setField({2}, edited.registry.schema().require("A"), {"v"}, 9); });
        edited.run();
        QCOMPARE(verdicts(edited.timeline()), "Add/Cap 2 2 A.v 9 10");
    }

    void aFrameThatHasOnlyBegunIsTestedToo()
    {
        flow::Run world(flow::worldOf({adding(), doubling()}), 0);
        world.step();
        QCOMPARE(verdicts(world.timeline()), "Add/Double 1 1 A.v 4 3");
    }

    void whatCannotBeRunAgainSaysSo()
    {
        Recorded own;
        own.registry.spawn(A(), B());
        own.registry.addSystem("Count", countUp);
        own.registry.addSystem("Look", [](const Query<const A>&) {});
        own.start();
        own.run(2);
        QCOMPARE(verdicts(own.timeline()),
                 "Count/Look Not tested. Frame 1: The code of Count is neither a script nor a plugin's.");

        // A system that counts its own runs is right the first time, and never again.
        struct Counting final : System {
            void run(SystemContext& context) override { context.registry.require<A>({1}).value = ++runs; }
            int runs = 0;
        };
        WorldHost host;
        host.installPlugin = [](const std::string&, Registry& registry) {
            registry.schedule().add("Hidden", std::make_shared<Counting>());
            registry.addSystem("Look", [](const Query<const A>&) {});
            return true;
        };
        Recorded hidden;
        hidden.registry.spawn(A());
        hidden.registry.editInfo().plugins = {"hidden"};
        host.installPlugin("hidden", hidden.registry);
        hidden.start();
        hidden.run(3);
        QCOMPARE(orderRemark(findOrder(hidden.timeline(), {host}).pairs.at(0)),
                 "Not tested. Frame 1: Run again in the same order, it ends otherwise.");

        const QByteArray withTasks =
            flow::worldOf({adding(), doubling()}).replace(R"(["lua"])", R"(["lua", "couriers"])");
        const ProgramResult tasks =
            runOrrery({"order", m_files.write("tasks.json", withTasks), "--frames", "5", "--json"});
        QCOMPARE(tasks.status, 2);
        QCOMPARE(tasks.json()["exact"], false);
        QVERIFY(tasks.json()["pairs"][0]["matters"].isNull());
        VERIFY_CONTAINS(tasks.json()["pairs"][0]["untested"].toString(), "a task cannot be copied");
    }

    void aPluginsSystemsAreSwappedToo()
    {
        const ProgramResult result = runOrrery({"order", exampleFile("motion"), "--frames", "20"});
        QCOMPARE(result.status, 1);
        VERIFY_CONTAINS(result.out, "Movement, then Bounce: frame 5: Velocity.x of rock 12 (#12) is -56, but 56 if");
        VERIFY_CONTAINS(result.out, "Conflicting pairs in frames 1 to 20: 1. Order matters for 1.");
    }

    void theSubcommandListsEveryConflictingPair()
    {
        const QString path = m_files.write(
            "pairs.json", flow::worldOf({adding(), doubling(), flow::script("Up", "B", "B", "B.v = B.v + 1"),
                                         flow::script("Down", "B", "B", "B.v = B.v - 3")}));
        const ProgramResult result = runOrrery({"order", path, "--frames", "2", "--json"});
        QCOMPARE(result.status, 1);
        QCOMPARE(result.json(), QJsonDocument::fromJson(R"({"pairs": [
            {"first": "Add", "second": "Double", "matters": true, "frame": 1, "entity": "1", "field": "A.v",
             "asRun": 4, "swapped": 3},
            {"first": "Up", "second": "Down", "matters": false, "frame": null, "entity": null, "field": null}]})"));
        QCOMPARE(runOrrery({"order", path, "--frames", "2"}).out,
                 "Add, then Double: frame 1: A.v of one (#1) is 4, but 3 if they are swapped.\n"
                 "Conflicting pairs in frames 1 to 2: 2. Order matters for 1.\n");
        QCOMPARE(runOrrery({"order", m_files.write("alone.json", flow::worldOf({adding()})), "--frames", "2"}).status,
                 0);
        const ProgramResult noFrames = runOrrery({"order", path});
        QCOMPARE(noFrames.status, 2);
        VERIFY_CONTAINS(noFrames.err, "--frames");
    }

    void aRecordingListsThePairsThatChangedOneField()
    {
        const QString path = m_files.write(
            "writes.json",
            flow::worldOf({adding(), flow::script("Late", "A, Mark", "A", "if frame > 1 then A.v = 0 end"),
                           flow::script("Apart", "A, P", "A P", "P.x = P.x + 1"),
                           flow::script("Beside", "P", "P", "P.y = P.y + 1")}));
        const QString recording = path + ".orrery";
        QCOMPARE(runOrrery({"run", path, "--frames", "3", "--record", recording}).status, 0);
        const ProgramResult result = runOrrery({"order", recording, "--json"});
        QCOMPARE(result.status, 0);
        QCOMPARE(result.json(), QJsonDocument::fromJson(R"({"run": false, "pairs": [{"first": "Add", "second": "Late",
            "matters": null, "frame": 2, "entity": "3", "field": "A.v", "afterFirst": 5, "afterSecond": 0}]})"));
        QCOMPARE(runOrrery({"order", recording, "--frames", "1", "--json"}).json()["pairs"], QJsonArray());

        WindowDriver ui;
        ui.open(recording);
        ui.chooseFromMenuBar({"Time", "Does Order Matter?"});
        VERIFY_CONTAINS(ui.label("orderStatus"), "This cannot be run, so no order was tested.");
        QCOMPARE(ui.rowText("orderPairs", {"Add"}), "Add | Late | 2 | Both changed A.v of #3");
        QCOMPARE(ui.rowText("orderWrites", {"#3"}), "#3 | A.v | 5 | 0");
        ui.click("orderWrites", {"#3"});
        QCOMPARE(ui.debugger().moment().recorded()->cause.system, "Late");
        QCOMPARE(ui.world().schedule().frame, 2U);
    }

    void theTrailingShieldsAreMendedByClicksAlone()
    {
        WindowDriver ui;
        ui.open(exampleFile("shields"));
        Clicks clicks(ui);
        const auto isCentred = [&ui] {
            return fieldOf(ui.world(), {4}, "Position") == fieldOf(ui.world(), {1}, "Position");
        };
        clicks.button("Step Frame");
        clicks.button("Step Frame");
        QVERIFY(!isCentred());
        clicks.row("systemList", {"Follow"}, SystemsModel::RowsColumn);
        clicks.button("systemOrder");
        QCOMPARE(ui.find<QComboBox>("orderSystem").currentText(), "Follow");
        QCOMPARE(ui.label("orderStatus"), "Conflicting pairs in frames 1 to 2: 1. Order matters for 1.");
        QCOMPARE(ui.rowText("orderPairs", {"Follow"}), "Follow | Fly | 1 | Position.x of scout shield (#4)");
        QCOMPARE(ui.rowText("orderOutcomes", {"scout shield (#4)"}),
                 "scout shield (#4) | Position.x | 120 | 119.18426");
        clicks.row("orderOutcomes", {"scout shield (#4)"});
        QCOMPARE(ui.selection(), "4");
        QCOMPARE(ui.world().schedule().frame, 1U);
        clicks.button("Swap Them");
        clicks.button("Restart");
        clicks.button("Step Frame");
        QVERIFY(isCentred());
    }

    void swappingExchangesPlacesAndPhasesInOneEdit()
    {
        QJsonObject late = doubling();
        late["phase"] = "PostUpdate";
        WindowDriver ui;
        ui.openText(flow::worldOf({adding(), flow::script("Mid", "B", "B", "B.v = 1"), late,
                                   flow::script("Last", "C", "C", "C.v = 1", {{"phase", "PostUpdate"}})}));
        ui.chooseFromMenuBar({"Time", "Does Order Matter?"});
        QCOMPARE(ui.label("orderStatus"), "No frame has run.");
        ui.stepFrames(5);
        ui.debugger().setRange(FrameRange{3, 4});
        ui.settle();
        QCOMPARE(ui.rowText("orderPairs", {"Add"}), "Add | Double | 3 | A.v of one (#1)");
        VERIFY_CONTAINS(ui.label("orderStatus"), "frames 3 to 4");
        const QString before = orderOf(ui);
        Clicks(ui).button("Swap Them");
        QCOMPARE(orderOf(ui), "Double:OnUpdate Mid:OnUpdate Add:PostUpdate Last:PostUpdate");
        ui.chooseInBox("orderSystem", "Mid");
        QCOMPARE(ui.label("orderStatus"), "No systems conflict in frames 3 to 4.");
        ui.debugger().submit(request::Undo{});
        ui.settle();
        QCOMPARE(orderOf(ui), before);
    }
};

ORRERY_SUITE(OrderTest)

} // namespace
} // namespace orrery::test

#include "OrderTest.moc"
