#include "ecs/world/Input.h"

#include "inspector/analysis/causes/Causes.h"
#include "inspector/analysis/order/Order.h"
#include "inspector/analysis/shrink/Shrink.h"
#include "inspector/files/PluginLoader.h"
#include "inspector/lessons/Checks.h"
#include "inspector/panels/viewport/ViewportPanel.h"
#include "inspector/session/RegistryDriver.h"
#include "inspector/session/Source.h"
#include "tests/support/Program.h"
#include "tests/support/WindowDriver.h"

#include <QApplication>
#include <QKeyEvent>
#include <QLabel>
#include <QPushButton>

#include <random>

namespace orrery::test {
namespace {

constexpr const char* walkerWorld = R"({"orrery": 1, "plugins": ["lua"],
  "resourceTypes": [{"name": "Shots", "fields": [{"name": "count", "type": "i32"}]}],
  "resources": {"Shots": {}},
  "systems": [
    {"name": "Arena", "lua": "draw.box({0, 0}, {400, 300})\n"},
    {"name": "Walk", "query": "Position", "writes": ["Position"], "lua":
     "if Input.right then Position.x = Position.x + 1 end\nif Input.left then Position.x = Position.x - 1 end"},
    {"name": "Fire", "query": "Position", "writes": ["Shots", "Position"], "lua":
     "if Input.pressed.space or Input.pressed.mouse then\nShots.count = Shots.count + 1\nPosition.y = Position.x * random() + Input.pointer.y\nend"}],
  "entities": [{"name": "walker", "components": {"Position": {}}}]})";

Value resourceFieldOf(const FrozenView& world, std::string_view field)
{
    return Subject::named(world.schema(), {}, field).in(world).read();
}

double walkerAt(const WorldView& world)
{
    return fieldOf(world, Entity{1}, "Position.x").toDouble().value_or(qQNaN());
}

/// That world with an Input, run without a window.
class PlayedWalker {
public:
    explicit PlayedWalker(const Catalog& catalog, Budgets budgets = {})
    {
        const auto registry = std::make_shared<Registry>();
        load(*registry, walkerWorld, catalog.host({}));
        m_source = std::make_unique<Source>(std::make_unique<RegistryDriver>(registry, budgets, &catalog),
                                            Source::Turns::ByTheCaller);
        submit(request::Apply{edit::DefineType{inputTypeFor(registry->schema())}});
    }

    void submit(Request request)
    {
        m_source->submit(std::move(request));
        m_source->takeTurn();
        update = m_source->takeUpdate();
        for (const Notice& notice : update.notices) {
            if (notice.level == Notice::Level::Error)
                throw Error(notice.text.toStdString());
        }
        if (update.question)
            throw Error("it asks a question");
    }

    void hold(std::vector<std::string> keys, int frames, double pointerY = 0)
    {
        submit(request::SetInput{std::move(keys), 0, pointerY});
        run(frames);
    }

    void run(int frames)
    {
        for (int frame = 0; frame < frames; ++frame)
            submit(request::StepFrame{});
    }

    void goToFrame(std::uint64_t frame)
    {
        submit(request::Seek{timeline().positionAt(timeline().indexAtFrame(frame))});
    }

    [[nodiscard]] const Snapshot& world() const { return *update.moment.world; }
    [[nodiscard]] const Timeline& timeline() const { return update.moment.timeline; }
    [[nodiscard]] std::uint64_t frame() const { return world().schedule().frame; }

    SourceUpdate update;

private:
    std::unique_ptr<Source> m_source;
};

class InputTest : public QObject {
    Q_OBJECT

    Catalog m_catalog;

    /// The world's text at the end of each frame, from 0.
    static std::vector<std::string> playAtRandom(PlayedWalker& game, std::mt19937& random, std::size_t frames)
    {
        std::vector<std::string> ends{worldText(game.world())};
        while (ends.size() <= frames) {
            for (auto changes = random() % 3; changes != 0; --changes) {
                std::vector<std::string> keys;
                for (const char* key : {"left", "right", "space", "mouse", "q"}) {
                    if (random() % 3 == 0)
                        keys.emplace_back(key);
                }
                game.hold(keys, 0, static_cast<double>(random() % 1000) / 7);
            }
            game.run(1);
            ends.push_back(worldText(game.world()));
        }
        game.hold({}, 0, -1);
        return ends;
    }

    static ViewportPanel& openWalker(WindowDriver& ui)
    {
        ui.openText(walkerWorld);
        ui.chooseFromMenuBar({"Define", "Add Keys and Pointer"});
        return ui.find<ViewportPanel>("viewport");
    }

private Q_SLOTS:
    void initTestCase() { QCOMPARE(fillCatalog(m_catalog).join('\n'), ""); }

