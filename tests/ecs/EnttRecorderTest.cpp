#include "ecs/json/JsonWriter.h"
#include "ecs/query/FieldRef.h"
#include "ecs/world/EntityNames.h"
#include "tests/support/Checks.h"
#include "tests/support/TapeFiles.h"

#include <random>

#ifdef ORRERY_HAS_ENTT
#include "ecs/record/EnttRecorder.h"
#endif

namespace orrery::test {
namespace {

#ifdef ORRERY_HAS_ENTT

namespace game {

struct Spot {
    float x = 0;
    float y = 0;
};

/// EnTT leaves holes in its storage.
struct Pinned {
    static constexpr bool in_place_delete = true; // NOLINT(readability-identifier-naming): EnTT looks for this name.
    std::int64_t mark = 0;
};

struct Marked {};

enum class Mood : std::uint8_t { Calm, Cross };

struct Crew {
    std::string motto;
    entt::entity captain = entt::null;
    std::vector<entt::entity> hands;
    Mood mood = Mood::Calm;
    Spot home;
    std::unique_ptr<int> secret;
};

/// Changes the registry at random.
void stir(entt::registry& registry, std::vector<entt::entity>& living, std::mt19937& random)
{
    for (int turn = 0; turn < 3000; ++turn) {
        const std::size_t choice = random() % 8;
        if (choice < 3 || living.empty()) {
            registry.emplace<Spot>(living.emplace_back(registry.create()), static_cast<float>(turn));
            continue;
        }
        entt::entity& entity = living[random() % living.size()];
        if (choice == 3) {
            registry.destroy(std::exchange(entity, living.back()));
            living.pop_back();
        } else if (choice == 4) {
            registry.emplace_or_replace<Pinned>(entity, turn);
        } else if (choice == 5) {
            registry.emplace_or_replace<Marked>(entity);
        } else if (choice == 6) {
            registry.remove<Pinned, Marked>(entity);
        } else {
            registry.get<Spot>(entity).y += 1;
        }
    }
}

std::string idOf(entt::entity entity)
{
    const auto version = entt::to_version(entity);
    return std::to_string(entt::to_entity(entity)) + (version == 0 ? "" : 'v' + std::to_string(version));
}

using Contents = std::map<std::string, Value::List>;

Contents contentsOf(const entt::registry& registry, const std::vector<entt::entity>& living)
{
    Contents contents;
    for (const entt::entity entity : living) {
        const auto* pinned = registry.try_get<Pinned>(entity);
        contents[idOf(entity)] = {registry.get<Spot>(entity).x, registry.get<Spot>(entity).y,
                                  pinned ? Value(pinned->mark) : Value(), registry.all_of<Marked>(entity)};
    }
    return contents;
}

Contents contentsOf(const WorldView& world)
{
    Contents contents;
    const std::array fields{resolveField(world.schema(), "Spot.x"), resolveField(world.schema(), "Spot.y"),
                            resolveField(world.schema(), "Pinned.mark")};
    const TypeId marked = world.schema().require("Marked");
    world.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
        contents[idText(world, world.entityAt(index))] = {
            fields[0].at(world, index).read(), fields[1].at(world, index).read(), fields[2].at(world, index).read(),
            world.hasAt(marked, index)};
    });
    return contents;
}

} // namespace game

