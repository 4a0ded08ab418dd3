#include "inspector/analysis/hints/FlowHints.h"

#include "inspector/sdk/ValueText.h"
#include "tests/analysis/FlowWorlds.h"
#include "tests/support/Clicks.h"
#include "tests/support/ComparedFiles.h"

#include <QDirIterator>

namespace orrery::test {
namespace {

class FlowHintsTest : public QObject {
    Q_OBJECT

    /// A line for each hint, and one for each piece of its evidence with the moment that it leads to.
    static QString hintsIn(const Timeline& timeline)
    {
        FlowHints finder(flow::catalog());
        finder.addLatestOf(timeline);
        QStringList lines;
        for (const Problem& hint : finder.findings().hints) {
            lines << toQt(kindName(hint.kind)) + ": " + toQt(hint.message);
            for (const Problem::Evidence& one : hint.evidence) {
                lines << QString("%1 %2: %3")
                             .arg(one.frame)
                             .arg(toQt(timeline.at(one.position)->cause.text()), toQt(one.text));
            }
        }
        return lines.join('\n');
    }

    static QString hintsOn(const QJsonArray& systems, int frames = 12)
    {
        flow::Run world(flow::worldOf(systems), frames);
        return failuresOf(world.registry) + hintsIn(world.timeline());
    }

    static QJsonObject setting() { return flow::script("Set", "A", "A", "A.v = frame"); }
    static QJsonObject zeroing() { return flow::script("Zero", "A", "A", "\nA.v = 0"); }
    static QJsonObject counting() { return flow::script("Count", "A", "A", "A.v = A.v + 1"); }
    static QJsonObject copying() { return flow::script("Copy", "A, B", "B", "B.v = A.v"); }

    ComparedFiles m_files;

private Q_SLOTS:
    void aWriteThatIsAlwaysOverwritten()
    {
        QCOMPARE(hintsOn({setting(), zeroing()}),
                 "overwritten-write: In frames 1 to 12, whatever Set wrote to A.v was overwritten by Zero before "
                 "anything read it.\n"
                 "1 Set: Set, line 1, sets A.v of one (#1) to 1.\n"
                 "1 Zero: Zero, line 2, sets A.v of one (#1) to 0, without reading it.");
        VERIFY_CONTAINS(hintsOn({flow::script("Both", "P", "P", "P.x, P.y = frame, frame"),
                                 flow::script("Half", "P", "P", "P.y = 0")}),
                        "whatever Both wrote to P.y was");
    }

    void aWriteThatIsEverReadOrKeptIsNotOverwritten()
    {
        QCOMPARE(hintsOn({setting(), zeroing()}, 2), "");
        QCOMPARE(hintsOn({zeroing(), counting()}), "");
        QCOMPARE(hintsOn({setting(), flow::script("Zero", "A, B", "A", "A.v = 0")}), "");
        QCOMPARE(hintsOn({setting(), flow::script("Zero", "A", "A", "if frame ~= 12 then A.v = 0 end")}), "");
        QCOMPARE(
            hintsOn({setting(), flow::script("Peek", "A, B", "B", "if frame == 11 then B.v = A.v end"), zeroing()}),
            "");
        QCOMPARE(hintsOn({setting(), flow::script("Test", "A where A.v > 99", "", "print(1)"), zeroing()}), "");
        QCOMPARE(hintsOn({setting(), flow::script("Ask", "P", "", "for e in world:query('A where A.v > 99') do end"),
                          zeroing()}),
                 "");
    }

    void compiledCodeMayHaveReadWhatItDeclaresOrAnythingIfItDoesNot()
    {
        const auto hintsWith = [](const auto& between) {
            flow::Run world(flow::worldOf({setting(), zeroing()}), 0);
            world.edit([&] {
                world.registry.addSystem("Between", between);
                world.registry.schedule().move("Between", 1);
            });
            world.run(12);
            return hintsIn(world.timeline());
        };
        QCOMPARE(hintsWith([](Registry&) {}), "");
        VERIFY_CONTAINS(hintsWith([](const Query<const Position>&) {}), "overwritten-write");
    }

