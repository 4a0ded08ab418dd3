#include "inspector/analysis/desync/Divergence.h"
#include "inspector/analysis/desync/DivergenceText.h"
#include "tests/analysis/PeerGame.h"
#include "tests/support/Program.h"
#include "tests/support/Property.h"

#include <QTemporaryDir>

namespace orrery::test {
namespace {

class DivergenceTest : public QObject {
    Q_OBJECT

    using Plan = peer::Plan;

    static RunComparison compare(const Plan& left, const Plan& right, const RunQuestion& question = {})
    {
        return compareRuns(peer::Game(left).timeline(), peer::Game(right).timeline(), question);
    }

    /// As "9 Move Position.y".
    static std::string textOf(const Reach& reach)
    {
        return std::to_string(reach.place.frame) + ' ' + (reach.exact ? reach.system : "?") + ' ' +
               (reach.field.empty() ? reach.entityText : reach.field);
    }

    /// As "9 Move Position.y", or else the frames that agree, as "0-20".
    static std::string verdictOf(const RunComparison& runs)
    {
        if (!runs.reached.empty())
            return textOf(runs.reached.front());
        return runs.first && runs.last ? std::to_string(runs.first->frame) + '-' + std::to_string(runs.last->frame)
                                       : "none";
    }

    static std::string verdictOf(const Plan& left, const Plan& right, const RunQuestion& question = {})
    {
        return verdictOf(compare(left, right, question));
    }

    static ProgramResult diffOf(const Plan& left, const Plan& right, const QStringList& options = {})
    {
        const QTemporaryDir folder;
        ProgramResult result = runOrrery(QStringList{"diff", peer::Game(left).save(folder.filePath("a")),
                                                     peer::Game(right).save(folder.filePath("b"))} +
                                         options);
        result.out.remove(folder.path() + '/');
        return result;
    }

    static QByteArray jsonText(const QJsonValue& value)
    {
        return QJsonDocument(value.toObject()).toJson(QJsonDocument::Compact);
    }

    static Plan randomPlan(bool hidesRollbacks, bool countsAnew)
    {
        Plan plan{.frames = *rc::gen::inRange(16, 24),
                  .attachAt = *rc::gen::inRange(0, 8),
                  .countsAnew = countsAnew,
                  .shuffle = *rc::gen::inRange(0U, 1000U),
                  .hasCamera = false,
                  .hidesRollbacks = hidesRollbacks,
                  .lastRerun = *rc::gen::inRange(0, 3)};
        for (int count = *rc::gen::inRange(0, 6); count > 0; --count)
            plan.rollbacks[*rc::gen::inRange(plan.attachAt + 2, plan.frames)] = *rc::gen::inRange(1, 5);
        return plan;
    }

    static QString partingOf(const Recorded& left, const Recorded& right)
    {
        const RunComparison runs = compareRuns(left.timeline(), right.timeline());
        if (runs.reached.empty())
            return "never";
        const Reach* found = &runs.reached.front();
        return QString("%1:%2%3").arg(found->place.frame).arg(found->cause.text().c_str(), found->exact ? "" : "?");
    }

    static void fillCounter(Registry& registry, int limit)
    {
        registry.spawn(A(), B());
        registry.addSystem("Count", countUp);
        registry.addSystem("Cap", [limit](const Query<const A, B>& rows) {
            rows.each([limit](const A& a, B& b) { b.value = std::min(a.value, limit); });
        });
        registry.addSystem("Idle", [](const Query<const A>&) {});
    }

    /// Each value falls by 1 a frame, down to 0.
    static Timeline countdown(const std::vector<int>& values)
    {
        Recorded world;
        for (const int value : values)
            world.registry.spawn(A{value});
        world.registry.addSystem(
            "Burn", [](const Query<A>& rows) { rows.each([](A& a) { a.value = std::max(a.value - 1, 0); }); });
        world.start();
        world.run(40);
        return world.timeline();
    }