void compareWithStirredRegistry()
{
    using namespace game;
    const TapeFile file;
    entt::registry registry;
    EnttRecorder recorder(registry, file.path());
    recorder.component<Spot>("Spot").field("x", &Spot::x).field("y", &Spot::y);
    recorder.component<Pinned>("Pinned").field("mark", &Pinned::mark);
    recorder.component<Marked>("Marked");
    std::vector<entt::entity> living;
    std::vector<Contents> expected(1);
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same cases every time.
    for (int frame = 0; frame < 7; ++frame) {
        recorder.beginFrame();
        stir(registry, living, random);
        recorder.endSystem("stir");
        expected.push_back(contentsOf(registry, living));
        if (frame % 2 == 0)
            registry.sort<Spot>([](const Spot& left, const Spot& right) { return left.x < right.x; });
        registry.get<Spot>(living.back()).x = -1;
        recorder.endSystem("sort");
        expected.push_back(contentsOf(registry, living));
        recorder.endFrame();
        expected.push_back(expected.back());
    }
    QVERIFY(recorder.finish().empty());
    QVERIFY(living.size() > pageSize);
    const Timeline timeline = file.timeline();
    QCOMPARE(timeline.size(), expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i)
        QVERIFY2(contentsOf(*timeline[i]) == expected[i], QByteArray::number(static_cast<int>(i)));
    QVERIFY(timeline[2]->sharesColumn(*timeline[1], timeline[1]->schema().require("Pinned")));
}

void checkFieldsOfEveryKind()
{
    using namespace game;
    const TapeFile file;
    entt::registry registry;
    const entt::entity ship = registry.create();
    registry.destroy(registry.create());
    const entt::entity sailor = registry.create();
    registry.emplace<Crew>(ship, "onward", entt::null, std::vector{sailor, ship}, Mood::Cross, Spot{1, 2});
    registry.emplace<Spot>(ship);
    EnttRecorder recorder(registry, file.path());
    auto crew = recorder.component<Crew>("Crew");
    crew.field("captain", &Crew::captain).field("hands", &Crew::hands).field("mood", &Crew::mood);
    crew.field("east", [](const Crew& one) { return one.home.y; });
    VERIFY_CONTAINS(errorOf([&] { crew.field("home", &Crew::home); }), "Crew.home: describe its type");
    VERIFY_CONTAINS(errorOf([&] { crew.field("mood", &Crew::mood); }), "Cannot record Crew.mood");
    VERIFY_CONTAINS(errorOf([&] { recorder.component<Spot>("Crew"); }), "already a recorded component");
    VERIFY_CONTAINS(errorOf([&] { recorder.endSystem("early"); }), "call beginFrame first");
    recorder.component<Spot>("Spot");
    recorder.names(&Crew::motto);
    recorder.beginFrame();
    VERIFY_CONTAINS(errorOf([&] { crew.field("motto", &Crew::motto); }), "name all the fields at once");
    recorder.resource<Pinned>("Score").field("mark", &Pinned::mark);
    registry.ctx().emplace<Pinned>(4);
    recorder.endSystem("score");
    recorder.beginFrame();
    recorder.endSystem("input");
    ++registry.ctx().get<Pinned>().mark;
    recorder.endSystem("score");
    recorder.endFrame();
    recorder.beginFrame();
    recorder.endFrame();
    recorder.finish();

    const Timeline timeline = file.timeline();
    const RecordedMoment& last = *timeline.back();
    const Entity onward = findEntity(last, "onward");
    QCOMPARE(findEntity(last, "0"), onward);
    QCOMPARE(toJson(last.valueOf(onward, last.schema().require("Crew")).read(),
                    [&last](Entity entity) { return idText(last, entity); }),
             R"({"captain": null, "hands": ["1v1", "0"], "mood": 1, "east": 2})");
    QVERIFY(last.hasType(onward, last.schema().require("Spot")));
    QCOMPARE(file.changesOf({}, "Score.mark"), "1 score 4, 2 score 5");
    QCOMPARE(last.frame(), 3U);
    const SnapshotPtr midFrame = timeline[3]->snapshot();
    QCOMPARE(midFrame->schedule().next()->name, "score");
    const FrameTrace trace = *timeline[4]->trace();
    QCOMPARE(trace.runs.size(), 2U);
    QVERIFY(trace.runs[1].time.start >= trace.runs[0].time.start + trace.runs[0].time.duration);
}

