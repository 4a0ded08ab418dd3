#include "inspector/analysis/story/StoryRuns.h"

#include "inspector/sdk/ValueText.h"
#include "tests/support/Clicks.h"
#include "tests/support/Program.h"
#include "tests/support/Recorded.h"

#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace orrery::test {
namespace {

class StoryTest : public QObject {
    Q_OBJECT

    static QString foldedText(const Timeline& timeline, Entity entity)
    {
        const Story story = storyOf(timeline, entity);
        QStringList lines;
        for (const StoryRun& run : foldStory(story)) {
            const StoryEvent& first = story.events[run.front()];
            lines << QString("%1 %2: %3")
                         .arg(storyFramesText(first, story.events[run.back()]), toQt(first.author.text()),
                              storyEventText(first, run.size()));
        }
        return lines.join('\n');
    }

    static QString eventsOf(const ProgramResult& result, const QString& leftOut = "changed")
    {
        QStringList lines;
        for (const QJsonValue event : result.json()["events"].toArray()) {
            if (event["kind"] != leftOut) {
                lines << QString("%1 %2 %3 %4")
                             .arg(event["frame"].toInt())
                             .arg(event["system"].toString(), event["kind"].toString(), event["field"].toString())
                             .trimmed();
            }
        }
        return lines.join('\n');
    }

    static void playHarbour(WindowDriver& ui)
    {
        ui.open(exampleFile("harbour"));
        ui.stepFrames(160);
    }

private Q_SLOTS:
    void runsFoldWhileTheyInterleaveAndEndAtAnotherWriter()
    {
        Recorded world;
        const Entity hero = world.registry.spawn(A(), B(), Position());
        const auto frame = [&world] { return world.registry.schedule().state().frame; };
        world.registry.addSystem("Up", countUp);
        world.registry.addSystem("Double", [](const Query<A>& rows) { rows.each([](A& a) { a.value *= 2; }); });
        world.registry.addSystem(
            "Hit", [&](const Query<B>& rows) { rows.each([&](B& b) { b.value -= frame() % 3 == 0 ? 1 : 0; }); });
        world.registry.addSystem(
            "Heal", [&](const Query<B>& rows) { rows.each([&](B& b) { b.value += frame() % 7 == 0 ? 5 : 0; }); });
        world.start();
        world.run(12);
        QCOMPARE(foldedText(world.timeline(), hero), "1 to 12 Up: changed A.value, 12 times\n"
                                                     "1 to 12 Double: changed A.value, 12 times\n"
                                                     "3 to 6 Hit: changed B.value, 2 times\n"
                                                     "7 Heal: changed B.value\n"
                                                     "9 to 12 Hit: changed B.value, 2 times");
        world.run(18);
        QCOMPARE(foldedText(world.timeline(), hero).section('\n', 2), "3 to 27 Hit: changed B.value, 9 times\n"
                                                                      "7 to 28 Heal: changed B.value, 4 times\n"
                                                                      "30 Hit: changed B.value");
    }

    void foldedRowsEndInTheTrueState()
    {
        Recorded world;
        const Entity hero = world.registry.spawn(A());
        world.registry.addSystem("Flip", [hero](Commands commands) {
            commands.add(hero, B{1});
            commands.remove<B>(hero);
            commands.add(hero, B{2});
        });
        world.start();
        world.run();
        QCOMPARE(foldedText(world.timeline(), hero),
                 "1 Flip (queued): added B\n1 Flip (queued): removed B\n1 Flip (queued): added B");
    }

