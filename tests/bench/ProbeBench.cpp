// What a game pays for the probe while `orrery record` runs it. The games time themselves; see games/Workload.h.

#include "tests/bench/Targets.h"

#include <QProcess>
#include <QTemporaryDir>

namespace orrery::bench {
namespace {

void probing(benchmark::State& state, const char* game, const QStringList& arguments = {})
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
        orrery.start(ORRERY_PROGRAM, QStringList{"record", folder.filePath("game.orrery"), "--", path} + arguments);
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
// So many entities move, and so many are idle.
BENCHMARK_CAPTURE(probing, bevy, "bevy_workload", {"10000", "0"})->Iterations(1);
BENCHMARK_CAPTURE(probing, bevyAllMoving, "bevy_workload", {"100000", "0"})->Iterations(1);
BENCHMARK_CAPTURE(probing, bevyFewIdle, "bevy_workload", {"1000", "10000"})->Iterations(1);
BENCHMARK_CAPTURE(probing, bevyManyIdle, "bevy_workload", {"1000", "100000"})->Iterations(1);
BENCHMARK_CAPTURE(probing, bevyNoneIdle, "bevy_workload", {"1000", "0"})->Iterations(1);

std::vector<Target> probeTargets()
{
    return {{"Flecs", "probing/flecs.recorded", "probing/flecs.plain", 4},
            {"EnTT", "probing/entt.recorded", "probing/entt.plain", 4},
            {"Bevy, 10,000 moving", "probing/bevy.recorded", "probing/bevy.plain", 5}};
}

std::vector<Target> idleTargets()
{
    return {{"10,000 idle beside 1,000 moving, to none idle", "probing/bevyFewIdle.recorded",
             "probing/bevyNoneIdle.recorded", 1.5},
            {"100,000 idle beside 1,000 moving, to none idle", "probing/bevyManyIdle.recorded",
             "probing/bevyNoneIdle.recorded", 3},
            {"100,000 idle beside 1,000 moving, to 100,000 moving", "probing/bevyManyIdle.recorded",
             "probing/bevyAllMoving.recorded", 0.2}};
}

const Section probeSection(12, "A frame with the probe, to one without", probeTargets);
const Section idleSection(13, "A recorded frame of Bevy, to one with other entities", idleTargets);

} // namespace
} // namespace orrery::bench
