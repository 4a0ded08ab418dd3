#include "ecs/runtime/schedule/ScriptSupport.h"
#include "ecs/stream/LiveStream.h"
#include "tests/support/DrawnShapes.h"
#include "tests/support/Recorded.h"
#include "tests/support/ScheduledGame.h"
#include "tests/support/TapeFiles.h"

#include <cmath>

namespace orrery::test {
namespace {

class DebugShapeTest : public QObject {
    Q_OBJECT

    using ShapeKind = DebugShape::Kind;

    /// It declares nothing that conflicts, so several run side by side.
    class Painter : public System {
    public:
        void declare(SystemDeclaration& /*declaration*/) override {}

        void run(SystemContext& context) override
        {
            if (context.frame != 25)
                return;
            context.shapes = {{.kind = ShapeKind::Box, .at = {1, 2, 3}, .extent = {4, 5, 6}, .color = 0},
                              {.kind = ShapeKind::Text, .at = {std::nan(""), 0.1, 0}, .text = "é"}};
        }
    };

    static void drawDot(Registry& registry)
    {
        SystemContext& context = runningSystem(registry);
        context.shapes.push_back({.kind = ShapeKind::Sphere, .at = {static_cast<double>(context.frame), 0, 0}});
    }

    static void runFortyFrames(Recorded& world)
    {
        world.registry.spawn(A());
        world.registry.addSystem("Count", countUp);
        world.registry.addSystem<Painter>();
        world.registry.addSystem("Ray", [](Registry& registry) {
            if (SystemContext& context = runningSystem(registry); context.frame == 27)
                context.shapes.push_back({.kind = ShapeKind::Arrow, .extent = {-1, 0, 0}, .color = 0xFFFFFF});
        });
        world.start();
        world.run(40);
    }

    static QStringList ofFortyFrames()
    {
        return {"25 Painter, Painter: box 1 2 3 to 4 5 6 #000000", "25 Painter, Painter: text nan 0.1 0 é",
                "27 Ray, Ray: arrow 0 0 0 to -1 0 0 #ffffff"};
    }

    /// The payload of a Shapes with one shape.
    static std::string payload(std::string_view system, std::uint64_t kind, std::uint64_t color)
    {
        detail::ByteWriter out;
        out.text(system);
        out.varint(kind);
        out.varint(color);
        for (const double number : {1, 2, 3, 4, 5, 6})
            out.fixed(number);
        out.text("");
        return out.bytes;
    }

private Q_SLOTS:
    void everyFormKeepsThemInTheirMoments_data()
    {
        QTest::addColumn<QString>("form");
        for (const char* form : {"memory", "packed", "chunks", "disk"})
            QTest::newRow(form) << form;
    }

    void everyFormKeepsThemInTheirMoments()
    {
        const QFETCH(QString, form);
        Recorded world;
        runFortyFrames(world);
        Timeline timeline = world.timeline();
        const QTemporaryDir folder;
        const std::shared_ptr<MomentStore> store = makeDiskStore(folder.path().toStdString());
        if (form == "packed") {
            timeline = readBack(timeline);
        } else if (form == "chunks") {
            timeline = Recording(ByteSource::inMemory(packed(timeline, [](const RecordedMoment&) {
                           return true;
                       }))).timeline();
        } else if (form == "disk") {
            std::vector<MomentPtr> moments(timeline.size());
            for (std::size_t index = 0; index < moments.size(); ++index)
                moments[index] = timeline[index];
            store->setBudgets(1U << 24U, 1U << 24U);
            std::vector<Piece> pieces = store->put(moments, 0);
            store->wait();
            QVERIFY(store->state().diskBytes != 0);
            pieces.insert(pieces.begin(), Piece::of({moments.front()}));
            timeline = Timeline(pieces, {moments.front(), moments.front(), moments.back()});
        }
        QCOMPARE(shapesIn(timeline), ofFortyFrames());
        QCOMPARE(timeline.factsAt(timeline.indexAtFrame(27))->shapes.size(), 1U);
        QCOMPARE(shapesIn(readBack(clipOf(timeline, 20, 26))), ofFortyFrames().first(2));
    }

    void aScanSkipsTheChunksThatDrawNothing()
    {
        Recorded world;
        runFortyFrames(world);
        const auto isTenth = [](const RecordedMoment& moment) {
            return moment.endsFrame() && moment.frame() % 10 == 0 && moment.frame() != 0;
        };
        const Timeline timeline = Recording(ByteSource::inMemory(packed(world.timeline(), isTenth))).timeline();
        QString marks;
        for (const Piece& piece : timeline.pieces())
            marks += piece.stretch->mayMatter(Interest::inFacts(Interest::Sign::Drawing)) ? 'x' : '.';
        QCOMPARE(marks, "..x.");
    }

