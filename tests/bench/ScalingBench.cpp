// Jobs whose time must grow no faster than their size.

#include "ecs/history/History.h"
#include "ecs/history/Recorder.h"
#include "ecs/query/TextQuery.h"
#include "ecs/stream/RecordingWriter.h"
#include "inspector/files/PluginLoader.h"
#include "inspector/files/RowTables.h"
#include "inspector/files/WorldFiles.h"
#include "tests/bench/Movers.h"
#include "tests/bench/Targets.h"

#include <QTemporaryFile>

namespace orrery::bench {
namespace {

/// Returns a count that shows that it was done in full: one for each unit of its size.
using Job = std::function<std::size_t()>;

void growing(benchmark::State& state, Job (*makeJob)(std::size_t), std::size_t largeSize)
{
    const auto side = [makeJob](const char* name, std::size_t size) {
        return Side{name,
                    [size, job = makeJob(size)] {
                        if (const std::size_t done = job(); done != size)
                            throw Error("a job of size " + std::to_string(size) + " counted " + std::to_string(done));
                    },
                    [] { return 0; }};
    };
    compete(state, {side("small", largeSize / 10), side("large", largeSize)}, 3);
}

std::string listOf(std::size_t count, const std::function<std::string(const std::string&)>& item)
{
    std::string text;
    for (std::size_t i = 1; i <= count; ++i)
        text.append(i == 1 ? "" : ",\n").append(item(std::to_string(i)));
    return text;
}

std::function<std::unique_ptr<Registry>()> loaderOf(const std::string& text)
{
    static const Catalog catalog = [] {
        Catalog filled;
        fillCatalog(filled);
        return filled;
    }();
    const auto file = std::make_shared<QTemporaryFile>();
    if (!file->open() || file->write(QByteArray::fromStdString(text)) < 0 || !file->flush())
        throw Error("cannot write a temporary file");
    return [file] { return loadWorld(catalog, file->fileName()).registry; };
}

std::size_t countInJson(const Registry& world, const char* query, std::string_view mark)
{
    std::size_t count = 0;
    writeRowsAsJson(world, selectRows(world, compileQuery(world, query).filter).indices(),
                    [&](std::string_view row) { count += row.find(mark) == std::string_view::npos ? 0U : 1U; });
    return count;
}

Job readingEvents(std::size_t size)
{
    const auto registry = std::make_shared<Registry>();
    const auto found = std::make_shared<std::size_t>();
    addMovers(*registry, size);
    registry->schedule().setExecutor(makeExecutor(1));
    registry->addSystem("Raise", [](const Query<Entity, Require<Position>>& rows, EventWrite<Velocity> events) {
        rows.each([&](Entity entity) { events.raise(entity, {1, 1}); });
    });
    registry->addSystem("Read", [found](const Query<Entity, Require<Position>>& rows, EventRead<Velocity> events) {
        rows.each([&](Entity entity) { *found += events.of(entity).size(); });
    });
    return [registry, found] {
        registry->schedule().runFrame();
        return std::exchange(*found, 0);
    };
}

Job loadingFields(std::size_t size)
{
    return [load = loaderOf(
                R"({"orrery": 1, "components": [{"name": "Wide", "fields": [)" +
                listOf(size, [](const std::string& i) { return R"({"name": "f)" + i + R"(", "type": "i32"})"; }) +
                R"(]}], "entities": [{"id": 1, "components": {"Wide": {)" +
                listOf(size, [](const std::string& i) { return "\"f" + i + "\": " + i; }) + "}}}]}")] {
        const std::unique_ptr<Registry> world = load();
        const Ref wide = world->valueOf({1}, world->schema().require("Wide"));
        return static_cast<std::size_t>(wide.child(wide.childCount() - 1).read().toDouble().value_or(0));
    };
}

Job listingTags(std::size_t size)
{
    return [load = loaderOf(R"({"results": [)" +
                            listOf(size,
                                   [](const std::string& i) {
                                       return R"({"name": "e)" + i + R"(", "id": 100)" + i + R"(, "tags": ["Tag)" + i +
                                              R"("]})";
                                   }) +
                            "]}")] { return countInJson(*load(), "", "\"Tag"); };
}

