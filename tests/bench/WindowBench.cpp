// The real window, drawn off screen with every panel open, on the swarm example and on a hierarchy of boxes.

#include "app/window/Area.h"
#include "app/window/BuiltInPanels.h"
#include "app/window/MainWindow.h"
#include "inspector/files/PluginLoader.h"
#include "inspector/panels/viewport/ViewportPanel.h"
#include "inspector/session/RegistryDriver.h"
#include "tests/bench/Boxes.h"
#include "tests/bench/Contest.h"
#include "tests/bench/Targets.h"

#include <QEventLoop>
#include <QHeaderView>
#include <QSettings>
#include <QTableView>
#include <QTemporaryDir>
#include <QTreeView>

#include <ctime>
#include <thread>

namespace orrery::bench {
namespace {

using namespace std::chrono_literals;
using WallClock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

double processorMilliseconds(clockid_t clock)
{
    timespec now{};
    clock_gettime(clock, &now);
    return Milliseconds(std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec)).count();
}

void handleEventsFor(std::chrono::milliseconds span)
{
    QEventLoop loop;
    QTimer::singleShot(span, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

/// What the window shows.
struct Population {
    std::size_t count = 0;
    bool isOfBoxes = false;
};

constexpr Population allBoxes{.count = boxCount, .isOfBoxes = true};

class OpenWindow {
public:
    explicit OpenWindow(Population shown) : m_settings(m_folder.filePath("settings.ini"), QSettings::IniFormat)
    {
        if (const QStringList problems = fillCatalog(m_catalog, pluginFolders()); !problems.isEmpty())
            throw Error(problems.join('\n').toStdString());
        addBuiltInPanels(m_catalog);
        addBoxesPlugin(m_catalog);
        m_window = std::make_unique<MainWindow>(m_catalog, m_settings);
        m_window->show();
        settle();
        // A panel that is out of sight does no work, so those get windows of their own.
        for (Area* area : m_window->workspace().areas()) {
            for (const Area::Page& page : area->pages()) {
                if (!page.panel->isVisible()) {
                    area->popOut(page.id);
                    page.ownWindow->resize(480, 280);
                }
            }
        }
        if (shown.isOfBoxes) {
            open(boxesWorld);
        } else {
            open(ORRERY_SOURCE_DIR "/resources/worlds/swarm.world.json");
            const TypeId swarm = debugger().world().schema().require("Swarm", Role::Resource);
            debugger().apply(edit::SetFields{{}, swarm, {{{"size"}, shown.count}}});
        }
        debugger().submit(request::SetThreads{std::thread::hardware_concurrency()});
        debugger().submit(request::StepFrame{});
        settle();
        if (debugger().world().count(intrinsic::alive) != shown.count)
            throw Error("the world has the wrong size");
        debugger().select({debugger().world().entityAt(static_cast<EntityIndex>(shown.count))});
        settle();
        if (shown.isOfBoxes)
            requireAllBoxes(view<ViewportPanel>("viewport"));
        for (const PanelKind& kind : m_catalog.panels) {
            if (!m_window->workspace().panel(kind.id)->isVisible())
                throw Error(kind.title.toStdString() + " is not in sight");
        }
    }

    [[nodiscard]] Debugger& debugger() const { return m_window->debugger(); }
    [[nodiscard]] QString scratchFile() const { return m_folder.filePath("saved.world.json"); }

    template <class View>
    [[nodiscard]] View& view(const char* name) const
    {
        return *m_window->findChild<View*>(name);
    }

    void open(const QString& path) const
    {
        m_window->document().open({{path}});
        settle();
    }

    void save() const
    {
        m_window->document().save(
            {scratchFile(), &m_catalog.format(orreryFormatName), Document::Contents::MomentOnShow});
        while (m_window->document().isSaving())
            handleEventsFor(10ms);
    }

    void play(double speed) const
    {
        debugger().submit(request::SetSpeed{speed});
        debugger().submit(request::SetPlaying{true});
    }

    void pause() const
    {
        debugger().submit(request::SetPlaying{false});
        settle();
    }

    void settle() const
    {
        do {
            handleEventsFor(50ms);
        } while (!m_window->isIdle());
    }

    /// The same world with the same recording, and no window.
    [[nodiscard]] std::unique_ptr<Source> unwatchedCopy() const
    {
        save();
        std::unique_ptr<Registry> registry = loadWorld(m_catalog, scratchFile()).registry;
        registry->schedule().setExecutor(makeExecutor(debugger().status().threads));
        return std::make_unique<Source>(std::make_unique<RegistryDriver>(std::move(registry)));
    }

private:
    QTemporaryDir m_folder;
    Catalog m_catalog;
    QSettings m_settings;
    std::unique_ptr<MainWindow> m_window;
};

/// The longest that an event had to wait while the work went on.
double longestWaitDuring(const std::function<void()>& work)
{
    WallClock::time_point last = WallClock::now();
    Milliseconds longest{};
    const auto beat = [&] {
        const WallClock::time_point now = WallClock::now();
        longest = std::max<Milliseconds>(longest, now - std::exchange(last, now));
    };
    QTimer heart;
    heart.setTimerType(Qt::PreciseTimer);
    heart.callOnTimeout(beat);
    heart.start(1ms);
    work();
    beat();
    return longest.count();
}

void refreshing(benchmark::State& state, Population shown)
{
    while (state.KeepRunning()) {
        const OpenWindow window(shown);
        window.play(1);
        handleEventsFor(1s);
        int refreshes = 0;
        const QObject listener;
        QObject::connect(&window.debugger(), &Session::momentChanged, &listener, [&refreshes] { ++refreshes; });
        const double before = processorMilliseconds(CLOCK_THREAD_CPUTIME_ID);
        handleEventsFor(3s);
        state.counters["each"] = (processorMilliseconds(CLOCK_THREAD_CPUTIME_ID) - before) / refreshes;
        window.pause();
        handleEventsFor(500ms);
        const double paused = processorMilliseconds(CLOCK_PROCESS_CPUTIME_ID);
        handleEventsFor(1s);
        state.counters["pausedPercent"] = (processorMilliseconds(CLOCK_PROCESS_CPUTIME_ID) - paused) / 10;
    }
}

void waiting(benchmark::State& state, Population shown)
{
    while (state.KeepRunning()) {
        const OpenWindow window(shown);
        auto& table = window.view<QTableView>("queryResults");
        const auto measure = [&state](const char* name, const std::function<void()>& act) {
            state.counters[name] = longestWaitDuring([&act] {
                act();
                handleEventsFor(1s);
            });
        };
        measure("play", [&] { window.play(1); });
        measure("sort", [&] { table.horizontalHeader()->setSortIndicator(2, Qt::DescendingOrder); });
        if (table.model()->index(0, 2).data().toString() != QString::number(shown.count - 1))
            throw Error("the highest number is not on top");
        measure("selectInTree", [&] { window.view<QTreeView>("entityTree").selectAll(); });
        measure("selectInTable", [&] { table.selectAll(); });
        if (window.debugger().selection().size() != shown.count)
            throw Error("not all are selected");
        measure("step", [&] {
            // Changes and Diff are in sight, like every other panel.
            window.pause();
            for (int step = 0; step < 12; ++step) {
                window.debugger().submit(request::StepFrame{});
                window.settle();
            }
            window.play(1);
        });
        measure("save", [&] { window.save(); });
        measure("load", [&] { window.open(window.scratchFile()); });
    }
}

void watching(benchmark::State& state, Population shown)
{
    constexpr auto turn = 3s;
    const OpenWindow window(shown);
    const std::unique_ptr<Source> unwatched = window.unwatchedCopy();
    unwatched->submit(request::SetSpeed{0});
    std::array<double, 2> frames{};
    const auto takeTurns = [&] {
        const std::uint64_t watchedFrom = window.debugger().moment().recorded()->frame();
        window.play(0);
        handleEventsFor(turn);
        window.pause();
        frames[0] += static_cast<double>(window.debugger().moment().recorded()->frame() - watchedFrom);
        const std::uint64_t unwatchedFrom = unwatched->takeUpdate().moment.recorded()->frame();
        unwatched->submit(request::SetPlaying{true});
        handleEventsFor(turn);
        unwatched->submit(request::SetPlaying{false});
        handleEventsFor(200ms);
        frames[1] += static_cast<double>(unwatched->takeUpdate().moment.recorded()->frame() - unwatchedFrom);
    };
    takeTurns(); // Fills both memory budgets.
    frames = {};
    while (state.KeepRunning())
        takeTurns();
    state.counters["watched"] = frames[0];
    state.counters["unwatched"] = frames[1];
}

BENCHMARK_CAPTURE(refreshing, tenThousand, Population{tenThousand})->Iterations(1)->Repetitions(3);
BENCHMARK_CAPTURE(refreshing, million, Population{million})->Iterations(1)->Repetitions(3);
BENCHMARK_CAPTURE(waiting, million, Population{million})->Iterations(1)->Repetitions(3);
BENCHMARK_CAPTURE(watching, million, Population{million})->Iterations(4);
BENCHMARK_CAPTURE(refreshing, boxes, allBoxes)->Iterations(1)->Repetitions(3);
BENCHMARK_CAPTURE(waiting, boxes, allBoxes)->Iterations(1)->Repetitions(3);
BENCHMARK_CAPTURE(watching, boxes, allBoxes)->Iterations(4);

std::vector<Target> windowTargets(const std::string& shown)
{
    const std::string refreshes = "refreshing/" + shown;
    const std::string waits = "waiting/" + shown;
    const std::string frames = "watching/" + shown;
    return {
        {"GUI thread's time for a refresh, to that at 10,000", refreshes + ".each", "refreshing/tenThousand.each", 2},
        {"  in milliseconds", refreshes + ".each", {}, 16},
        {"Longest wait of an input, in milliseconds: playing", waits + ".play", {}, 50},
        {"  sorting", waits + ".sort", {}, 50},
        {"  selecting all in Entities", waits + ".selectInTree", {}, 50},
        {"  selecting all in Query", waits + ".selectInTable", {}, 50},
        {"  stepping twelve frames", waits + ".step", {}, 50},
        {"  saving", waits + ".save", {}, 50},
        {"  loading", waits + ".load", {}, 50},
        {"Time of a frame when watched, to one that is only recorded", frames + ".unwatched", frames + ".watched", 1.2},
        {"Percent of a core used while paused", refreshes + ".pausedPercent", {}, 0.1}};
}

std::vector<Target> millionTargets()
{
    return windowTargets("million");
}

std::vector<Target> boxesTargets()
{
    return windowTargets("boxes");
}

const Section windowSection(8, "The window at a million, playing and recording, with every panel open", millionTargets);
const Section boxesSection(14, "The window with 100,000 moving boxes in a hierarchy", boxesTargets);

} // namespace
} // namespace orrery::bench
