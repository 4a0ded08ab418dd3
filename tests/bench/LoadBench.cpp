// What opening a large file costs, against merely checking that its bytes are JSON.

#include "ecs/base/WholeFile.h"
#include "ecs/world/Snapshot.h"
#include "inspector/files/PluginLoader.h"
#include "inspector/files/WorldFiles.h"
#include "tests/bench/Contest.h"
#include "tests/bench/Targets.h"

#include <QFileInfo>
#include <QTemporaryDir>

#include <nlohmann/json.hpp>

#include <fstream>

#include <random>

#include <malloc.h>

namespace orrery::bench {
namespace {

enum class Dialect : std::uint8_t { Flecs, Orrery };

/// Three small components each, a tenth of them named, and a thousand to a parent. The floats use all their digits.
void writeCrowd(std::ostream& out, Dialect dialect, std::size_t count)
{
    std::mt19937 random(count);
    const auto point = [&] {
        const auto number = [&] {
            const float value = std::uniform_real_distribution<float>(-1000, 1000)(random);
            return dialect == Dialect::Flecs ? QString::number(static_cast<double>(value), 'f', 10).toStdString()
                                             : numberText(value);
        };
        return "{\"x\":" + number() + ", \"y\":" + number() + '}';
    };
    if (dialect == Dialect::Flecs) {
        out << R"({"results":[)";
        for (const char* type : {"Position", "Velocity", "Health"})
            out << R"({"name":")" << type << R"(", "components":{"flecs.core.Component":{"size":8, "alignment":4}}}, )";
    } else {
        out << R"({"orrery": 1, "components": [
            {"name": "Velocity", "fields": [{"name": "x", "type": "f32"}, {"name": "y", "type": "f32"}]},
            {"name": "Health", "fields": [{"name": "current", "type": "i32"}, {"name": "max", "type": "i32"}]}],
            "entities": [)";
    }
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t parent = i / 1000 * 1000;
        out << (i == 0 ? "{" : ",\n{");
        if (dialect == Dialect::Flecs) {
            out << (i == parent ? "" : R"("parent":"e)" + std::to_string(parent) + "\", ");
            out << R"("name":")" << (i % 10 == 0 ? 'e' + std::to_string(i) : '#' + std::to_string(i + 1))
                << R"(", "id":)" << i + 1;
        } else {
            out << "\"id\":" << i + 1 << (i % 10 == 0 ? R"(, "name":"e)" + std::to_string(i) + '"' : "");
            out << (i == parent ? "" : ", \"parent\":" + std::to_string(parent + 1));
        }
        out << R"(, "components":{"Position":)" << point() << R"(, "Velocity":)" << point()
            << R"(, "Health":{"current":)" << i % 100 << R"(, "max":100}}})";
    }
    out << "]}";
}

QString crowdFile(Dialect dialect, std::size_t count)
{
    static const QTemporaryDir folder;
    const QString path = folder.filePath(QString("%1-%2.json").arg(static_cast<int>(dialect)).arg(count));
    if (!QFileInfo::exists(path)) {
        std::ofstream out(path.toStdString());
        writeCrowd(out, dialect, count);
    }
    return path;
}

void acceptCrowd(benchmark::State& state, Dialect dialect)
{
    const std::string bytes = detail::readFileBytes(crowdFile(dialect, 1'000'000).toStdString());
    while (state.KeepRunning()) {
        if (!nlohmann::json::accept(bytes))
            throw Error("the file is not JSON");
    }
}

/// From the path to the first snapshot, which is all that the window waits for.
void loadCrowd(benchmark::State& state, Dialect dialect, std::size_t count)
{
    Catalog catalog;
    fillCatalog(catalog);
    const QString path = crowdFile(dialect, count);
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5; // Starts the peak anew.
    const double before = statusBytes("VmRSS:");
    LoadedWorld loaded;
    SnapshotPtr world;
    while (state.KeepRunning()) {
        loaded = loadWorld(catalog, path);
        world = loaded.registry->capture();
    }
    state.counters["peakToFile"] = (statusBytes("VmHWM:") - before) / static_cast<double>(QFileInfo(path).size());
    const TypeId velocity = world->schema().require("Velocity");
    if (world->count(velocity) != count || world->count(intrinsic::parent) != count - (count / 1000) ||
        typeText(*world->schema()[velocity].type) != "{x: f32, y: f32}" || !loaded.report->warnings.empty())
        throw Error("the file was not read as it was written");
}

void fiveSingleRuns(benchmark::internal::Benchmark* benchmark)
{
    benchmark->Iterations(1)->Repetitions(5)->UseRealTime();
}

BENCHMARK_CAPTURE(acceptCrowd, flecs, Dialect::Flecs)->Apply(fiveSingleRuns);
BENCHMARK_CAPTURE(acceptCrowd, orrery, Dialect::Orrery)->Apply(fiveSingleRuns);
BENCHMARK_CAPTURE(loadCrowd, flecs, Dialect::Flecs, 1'000'000)->Apply(fiveSingleRuns);
BENCHMARK_CAPTURE(loadCrowd, orrery, Dialect::Orrery, 1'000'000)->Apply(fiveSingleRuns);
BENCHMARK_CAPTURE(loadCrowd, flecsTenth, Dialect::Flecs, 100'000)->Apply(fiveSingleRuns);
BENCHMARK_CAPTURE(loadCrowd, orreryTenth, Dialect::Orrery, 100'000)->Apply(fiveSingleRuns);

std::vector<Target> loadTargets()
{
    return {{"A Flecs dump, to accepting its JSON", "loadCrowd/flecs", "acceptCrowd/flecs", 1.25},
            {"  its peak memory, to the file's size", "loadCrowd/flecs.peakToFile", {}, 2},
            {"  to loading a tenth as many", "loadCrowd/flecs", "loadCrowd/flecsTenth", 12},
            {"An Orrery world, to accepting its JSON", "loadCrowd/orrery", "acceptCrowd/orrery", 2.5},
            {"  its peak memory, to the file's size", "loadCrowd/orrery.peakToFile", {}, 2},
            {"  to loading a tenth as many", "loadCrowd/orrery", "loadCrowd/orreryTenth", 12}};
}

const Section loadSection(7, "Loading a million entities", loadTargets);

} // namespace
} // namespace orrery::bench
