// A recording of one minute and one of ten: what it takes to open, to seek, and to ask about one field.

#include "ecs/Ecs.h"
#include "ecs/history/Blame.h"
#include "ecs/history/Recorder.h"
#include "ecs/history/Series.h"
#include "ecs/storage/FrozenColumn.h"
#include "ecs/stream/RecordingFile.h"
#include "tests/bench/Contest.h"
#include "tests/bench/Targets.h"

#include <QTemporaryDir>

#include <zstd.h>

#include <cmath>
#include <random>

#include <malloc.h>

namespace orrery::bench {
namespace {

struct Heading {
    float x = 0;
    float y = 0;
};
ORRERY_REFLECT(Heading, x, y)

/// Only these change course, and at random.
struct Wanderer {
    std::uint32_t dice = 1;
};
ORRERY_REFLECT(Wanderer, dice)

struct Spin {
    float rate = 0;
};
ORRERY_REFLECT(Spin, rate)

struct Vitality {
    std::int32_t points = 100;
};
ORRERY_REFLECT(Vitality, points)

struct Age {
    float left = 0;
};
ORRERY_REFLECT(Age, left)

constexpr std::size_t population = 3000;
constexpr std::array<std::uint64_t, 2> lengths{3600, 36'000};
constexpr float tick = 1.0F / 60;

/// Evenly between -1 and 1.
float roll(std::uint32_t& dice)
{
    dice = (dice * 1'664'525U) + 1'013'904'223U;
    return (static_cast<float>(dice >> 8U) / (1U << 23U)) - 1;
}

/// All move and spin, and a third wander. Each lives ten seconds or so, so five are replaced in each frame.
void fillGame(Registry& registry)
{
    const auto spawn = [dice = std::make_shared<std::uint32_t>(1)](auto& spawner, float longest) {
        const auto any = [&dice](float scale) { return roll(*dice) * scale; };
        const Position place{any(500), any(500)};
        const Heading heading{any(60), any(60)};
        const Spin spin{any(3)};
        const Age age{(any(0.5F) + 0.5F) * longest};
        if (any(1) > 1.0F / 3)
            spawner.spawn(place, heading, Rotation(), spin, Vitality(), age, Wanderer{*dice ^ 0x5555U});
        else
            spawner.spawn(place, heading, Rotation(), spin, Vitality(), age);
    };
    registry.schedule().setExecutor(makeExecutor(1));
    registry.spawn(Position(), Heading{31, 17}, Wanderer()); // The one that is asked about lives on.
    for (std::size_t i = 1; i < population; ++i)
        spawn(registry, 20);
    registry.addSystem("Steer", [](const Query<Heading, Wanderer>& rows) {
        rows.each([](Heading& to, Wanderer& own) {
            to = {(to.x * 0.999F) + roll(own.dice), (to.y * 0.999F) + roll(own.dice)};
        });
    });
    registry.addSystem("Move", [](const Query<Position, const Heading>& rows) {
        rows.each([](Position& at, const Heading& to) { at = {at.x + (to.x * tick), at.y + (to.y * tick)}; });
    });
    registry.addSystem("Wrap", [](const Query<Position>& rows) {
        rows.each([](Position& at) { at = {std::remainder(at.x, 1000.0F), std::remainder(at.y, 1000.0F)}; });
    });
    registry.addSystem("Turn", [](const Query<Rotation, const Spin>& rows) {
        rows.each([](Rotation& rotation, const Spin& spin) { rotation.angle += spin.rate * tick; });
    });
    registry.addSystem("Burn", [](const Query<Vitality, const Position>& rows) {
        rows.each([](Vitality& life, const Position& at) { life.points -= std::hypot(at.x, at.y) < 100 ? 1 : 0; });
    });
    registry.addSystem("Wear", [](const Query<Age>& rows) { rows.each([](Age& age) { age.left -= tick; }); });
    registry.addSystem("Replace", [spawn](const Query<Entity, const Age>& rows, Commands commands) {
        rows.each([&](Entity entity, const Age& age) {
            if (age.left > 0)
                return;
            commands.destroy(entity);
            spawn(commands, 20);
        });
    });
}

/// Less than version 1 took, since it counts only the values: each page that changed, field by field, and each frame
/// compressed against the one before.
class Version1Size {
public:
    std::size_t bytes = 0;

    void add(const MomentPtr& moment)
    {
        for (std::size_t i = 0; i < moment->schema().size(); ++i) {
            const auto type = static_cast<TypeId>(i);
            const detail::FrozenPage* page = moment->column(type).page(0);
            if (page && (!m_last || page != m_last->column(type).page(0)))
                addPage(*page);
        }
        m_last = moment;
        if (moment->inFrame())
            return;
        std::string packed(ZSTD_compressBound(m_frame.size()), '\0');
        ZSTD_CCtx_refPrefix(m_context.get(), m_previous.data(), m_previous.size());
        bytes += ZSTD_compress2(m_context.get(), packed.data(), packed.size(), m_frame.data(), m_frame.size());
        m_previous = std::exchange(m_frame, {});
    }

private:
    void addPage(const detail::FrozenPage& page)
    {
        const auto* values = static_cast<const char*>(page.values());
        for (const Field& field : page.type()->fields) {
            for (std::size_t row = 0; row < page.valueCount(); ++row)
                m_frame.append(values + (row * page.type()->size) + field.offset, field.type->size);
        }
    }

    MomentPtr m_last;
    std::string m_frame;
    std::string m_previous;
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> m_context{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

/// The two files, which are made once. The shorter is the start of the longer.
struct LongRecordings {
    LongRecordings()
    {
        Registry registry;
        fillGame(registry);
        Recorder recorder(registry);
        RecordingFile shorter(path(0));
        RecordingFile longer(path(1));
        Version1Size old;
        for (std::uint64_t frame = 0; frame <= lengths[1]; ++frame) {
            if (frame != 0)
                registry.schedule().runFrame();
            for (const MomentPtr& moment : recorder.take()) {
                if (frame <= lengths[0])
                    shorter.add(moment);
                longer.add(moment);
                old.add(moment);
            }
            places.push_back(registry.require<const Position>({1}).x);
        }
        shorter.finish();
        longer.finish();
        version1Bytes = old.bytes;
    }

    [[nodiscard]] std::string path(std::size_t which) const
    {
        return folder.filePath(QString::number(which)).toStdString();
    }

    /// Throws unless it has the value that the game had.
    void check(const RecordedMoment& moment) const
    {
        if (Subject::named(moment.schema(), {1}, "Position.x").in(moment).read() != Value(places.at(moment.frame())))
            throw Error("the recording has a wrong value in frame " + std::to_string(moment.frame()));
    }

    QTemporaryDir folder;
    std::vector<float> places; ///< Of the first entity, by frame.
    std::size_t version1Bytes = 0;
};

const LongRecordings& longRecordings()
{
    static const LongRecordings made;
    return made;
}

void seekAtRandom(const Timeline& timeline, std::minstd_rand& dice)
{
    longRecordings().check(*timeline[timeline.indexAtFrame(dice() % timeline.back()->frame())]);
}

void competeAtBothLengths(benchmark::State& state, const std::function<void(std::size_t)>& work, std::size_t passes = 1)
{
    const auto side = [&work](const char* name, std::size_t which) {
        return Side{name, [&work, which] { work(which); }, [] { return std::uint64_t{0}; }}; // They check themselves.
    };
    compete(state, {side("short", 0), side("long", 1)}, passes);
}

/// Up to the first moment and the last.
void openRecording(benchmark::State& state)
{
    const LongRecordings& files = longRecordings();
    competeAtBothLengths(state, [&files](std::size_t which) {
        const Timeline timeline = Recording(ByteSource::inFile(files.path(which))).timeline();
        files.check(*timeline.front());
        files.check(*timeline.back());
    });
    state.counters["version2"] = static_cast<double>(std::filesystem::file_size(files.path(1)));
    state.counters["version1"] = static_cast<double>(files.version1Bytes);
    state.counters["MB"] = state.counters["version2"] / 1e6;
}

/// With no cache, which would hold a larger share of the shorter file.
void seekRecording(benchmark::State& state)
{
    const LongRecordings& files = longRecordings();
    const std::array timelines{Recording(ByteSource::inFile(files.path(0)), 0).timeline(),
                               Recording(ByteSource::inFile(files.path(1)), 0).timeline()};
    std::minstd_rand dice(static_cast<std::uint32_t>(files.places.size()));
    competeAtBothLengths(state, [&](std::size_t which) { seekAtRandom(timelines.at(which), dice); }, 10);
}

/// The heap in use at its highest, while the file is opened, sought in 200 times, and asked about one field.
void recordingMemory(benchmark::State& state)
{
    const LongRecordings& files = longRecordings();
    const auto inUse = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };
    for ([[maybe_unused]] const auto& iteration : state) {
        for (const std::size_t which : {0U, 1U}) {
            const double before = inUse();
            double most = 0;
            const auto look = [&](double) { most = std::max(most, inUse() - before); };
            const Timeline timeline = Recording(ByteSource::inFile(files.path(which))).timeline();
            std::minstd_rand dice(static_cast<std::uint32_t>(files.places.size()));
            for (int seek = 0; seek < 200; ++seek) {
                seekAtRandom(timeline, dice);
                look(0);
            }
            std::size_t calls = 0;
            const auto lookSometimes = [&](double share) { calls++ % 500 == 0 ? look(share) : void(); };
            benchmark::DoNotOptimize(
                blame(timeline, Subject::named(timeline.back()->schema(), {1}, "Position.x"), {}, lookSometimes));
            state.counters[which == 0 ? "short" : "long"] = most / (1U << 20U);
        }
    }
}

/// Of a field that changes in every frame, so that no chunk can be skipped.
void fieldHistory(benchmark::State& state)
{
    const Timeline timeline = Recording(ByteSource::inFile(longRecordings().path(1))).timeline();
    const Subject subject = Subject::named(timeline.back()->schema(), {1}, "Position.x");
    std::array<std::vector<Revision>, 2> found;
    const auto readAll = [&] {
        found[1].clear();
        timeline.scan({.begin = 1}, [&](const MomentPtr& earlier, const MomentPtr& moment) {
            if (std::optional<Revision> revision = revisionBetween(*earlier, *moment, subject))
                found[1].push_back(std::move(*revision));
            return true;
        });
    };
    const auto digestOf = [](const std::vector<Revision>& revisions) {
        std::uint64_t digest = 0;
        for (const Revision& revision : revisions)
            digest = (digest * 31) + revision.position +
                     std::hash<std::string>()(revision.author.text() + numberText(revision.after.value_or(0)));
        return digest;
    };
    compete(state, {{"field", [&] { found[0] = blame(timeline, subject); }, [&] { return digestOf(found[0]); }},
                    {"all", readAll, [&] { return digestOf(found[1]); }}});
}

double meanSpeedIn(const RecordedMoment& moment, TypeId heading)
{
    const std::span all(static_cast<const Heading*>(moment.valuesOn(heading, 0).first), moment.count(heading));
    double sum = 0;
    for (const Heading& to : all)
        sum += std::sqrt((double{to.x} * double{to.x}) + (double{to.y} * double{to.y}));
    return sum / static_cast<double>(all.size());
}

/// Against a scan of the one column, with and without a hand-written loop over its values.
void seriesOfMeans(benchmark::State& state)
{
    const Timeline timeline = Recording(ByteSource::inFile(longRecordings().path(1))).timeline();
    const TypeId heading = timeline.back()->schema().require("Heading");
    std::array<std::uint64_t, 2> digests{};
    const auto note = [](std::uint64_t& digest, double mean) {
        digest = RandomStream::mixed(digest, std::bit_cast<std::uint64_t>(mean));
    };
    const auto ask = [&] {
        digests[0] = 0;
        scanSeries(timeline, "Heading select mean(length(Heading))", {},
                   [&](const MomentPtr&, const QueryTable& table) {
                       note(digests[0], table.at(0, 0).toDouble().value_or(0));
                   });
    };
    const auto scan = [&](const std::function<void(const RecordedMoment&)>& atEnd) {
        timeline.scan({{Interest::Sign::Any, [heading](const RecordedMoment&) { return std::vector{heading}; }}},
                      [&](const MomentPtr&, const MomentPtr& moment) {
                          if (!moment->inFrame())
                              atEnd(*moment);
                          return true;
                      });
    };
    const auto byHand = [&] {
        digests[1] = 0;
        scan([&](const RecordedMoment& moment) { note(digests[1], meanSpeedIn(moment, heading)); });
    };
    compete(state, {{"series", ask, [&] { return digests[0]; }},
                    {"byHand", byHand, [&] { return digests[1]; }},
                    {"column", [&] { scan([](const RecordedMoment&) {}); }, [&] { return digests[1]; }}});
}

BENCHMARK(openRecording)->Iterations(30);
BENCHMARK(seekRecording)->Iterations(30);
BENCHMARK(recordingMemory)->Iterations(1);
BENCHMARK(fieldHistory)->Iterations(3);
BENCHMARK(seriesOfMeans)->Iterations(5);

std::vector<Target> longRecordingTargets()
{
    return {{"Opening 36,000 frames, to 3,600", "openRecording.long", "openRecording.short", 1.5},
            {"  in milliseconds", "openRecording.long", {}, 1000},
            {"A random seek in 36,000 frames, to one in 3,600", "seekRecording.long", "seekRecording.short", 1.5},
            {"  in milliseconds", "seekRecording.long", {}, 100},
            {"Peak memory with 36,000 frames, to 3,600", "recordingMemory.long", "recordingMemory.short", 1.2},
            {"  in MiB", "recordingMemory.long"},
            {"One field's history: times faster than reading it all", "fieldHistory.all", "fieldHistory.field", 10,
             Target::Bound::AtLeast},
            {"  in milliseconds", "fieldHistory.field"},
            {"A series of mean speeds: time to that of reading their column", "seriesOfMeans.series",
             "seriesOfMeans.column", 1.5},
            {"  to that of reading it and a hand-written mean", "seriesOfMeans.series", "seriesOfMeans.byHand"},
            {"  in milliseconds", "seriesOfMeans.series"},
            {"Size, to that of version 1", "openRecording.version2", "openRecording.version1", 0.6},
            {"  in MB", "openRecording.MB"}};
}

const Section longRecordingSection(11, "Long recordings of 3,000 entities", longRecordingTargets);

} // namespace
} // namespace orrery::bench