    /// As the probe sees a game: its systems declare nothing, and it tells of no rollback. The first `wrong` ticks are
    /// guessed wrong and run again.
    static Timeline probed(int wrong, int attachAt, int bugAt = -1)
    {
        Recorded world;
        world.registry.addResource<peer::Tick>();
        world.registry.spawn(A());
        world.registry.addSystem("Move", [bugAt, wrong, frame = 0](Registry& registry) mutable {
            const int tick = ++registry.resource<peer::Tick>().number;
            registry.require<A>({1}).value += (++frame <= wrong ? 7 : 2) + (tick == bugAt ? 1 : 0);
        });
        for (int frame = 0; frame < 20 + wrong; ++frame) {
            if (frame == attachAt)
                world.start();
            if (frame == wrong) {
                world.registry.resource<peer::Tick>().number = 0;
                world.registry.require<A>({1}).value = 0;
            }
            world.registry.schedule().runFrame();
        }
        world.collect();
        return world.timeline();
    }

private Q_SLOTS:
    void twoRunsGiveTheirFirstDivergingMoment()
    {
        std::array<Recorded, 4> runs;
        const std::array limits{9, 9, 3, 3};
        for (std::size_t i = 0; i < runs.size(); ++i) {
            fillCounter(runs[i].registry, limits[i]);
            runs[i].start(i == 3 ? 1 : History::defaultBudget);
        }
        // Neither an edit without effect on values nor a system that is switched off puts the runs out of step.
        runs[1].edit([&] { runs[1].registry.schedule().handle("Idle").setEnabled(false); });
        for (Recorded& world : runs)
            world.run(6);
        QCOMPARE(partingOf(runs[0], runs[1]), "never");
        QCOMPARE(partingOf(runs[0], runs[2]), "4:Cap");
        QCOMPARE(partingOf(runs[0], runs[3]), "6:Idle?");
        runs[1].edit([&] { runs[1].registry.require<A>({1}).value = 0; });
        QCOMPARE(partingOf(runs[0], runs[1]), "6:Edit");
    }

    void runsThatBeginAndEndElsewhereAreComparedWhereTheyOverlap()
    {
        QCOMPARE(verdictOf({}, {.frames = 15, .attachAt = 6}), "6-15");
        QCOMPARE(verdictOf({.attachAt = 7}, {.frames = 30, .attachAt = 2}), "7-20");
        QCOMPARE(verdictOf({}, {.attachAt = 6, .bugAt = 7}), "7 Move Position.y");
        QCOMPARE(verdictOf({.frames = 5}, {.attachAt = 9}), "none");

        const RunComparison late = compare({}, {.attachAt = 6, .bugAt = 5});
        QCOMPARE(verdictOf(late), "6 ? Position.y");
        QVERIFY(differsFromTheOutset(late));
    }

    void anOffsetIsFoundFromTheWorlds()
    {
        const RunComparison runs = compare({}, {.attachAt = 6, .countsAnew = true});
        QCOMPARE(verdictOf(runs), "6-20");
        QCOMPARE(runs.offset, 6);
        QVERIFY(runs.isOffsetFound);
        QCOMPARE(compare({.attachAt = 6, .countsAnew = true}, {.shuffle = 5}).offset, -6);
        QCOMPARE(verdictOf({}, {.attachAt = 6, .countsAnew = true, .bugAt = 9}), "9 Move Position.y");
        QCOMPARE(compare({}, {.attachAt = 6, .countsAnew = true}, {.rules = {.tolerance = 0.01}}).offset, 6);
    }

    void anOffsetHidesNoDifference()
    {
        // They parted before the second recorder was attached, so no frames are equal.
        const Plan parted{.attachAt = 6, .countsAnew = true, .bugAt = 5};
        const RunComparison runs = compare({}, parted);
        QCOMPARE(verdictOf(runs), "6 ? Position.y");
        QCOMPARE(runs.offset, 6);
        VERIFY_CONTAINS(alignmentNotes(runs, {"a", "b"}, 0).join(' '), "no frames are equal");
        QCOMPARE(runs.closestOffset, 6);
        QCOMPARE(verdictOf({}, parted, {.offset = 6}), "6 ? Position.y");
        // They are equal only later, which leaves what came before a difference.
        QCOMPARE(verdictOf({}, {.attachAt = 6, .countsAnew = true, .bugAt = 5, .mendAt = 7}), "6 ? Position.y");
        QCOMPARE(verdictOf({}, {.attachAt = 6, .countsAnew = true}, {.offset = 0}), "0  Clock.now");
        // The first has the game's own numbers, by which the second is a frame ahead.
        const RunComparison ahead = compare({.attachAt = 5}, {.attachAt = 1, .countsAnew = true});
        QCOMPARE(verdictOf(ahead), "5 ? Clock.now");
        QCOMPARE(ahead.closestOffset, 1);
    }