void checkChangesBetweenFrames()
{
    const TapeFile file;
    entt::registry registry;
    auto& spot = registry.emplace<game::Spot>(registry.create());
    EnttRecorder recorder(registry, file.path());
    recorder.component<game::Spot>("Spot").field("y", &game::Spot::y);
    for (int frame = 0; frame < 2; ++frame) {
        recorder.beginFrame();
        spot.y += 1;
        recorder.endSystem("move");
        recorder.endFrame();
        spot.y += 10;
    }
    recorder.finish();
    QCOMPARE(file.changesOf(findEntity(*file.timeline().back(), "0"), "Spot.y"),
             "1 move 1, 1 user 11, 2 move 12, 2 user 22");
}

void checkKeepLast()
{
    using namespace std::chrono_literals;
    const TapeFile file;
    entt::registry registry;
    std::vector<entt::entity> living;
    std::mt19937 random(2); // NOLINT(bugprone-random-generator-seed): the same cases every time.
    EnttRecorder recorder(registry, KeepLast{1h, 1'500'000});
    recorder.component<game::Spot>("Spot").field("x", &game::Spot::x).field("y", &game::Spot::y);
    recorder.component<game::Pinned>("Pinned").field("mark", &game::Pinned::mark);
    recorder.component<game::Marked>("Marked");
    VERIFY_CONTAINS(errorOf([&] { recorder.save(file.path()); }), "no frame has been recorded yet");
    std::vector<game::Contents> expected(1);
    for (int frame = 1; frame <= 25; ++frame) {
        recorder.beginFrame();
        game::stir(registry, living, random);
        recorder.endSystem("stir");
        recorder.endFrame();
        expected.push_back(game::contentsOf(registry, living));
    }
    registry.get<game::Spot>(living.front()).x = -5;
    const std::vector<std::string> warnings = recorder.save(file.path());
    QCOMPARE(warnings.size(), 1U);
    VERIFY_CONTAINS(QString::fromStdString(warnings.front()), "fit into the 1500000 bytes of KeepLast");

    const Timeline timeline = file.timeline();
    QVERIFY(timeline.front()->frame() > 0 && timeline.front()->frame() < 22);
    QCOMPARE(timeline.size(), 2 * (26 - timeline.front()->frame()));
    for (std::size_t i = 0; i + 1 < timeline.size(); ++i)
        QVERIFY(game::contentsOf(*timeline[i]) == expected[timeline[i]->frame()]);
    QVERIFY(game::contentsOf(*timeline.back()) == game::contentsOf(registry, living));
}

void checkKeepLastByTime()
{
    using namespace std::chrono_literals;
    const TapeFile file;
    entt::registry registry;
    auto& spot = registry.emplace<game::Spot>(registry.create());
    EnttRecorder recorder(registry, KeepLast{1ns});
    recorder.component<game::Spot>("Spot").field(
        "y", [](const game::Spot& one) { return one.y == 7 ? throw Error("seven") : one.y; });
    for (int frame = 1; frame <= 500; ++frame) {
        recorder.beginFrame();
        spot.y += 1;
        if (frame == 7) {
            QCOMPARE(errorOf([&] { recorder.endSystem("move"); }), "seven");
            spot.y += 1;
        }
        recorder.endSystem("move");
        recorder.endFrame();
    }
    QVERIFY(recorder.save(file.path()).empty());
    QCOMPARE(file.timeline().back()->frame(), 500U);
    QCOMPARE(file.changesOf(findEntity(*file.timeline().back(), "0"), "Spot.y"), "499 move 500, 500 move 501");
}

