#include "inspector/files/PlotList.h"

#include "ecs/stream/RecordingWriter.h"
#include "ecs/world/Snapshot.h"

namespace orrery {
namespace {

std::shared_ptr<const WorldInfo> infoWithPlots(const FrozenView& world, const std::vector<SavedPlot>& plots)
{
    const auto info = std::make_shared<WorldInfo>(world.info());
    info->plots = plots;
    return info;
}

} // namespace

PlotList& PlotList::of(Session& session)
{
    auto* list = session.findChild<PlotList*>(QString(), Qt::FindDirectChildrenOnly);
    return list ? *list : *new PlotList(session);
}

PlotList::PlotList(Session& session) : QObject(&session), m_plots(session.moment().program()->info().plots)
{
    connect(&session, &Session::worldOpened, this,
            [this, &session] { reset(session.moment().program()->info().plots); });
    connect(&session, &Session::renamed, this, &PlotList::follow);
}

void PlotList::edit(std::vector<SavedPlot> plots)
{
    if (plots == m_plots)
        return;
    m_plots = std::move(plots);
    Q_EMIT edited();
    Q_EMIT changed();
}

void PlotList::reset(std::vector<SavedPlot> plots)
{
    if (plots == m_plots)
        return;
    m_plots = std::move(plots);
    Q_EMIT changed();
}

void PlotList::follow(const Renaming& renaming)
{
    std::vector<SavedPlot> plots = m_plots;
    for (SavedPlot& plot : plots) {
        for (std::string& query : plot.queries)
            query = renaming.inQuery(query);
    }
    edit(std::move(plots));
}

SnapshotPtr withPlots(const SnapshotPtr& world, const std::vector<SavedPlot>& plots)
{
    if (world->info().plots == plots)
        return world;
    return std::make_shared<const Snapshot>(
        world->withValues(FrozenView(world->sharedTables(), infoWithPlots(*world, plots))));
}

std::vector<std::string> writeRecordingWithPlots(const Timeline& timeline, const std::vector<SavedPlot>& plots,
                                                 const TextSink& sink)
{
    RecordingWriter writer(sink, timeline.bookmarks());
    // Moments that share their info go on sharing it, so that it is written once.
    std::shared_ptr<const WorldInfo> own;
    std::shared_ptr<const WorldInfo> written;
    timeline.scan({}, [&](const MomentPtr&, const MomentPtr& moment) {
        if (std::exchange(own, moment->sharedInfo()) != moment->sharedInfo())
            written = own->plots == plots ? own : infoWithPlots(*moment, plots);
        if (written == own) {
            writer.add(moment);
            return true;
        }
        const auto copy = std::make_shared<RecordedMoment>(*moment);
        static_cast<FrozenView&>(*copy) = FrozenView(moment->sharedTables(), written);
        writer.add(copy);
        return true;
    });
    return writer.finish();
}

} // namespace orrery