    void anotherStartingValueIsNoOffset()
    {
        const RunComparison runs = compareRuns(countdown({100}), countdown({90}));
        QCOMPARE(verdictOf(runs), "0  A.value");
        QCOMPARE(runs.offset, 0);
        QCOMPARE(alignmentNotes(runs, {"a", "b"}, 0).join(' '),
                 "Frames are compared by their numbers. If one recording only began later, give an offset of 10: the "
                 "runs then agree.");
        QCOMPARE(verdictOf(compareRuns(countdown({100}), countdown({90}), {.offset = 10})), "10-40");
        QCOMPARE(verdictOf(compareRuns(countdown({100, 200, 300}), countdown({90, 190, 290}))), "0  A.value");
        QCOMPARE(verdictOf(compareRuns(countdown({5, 10, 20}), countdown({0, 0, 0}))), "0  A.value");
    }

    void aRollbackToTheFirstStateIsFound()
    {
        const RunComparison runs = compareRuns(probed(0, 0), probed(3, 0));
        QCOMPARE(verdictOf(runs), "0-20");
        QCOMPARE(runs.frameField, "Tick.number");
        QCOMPARE(verdictOf(compareRuns(probed(0, 0), probed(3, 0, 12))), "12 Move A.value");
        // So late, the game has started over.
        QCOMPARE(verdictOf(compareRuns(probed(0, 0), probed(40, 0))), "1 Move A.value");
    }

    void aRecordingThatBeginsAfterARollbackLinesUp()
    {
        QCOMPARE(verdictOf(compareRuns(probed(0, 0), probed(3, 10))), "7-20");
        QCOMPARE(verdictOf(compareRuns(probed(0, 0), probed(3, 10, 12))), "12 Move A.value");

        const QTemporaryDir folder;
        const QString plain = peer::Game({}).save(folder.filePath("plain"));
        const QString clip = folder.filePath("clip.orrery");
        const QString whole = peer::Game({.rollbacks = {{4, 3}, {13, 2}}}).save(folder.filePath("whole"));
        for (const char* last : {"15", "24"}) {
            QCOMPARE(runOrrery({"clip", whole, clip, "--from", "12", "--to", last}).status, 0);
            const ProgramResult result = runOrrery({"diff", plain, clip, "--json"});
            QCOMPARE(result.status, 0);
            QCOMPARE(result.json()["compared"]["from"], 8);
        }
    }

    void systemsInAnotherOrderAreComparedOnceBothHaveRunThem()
    {
        const auto runOf = [](const std::string& order, int bugAt) {
            Recorded world;
            world.registry.spawn(A(), B());
            for (const char name : order) {
                if (name == 'a') {
                    world.registry.addSystem("a", [bugAt](const Query<A>& rows) {
                        rows.each([bugAt](A& a) { a.value += a.value + 1 == bugAt ? 2 : 1; });
                    });
                } else {
                    world.registry.addSystem(std::string(1, name), [name](const Query<B>& rows) {
                        rows.each([name](B& b) { b.value = name == 'b' ? b.value + 1 : b.value * 2; });
                    });
                }
            }
            world.start();
            world.run(6);
            return world.timeline();
        };
        const RunComparison runs = compareRuns(runOf("ab", -1), runOf("ba", -1));
        QCOMPARE(verdictOf(runs), "0-6");
        VERIFY_CONTAINS(alignmentNotes(runs, {"x", "y"}, 0).join(' '),
                        "another order, first those from a to b in frame 1");
        QCOMPARE(verdictOf(compareRuns(runOf("abc", -1), runOf("bca", -1))), "0-6");
        QCOMPARE(verdictOf(compareRuns(runOf("abc", -1), runOf("bca", 4))), "4 a A.value");
        QCOMPARE(verdictOf(compareRuns(runOf("bca", -1), runOf("abc", 4))), "4 a A.value");
        const RunComparison swapped = compareRuns(runOf("abc", -1), runOf("acb", -1));
        QCOMPARE(reachMomentText(swapped, swapped.reached.at(0), {}), "frame 1, after one of b, c");
    }