    void aTapLastsOneFrameAndAPressIsToldOnce()
    {
        PlayedWalker game(m_catalog);
        game.hold({"right", "space"}, 0);
        game.hold({}, 3);
        QCOMPARE(walkerAt(game.world()), 1);
        game.hold({"right", "space", "no such key"}, 4);
        QCOMPARE(walkerAt(game.world()), 5);
        QCOMPARE(resourceFieldOf(game.world(), "Shots.count"), Value(2));
    }

    void inputChangesOnlyBetweenFrames()
    {
        PlayedWalker game(m_catalog);
        game.submit(request::StepSystem{});
        game.hold({"space"}, 1);
        QCOMPARE(resourceFieldOf(game.world(), "Shots.count"), Value(0));
        game.run(1);
        QCOMPARE(resourceFieldOf(game.world(), "Shots.count"), Value(1));
    }

    void inputIsNoEditAndBelongsToTheFrameThatReadsIt()
    {
        PlayedWalker game(m_catalog);
        const std::uint64_t start = game.timeline().start()->position;
        game.hold({"right"}, 2);
        game.hold({}, 2);
        QCOMPARE(game.timeline().start()->position, start);
        QCOMPARE(game.timeline().edits().size(), 1U);
        QCOMPARE(game.update.status.undoText, "Define Input");
        QStringList changes;
        for (const Revision& change : blame(game.timeline(), Subject::named(game.world().schema(), {}, "Input.right")))
            changes << QString::number(change.frame) + ' ' + QString::fromStdString(change.author.text());
        QCOMPARE(changes.join(", "), "0 user, 1 input, 3 input");
        game.goToFrame(2);
        QCOMPARE(resourceFieldOf(game.world(), "Input.right"), Value(true));
        game.goToFrame(3);
        const TextQuery released = compileQuery(game.world(), "Position where was(Input.right) and not Input.right",
                                                game.update.moment.past());
        QCOMPARE(selectRows(game.world(), released.filter).count(), 1U);
    }