    void aReadThatIsAlwaysAFrameLate()
    {
        QCOMPARE(
            hintsOn({copying(), counting()}),
            "late-read: In frames 1 to 12, Copy read A.v just before Count changed it (12 times), so it is always a "
            "frame behind. It could run after Count.\n"
            "1 Copy: Copy, line 1, reads A.v of one (#1): 1.\n"
            "1 Count: Count then sets A.v of one (#1) to 2.");
    }

    void feedbackAndFreshValuesAreNotLate()
    {
        QCOMPARE(hintsOn({counting(), copying()}), "");
        QCOMPARE(hintsOn({copying(), flow::script("Back", "A, B", "A", "A.v = B.v + 1")}), "");
        QCOMPARE(hintsOn({copying(), flow::script("On", "B, C", "C", "C.v = B.v"),
                          flow::script("Back", "A, C", "A", "A.v = C.v + 1")}),
                 "");
        QCOMPARE(hintsOn({flow::script("Pull", "A, P", "A", "for _, a in world:query('A, Mark') do A.v = a.v end"),
                          flow::script("Push", "A, Mark where @one.A.v > 0", "A", "A.v = A.v + 1")}),
                 "");
        // Feedback that has yet to happen.
        QCOMPARE(hintsOn({flow::script("Turn", "A, B", "B", "if A.v > 9999 then B.v = -B.v end"),
                          flow::script("Move", "A, B", "A", "A.v = A.v + B.v")}),
                 "");
        QCOMPARE(hintsOn({counting(), copying(), flow::script("Again", "A", "A", "A.v = A.v + 2")}), "");
        QCOMPARE(hintsOn({copying(), flow::script("Others", "A, Mark", "A", "A.v = A.v + 1")}), "");
        QCOMPARE(hintsOn({flow::script("X", "P, B", "B", "B.v = P.x"), flow::script("Y", "P", "P", "P.y = frame")}),
                 "");
        QCOMPARE(hintsOn({flow::script("KeepPrevious", "A, B", "B", "B.v = A.v"), counting()}), "");
    }

    void aDeclaredWriteThatTheCodeNeverMakes()
    {
        const QJsonObject greedy = flow::script("Greedy", "A, B", "A B", "B.v = A.v + frame");
        const QJsonObject reader = flow::script("Reader", "A, C", "C", "C.v = A.v");
        QCOMPARE(
            hintsOn({greedy, reader}),
            "unused-write: Greedy declares that it writes A, but its code never does, and changed none in frames 1 "
            "to 12. That keeps it from running beside Reader.\n"
            "1 Greedy: Greedy runs, and leaves A as it is.\n"
            "12 Greedy: Greedy runs, and leaves A as it is.");
        QCOMPARE(hintsOn({greedy}), "");
        QCOMPARE(hintsOn({greedy, flow::script("Reader", "A, B, C", "C", "C.v = A.v + B.v")}), "");
        QCOMPARE(hintsOn({greedy, flow::script("Link", "B", "R", "R.v = B.v"),
                          flow::script("Reader", "A, C", "C", "C.v = A.v + R.v")}),
                 "");
        for (const char* later : {"A.v = 1", "A.v, B.v = 1, 2", "local a = A; a.v = 1", "A['v'] = 1",
                                  "world:get(entity, 'A').v = 1", "row.A.v = 1"}) {
            const QString code = QString("if frame > 99 then %1 end").arg(later);
            QVERIFY2(hintsOn({flow::script("Patient", "A, B", "A B", code), reader}).isEmpty(), later);
        }
    }

    void compiledCodeMustHaveBeenBusyForLong()
    {
        const auto hintsAfter = [](int frames, int writesFrom) {
            Recorded world;
            world.registry.spawn(A(), B());
            world.registry.addSystem("Greedy", [writesFrom](const Query<A, B>& rows) {
                rows.each([writesFrom](A& a, B& b) { a.value += ++b.value > writesFrom ? 1 : 0; });
            });
            world.registry.addSystem("Reader", [](const Query<const A>&) {});
            world.start();
            world.run(frames);
            return hintsIn(world.timeline()).section('\n', 0, 0);
        };
        QCOMPARE(hintsAfter(300, 999),
                 "unused-write: Greedy declares that it writes A, but changed none in frames 1 to "
                 "300. If it only reads it, declaring so would let it run beside Reader.");
        QCOMPARE(hintsAfter(299, 999), "");
        QCOMPARE(hintsAfter(320, 315), "");
    }