    void whereTheRunsPartForGoodIsNamed()
    {
        const Plan guest{.rollbacks = {{8, 3}}, .bugAt = 5, .mendAt = 6, .liftAt = 18};
        const RunComparison runs = compare({}, guest);
        QCOMPARE(verdictOf(runs), "5 Move Position.y");
        QCOMPARE(textOf(runs.reached.at(runs.lasting.value_or(0))), "18 Lift Position.y");
        VERIFY_CONTAINS(diffOf({}, guest).out, "They part for good at frame 18 (recorded as 18 and 21), after Lift.\n"
                                               "  ~  #1  Position.y  0 -> 1\n");
        QCOMPARE(
            jsonText(diffOf({}, guest, {"--json"}).json()["partsForGood"]),
            R"({"entity":"1","exact":true,"field":"Position.y","frame":18,"recordedFrames":[18,21],"system":"Lift"})");
        QVERIFY(!compare({}, {.bugAt = 5}).lasting);
        QVERIFY(!compare({}, {.bugAt = 5, .mendAt = 6}).lasting);
    }

    void theLastRunOfEachFrameCounts_data()
    {
        QTest::addColumn<bool>("isHidden");
        QTest::newRow("recorded") << false;
        QTest::newRow("told by a counter") << true;
    }

    void theLastRunOfEachFrameCounts()
    {
        QFETCH(const bool, isHidden);
        const Plan host{.rollbacks = {{3, 4}, {4, 1}, {12, 2}}, .hidesRollbacks = isHidden};
        Plan guest{.frames = 18, .rollbacks = {{8, 3}}, .hidesRollbacks = isHidden, .lastRerun = 3};
        const RunComparison runs = compare(host, guest);
        QCOMPARE(verdictOf(runs), "0-18");
        QCOMPARE(runs.rollbacks, (std::array<std::size_t, 2>{3, 2}));
        QCOMPARE(runs.frameField, isHidden ? "Clock.now" : "");

        guest.bugAt = 9;
        const RunComparison parted = compare(host, guest);
        QCOMPARE(verdictOf(parted), "9 Move Position.y");
        QCOMPARE(parted.reached.front().place.recorded, (std::array<std::uint64_t, 2>{14, 12}));
        // In a frame that was taken back and never run again, it does not count.
        guest.bugAt = 20;
        QCOMPARE(verdictOf(host, guest), "0-18");
    }

    void aCounterCanBeNamedOrRefused()
    {
        const Plan hidden{.rollbacks = {{5, 2}}, .hidesRollbacks = true};
        QCOMPARE(verdictOf({}, hidden, {.frameField = "Clock.now"}), "0-20");
        QCOMPARE(verdictOf({}, hidden, {.frameField = "recorded"}), "5  Input.push");
        VERIFY_CONTAINS(errorOf([&] { compare({}, hidden, {.frameField = "Unit.hp"}); }),
                        "cannot count frames by Unit.hp");
    }

    void aTimerThatIsSetBackIsNoRollback()
    {
        std::array<Recorded, 2> runs;
        for (const int side : {0, 1}) {
            Recorded& world = runs[static_cast<std::size_t>(side)];
            fillCounter(world.registry, 99);
            world.registry.addResource<peer::Tick>();
            world.registry.addSystem("Time", [side](ResWrite<peer::Tick> tick, Write<B> all) {
                all.require({1}).value += ++tick->number == 8 ? side : 0;
            });
            world.start();
            world.run(9);
            world.registry.resource<peer::Tick>().number = 3;
            world.run(3);
        }
        QCOMPARE(partingOf(runs[0], runs[1]), "8:Time");
    }

