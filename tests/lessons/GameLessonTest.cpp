#include "tests/support/Learner.h"
#include "tests/support/Program.h"

namespace orrery::test {
namespace {

/// The project, built as its sentences say but with code of the test's own, and then played.
class GameLessonTest : public QObject {
    Q_OBJECT

    static double resource(const Learner& ui, std::string_view field)
    {
        return Subject::named(ui.world().schema(), {}, field).in(ui.world()).read().toDouble().value_or(qQNaN());
    }

    static std::size_t count(const Learner& ui, std::string_view query)
    {
        return selectRows(ui.world(), compileQuery(ui.world(), query).filter).count();
    }

    static ViewportPanel& viewport(const Learner& ui) { return ui.inSight<ViewportPanel>("viewport"); }

    static void play(const Learner& ui)
    {
        ui.press(Qt::Key_F5);
        if (!QTest::qWaitFor([&ui] { return ui.debugger().status().playing && viewport(ui).hasFocus(); }, 60'000))
            throw Error("the game never got the keys");
    }

    static void beginType(const Learner& ui, const QString& kind, const QString& name, const QStringList& fields = {})
    {
        ui.chooseFromMenuBar({"Define", "New " + kind + " Type…"});
        ui.type(name);
        for (const QString& field : fields) {
            ui.clickAction("Add Field");
            ui.type(field);
            ui.press(Qt::Key_Return);
        }
    }

    static void makeType(const Learner& ui, const QString& kind, const QString& name, const QStringList& fields = {})
    {
        beginType(ui, kind, name, fields);
        ui.confirm("Create");
    }

    static void apply(const Learner& ui, const QString& body)
    {
        ui.writeBody(body);
        ui.clickAction("Apply");
    }

    static void makeSystem(const Learner& ui, const QString& name, const QString& query, const QString& writes,
                           const QString& body)
    {
        ui.chooseFromMenuBar({"Define", "New System…"});
        ui.type(name);
        ui.press(Qt::Key_Return);
        ui.typeLine("scriptQuery", query);
        ui.typeLine("scriptWrites", writes);
        apply(ui, body);
    }

    static QString forEachTouchingRock(const QString& then)
    {
        return R"(local q = "Position, Body, Rock" for rock, at, body in world:query(q) do )"
               "if ((at.x - Position.x)^2 + (at.y - Position.y)^2)^0.5 < body.radius + Body.radius then " +
               then + " end end";
    }

    static void theShipAppears(const Learner& ui)
    {
        VERIFY_CONTAINS(ui.check(), "Add Keys and Pointer");
        ui.reads("Choose Define > Add Keys and Pointer.");
        ui.chooseFromMenuBar({"Define", "Add Keys and Pointer"});
        ui.reads("In the Selection, click the arrow beside Input.");
        ui.clickArrowBefore("resourceTree", {"Input"});
        ui.reads("Press F5 to play. The Viewport says that the game has the keys.");
        play(ui);
        VERIFY_CONTAINS(ui.seesLabel("gameInput"), "The game has the keys");
        ui.reads("Hold the left arrow key, and watch left.");
        QTest::keyPress(&viewport(ui), Qt::Key_Left);
        EVENTUALLY(ui.seesValue({"Input", "left"}, "resourceTree") == "true");
        ui.reads("Press F5 to pause, and then Check.");
        ui.watchAndPause(0);
        QTest::keyRelease(&viewport(ui), Qt::Key_Left);
        ui.passAndGoOn();

        VERIFY_CONTAINS(ui.check(), "No system draws a box");
        ui.reads("Choose Define > New System…, type Arena, and press Return. In the big box of Script, write the code "
                 "below. Press Apply, and then F10 to run one frame. draw.box({0, 0}, {400, 300})");
        makeSystem(ui, "Arena", "", "", "draw.box({0, 0}, {400, 300})");
        ui.press(Qt::Key_F10);
        for (const double side : {-1, 1})
            QVERIFY(
                viewport(ui).rect().contains(viewport(ui).camera().toScreen({200 * side, 150 * side, 0}).toPoint()));
        ui.passAndGoOn();

        ui.reads("Choose Define > New Component Type…, and type Velocity. Press Add Field, type x and press Return. "
                 "Its type, f32, is a number with a fraction. Add y in the same way, and press Create.");
        makeType(ui, "Component", "Velocity", {"x", "y"});
        VERIFY_CONTAINS(ui.check(), "Body needs one field");
        ui.reads("Then make Body, with the one field radius, and Ship, with no fields.");
        makeType(ui, "Component", "Body", {"radius"});
        makeType(ui, "Component", "Ship");
        ui.passAndGoOn();

        const QString guard = R"(for e in world:query("Ship") do return )";
        const QString spawn = R"(world:spawn{ Name = "ship", Ship = {}, Position = {}, Velocity = {}, )"
                              "Body = {radius = 10}}";
        ui.reads("Choose Define > New System… and name it Launch. Write this in Script: " + guard +
                 "-- There is one. end " + spawn);
        makeSystem(ui, "Launch", "", "", spawn);
        VERIFY_CONTAINS(ui.check(), "has 5 ships");
        ui.reads("Press Apply, and then F10.");
        apply(ui, guard + "end " + spawn);
        ui.press(Qt::Key_F10);
        QVERIFY(ui.seesInViewport("ship"));
        ui.passAndGoOn();
    }

    static void theShipFlies(const Learner& ui)
    {
        const QString sideways = "local x, y = 0, 0 if Input.left then x = -160 end if Input.right then x = 160 end ";
        const QString store = "Velocity.x, Velocity.y = x, y";
        ui.reads("Make a system Steer. In Script, type Ship, Velocity as its Query, and Velocity under Writes. "
                 "This body does half of the job: " +
                 sideways + store);
        makeSystem(ui, "Steer", "Ship, Velocity", "Velocity", sideways + store);
        VERIFY_CONTAINS(ui.check(), "With up held, the ship's Velocity.y is 0");
        ui.reads("Write it, with two more lines for Input.up and Input.down, and press Apply.");
        apply(ui, sideways + "if Input.up then y = -90 elseif Input.down then y = 90 end " + store);
        ui.passAndGoOn();

        ui.reads("Make a system Move in Script, for everything that has a Position and a Velocity");
        makeSystem(ui, "Move", "Position, Velocity", "Position", "Position.x = Position.x + Velocity.x");
        VERIFY_CONTAINS(ui.check(), "multiply by dt");
        apply(ui, "Position.x = Position.x + Velocity.x * dt Position.y = Position.y + Velocity.y * dt");
        ui.reads("Then press F5, and fly around the Viewport with the arrow keys. F5 pauses again. If a script fails, "
                 "play stops and the error shows under its code.");
        play(ui);
        QTest::keyPress(&viewport(ui), Qt::Key_Right);
        EVENTUALLY(ui.number("ship", "Position.x") > 20);
        QTest::keyRelease(&viewport(ui), Qt::Key_Right);
        ui.watchAndPause(1);
        ui.passAndGoOn();

        VERIFY_CONTAINS(ui.check(), "the ship gets out");
        ui.reads("Make a system Fence in Script that keeps it in the arena");
        ui.reads("You could also let the ship come back in on the other side.");
        makeSystem(ui, "Fence", "Ship, Position", "Position",
                   "Position.x = (Position.x + 200) % 400 - 200 Position.y = (Position.y + 150) % 300 - 150");
        ui.reads("Press Restart in the toolbar whenever you want a fresh game.");
        ui.clickAction("Restart");
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.number("ship", "Position.x"), 0);
        ui.passAndGoOn();
    }

    static void bulletsAndRocksFly(const Learner& ui)
    {
        const QString shoot = " then local a = math.atan(Input.pointer.y - Position.y, Input.pointer.x - Position.x) "
                              "world:spawn{Bullet = {}, Position = Position, Body = {radius = 3}, "
                              "Velocity = {x = 350 * math.cos(a), y = 350 * math.sin(a)}} end";
        ui.reads("Make a component Bullet with no fields, and a system Shoot in Script. At a click in the Viewport");
        makeType(ui, "Component", "Bullet");
        makeSystem(ui, "Shoot", "Ship, Position", "", "if Input.mouse" + shoot);
        VERIFY_CONTAINS(ui.check(), "gives 5 bullets");
        apply(ui, "if Input.pressed.mouse or Input.pressed.space" + shoot);
        play(ui);
        ui.click(viewport(ui), viewport(ui).camera().toScreen({-100, 0, 0}).toPoint());
        EVENTUALLY(count(ui, "Bullet, Velocity where Velocity.x < -340") == 1);
        ui.watchAndPause(1);
        ui.passAndGoOn();

        ui.reads("Make a component Rock with no fields, and a system Rain in Script, with no query.");
        makeType(ui, "Component", "Rock");
        makeSystem(ui, "Rain", "", "",
                   "if frame % 30 == 0 then world:spawn{Rock = {}, Position = {x = random(-200, 200), y = -150}, "
                   "Body = {radius = 18}, Velocity = {y = 80}} end");
        ui.reads("Play it in the Viewport, and watch the count at the top of Entities.");
        play(ui);
        ui.watchAndPause(31);
        QVERIFY(count(ui, "Rock") != 0);
        ui.passAndGoOn();

        VERIFY_CONTAINS(ui.check(), "4 stay");
        ui.reads("Make a system Tidy in Script that destroys whatever is more than 20 outside the arena");
        makeSystem(ui, "Tidy", "Position, Not(Ship) where abs(Position.x) > 220 or abs(Position.y) > 220", "",
                   "world:destroy(entity)");
        VERIFY_CONTAINS(ui.check(), "2 stay");
        ui.typeLine("scriptQuery", "Position, Not(Ship) where abs(Position.x) > 200 or abs(Position.y) > 150");
        apply(ui, "world:destroy(entity)");
        VERIFY_CONTAINS(ui.check(), "up to 20 outside it");
        ui.typeLine("scriptQuery", "Position, Not(Ship) where abs(Position.x) > 220 or abs(Position.y) > 170");
        apply(ui, "world:destroy(entity)");
        ui.passAndGoOn();

        ui.reads("Choose Define > New Event Type… and make Hit, with no fields. Then make two systems in Script");
        makeType(ui, "Event", "Hit");
        makeSystem(ui, "Collide", "Bullet, Position, Body", "Hit",
                   forEachTouchingRock(R"(world:raise(rock, "Hit", {}) world:destroy(entity))"));
        VERIFY_CONTAINS(ui.check(), "the rock stays");
        makeSystem(ui, "Shatter", "", "", R"(for rock in world:events("Hit") do world:destroy(rock) end)");
        ui.reads("Try it in the Viewport.");
        play(ui);
        ui.watchAndPause(1);
        ui.passAndGoOn();
    }

    static void itBecomesAGame(const Learner& ui)
    {
        ui.reads("Choose Define > New Resource Type… and make Game, with two fields of the type i32: score, and lives "
                 "with a default of 3. Double-click a field's type or default to change it.");
        beginType(ui, "Resource", "Game", {"score", "lives"});
        ui.edit("fields", {"score"}, 1, "i32");
        ui.edit("fields", {"lives"}, 1, "i32");
        ui.edit("fields", {"lives"}, 2, "3");
        ui.confirm("Create");
        ui.reads("Then make two systems in Script, both without a query.");
        makeSystem(ui, "Reward", "", "Game", R"(for e in world:events("Hit") do Game.score = Game.score + 10 end)");
        VERIFY_CONTAINS(ui.check(), "No text shows the score");
        makeSystem(ui, "Hud", "", "", R"(draw.text({-195, -125}, Game.score .. " / " .. Game.lives))");
        ui.passAndGoOn();

        ui.reads("Make a system Crash in Script.");
        makeSystem(ui, "Crash", "Ship, Position, Body", "Game", forEachTouchingRock("Game.lives = Game.lives - 1"));
        VERIFY_CONTAINS(ui.check(), "of 3 lives -2 are left");
        apply(ui, forEachTouchingRock("Game.lives = Game.lives - 1 world:destroy(rock) return"));
        ui.passAndGoOn();

        ui.reads("Change Shoot and Crash, by choosing them at the top of Script. Make a system Again for the rest. "
                 "Then play a few rounds");
        for (const char* system : {"Shoot", "Crash"}) {
            ui.chooseFrom("scriptSystem", system);
            ui.typeLine("scriptQuery", "Ship, Position, Body where Game.lives > 0");
            ui.clickAction("Apply");
        }
        VERIFY_CONTAINS(ui.check(), "no text says \"Game over\"");
        makeSystem(ui, "Again", "", "Game",
                   R"(if Game.lives > 0 then return end draw.text({0, 0}, "GAME OVER") if Input.pressed.enter then )"
                   R"(Game.lives = 3 Game.score = 0 for e in world:query("Rock") do world:destroy(e) end end)");
        ui.passAndGoOn();
    }

    static void clickTimelineBeforeDeath(const Learner& ui)
    {
        QWidget& chart = *ui.inSight<QAbstractScrollArea>("frameChart").viewport();
        for (int x = chart.width() - 20; x > 0 && resource(ui, "Game.lives") == 0; x -= 40)
            ui.click(chart, {x, chart.height() / 2});
    }

    static void playUpTo(const Learner& ui, std::uint64_t frame)
    {
        play(ui);
        ui.watchAndPause(frame - std::min(frame, ui.world().schedule().frame));
        const Timeline& timeline = ui.debugger().moment().timeline;
        ui.debugger().submit(request::Seek{timeline.positionAt(timeline.indexAtFrame(frame))});
        ui.settle();
    }

    static void thePastIsChanged(const Learner& ui)
    {
        ui.reads("Press Restart and F5, and play in the Viewport. Shoot a rock or two, lose all your lives, and pause "
                 "with F5.");
        ui.clickAction("Restart");
        // By steps, so that the game goes the same way on any machine.
        ViewportPanel& view = viewport(ui);
        view.setFocus();
        ui.press(Qt::Key_F10);
        const double zoom = view.camera().zoom;
        QTest::keyPress(&view, Qt::Key_Left);
        for (int shot = 0; shot < 200 && resource(ui, "Game.lives") > 0; ++shot) {
            if (resource(ui, "Game.score") < 20) {
                QTest::mouseMove(&view, view.camera().toScreen({0, -140, 0}).toPoint());
                ui.press(Qt::Key_Space);
            }
            ui.stepFrames(resource(ui, "Game.score") < 20 ? 20 : 100);
        }
        QTest::keyRelease(&view, Qt::Key_Left);
        QCOMPARE(view.camera().zoom, zoom);
        QCOMPARE(resource(ui, "Game.lives"), 0);
        const double score = resource(ui, "Game.score");
        QVERIFY(score >= 20);
        const QString death = ui.bytes();
        const std::uint64_t last = ui.world().schedule().frame;
        VERIFY_CONTAINS(ui.check(), "should leave that life");

        ui.reads("Click in the timeline, at a frame where you still had a life. Press F5, and keep your hands off: "
                 "your keys were recorded, so you die just as before. Pause again.");
        clickTimelineBeforeDeath(ui);
        VERIFY_CONTAINS(ui.seesLabel("gameInput"), "replays the recorded input");
        playUpTo(ui, last);
        QCOMPARE(ui.bytes(), death);

        ui.reads("Now change Crash in Script.");
        ui.chooseFrom("scriptSystem", "Crash");
        ui.reads("Press Apply, click in the timeline before your death again, and press F5.");
        apply(ui, forEachTouchingRock("if Game.lives == 1 and Game.score >= 10 then Game.score = Game.score - 10 else "
                                      "Game.lives = Game.lives - 1 end world:destroy(rock) return"));
        clickTimelineBeforeDeath(ui);
        playUpTo(ui, last);
        QCOMPARE(resource(ui, "Game.lives"), 1);
        QCOMPARE(resource(ui, "Game.score"), score - 10);
        ui.passAndGoOn();
    }

private Q_SLOTS:
    void theGameIsBuiltPlayedAndReplayed()
    {
        const Learner ui("13-game");
        for (const auto part : {theShipAppears, theShipFlies, bulletsAndRocksFly, itBecomesAGame, thePastIsChanged}) {
            part(ui);
            if (QTest::currentTestFailed())
                return;
        }
        ui.reads("Keep your game with File > Save As….");
        ui.chooseFromMenuBar({"File", "Save As…"});
        ui.chooseFile(ui.scratchFile("mine.world.json"));
        const QString saved(contentsOf(ui.scratchFile("mine.world.json")));
        VERIFY_CONTAINS(saved, "GAME OVER");
        ui.finish();
    }

    void theVerdictsOutlastALostGame()
    {
        const LessonDriver ui("13-game");
        while (!ui.page().startsWith("Change the past"))
            ui.next();
        ui.push("lessonShowMe");
        ui.stepFrames(3000);
        QCOMPARE(Subject::named(ui.world().schema(), {}, "Game.lives").in(ui.world()).read(), Value(0));
        const QString lost = writeFile(ui.scratchFile("lost.world.json"), ui.bytes().toUtf8());
        QCOMPARE(runOrrery({"lesson", "check", "13", lost}).status, 0);
    }
};

ORRERY_SUITE(GameLessonTest)

} // namespace
} // namespace orrery::test

#include "GameLessonTest.moc"