    void aComponentThatComesAndGoesInEveryFrame()
    {
        const QJsonObject put = flow::script("Put", "P", "", "world:add(entity, 'Mark', {})");
        const QJsonObject take = flow::script("Take", "P", "", "world:remove(entity, 'Mark')");
        const QString message = "added-and-removed: In frames 1 to 12, Mark came and went on one entity in every frame "
                                "from frame 1 on. A field or an event would spare the changes of structure.\n";
        QCOMPARE(hintsOn({put, flow::syncPoint(), take}),
                 message + "1 Sync: Put adds Mark to one (#1).\n1 End of frame: Take removes Mark from one (#1).");
        QCOMPARE(hintsOn({put, take}), message + "1 End of frame: Put adds Mark to one (#1).\n"
                                                 "1 End of frame: Take removes Mark from one (#1).");
        VERIFY_CONTAINS(hintsOn({flow::script("Put", "P, Not(Mark)", "", "world:add(entity, 'Mark', {})"),
                                 flow::script("Take", "P, Mark", "", "world:remove(entity, 'Mark')")}),
                        "2 End of frame: Take removes Mark");
        QCOMPARE(hintsOn({put}), "");
        QCOMPARE(
            hintsOn({put, flow::script("Take", "P", "", "if frame % 3 == 0 then world:remove(entity, 'Mark') end")}),
            "");
        QCOMPARE(hintsOn({flow::script("Make", "P", "", "world:spawn{Mark = {}}"),
                          flow::script("End", "Mark, Not(Old)", "", "world:destroy(entity)")}),
                 "");
    }

    void onlyTheFramesOfThePresentSystemsCount()
    {
        flow::Run world(flow::worldOf({counting(), copying()}), 20);
        world.edit([&] { world.registry.schedule().move("Copy", 0); });
        world.run(11);
        VERIFY_CONTAINS(hintsIn(world.timeline()), "late-read: In frames 21 to 31,");
        world.edit([&] { world.registry.schedule().move("Copy", 1); });
        QCOMPARE(hintsIn(world.timeline()), "");
        VERIFY_CONTAINS(hintsOn({copying(), counting()}, 1300), "In frames 101 to 1300,");
    }

    void checkGivesThemWithTheirEvidence()
    {
        const QString path = m_files.write("late.json", flow::worldOf({copying(), counting()}));
        const QString recording = path + ".orrery";
        QCOMPARE(runOrrery({"run", path, "--frames", "15", "--record", recording}).status, 0);
        for (const QString& file : {path, recording}) {
            const ProgramResult result = runOrrery({"check", file, "--frames", "12", "--json"});
            QCOMPARE(result.status, 0);
            QCOMPARE(result.json()["problems"].toArray().size(), 1);
            const QJsonValue hint = result.json()["problems"][0];
            QCOMPARE(hint["kind"].toString() + ' ' + hint["level"].toString() + ' ' + hint["field"].toString() + ' ' +
                         hint["system"].toString(),
                     "late-read hint A.v Copy");
            VERIFY_CONTAINS(hint["message"].toString(), "frames 1 to 12");
            QCOMPARE(hint["evidence"][1],
                     (QJsonObject{{"frame", 1}, {"entity", "1"}, {"text", "Count then sets A.v of one (#1) to 2."}}));
            QCOMPARE(runOrrery({"check", file, "--frames", "12", "--ignore", "late-read"}).out, "No problems found.\n");
        }
        VERIFY_CONTAINS(runOrrery({"check", recording}).out,
                        "after Count.\n  frame 1: Copy, line 1, reads A.v of one (#1): 1.\n");
    }