    void framesInWhichAPeerWaitsArePassedOver()
    {
        std::array<Recorded, 2> runs;
        for (const int side : {0, 1}) {
            Recorded& world = runs[static_cast<std::size_t>(side)];
            world.registry.addResource<peer::Tick>();
            world.registry.spawn(A());
            world.registry.addSystem("Advance",
                                     [side, frame = 0](const Query<A>& rows, ResWrite<peer::Tick> tick) mutable {
                                         if (++frame % (4 + side) == 0)
                                             return;
                                         ++tick->number;
                                         rows.each([&](A& a) { a.value += tick->number == 10 ? side : 1; });
                                     });
            world.start();
            world.run(16);
        }
        const RunComparison found = compareRuns(runs[0].timeline(), runs[1].timeline());
        QCOMPARE(found.frameField, "Tick.number");
        QCOMPARE(found.reached.at(0).place.frame, 10);
        QCOMPARE(found.reached.at(0).field, "A.value");
        QCOMPARE(found.rollbacks, (std::array<std::size_t, 2>{0, 0}));
    }

    void aRestoreThatBringsAnotherWorldIsTheDifference()
    {
        std::array<Recorded, 2> runs;
        for (Recorded& world : runs) {
            fillCounter(world.registry, 9);
            world.start();
            world.run(2);
        }
        runs[1].registry.require<B>({1}).value = 77;
        const SnapshotPtr wrong = runs[1].registry.capture();
        runs[1].run(2);
        runs[1].registry.restore(*wrong);
        for (Recorded& world : runs)
            world.run(3);
        QCOMPARE(partingOf(runs[0], runs[1]), "2:Restored the game's frame 2");
    }

    void entitiesArePairedWhateverTheirIds()
    {
        const RunComparison runs = compare({}, {.shuffle = 3});
        QCOMPARE(verdictOf(runs), "0-20");
        QCOMPARE(runs.pairedBy(runs.last.value_or(RunPlace())), "values");
        for (const char* by : {"name", "Unit.net"}) {
            const RunQuestion question{.rules = {.pairBy = PairBy::parse(by)}};
            QCOMPARE(verdictOf({}, {.shuffle = 3}, question), "0-20");
            QCOMPARE(verdictOf({}, {.shuffle = 3, .bugAt = 11}, question), "11 Move Position.y");
        }
        QCOMPARE(compare({}, {.shuffle = 3}, {.rules = {.pairBy = {PairBy::Kind::Id}}}).reached.at(0).place.frame, 0);
    }

    void partnersThatChangePlacesStayPartners()
    {
        std::array<Recorded, 2> runs;
        for (const int side : {0, 1}) {
            Recorded& world = runs[static_cast<std::size_t>(side)];
            world.registry.spawn(A{1 + side});
            world.registry.spawn(A{2 - side});
            world.registry.addSystem("Swap", [side](const Query<A>& rows) {
                rows.each([side](A& a) { a.value = side == 1 ? 3 - a.value : a.value; });
            });
            world.start();
            world.run(2);
        }
        const RunComparison found = compareRuns(runs[0].timeline(), runs[1].timeline());
        QCOMPARE(verdictOf(found), "1 Swap A.value");
        QCOMPARE(ids({found.reached.front().entities[0], found.reached.front().entities[1]}), "2,1");
        QCOMPARE(found.meetsAgain(), 2);
    }

    void withTheSameIdsItMattersWhichOfTwoLikeEntitiesIsChosen()
    {
        std::array<Recorded, 2> runs;
        for (const EntityIndex side : {0U, 1U}) {
            Recorded& world = runs[side];
            world.registry.spawn(A());
            world.registry.spawn(A());
            world.registry.addSystem("Choose", [side](Write<A> all) { all.require({side + 1}).value = 1; });
            world.start();
            world.run();
        }
        QCOMPARE(partingOf(runs[0], runs[1]), "1:Choose");
    }

    void aLocalEntityCanBeLeftOut()
    {
        const Plan guest{.hasCamera = true};
        QCOMPARE(verdictOf({}, guest), "0  #1");
        const RunComparison runs = compare({}, guest, {.rules = {.ignored = {"Camera"}}});
        QCOMPARE(verdictOf(runs), "0-20");
        QCOMPARE(runs.localTypes.size(), 1U);
        QCOMPARE(verdictOf({}, guest, {.filter = {.query = "Not(Camera)"}}), "0-20");
        // The units have a Position too, so ignoring that does not make the camera local.
        QCOMPARE(verdictOf({}, guest, {.rules = {.ignored = {"Position"}}}), "0  #1");
    }

