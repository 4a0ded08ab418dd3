#include "ecs/history/ChromeTrace.h"
#include "ecs/history/Diff.h"
#include "tests/support/Recorded.h"
#include "tests/support/TapeFiles.h"

namespace orrery::test {
namespace {

/// Reflected in another order than it lies in, with padding and a member left out.
struct Awkward {
    std::uint8_t small = 1;
    double large = 2;
    int hidden = 3;
};
ORRERY_REFLECT(Awkward, large, small)

struct Uncopied {
    std::unique_ptr<int> owned;
    int shown = 0;
};
ORRERY_REFLECT(Uncopied, shown)

class RecordingTest : public QObject {
    Q_OBJECT

    static void record(Recorded& world, int frames)
    {
        fillSixEntities(world.registry);
        world.registry.addSystem("Count", [](const Query<A>& rows) { rows.splitThreads([](A& a) { ++a.value; }); })
            .inBatchesOf(2);
        world.registry.addSystem("Churn", [](const Query<Entity, const B>& rows, Commands commands) {
            commands.destroy(rows.entities().front());
            commands.spawn(A(), B(), Link{{2}, {"a", "b"}});
        });
        world.start();
        world.run(frames);
    }

private Q_SLOTS:
    void everyMomentComesBackWithItsTimingsAndCredits()
    {
        Recorded world;
        record(world, 4);
        world.step();
        world.history->setBookmark(2, "here");
        const Timeline timeline = world.timeline();
        const Timeline read = readBack(timeline);
        QCOMPARE(read.bookmarks(), timeline.bookmarks());
        QCOMPARE(causesIn(read), causesIn(timeline));
        for (std::size_t index = 0; index < timeline.size(); ++index) {
            QCOMPARE(textOf(read[index]), textOf(timeline[index]));
            QCOMPARE(read[index]->trace()->duration, timeline[index]->trace()->duration);
        }
        const SystemRun& run = read[11]->frameTrace->runs[0];
        QCOMPARE(ids(run.entitiesOf(run.batches[0])), "2,4v1");
        const SystemRun& first = read[1]->frameTrace->runs[0];
        QCOMPARE(ids(first.entitiesOf(first.batches[0])), "2,4");
        QCOMPARE(blame(read, world.subject({3}, "B.value")).at(0).author.text(), "Churn (queued)");
        QCOMPARE(read[1]->system("Count")->access, timeline[1]->system("Count")->access);
    }

    void everyKindOfFieldComesBack()
    {
        Recorded world;
        load(world.registry, std::string(R"({"orrery": 1, "note": [1], "components": [)") + everythingType + R"(,
            {"name": "Position", "fields": [{"name": "z", "type": "f64"}]}, {"name": "Sub", "base": "Tag"}, {"name": "Tag"}],
            "entities": [{"id": "7v2", "source": "s", "parent": "?gone", "components": {"Sub": {}, "Undeclared": {"a": [1]}, "Position": {"z": "-Inf"},
                "Everything": {"flag": true, "huge": 18446744073709551615, "other": "7v2", "layers": "Air", "pair": [1, -2],
                               "names": ["x", ""], "blob": {"deep": [null, 0.5]}}}}]})");
        world.start();
        world.edit([&] { world.registry.spawn(Awkward{7, 0.25, 9}); });
        const Timeline read = readBack(world.timeline());
        QCOMPARE(textOf(read.at(0)), textOf(world.timeline()[0]));
        QCOMPARE(textOf(read.at(1)), textOf(world.timeline()[1]));
    }

    void whatCannotBeRecordedIsNamed()
    {
        Recorded world;
        world.registry.spawn(Uncopied(), Awkward());
        world.start();
        std::string bytes;
        const std::vector<std::string> warnings =
            writeRecording(world.timeline(), [&bytes](std::string_view piece) { bytes += piece; });
        QCOMPARE(warnings.size(), 2U);
        QVERIFY(warnings[1].starts_with("Uncopied holds data"));
        QCOMPARE(matching(*readBack(world.timeline()).front(), "Uncopied"), "1");
    }

