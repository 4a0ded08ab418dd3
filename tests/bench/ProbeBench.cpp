// What a game pays for the probe while `orrery record` runs it. The games time themselves; see games/Workload.h.

#include "tests/bench/Targets.h"

#include <QProcess>
#include <QTemporaryDir>

namespace orrery::bench {
namespace {

void probing(benchmark::State& state, const char* game)
{
    const QString path = QString(ORRERY_WORKLOADS "/") + game;
    if (!QFile::exists(path)) {
        state.SetLabel("SKIPPED: that engine is not installed");
        for ([[maybe_unused]] auto round : state) {
        }
        return;
    }
    for ([[maybe_unused]] auto round : state) {
        const QTemporaryDir folder;
        QProcess orrery;
        orrery.start(ORRERY_PROGRAM, {"record", folder.filePath("game.orrery"), "--", path});
        orrery.waitForFinished(-1);
        const QByteArrayList words = orrery.readLine().simplified().split(' ');
        if (orrery.exitCode() != 0 || words.size() != 3 || words[0] != "workload") {
            state.SkipWithError(orrery.readAllStandardError().constData());
            return;
        }
        state.counters["plain"] = words[1].toDouble();
        state.counters["recorded"] = words[2].toDouble();
    }
}

BENCHMARK_CAPTURE(probing, flecs, "flecs_workload")->Iterations(1);
BENCHMARK_CAPTURE(probing, entt, "entt_workload")->Iterations(1);

std::vector<Target> probeTargets()
{
    return {{"Flecs", "probing/flecs.recorded", "probing/flecs.plain", 4},
            {"EnTT", "probing/entt.recorded", "probing/entt.plain", 4}};
}

const Section probeSection(12, "A frame with the probe, to one without", probeTargets);

} // namespace
} // namespace orrery::bench