    void theRulesAndTheFilterHoldThroughout()
    {
        const Plan guest{.shuffle = 3, .rollbacks = {{9, 2}}, .bugAt = 10};
        QCOMPARE(verdictOf({}, guest, {.rules = {.ignored = {"Position.y"}}}), "14 Hit Unit.hp");
        QCOMPARE(verdictOf({}, guest, {.rules = {.tolerance = 0.5}}), "14 Hit Unit.hp");
        QCOMPARE(verdictOf({}, guest, {.filter = {.query = "Shot"}}), "12 Fire Position.y");
        QCOMPARE(verdictOf({}, guest, {.filter = {.fields = {"Pebble"}}}), "0-20");
    }

    void theSpreadIsCountedInEachFrame()
    {
        const RunComparison runs = compare({.frames = 16}, {.frames = 16, .shuffle = 8, .bugAt = 10});
        QCOMPARE(runs.reached.size(), 2U);
        QCOMPARE(textOf(runs.reached[1]), "14 Hit Unit.hp");
        QStringList counts;
        for (const Spread& one : runs.spread)
            counts << QString("%1:%2/%3").arg(one.place.frame).arg(one.entities).arg(one.fields);
        QCOMPARE(counts.join(' '), "10:1/1 11:1/1 12:2/2 13:2/2 14:2/2 15:2/2 16:3/3");
        QVERIFY(!runs.meetsAgain());
        QCOMPARE(runs.diffAt(runs.spread[2].place).diff.changed().size(), 2U);
        QCOMPARE(compare({}, {.bugAt = 9, .mendAt = 11}).meetsAgain(), 11);
    }

    void aLateReachIsStillCreditedToItsSystem()
    {
        std::array<Recorded, 2> runs;
        for (const int side : {0, 1}) {
            Recorded& world = runs[static_cast<std::size_t>(side)];
            fillCounter(world.registry, 30 + (10 * side));
            world.registry.spawn(Position{static_cast<float>(side), 0});
            world.start();
            world.run(35);
        }
        QCOMPARE(textOf(compareRuns(runs[0].timeline(), runs[1].timeline()).reached.at(1)), "31 Cap B.value");
    }

    void itCanBeCancelled()
    {
        const Timeline run = peer::Game({}).timeline();
        std::stop_source stop;
        QCOMPARE(errorOf([&] { compareRuns(run, run, {}, stop.get_token(), [&](double) { stop.request_stop(); }); }),
                 "Cancelled.");
    }

    void rollbacksOffsetsAndIdsAreNoDesyncAndABugIsFoundExactly()
    {
        VERIFY_PROPERTY([] {
            const bool hidesRollbacks = *rc::gen::arbitrary<bool>();
            const bool countsAnew = *rc::gen::arbitrary<bool>();
            std::array plans{randomPlan(hidesRollbacks, countsAnew), randomPlan(hidesRollbacks, countsAnew)};
            plans[*rc::gen::inRange<std::size_t>(0, 2)].hasCamera = *rc::gen::arbitrary<bool>();
            plans[1].wrongInput = 8;
            RunQuestion question{.rules = {.ignored = {"Camera"}}};
            // Recordings that begin close together may differ too little for an offset to be taken unasked.
            if (const RunComparison unasked = compare(plans[0], plans[1], question); unasked.agreesAtClosest) {
                RC_ASSERT(std::abs(plans[0].attachAt - plans[1].attachAt) <= 3);
                question.offset = unasked.closestOffset;
            }
            const RunComparison same = compare(plans[0], plans[1], question);
            const auto shiftIn = [&plans](const RunComparison& runs) {
                return plans[0].countsAnew && runs.frameField.empty() ? plans[0].attachAt : 0;
            };
            const int shift = shiftIn(same);
            RC_ASSERT(verdictOf(same) == std::to_string(std::max(plans[0].attachAt, plans[1].attachAt) - shift) + '-' +
                                             std::to_string(std::min(plans[0].frames, plans[1].frames) - shift));

            const int bugAt = plans[*rc::gen::inRange<std::size_t>(0, 2)].bugAt = *rc::gen::inRange(8, 17);
            const RunComparison parted = compare(plans[0], plans[1], question);
            RC_ASSERT(verdictOf(parted) == std::to_string(bugAt - shiftIn(parted)) + " Move Position.y");
            const DiffAtPlace there = parted.diffAt(parted.reached.front().place);
            RC_ASSERT(there.diff.changed().size() == 1U);
            for (const std::size_t side : {0U, 1U})
                RC_ASSERT(numberText(
                              fieldOf(*there.moments[side], parted.reached.front().entities[side], "Unit.net")) == "2");
        });
    }

