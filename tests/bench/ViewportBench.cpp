// The viewport alone, off screen: from a new moment to its finished picture.

#include "inspector/files/PluginLoader.h"
#include "inspector/files/WorldFiles.h"
#include "inspector/panels/viewport/ViewportPanel.h"
#include "inspector/session/Debugger.h"
#include "inspector/session/RegistryDriver.h"
#include "tests/bench/Boxes.h"
#include "tests/bench/Contest.h"
#include "tests/bench/Targets.h"

#include <QCoreApplication>

namespace orrery::bench {
namespace {

class LoneViewport {
public:
    LoneViewport(const Catalog& catalog, const QString& world, std::size_t count)
        : m_debugger(catalog,
                     std::make_unique<Source>(std::make_unique<RegistryDriver>(loadWorld(catalog, world).registry))),
          m_panel(new ViewportPanel(m_debugger))
    {
        m_panel->setParent(&m_window);
        m_panel->resize(1280, 720);
        m_window.resize(m_panel->size());
        step();
        if (m_debugger.world().count(intrinsic::alive) != count)
            throw Error(world.toStdString() + " has the wrong size");
        m_window.show();
        draw();
    }

    [[nodiscard]] const ViewportPanel& panel() const { return *m_panel; }

    [[nodiscard]] Side side(const std::string& name)
    {
        return {.name = name,
                .work = [this] { draw(); },
                .digest = [this] { return m_panel->scene()->world->schedule().frame; },
                .prepare = [this] { step(); }};
    }

private:
    /// Out of sight the panel does no work, so all of it is left for `draw`.
    void step()
    {
        m_panel->hide();
        m_debugger.submit(request::StepFrame{});
        settle();
    }

    void draw()
    {
        m_panel->show();
        settle();
    }

    void settle() const
    {
        QCoreApplication::processEvents();
        while (!m_debugger.isSettled() || BackgroundJob::anyBusy())
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }

    Debugger m_debugger;
    QWidget m_window;
    ViewportPanel* m_panel;
};

void picturing(benchmark::State& state)
{
    Catalog catalog;
    if (const QStringList problems = fillCatalog(catalog); !problems.isEmpty())
        throw Error(problems.join('\n').toStdString());
    addBoxesPlugin(catalog);
    LoneViewport points(catalog, ORRERY_SOURCE_DIR "/resources/worlds/swarm.world.json", million);
    LoneViewport solids(catalog, boxesWorld, boxCount);
    compete(state, {points.side("points"), solids.side("boxes")}, 3);
    requireAllBoxes(solids.panel());
}

BENCHMARK(picturing)->Iterations(5);

std::vector<Target> viewportTargets()
{
    return {{"100,000 boxes in a hierarchy, to a million points", "picturing.boxes", "picturing.points"},
            {"  in milliseconds", "picturing.boxes"}};
}

const Section viewportSection(15, "One picture of the viewport, at 1280 by 720", viewportTargets);

} // namespace
} // namespace orrery::bench