    void oneThatLivedWithinAQueueHasItsDestroyer()
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath("brief.json");
        QFile file(path);
        QVERIFY(file.open(QIODevice::WriteOnly));
        file.write(R"j({"orrery": 1, "plugins": ["lua"], "components": [{"name": "A"}], "entities": [],
                        "systems": [{"name": "P", "lua": "world:destroy(world:spawn{A = {}})"}]})j");
        file.close();
        QCOMPARE(runOrrery({"why", path, "1", "A", "--frames", "1"}).out,
                 "#1 does not match: it was destroyed in frame 1 by P (queued), in the same queue that spawned it.\n");
        QCOMPARE(runOrrery({"why", path, "1", "A", "--frames", "1", "--json"}).json()["destroyed"]["system"], "P");
    }

    void aMergeThatNamesNobodyHasCandidates()
    {
        Recorded world;
        const Entity orc = world.registry.spawn(A());
        const Entity axe = world.registry.spawn(Parent{orc});
        world.registry.addSystem("Before", [](const Query<const A>&) {});
        world.registry.schedule().addSync("First");
        world.registry.addSystem("Other", [](const Query<const B>&) {});
        world.registry.addSystem("Reap", [orc](const Query<const A>&, Commands commands) { commands.destroy(orc); });
        world.registry.schedule().addSync("Merge");
        world.start();
        world.run();
        for (const Entity entity : {orc, axe}) {
            Death death = storyOf(world.timeline(), entity).deaths.at(0);
            QVERIFY(death.candidates().empty());
            // As a game's, which has no credits.
            const auto merge = std::make_shared<RecordedMoment>(*death.moment);
            merge->credits.reset();
            death.moment = merge;
            QCOMPARE(death.candidates(), std::vector<std::string>{"Reap"});
        }
    }

    void theSearchOffersOneThatHasDied()
    {
        WindowDriver ui;
        playHarbour(ui);
        auto& search = ui.find<QLineEdit>("entitySearch");
        for (const char* text : {"SILK", "#6"}) {
            search.setText(text);
            ui.settle();
            QCOMPARE(ui.find<QPushButton>("entityFromPast").text(), "silk (#6), died in frame 112");
        }
        QTest::keyClick(&search, Qt::Key_Return);
        ui.settle();
        QCOMPARE(ui.selection(), "6");
        QCOMPARE(ui.world().schedule().frame, 112U);
        VERIFY_CONTAINS(Clicks(ui).inSight<QLabel>("storyTitle").text(), "silk (#6), destroyed in frame 112 by Scrap");
        for (const char* text : {"Anna", "nobody"}) {
            search.setText(text);
            ui.settle();
            QVERIFY(ui.all<QWidget>("entityFromPast").isEmpty());
        }
    }

    void aCascadeIsToldBothWaysAndARestoreBringsBack()
    {
        Recorded world;
        const Entity ship = world.registry.spawn(Name{"ship"});
        const Entity turret = world.registry.spawn(Parent{ship});
        const Entity barrel = world.registry.spawn(Parent{turret});
        world.registry.spawn(Parent{ship});
        world.start();
        const SnapshotPtr before = world.registry.capture();
        world.edit([&] { world.registry.destroy(ship); });
        const auto deathNow = [&](Entity entity) { return storyOf(world.timeline(), entity).deaths.at(0); };
        QCOMPARE(ids(deathNow(ship).takenAlong()), "2,3,4");
        QCOMPARE(ids(deathNow(turret).takenAlong()), "3");
        QCOMPARE(deathNow(barrel).text(), "destroyed in frame 0 by user, with its ancestor ship (#1)");
        world.registry.restore(*before);
        world.collect();
        QCOMPARE(foldedText(world.timeline(), turret), "0 user: destroyed\n0 restore: spawned, 2 times");
    }

    void aCommandBehindTheDestroyIsDroppedAndOneBeforeItIsNot()
    {
        Recorded world;
        const Entity orc = world.registry.spawn(A());
        world.registry.addSystem("Early", [orc](Commands commands) { commands.add(orc, B{1}); });
        world.registry.addSystem("Reap", [orc](Commands commands) { commands.destroy(orc); });
        world.registry.addSystem("Late", [orc](Commands commands) { commands.add(orc, C()); });
        world.start();
        world.run();
        QCOMPARE(foldedText(world.timeline(), orc),
                 "1 Early (queued): added B\n1 Reap (queued): destroyed\n1 Late (queued): dropped: add C");
    }

    void aGapNamesNoSystem()
    {
        Recorded world;
        const Entity hero = world.registry.spawn(A());
        world.registry.addSystem("Up", countUp);
        world.start();
        world.run(5);
        world.edit([&] { world.registry.destroy(hero); });
        const Timeline thinned({world.timeline()[0], world.timeline()[3], world.timeline().back()});
        QCOMPARE(foldedText(thinned, hero), "0 to 3 unknown: changed A.value\n3 to 5 unknown: destroyed");
        QCOMPARE(storyOf(thinned, hero).deaths.at(0).text(), "destroyed in frame 3 to 5, where moments are missing");
    }

    void theSubcommandTellsOfTheDeadByNameOrId()
    {
        const QTemporaryDir folder;
        const QString recording = folder.filePath("harbour.orrery");
        QCOMPARE(runOrrery({"run", exampleFile("harbour"), "--frames", "160", "--record", recording}).status, 0);
        const ProgramResult told = runOrrery({"story", exampleFile("harbour"), "silk", "--frames", "160", "--json"});
        QCOMPARE(told.status, 0);
        QCOMPARE(eventsOf(told), "24 PickUp added Parent\n24 PickUp removed Waiting\n24 PickUp added Towed\n"
                                 "96 Tow removed Towed\n96 Tow added Delivered\n112 Scrap destroyed\n"
                                 "150 Unload dropped Delivered");
        const QJsonArray events = told.json()["events"].toArray();
        QCOMPARE(events.size(), 7 + 72);
        QCOMPARE(events[3], QJsonDocument::fromJson(R"({"frame": 25, "system": "Tow", "kind": "changed",
                                                        "field": "Position.x", "old": -180, "new": -175})")
                                .object());
        QCOMPARE(events[77].toObject()["cascade"].toVariant().toString(), "2");
        QCOMPARE(runOrrery({"story", recording, "silk", "--json"}).out, told.out);
        QCOMPARE(runOrrery({"story", recording, "#6", "--json"}).out, told.out);
        QCOMPARE(eventsOf(runOrrery({"story", recording, "6", "--frames", "23", "--json"})), "");

        const QString text = runOrrery({"story", recording, "Bruno"}).out.simplified();
        VERIFY_CONTAINS(text, "1 to 112 Burn changed Fuel.litres, 112 times 112 0");
        VERIFY_CONTAINS(text, "Bruno (#2) was destroyed in frame 112 by Scrap (queued). It took with it: silk (#6).");
        const ProgramResult typo = runOrrery({"story", recording, "sillk"});
        QCOMPARE(typo.status, 2);
        VERIFY_CONTAINS(typo.err, "sillk");
    }

    void whyOfADeadEntityLeadsToItsDeath()
    {
        const QTemporaryDir folder;
        const QString recording = folder.filePath("harbour.orrery");
        const QString saved = folder.filePath("late.world.json");
        QCOMPARE(runOrrery({"run", exampleFile("harbour"), "--frames", "120", "--record", recording, "--save", saved})
                     .status,
                 0);
        for (const QString& file : {exampleFile("harbour"), recording}) {
            const ProgramResult text = runOrrery({"why", file, "silk", "Crate", "--frames", "120"});
            QCOMPARE(text.status, 1);
            QCOMPARE(text.out, "silk (#6) does not match: it was destroyed in frame 112 by Scrap (queued), with its "
                               "ancestor Bruno (#2).\n");
            QCOMPARE(text.err, "");
            const ProgramResult json = runOrrery({"why", file, "2", "--system", "Sail", "--frames", "120", "--json"});
            QCOMPARE(json.status, 1);
            QCOMPARE(json.json()["matches"], false);
            QCOMPARE(json.json()["destroyed"]["frame"], 112);
            QCOMPARE(json.json()["destroyed"]["system"], "Scrap");
            QCOMPARE(json.json()["destroyed"]["took"].toArray().size(), 1);
            const ProgramResult never = runOrrery({"why", file, "99", "Crate", "--frames", "120"});
            QCOMPARE(never.status, 2);
            VERIFY_CONTAINS(never.err, "no entity, living or dead, has the id or name \"99\"");
        }
        QCOMPARE(runOrrery({"why", saved, "6", "Crate"}).out,
                 "#6 does not match: it was destroyed before this history begins.\n");
        QCOMPARE(eventsOf(runOrrery({"story", saved, "6", "--frames", "40", "--json"})),
                 "150 Unload dropped Delivered");
    }

    void theHarbourIsSolvedByClicksAlone()
    {
        WindowDriver ui;
        playHarbour(ui);
        Clicks clicks(ui);
        clicks.row("entityTree", {"crane 2*"});
        QCOMPARE(clicks.cell("componentTree", {"Crane", "crate"}, 1), "#6 (dead)");
        clicks.row("componentTree", {"Crane", "crate"}, 4);
        QCOMPARE(ui.selection(), "6");
        QCOMPARE(ui.world().schedule().frame, 112U);
        QCOMPARE(ui.label("storyTitle"),
                 "silk (#6), destroyed in frame 112 by Scrap (queued), with its ancestor Bruno (#2)");
        QCOMPARE(ui.rowText("story", {"dropped: remove Delivered"}),
                 "dropped: remove Delivered | 150 | Unload (queued) | – | –");
        // It was given a parent, which nothing took away again.
        QCOMPARE(clicks.cell("story", {"added Parent"}, 2), "PickUp (queued)");
        VERIFY_CONTAINS(errorOf([&] { std::ignore = ui.cell("story", {"removed Parent"}); }), "has no row");
        clicks.row("story", {"destroyed", "taken along by Bruno (#2)"});
        QCOMPARE(ui.selection(), "2");
        QCOMPARE(clicks.cell("story", {"destroyed", "took silk (#6) along"}, 0), "took silk (#6) along");
        QCOMPARE(ui.rowText("story", {"changed Fuel*"}), "changed Fuel.litres, 112 times | 1 to 112 | Burn | 112 | 0");
        QCOMPARE(clicks.count(), 3);

        ui.click("story", {"changed Fuel*", "changed Fuel.litres"});
        QCOMPARE(ui.debugger().moment().recorded()->cause.system, "Burn");
        QCOMPARE(ui.world().schedule().frame, 1U);
    }

    void whateverShowsADeadEntityLeadsToItsDeath()
    {
        WindowDriver ui;
        playHarbour(ui);
        const auto isAtDeath = [&ui] {
            const bool isThere = ui.selection() == "6" && ui.world().schedule().frame == 112 &&
                                 !ui.world().isAlive({6}) && !ui.all<QWidget>("story").isEmpty();
            ui.press(Qt::Key_End, Qt::AltModifier);
            ui.showTab("Problems");
            return isThere;
        };
        ui.click("problems", {"Dangling references*", "crane 2*"});
        QVERIFY(isAtDeath());
        ui.click("explanation", {"It was destroyed in frame 112 by Scrap*"});
        QVERIFY(isAtDeath());
        QCOMPARE(ui.label("deathNote"),
                 "silk (#6) was destroyed in frame 112 by Scrap (queued), with its ancestor Bruno (#2).");
        Clicks(ui).button("goToDeath");
        QVERIFY(isAtDeath());
        Clicks(ui).button("goToLastValues");
        QCOMPARE(ui.text("componentTree", {"Position", "x"}, 1), "180");
        QVERIFY(ui.all<QWidget>("deathNote").isEmpty());

        Clicks(ui).button("showStory");
        VERIFY_CONTAINS(Clicks(ui).cell("story", {"destroyed"}, 2), "Scrap");
        ui.showTab("Problems");
        ui.click("entityTree", {"Anna*"});
        ui.chooseFromContextMenu("entityTree", {"Anna*"}, "Story");
        QCOMPARE(Clicks(ui).inSight<QLabel>("storyTitle").text(), "Anna (#1), there from the start");
    }
};

ORRERY_SUITE(StoryTest)

} // namespace
} // namespace orrery::test

#include "StoryTest.moc"