    void replayingIsExact_data()
    {
        QTest::addColumn<std::size_t>("memory");
        QTest::addColumn<std::size_t>("disk");
        QTest::newRow("in memory") << Budgets().memory << std::size_t{0};
        QTest::newRow("thinned") << std::size_t{60'000} << std::size_t{0};
        QTest::newRow("on disk") << std::size_t{200'000} << Budgets().disk;
    }

    void replayingIsExact()
    {
        QFETCH(const std::size_t, memory);
        QFETCH(const std::size_t, disk);
        constexpr std::size_t frames = 120;
        for (unsigned seed = 0; seed < 8; ++seed) {
            std::mt19937 random(seed);
            PlayedWalker game(m_catalog, {memory, disk});
            const std::vector<std::string> ends = playAtRandom(game, random, frames);
            if (disk == 0)
                QCOMPARE(game.timeline().firstUnbroken() != 0, memory != Budgets().memory);
            for (int round = 0; round < 3; ++round) {
                game.submit(request::Seek{round == 0 ? 0 : random() % game.timeline().back()->position});
                game.submit(request::SetThreads{1 + static_cast<unsigned>(random() % 3)});
                while (game.frame() < frames || game.world().schedule().inFrame) {
                    game.submit(random() % 2 == 0 ? Request(request::StepFrame{}) : request::StepSystem{});
                    if (game.update.moment.recorded()->endsFrame())
                        QCOMPARE(worldText(game.world()), ends.at(game.frame()));
                }
            }
        }
    }

    void aMendedScriptGetsTheSameKeys()
    {
        PlayedWalker game(m_catalog);
        game.hold({"right"}, 5);
        game.hold({}, 5);
        game.goToFrame(2);
        ScriptDefinition script;
        script.query = "Position";
        script.writes = {"Position"};
        script.body = "if Input.right then Position.x = Position.x + 10 end";
        game.submit(request::Apply{edit::DefineSystem{"Walk", "lua", script.entry("lua")}});
        game.run(12);
        QCOMPARE(walkerAt(game.world()), 32);
    }

    void aKeyTakesOverAndEachFutureKeepsItsOwnInput()
    {
        PlayedWalker game(m_catalog);
        game.hold({"right"}, 10);
        game.hold({}, 0);
        game.goToFrame(2);
        game.hold({"shift"}, 2);
        QCOMPARE(game.update.status.lastFrameWithInput, 10U);
        game.hold({"left"}, 1);
        game.hold({}, 1);
        QCOMPARE(walkerAt(game.world()), 3);
        QCOMPARE(game.update.status.lastFrameWithInput, 6U);

        game.submit(request::SwapFutures{});
        QCOMPARE(game.update.status.lastFrameWithInput, 10U);
        game.submit(request::SwapFutures{});
        QCOMPARE(game.update.status.lastFrameWithInput, 6U);
        game.submit(request::Restart{});
        game.run(3);
        QCOMPARE(walkerAt(game.world()), 0);
        game.submit(request::SwapFutures{});
        game.goToFrame(0);
        game.run(8);
        QCOMPARE(walkerAt(game.world()), 3);
    }

    void analysesFollowTheInput()
    {
        PlayedWalker game(m_catalog);
        game.hold({"right"}, 3);
        game.hold({"right", "space"}, 1, 0.1);
        game.hold({}, 3);
        const OrderReport order = findOrder(game.timeline(), {m_catalog.host({})});
        QCOMPARE(order.summary(), "Conflicting pairs in frames 1 to 7: 1. Order matters for 1.");
        QCOMPARE(order.pairs.front().frame, 4U);

        std::vector<MomentPtr> ends;
        for (std::uint64_t frame = 0; frame <= 7; ++frame)
            ends.push_back(game.timeline()[game.timeline().indexAtFrame(frame)]);
        QCOMPARE(findOrder(Timeline(ends), {m_catalog.host({})}).pairs.front().frame, 4U);
        const Timeline sparse(std::vector{ends.front(), ends.back()});
        VERIFY_CONTAINS(orderRemark(findOrder(sparse, {m_catalog.host({})}).pairs.front()), "and the input with it");

        const Schema& schema = game.world().schema();
        const std::vector<CausedValue> causes = findCauses(m_catalog, game.timeline(), game.update.moment.index,
                                                           Subject::named(schema, Entity{1}, "Position.y"));
        const auto aim =
            std::ranges::find(causes, Subject::named(schema, {}, "Input.pointer.y"), &CausedValue::subject);
        QVERIFY(aim != causes.end() && aim->isExact);
        QCOMPARE(aim->change.author.text(), "input");

        const std::vector<Breakpoint> fired{{Breakpoint::Kind::StartsMatching, "Position where Position.y > 0"}};
        const CutTest test =
            cutTest(shrinkQuestionAt(game.timeline(), 1, fired), m_catalog.host({})).value_or(CutTest());
        QCOMPARE(test.frame, 4U);
        const QTemporaryDir folder;
        const QString file = writeFile(folder.filePath("test.world.json"), QByteArray::fromStdString(test.text));
        QCOMPARE(runOrrery({"run", file, "--frames", "3", "--break", "Position where Position.y > 0"}).status, 0);
        QCOMPARE(runOrrery({"run", file, "--frames", "4", "--break", "Position where Position.y > 0"}).status, 1);
        QVERIFY_THROWS_EXCEPTION(Error, cutTest(shrinkQuestionAt(sparse, 0, fired), m_catalog.host({})));
    }

    void aCheckGivesItsOwnInput()
    {
        PlayedWalker game(m_catalog);
        game.hold({"left", "space"}, 1);
        const auto hint = [&](const std::string& check) {
            return hintAfter(parseLessonCheck(JsonText('{' + check + R"(, "hint": "{found}"})").parse()), m_catalog,
                             game.update.moment.world, walkerWorld);
        };
        QCOMPARE(hint(R"("field": "Input.left", "is": false)"), "");
        QCOMPARE(hint(R"("frames": 4, "field": "Position.x", "of": "walker", "is": -1)"), "");
        QCOMPARE(hint(R"("frames": 4, "input": {"right": true}, "field": "Position.x", "of": "walker", "is": 3)"), "");
        QCOMPARE(hint(R"("frames": 4, "input": {"space": true}, "resources": {}, "field": "Shots.count", "is": 0)"),
                 "1");
        QVERIFY_THROWS_EXCEPTION(PathError, hint(R"("input": {"jump": true}, "query": "Position", "is": 1)"));
    }

    void aWorldsOwnInputIsLeftAlone()
    {
        WindowDriver ui;
        ui.openText(R"({"orrery": 1, "resources": {"Input": {"left": true}},
                        "resourceTypes": [{"name": "Input", "fields": [{"name": "left", "type": "bool"}]}]})");
        ui.press(Qt::Key_F10);
        QVERIFY(ui.all<QLabel>("gameInput").isEmpty());
        ui.chooseFromMenuBar({"Define", "Add Keys and Pointer"});
        ui.press(Qt::Key_F10);
        QCOMPARE(resourceFieldOf(ui.world(), "Input.left"), Value(true));
        QCOMPARE(resourceFieldOf(ui.world(), "PlayerInput.left"), Value(false));
    }

    void theScriptPanelOffersIt()
    {
        WindowDriver ui;
        ui.openText(walkerWorld);
        ui.press(Qt::Key_F10);
        ui.click("systemList", {"Walk"});
        ui.click(ui.find<QPushButton>("addInput"));
        QVERIFY(findInput(ui.world().schema()));
        QCOMPARE(ui.world().schedule().find("Walk")->failure, "");
        QVERIFY(ui.all<QPushButton>("addInput").isEmpty());
    }

    void playGivesTheGameTheKeys()
    {
        WindowDriver ui;
        ViewportPanel& view = openWalker(ui);
        QCOMPARE(ui.label("gameInput"), "Play gives the game the keys and the pointer.");
        ui.press(Qt::Key_F5);
        EVENTUALLY(view.hasFocus());
        QCOMPARE(ui.label("gameInput"), "The game has the keys and the pointer. Esc gives them back.");
        EVENTUALLY(view.picture() && !view.picture()->look.shapes.empty() && view.picture()->look.camera.zoom != 1);
        const glm::dvec3 centre = view.camera().centre;
        ui.press(Qt::Key_Right);
        EVENTUALLY(walkerAt(ui.world()) >= 1);
        ui.press(Qt::Key_X);
        ui.press(Qt::Key_Insert);
        ui.click(view, view.camera().toScreen({0, 40, 0}).toPoint());
        EVENTUALLY(resourceFieldOf(ui.world(), "Shots.count") == Value(1));
        QVERIFY(std::abs(resourceFieldOf(ui.world(), "Input.pointer.y").toDouble().value_or(0) - 40) < 2);
        QCOMPARE(view.camera().view(), View::AlongZ);
        QCOMPARE(ui.world().count(intrinsic::alive), 1U);
        QVERIFY(view.camera().centre == centre);

        QTest::keyPress(&view, Qt::Key_Space);
        EVENTUALLY(resourceFieldOf(ui.world(), "Input.space") == Value(true));
        for (const QEvent::Type type : {QEvent::KeyRelease, QEvent::KeyPress}) {
            QKeyEvent repeat(type, Qt::Key_Space, {}, " ", true);
            QCoreApplication::sendEvent(&view, &repeat);
        }
        view.clearFocus();
        EVENTUALLY(resourceFieldOf(ui.world(), "Input.space") == Value(false));
        QCOMPARE(resourceFieldOf(ui.world(), "Shots.count"), Value(2));
        QCOMPARE(ui.label("gameInput"), "Click here to give the game the keys.");
        view.setFocus();
        ui.press(Qt::Key_Escape);
        QCOMPARE(ui.label("gameInput"), "Press Return in the viewport to give the game the keys.");
        ui.press(Qt::Key_Down);
        QVERIFY(view.camera().centre != centre);
        ui.press(Qt::Key_Return);
        VERIFY_CONTAINS(ui.label("gameInput"), "The game has the keys");
        ui.press(Qt::Key_F5);
        EVENTUALLY(ui.label("gameInput") == "Play gives the game the keys and the pointer.");
    }

    void stepsAreRecordedSavedAndReplayed()
    {
        WindowDriver ui;
        openWalker(ui);
        ui.press(Qt::Key_S, Qt::ControlModifier);
        ui.open(ui.scratchFile("opened.world.json"));
        auto& view = ui.find<ViewportPanel>("viewport");
        view.setFocus();
        ui.press(Qt::Key_F10);
        QTest::keyPress(&view, Qt::Key_Right);
        ui.press(Qt::Key_F10);
        ui.press(Qt::Key_F10);
        QTest::keyRelease(&view, Qt::Key_Right);
        ui.press(Qt::Key_F10);
        QCOMPARE(walkerAt(ui.world()), 2);
        QVERIFY(!ui.window().document().isModified());
        const QString end = ui.bytes();
        ui.press(Qt::Key_F10, Qt::ShiftModifier);
        QCOMPARE(resourceFieldOf(ui.world(), "Input.right"), Value(true));
        ui.press(Qt::Key_Home, Qt::AltModifier);
        QCOMPARE(ui.label("gameInput"),
                 "Running on replays the recorded input, up to frame 4. Press a key to take over.");
        ui.stepFrames(4);
        QCOMPARE(ui.bytes(), end);

        const QString recording = ui.scratchFile("walk.orrery");
        ui.chooseFromMenuBar({"File", "Save Recording…"});
        ui.chooseFile(recording);
        QCOMPARE(runOrrery({"series", recording, "select Input.right", "--csv"}).out.simplified(),
                 "frame,Input.right 0,false 1,false 2,true 3,true 4,false");
        ui.open(recording);
        QVERIFY(ui.all<QLabel>("gameInput").isEmpty());
        ui.press(Qt::Key_Home, Qt::AltModifier);
        ui.clickAction("Run From Here");
        ui.stepFrames(4);
        QCOMPARE(ui.bytes(), end);
    }
};

ORRERY_SUITE(InputTest)

} // namespace
} // namespace orrery::test

#include "InputTest.moc"