    void whatFirstShowsLateIsFoundAndThreeFramesAreEnough()
    {
        const auto late = [](const QString& query, const QString& writes, const QString& code) {
            return flow::script("Late", query, writes, "if frame > 150 then " + code + " end");
        };
        const auto firstEvidence = [](const QJsonArray& systems) { return hintsOn(systems, 153).section('\n', 1, 1); };
        QCOMPARE(firstEvidence({late("A", "A", "A.v = frame"), zeroing()}),
                 "151 Late: Late, line 1, sets A.v of one (#1) to 151.");
        QCOMPARE(firstEvidence({flow::script("Late", "P", "P", "P.x = frame if frame > 150 then P.y = 1 end"),
                                flow::script("Half", "P", "P", "P.y = 0")}),
                 "151 Late: Late, line 1, sets P.y of one (#1) to 1.");
        QCOMPARE(firstEvidence({late("A, B", "B", "B.v = A.v"), counting()}),
                 "151 Late: Late, line 1, reads A.v of one (#1): 151.");
        QCOMPARE(firstEvidence({late("P", "", "world:add(entity, 'Mark', {}) world:remove(entity, 'Mark')")}),
                 "151 End of frame: Late adds Mark to one (#1).");
        VERIFY_CONTAINS(hintsOn({setting(), zeroing()}, 3), "overwritten-write: In frames 1 to 3,");
    }

    void aCopyThatIsComparedLaterIsNotLate()
    {
        const QJsonObject delta = flow::script("Delta", "A, B, C", "C", "C.v = A.v - B.v");
        QCOMPARE(hintsOn({copying(), counting(), delta}), "");
        VERIFY_CONTAINS(hintsOn({flow::script("Scale", "A, B", "B", "B.v = A.v * 2"), counting(), delta}), "late-read");
        VERIFY_CONTAINS(hintsOn({copying(), counting(), flow::script("Show", "B, C", "C", "C.v = B.v")}), "late-read");
    }

    void whatWasNotLookedAtIsSaid()
    {
        const QString path = m_files.write("short.json", flow::worldOf({setting(), zeroing()}));
        const QString tooFew = "Hints from the data flow need 3 frames in a row with the same systems.";
        QCOMPARE(runOrrery({"check", path, "--frames", "2"}).err, "orrery: note: " + tooFew + '\n');
        QCOMPARE(runOrrery({"check", path, "--frames", "2", "--json"}).json()["skipped"], tooFew);
        QVERIFY(runOrrery({"check", path, "--frames", "1000", "--json"}).json()["skipped"].isUndefined());
        QCOMPARE(runOrrery({"check", path}).out, "No problems found.\n");

        FlowHints finder(flow::catalog());
        finder.addLatestOf(flow::Run(flow::worldOf({counting()}), 1300).timeline());
        QCOMPARE(finder.findings().skipped, "Only frames 101 to 1300 were searched for hints.");

        const QString crowd = m_files.write(
            "crowd.json",
            flow::worldOf(
                {flow::script("Fill", "", "", "for i = 1, frame == 1 and 20001 or 0 do world:spawn{A = {}} end"),
                 setting(), zeroing()}));
        VERIFY_CONTAINS(runOrrery({"check", crowd, "--frames", "4"}).err, "Hints could not follow the code of Set.");
    }

    void aSystemThatHadRowsIsNotIdle()
    {
        const QByteArray text =
            flow::worldOf({flow::script("Put", "P", "", "if frame == 2 then world:add(entity, 'To', {}) end"),
                           flow::syncPoint(), flow::script("Take", "To", "", "world:remove(entity, 'To')"),
                           flow::script("Never", "P, Mark", "", "print(1)")});
        const QString path = m_files.write("idle.json", text);
        const QString recording = path + ".orrery";
        QCOMPARE(runOrrery({"run", path, "--frames", "30", "--record", recording}).status, 0);
        for (const QString& file : {path, recording}) {
            VERIFY_CONTAINS(runOrrery({"check", file, "--frames", "1"}).out, "Take matches nothing");
            const QString out = runOrrery({"check", file, "--frames", "30"}).out;
            VERIFY_CONTAINS(out, "Never matches nothing");
            VERIFY_CONTAINS(out, "No problems found; 1 hint.");
        }
        WindowDriver ui;
        ui.openText(text);
        ui.showTab("Problems");
        VERIFY_CONTAINS(ui.consoleBadge(), "2 hints");
        ui.stepFrames(2);
        VERIFY_CONTAINS(ui.consoleBadge(), "1 hint");
        VERIFY_CONTAINS(ui.label("problemsSkipped"), "need 3 frames");
    }