/// Ids that count up are compared and sent by their first alone, so this breaks and mends such runs in each way.
void recordRunsOfIds(const TapeFile& file, const Tape::Target& target)
{
    using namespace game;
    entt::registry registry;
    std::vector<entt::entity> living(2500);
    registry.create(living.begin(), living.end());
    registry.insert<Spot>(living.begin(), living.end());
    auto& spots = registry.storage<Spot>();
    const auto moveAll = [&] {
        for (auto [entity, spot] : spots.each())
            spot.x = (2 * spot.x) + static_cast<float>(entt::to_entity(entity) + 1);
    };
    // The values stay where they lie, so only the ids tell.
    const auto exchangeTwo = [&] {
        spots.swap_elements(living[500], living[501]);
        std::swap(spots.get(living[500]), spots.get(living[501]));
    };
    const auto replaceAll = [&] {
        const std::vector<Spot> values(spots.rbegin(), spots.rend());
        registry.destroy(living.begin(), living.end());
        for (entt::entity& entity : living)
            entity = registry.create(entt::entt_traits<entt::entity>::next(entity));
        registry.insert<Spot>(living.begin(), living.end(), values.begin());
    };
    const auto dropLast = [&] {
        registry.destroy(living.back());
        living.pop_back();
    };
    const std::vector<std::function<void()>> steps{moveAll, exchangeTwo, moveAll, exchangeTwo, replaceAll, dropLast};

    EnttRecorder recorder(registry, target);
    recorder.component<Spot>("Spot").field("x", &Spot::x).field("y", &Spot::y);
    recorder.component<Pinned>("Pinned").field("mark", &Pinned::mark);
    recorder.component<Marked>("Marked");
    std::vector<Contents> expected{contentsOf(registry, living)};
    for (std::size_t frame = 0; frame < 4 * steps.size(); ++frame) {
        recorder.beginFrame();
        steps[frame % steps.size()]();
        recorder.endSystem("step");
        recorder.endFrame();
        expected.push_back(contentsOf(registry, living));
    }
    const bool keepsLast = std::holds_alternative<KeepLast>(target);
    keepsLast ? recorder.save(file.path()) : recorder.finish();

    const Timeline timeline = file.timeline();
    QCOMPARE(timeline.front()->frame() > 0, keepsLast); // So it begins with a keyframe.
    QCOMPARE(timeline.back()->frame(), 4 * steps.size());
    QVERIFY(timeline.size() > 2 * steps.size());
    for (std::size_t i = 0; i < timeline.size(); ++i)
        QVERIFY2(contentsOf(*timeline[i]) == expected[timeline[i]->frame()], QByteArray::number(static_cast<int>(i)));
}

void checkRunsOfIds()
{
    using namespace std::chrono_literals;
    const TapeFile whole;
    recordRunsOfIds(whole, whole.path());
    recordRunsOfIds(TapeFile(), KeepLast{1h, 500'000});
}

#else

void compareWithStirredRegistry()
{
    QSKIP("EnTT was not found; tests/run installs it where micromamba is on the PATH.");
}

void checkFieldsOfEveryKind()
{
    compareWithStirredRegistry();
}

void checkChangesBetweenFrames()
{
    compareWithStirredRegistry();
}

void checkKeepLast()
{
    compareWithStirredRegistry();
}

void checkKeepLastByTime()
{
    compareWithStirredRegistry();
}

void checkRunsOfIds()
{
    compareWithStirredRegistry();
}

#endif

class EnttRecorderTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyMomentEqualsTheRegistryAtItsMark() { compareWithStirredRegistry(); }
    void entitiesMadeTogetherAreFollowedThroughEveryChangeOfOrder() { checkRunsOfIds(); }
    void fieldsNamesResourcesAndSystemsAreRecorded() { checkFieldsOfEveryKind(); }
    void noSystemIsBlamedForChangesBetweenFrames() { checkChangesBetweenFrames(); }
    void keepLastDropsTheOldestFramesForItsSize() { checkKeepLast(); }
    void keepLastDropsThemForItsTimeAndOutlivesAThrow() { checkKeepLastByTime(); }
};

ORRERY_SUITE(EnttRecorderTest)

} // namespace
} // namespace orrery::test

#include "EnttRecorderTest.moc"
