#include "ecs/stream/Recording.h"
#include "ecs/history/ChromeTrace.h"
#include "tests/support/Recorded.h"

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

    static std::string bytesOf(const Timeline& timeline)
    {
        std::string bytes;
        writeRecording(timeline, [&bytes](std::string_view piece) { bytes += piece; });
        return bytes;
    }

    static std::vector<MomentPtr> readAll(RecordingReader& reader)
    {
        std::vector<MomentPtr> moments;
        while (MomentPtr moment = reader.next())
            moments.push_back(std::move(moment));
        return moments;
    }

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
        RecordingReader reader(bytesOf(timeline));
        const Timeline read({std::make_shared<const std::vector<MomentPtr>>(readAll(reader))});
        QCOMPARE(reader.problem(), "");
        QCOMPARE(reader.bookmarks(), timeline.bookmarks());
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
        RecordingReader reader(bytesOf(world.timeline()));
        const std::vector<MomentPtr> read = readAll(reader);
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
        QCOMPARE(matching(*RecordingReader(bytes).next(), "Uncopied"), "1");
    }

    void aFileCutAtAnyByteOpensUpToItsLastWholeFrame()
    {
        Recorded world;
        record(world, 3);
        const Timeline timeline = world.timeline();
        const std::string bytes = bytesOf(timeline);
        std::set<QString> outcomes;
        for (std::size_t size = 0; size < bytes.size(); ++size) {
            const QString error = errorOf([&] {
                RecordingReader reader(bytes.substr(0, size));
                const MomentPtr last = readAll(reader).back();
                const bool isRight =
                    last->endsFrame() && !reader.isDamaged() &&
                    reader.problem().starts_with("the recording is cut short") &&
                    last->count(intrinsic::alive) == timeline.at(last->position)->count(intrinsic::alive);
                outcomes.insert(isRight ? QString::number(last->frame()) : "wrong");
            });
            QVERIFY2(error == "no error" || error.contains("before its first moment"), qPrintable(error));
        }
        QCOMPARE(outcomes, (std::set<QString>{"0", "1", "2", "3"}));
    }

    void noFlippedBitGoesUnnoticedAndChangesAValue()
    {
        Recorded world;
        record(world, 2);
        const std::string bytes = bytesOf(world.timeline());
        const std::string last = textOf(world.history->last());
        int damaged = 0;
        for (std::size_t offset = 0; offset < bytes.size(); ++offset) {
            std::string flipped = bytes;
            flipped[offset] = static_cast<char>(static_cast<unsigned char>(flipped[offset]) ^ (1U << (offset % 8)));
            bool isWrong = false;
            std::ignore = errorOf([&] {
                RecordingReader reader(flipped);
                const MomentPtr read = readAll(reader).back();
                isWrong = reader.problem().empty() ? textOf(read) != last
                                                   : textOf(read) != textOf(world.timeline().at(read->position));
                damaged += reader.isDamaged() ? 1 : 0;
            });
            QVERIFY2(!isWrong, qPrintable(QString::number(offset)));
        }
        QVERIFY(damaged > 100);
    }

    void aNewerVersionIsRefusedByNumber()
    {
        Recorded world;
        world.start();
        std::string bytes = bytesOf(world.timeline());
        bytes[11] = 2;
        QCOMPARE(errorOf([&] { const RecordingReader reader(bytes); }),
                 "the recording has format version 2, but this Orrery reads version 1");
        bytes.erase(7, 1);
        VERIFY_CONTAINS(errorOf([&] { const RecordingReader reader(bytes); }), "as if it were text");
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
