#include "ecs/record/GameRecorder.h"
#include "ecs/stream/Recording.h"

#include "tests/support/Checks.h"
#include "tests/support/TapeFiles.h"

namespace orrery::test {
namespace {

class GameRecorderTest : public QObject {
    Q_OBJECT

    static Entity addFallingLeaf(Registry& registry)
    {
        registry.addSystem("Fall",
                           [](const Query<Position>& rows) { rows.each([](Position& position) { ++position.y; }); });
        return registry.spawn(Position());
    }

    static std::string bytesOfFrames(int frames)
    {
        const TapeFile file;
        Registry registry;
        addFallingLeaf(registry);
        GameRecorder recorder(registry, file.path());
        runFrames(registry, frames);
        recorder.finish();
        return detail::readFileBytes(file.path());
    }

private Q_SLOTS:
    void oneLineRecordsSystemsAndWhatTheGameDoesBetweenThem()
    {
        const TapeFile file;
        Registry registry;
        const Entity leaf = addFallingLeaf(registry);
        Position& held = registry.require<Position>(leaf);
        {
            const GameRecorder recorder(registry, file.path());
            runFrames(registry, 2);
            held.y = 10;
            runFrames(registry);
        }
        runFrames(registry);
        QCOMPARE(file.changesOf(leaf, "Position.y"), "1 Fall 1, 2 Fall 2, 2 user 10, 3 Fall 11");
    }

    void noFrameIsDroppedWhenTheWriterFallsBehind()
    {
        const auto reader = RecordingReader::open(ByteSource::inMemory(bytesOfFrames(500)));
        std::uint64_t count = 0;
        while (const MomentPtr moment = reader->next())
            QCOMPARE(moment->position, count++);
        QCOMPARE(count, 501U);
    }

    void keepLastHoldsWholeFramesWithinItsLimits()
    {
        const TapeFile file;
        Registry registry;
        addFallingLeaf(registry);
        registry.addSystem("Idle", [] {});
        const auto framesKept = [&](const KeepLast& limits) {
            const GameRecorder recorder(registry, limits);
            runFrames(registry, 100);
            const std::size_t warnings = recorder.save(file.path()).size();
            const Timeline timeline = file.timeline();
            const bool isWhole = !timeline.front()->inFrame() && timeline.firstUnbroken() == 0 &&
                                 timeline.back()->frame() == registry.schedule().state().frame;
            return QString("%1 frames, %2 warnings")
                .arg(isWhole ? timeline.back()->frame() - timeline.front()->frame() : 0)
                .arg(warnings);
        };
        QCOMPARE(framesKept({std::chrono::hours(1)}), "100 frames, 0 warnings");
        QCOMPARE(framesKept({std::chrono::nanoseconds(1)}), "1 frames, 0 warnings");
        QCOMPARE(framesKept({std::chrono::hours(1), 1}), "1 frames, 1 warnings");
    }

    void mistakesAreNamed()
    {
        const TapeFile file;
        Registry registry;
        VERIFY_CONTAINS(errorOf([&] { const GameRecorder recorder(registry, file.path() + "/missing/x"); }),
                        "/missing/x: No such file");
        VERIFY_CONTAINS(errorOf([&] { const GameRecorder recorder(registry, KeepLast{std::chrono::seconds(0)}); }),
                        "more than 0");
        const GameRecorder recorder(registry, file.path());
        VERIFY_CONTAINS(errorOf([&] { recorder.save("other"); }), "start it with KeepLast");
    }

    void aReaderGoesOnAsBytesArrive()
    {
        const std::string whole = bytesOfFrames(20);
        const TapeFile file;
        std::ofstream out(file.path(), std::ios::binary);
        std::size_t given = whole.size() / 2;
        out << whole.substr(0, given) << std::flush;
        const auto reader = RecordingReader::open(ByteSource::inFile(file.path()));
        std::uint64_t count = 0;
        while (true) {
            while (const MomentPtr moment = reader->next())
                QCOMPARE(moment->position, count++);
            QVERIFY(!reader->state().isDamaged && !reader->readMore());
            if (given == whole.size())
                break;
            out << whole[given++] << std::flush;
            QVERIFY(reader->readMore());
        }
        QCOMPARE(count, 21U);
        QVERIFY(reader->state().hasEnded);
        QCOMPARE(reader->state().problems.size(), 0U);
    }
};

ORRERY_SUITE(GameRecorderTest)

} // namespace
} // namespace orrery::test

#include "GameRecorderTest.moc"