    void aRecordingsScriptsRunOnlyWhenAsked()
    {
        WindowDriver ui;
        const QString recording = ui.scratchFile("shields.orrery");
        QCOMPARE(runOrrery({"run", exampleFile("shields"), "--frames", "20", "--record", recording}).status, 0);
        for (int opening = 0; opening < 2; ++opening) {
            ui.open(recording);
            ui.showTab("Problems");
            QCOMPARE(ui.consoleBadge(), "Console");
            VERIFY_CONTAINS(ui.label("problemsSkipped"), "scripts to run again");
            ui.clickAction("Run Its Scripts for Hints");
            VERIFY_CONTAINS(ui.consoleBadge(), "1 hint");
            VERIFY_CONTAINS(errorOf([&] { ui.clickAction("Run Its Scripts for Hints"); }), "Run Its Scripts");
        }
    }

    void theExamplesRaiseNoFalseOne()
    {
        QStringList wrong;
        for (QDirIterator files(ORRERY_SOURCE_DIR "/resources", {"*.world.json"}, QDir::Files,
                                QDirIterator::Subdirectories);
             files.hasNext();) {
            const QString path = files.next();
            const bool isAboutOrder = path == exampleFile("shields") || path.endsWith("05-order/start.world.json");
            const bool isLarge = path == exampleFile("swarm") || path == exampleFile("boids");
            Registry registry;
            load(registry, contentsOf(path).toStdString(), flow::catalog().host({}));
            Recorder recorder(registry);
            FlowHints finder(flow::catalog());
            std::set<QString> found;
            for (int frame = 1; frame <= (isLarge ? 12 : 600); ++frame) {
                registry.schedule().runFrame();
                for (const MomentPtr& moment : recorder.take())
                    finder.add(moment);
                for (const Problem& hint : finder.findings().hints)
                    found.insert(toQt(kindName(hint.kind)) + ' ' + toQt(hint.system));
            }
            std::ignore = registry.schedule().takeFailures();
            const QString all = QStringList(found.begin(), found.end()).join(", ");
            if (all != (isAboutOrder ? "late-read Follow" : ""))
                wrong << path + ": " + all;
        }
        QCOMPARE(wrong.join('\n'), "");
    }

    void theWindowListsThemAndTheirEvidenceLeadsToItsMoment()
    {
        WindowDriver ui;
        ui.open(exampleFile("shields"));
        ui.stepFrames(12);
        VERIFY_CONTAINS(ui.consoleBadge(), "1 hint");
        const QStringList hint{"Reads that are a frame late*", "Follow: Position"};
        VERIFY_CONTAINS(ui.text("problems", hint, 2), "In frames 1 to 12, Follow read Position just before Fly");
        QCOMPARE(ui.text("problems", hint + QStringList{"Frame 1"}, 2),
                 "Follow, line 2, reads Position.x of scout (#1): 120.");
        ui.click("problems", hint + QStringList{"Frame 1"});
        QCOMPARE(ui.selection(), "1");
        QCOMPARE(ui.debugger().moment().recorded()->cause.system, "Follow");
        QCOMPARE(ui.world().schedule().frame, 1U);
        ui.chooseFromContextMenu("problems", hint, "Does Order Matter?");
        Clicks(ui).button("Swap Them");
        QVERIFY(!ui.consoleBadge().contains("hint"));
    }
};

ORRERY_SUITE(FlowHintsTest)

} // namespace
} // namespace orrery::test

#include "FlowHintsTest.moc"