    void theCommandFindsNothingInRunsThatOnlyLookDifferent()
    {
        const Plan guest{
            .frames = 18, .attachAt = 4, .countsAnew = true, .shuffle = 3, .hasCamera = true, .rollbacks = {{8, 3}}};
        const ProgramResult result = diffOf({}, guest, {"--ignore", "Camera"});
        QCOMPARE(result.out,
                 "Frame 0 of b is frame 4 of a: an offset of 4, found from a frame in which they are equal.\n"
                 "b rolled back 1 time; the last run of each frame counts.\n"
                 "Frames 4 to 18 are compared, which both have.\n"
                 "Entities with Camera that only one run has are left out.\n"
                 "Entities are paired by values, since they have other ids now.\n"
                 "No entity or resource differs.\n");
        QCOMPARE(result.status, 0);
        QCOMPARE(diffOf({}, guest, {"--ignore", "Camera", "--offset", "4"}).status, 0);
        QCOMPARE(diffOf({}, guest, {"--ignore", "Camera", "--offset", "-4"}).status, 1);
        VERIFY_CONTAINS(diffOf({}, guest, {"--offset", "1.5"}).err, "whole number");
        VERIFY_CONTAINS(diffOf({}, guest, {"--frame-by", "Nothing"}).err, "cannot count frames by Nothing");
    }

    void theCommandGivesTheFirstDifferenceAndItsSpread()
    {
        const Plan guest{.frames = 15, .hasCamera = true, .rollbacks = {{8, 3}}, .hidesRollbacks = true, .bugAt = 10};
        const ProgramResult result = diffOf({}, guest, {"--ignore", "Camera", "--pair-by", "Unit.net", "--json"});
        QCOMPARE(result.status, 1);
        const QJsonDocument json = result.json();
        QCOMPARE(jsonText(json["diverged"]),
                 R"({"entity":"4","exact":true,"field":"Position.y","frame":10,"new":0.5,"old":0,"oldEntity":"3",)"
                 R"("recordedFrames":[10,13],"system":"Move"})");
        QCOMPARE(jsonText(json["reached"][1]),
                 R"({"entity":"5","exact":true,"field":"Unit.hp","frame":14,"recordedFrames":[14,17],"system":"Hit"})");
        QCOMPARE(jsonText(json["spread"][2]), R"({"entities":2,"fields":2,"frame":12})");
        QCOMPARE(json["compared"]["frameBy"], "Clock.now");
        QCOMPARE(json["compared"]["to"], 15);
        QCOMPARE(json["pairedBy"], "Unit.net");
        QVERIFY(json["meetsAgain"].isNull());

        QCOMPARE(diffOf({.frames = 15}, {.frames = 15, .bugAt = 10}).out,
                 "The runs first differ at frame 10, after Move.\n"
                 "  ~  #3  Position.y  0 -> 0.5\n"
                 "The difference reaches, in this order:\n"
                 "  Frame  By    Field       First on\n"
                 "  10     Move  Position.y  #3\n"
                 "  14     Hit   Unit.hp     #4\n"
                 "It is widest in frame 12: 2 fields of 2 entities. The runs do not meet again.\n"
                 "  Frame     10  11  13  15\n"
                 "  Entities  1   1   2   2\n"
                 "  Fields    1   1   2   2\n"
                 "At the end:\n"
                 "~  #3  Position.y  0 -> 0.5\n"
                 "~  #4  Unit.hp     97 -> 93\n");
    }

    void runsThatMeetAgainStillDiffer()
    {
        const ProgramResult result = diffOf({}, {.bugAt = 9, .mendAt = 11}, {"--json"});
        QCOMPARE(result.status, 1);
        QCOMPARE(result.json()["meetsAgain"], 11);
        QVERIFY(result.json()["changed"].toArray().isEmpty());
    }
};

ORRERY_SUITE(DivergenceTest)

} // namespace
} // namespace orrery::test

#include "DivergenceTest.moc"