Job listingChain(std::size_t size)
{
    const auto link = [](const std::string& i) {
        return R"({"name": "p)" + i + R"(", "id": 100)" + i + R"(, "pairs": {"flecs.core.IsA": "p)" +
               std::to_string(std::stoul(i) - 1) + R"("}})";
    };
    return
        [load = loaderOf(
             R"({"results": [{"name": "Armor", "id": 400, "pairs": {"flecs.core.OnInstantiate": "flecs.core.Inherit"},
        "components": {"flecs.core.Component": {"size": 4, "alignment": 4}}},
        {"name": "p0", "id": 401, "components": {"Armor": {"value": 3}}},)" +
             listOf(size, link) + "]}")] {
            return countInJson(*load(), "Armor where Armor.value == 3", "\"inherited\"");
        };
}

Job savingTypes(std::size_t size)
{
    const std::shared_ptr<Registry> world =
        loaderOf(R"({"orrery": 1, "components": [)" +
                 listOf(size,
                        [](const std::string& i) {
                            return R"({"name": "T)" + i + R"(", "fields": [{"name": "v", "type": "i32"}]})";
                        }) +
                 R"(], "entities": [)" +
                 listOf(size,
                        [](const std::string& i) {
                            return R"({"id": )" + i + R"(, "components": {"T)" + i + R"(": {"v": -7}}})";
                        }) +
                 "]}")();
    return [snapshot = world->capture()] {
        std::size_t count = 0;
        writeWorld(*snapshot,
                   [&count](std::string_view piece) { count += piece.find("-7") == std::string_view::npos ? 0U : 1U; });
        return count;
    };
}

/// Into a history and a file's bytes. Half of the systems run alone, and the rest side by side, all in conflict.
Job recordingSystems(std::size_t size)
{
    const auto registry = std::make_shared<Registry>();
    addMovers(*registry, 10);
    registry->schedule().setExecutor(makeExecutor(1));
    for (std::size_t i = 0; i < size / 2; ++i)
        registry->addSystem("Move" + std::to_string(i),
                            [](const Query<Position, const Velocity>& rows) { rows.each(advance); });
    for (std::size_t i = 0; i < size / 2; ++i)
        registry->addSystem("Alone" + std::to_string(i), [](Registry& world) { world.require<Position>({1}).x += 1; });
    return [registry] {
        constexpr std::size_t frames = 10;
        Recorder recorder(*registry);
        History history(recorder.take().front());
        RecordingWriter writer([](std::string_view piece) { benchmark::DoNotOptimize(piece.data()); });
        writer.add(history.last());
        for (std::size_t frame = 0; frame < frames; ++frame) {
            registry->schedule().runFrame();
            for (const MomentPtr& moment : recorder.take()) {
                history.append(moment);
                writer.add(moment);
            }
        }
        std::ignore = writer.finish();
        return static_cast<std::size_t>(history.last()->position) / frames;
    };
}

constexpr int rounds = 7;

BENCHMARK_CAPTURE(growing, events, readingEvents, 10'000)->Iterations(rounds);
BENCHMARK_CAPTURE(growing, fields, loadingFields, 10'000)->Iterations(rounds);
BENCHMARK_CAPTURE(growing, tags, listingTags, 10'000)->Iterations(rounds);
BENCHMARK_CAPTURE(growing, systems, recordingSystems, 1'000)->Iterations(rounds);
BENCHMARK_CAPTURE(growing, types, savingTypes, 20'000)->Iterations(rounds);
BENCHMARK_CAPTURE(growing, chain, listingChain, 10'000)->Iterations(rounds);

std::vector<Target> scalingTargets()
{
    const auto target = [](const char* title, const std::string& job) {
        return Target{title, "growing/" + job + ".large", "growing/" + job + ".small", 12};
    };
    return {target("EventRead::of, with an event for each of 10,000 entities", "events"),
            target("Loading a type of 10,000 fields", "fields"),
            target("Loading 10,000 Flecs tags, and a query of them as JSON", "tags"),
            target("Recording 1,000 systems", "systems"),
            target("Saving 20,000 types", "types"),
            target("Loading an IsA chain of 10,000, and a query of it as JSON", "chain")};
}

const Section scalingSection(10, "Time, to that of a tenth of the size", scalingTargets);

} // namespace
} // namespace orrery::bench