    void aFileCutAtAnyByteOpensUpToItsLastWholeMoment()
    {
        Recorded world;
        for (int i = 0; i < 50; ++i)
            world.registry.spawn(A{i});
        world.registry.addSystem("First", countUp);
        record(world, 3);
        const Timeline timeline = world.timeline();
        const std::string bytes = packed(timeline, [](const RecordedMoment& moment) { return moment.position == 8; });
        std::set<std::uint64_t> lastPositions;
        for (std::size_t size = 0; size < bytes.size(); ++size) {
            bool isRight = true;
            const QString error = errorOf([&] {
                Recording recording(ByteSource::inMemory(bytes.substr(0, size)));
                const MomentPtr last = recording.timeline().back();
                const RecordingState state = recording.state();
                isRight = !state.isDamaged && state.problems.at(0).starts_with("the recording is cut short") &&
                          Diff(*last, *timeline.at(last->position)).empty();
                lastPositions.insert(last->position);
            });
            QVERIFY2(isRight, qPrintable(QString::number(size)));
            QVERIFY2(error == "no error" || error.contains("before its first moment"), qPrintable(error));
        }
        // The ends of all frames, and moments within them where the rest of the frame needs bytes of its own.
        QVERIFY(std::ranges::includes(lastPositions, std::array{0U, 4U, 8U, 12U}));
        QVERIFY(lastPositions.size() > 4);
    }

    void noFlippedBitChangesAValueOrLosesAMomentUnnoticed()
    {
        Recorded world;
        record(world, 2);
        const Timeline timeline = world.timeline();
        const std::string bytes = packed(timeline, [](const RecordedMoment& moment) { return moment.position == 3; });
        int damaged = 0;
        for (std::size_t offset = 0; offset < bytes.size(); ++offset) {
            std::string flipped = bytes;
            flipped[offset] = static_cast<char>(static_cast<unsigned char>(flipped[offset]) ^ (1U << (offset % 8)));
            bool isWrong = false;
            std::ignore = errorOf([&] {
                const auto reader = RecordingReader::open(ByteSource::inMemory(flipped));
                std::size_t count = 0;
                for (; const MomentPtr read = reader->next(); ++count)
                    isWrong = isWrong || !Diff(*read, *timeline.at(read->position)).empty();
                isWrong = isWrong || (count != timeline.size() && reader->state().problems.empty());
                damaged += reader->state().isDamaged ? 1 : 0;
            });
            QVERIFY2(!isWrong, qPrintable(QString::number(offset)));
        }
        QVERIFY(damaged > 100);
    }

    void versionOneOpensUpToItsDamage()
    {
        std::string bytes = detail::readFileBytes(ORRERY_SOURCE_DIR "/tests/fixtures/versions/1.orrery");
        const auto problemOf = [](const std::string& file) {
            const auto reader = RecordingReader::open(ByteSource::inMemory(file));
            while (reader->next()) {
            }
            return QString::fromStdString(reader->state().problems.at(0));
        };
        VERIFY_CONTAINS(problemOf(bytes.substr(0, bytes.size() - 1)), "cut short at byte");
        VERIFY_CONTAINS(problemOf(bytes.substr(0, bytes.size() - 1)), "up to frame 40");
        bytes[bytes.size() / 2] ^= 1;
        VERIFY_CONTAINS(problemOf(bytes), "is damaged after byte");
    }

    void aNewerVersionIsRefusedByNumber()
    {
        Recorded world;
        world.start();
        std::string bytes = packed(world.timeline());
        const auto open = [&bytes] { RecordingReader::open(ByteSource::inMemory(bytes)); };
        bytes[11] = 3;
        QCOMPARE(errorOf(open), "the recording has format version 3, but this Orrery reads up to version 2");
        bytes.erase(7, 1);
        VERIFY_CONTAINS(errorOf(open), "as if it were text");
    }

    void timingsExportAsAChromeTrace()
    {
        Recorded world;
        record(world, 2);
        std::string json;
        writeChromeTrace(world.timeline(), [&json](std::string_view piece) { json += piece; });
        QStringList spans;
        double frameEnd = 0;
        const Value trace = JsonText(json).parse();
        for (const Value& event : *trace.find("traceEvents")->as<Value::List>()) {
            if (*event.find("ph") != Value("X"))
                continue;
            spans << event.find("name")->as<std::string>()->c_str();
            const double end = event.find("ts")->toDouble().value_or(0) + event.find("dur")->toDouble().value_or(0);
            QVERIFY(*event.find("cat") == Value("frame") ? end > std::exchange(frameEnd, end)
                                                         : end <= frameEnd + 0.001);
        }
        QCOMPARE(spans.join(','),
                 "Frame 1,Count,Count batch,Count batch,Churn,Frame 2,Count,Count batch,Count batch,Churn");
    }
};

ORRERY_SUITE(RecordingTest)

} // namespace
} // namespace orrery::test

#include "RecordingTest.moc"