    void theyCountAsMemoryAndManyAlikeReadBack()
    {
        const auto record = [](Recorded& world, std::size_t count) {
            world.registry.addSystem("Many", [count](Registry& registry) {
                runningSystem(registry).shapes.assign(count, {.kind = ShapeKind::Text, .text = std::string(100, 'a')});
            });
            world.start();
            world.run();
        };
        Recorded none;
        Recorded many;
        record(none, 0);
        record(many, 50'000);
        QVERIFY(many.history->bytes() >= none.history->bytes() + (50'000 * (sizeof(DebugShape) + 100)));
        QVERIFY(readBack(many.timeline()).back()->shapes == many.timeline().back()->shapes);
    }

    void thoseThatNobodyTakesDoNotPileUp()
    {
        Registry registry;
        registry.addSystem("Dot", drawDot);
        runFrames(registry, 3);
        QCOMPARE(shapeTexts(registry.schedule().takeShapes()), QStringList{"Dot: sphere 3 0 0"});
        QVERIFY(registry.schedule().takeShapes().empty());

        registry.addSystem("Many", [](Registry& world) { runningSystem(world).shapes.resize(60'000); });
        for (int run = 0; run < 5; ++run)
            registry.schedule().runSystem("Many");
        QCOMPARE(registry.schedule().takeShapes().size(), 60'000U);
    }

    void editsHandlersAndFailuresKeepTheirs()
    {
        Recorded world;
        world.registry
            .addSystem("Dot",
                       [](Registry& registry) {
                           drawDot(registry);
                           if (runningSystem(registry).frame == 2)
                               throw Error("no ink");
                       })
            .on("show", drawDot);
        world.start();
        world.edit([&] { world.registry.notifySystems("show"); });
        world.edit([&] { world.registry.schedule().runSystem("Dot"); });
        world.run();
        world.registry.notifySystems("show");
        world.run();
        VERIFY_CONTAINS(failuresOf(world.registry), "no ink");
        QCOMPARE(shapesIn(world.timeline()),
                 QStringList({"0 Edit, Dot: sphere 0 0 0", "0 Edit, Dot: sphere 0 0 0", "1 Dot, Dot: sphere 1 0 0",
                              "2 Dot (failed), Dot: sphere 1 0 0", "2 Dot (failed), Dot: sphere 2 0 0"}));
    }

    void anEnginesOwnSystemThatDrawsIsNotUneventful()
    {
        ScheduledGame game;
        game.message(4, {1});
        game.endSystem("tick");
        game.message(20, payload("idle", 0, 0x10));
        game.endSystem("idle");
        game.message(10, "");
        game.message(20, payload("", 2, 0));
        game.message(15, "");
        LiveStream stream;
        stream.add(game.bytes);
        const Timeline plain(stream.take());
        for (const Timeline& timeline : {plain, readBack(plain)}) {
            QVERIFY(timeline[1]->isUneventful);
            QVERIFY(!timeline[2]->isUneventful);
            QCOMPARE(shapesIn(timeline), QStringList({"1 idle, idle: line 1 2 3 to 4 5 6 #00000f",
                                                      "1 Drawn after the last frame, : box 1 2 3 to 4 5 6"}));
        }
    }

    void aGameThatEndsWithinASystemKeepsWhatThatDrew()
    {
        ScheduledGame game;
        game.message(4, {1});
        game.message(16, "\x04hurt");
        game.message(20, payload("hurt", 1, 0));
        LiveStream stream;
        stream.add(game.bytes);
        stream.finish({});
        QCOMPARE(shapesIn(Timeline(stream.take(true))), QStringList{"1 hurt, hurt: arrow 1 2 3 to 4 5 6"});
    }

    void badOnesAreRefused()
    {
        const auto refusal = [](const std::string& bytes) {
            ScheduledGame game;
            game.message(20, bytes);
            return errorOf([&] { LiveStream().add(game.bytes); });
        };
        VERIFY_CONTAINS(refusal(payload("a", 5, 0)), "Shapes: it holds the kind 5 where one below 5");
        VERIFY_CONTAINS(refusal(payload("a", 0, 0x1000001)), "Shapes: it holds the colour 16777217");
        VERIFY_CONTAINS(refusal(payload("a", 0, 0).substr(0, 20)), "the stream is damaged after byte");
    }
};

ORRERY_SUITE(DebugShapeTest)

} // namespace
} // namespace orrery::test

#include "DebugShapeTest.moc"
