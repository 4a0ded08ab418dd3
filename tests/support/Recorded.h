#pragma once

#include "ecs/history/Blame.h"
#include "ecs/history/History.h"
#include "ecs/history/Recorder.h"
#include "ecs/stream/DiskStore.h"
#include "tests/support/Checks.h"

namespace orrery::test {

/// A registry whose every moment goes into a history. Set the world up, and then `start`.
struct Recorded {
    Registry registry;
    std::unique_ptr<Recorder> recorder;
    std::unique_ptr<History> history;

    void start(std::size_t budget = History::defaultBudget)
    {
        recorder = std::make_unique<Recorder>(registry);
        history = std::make_unique<History>(recorder->take().front(), budget);
    }

    /// It waits for the disk, so that what is kept never depends on speed.
    void storeIn(const QString& folder, std::size_t diskBudget = History::defaultDiskBudget) const
    {
        history->setStore(makeDiskStore(folder.toStdString()), diskBudget);
        history->setWaitsForStore(true);
    }

    void collect() const
    {
        for (MomentPtr& moment : recorder->take())
            history->append(std::move(moment));
    }

    void run(int frames = 1)
    {
        for (int frame = 0; frame < frames; ++frame) {
            registry.schedule().runFrame();
            collect();
        }
    }

    void step()
    {
        registry.schedule().step();
        collect();
    }

    void edit(const std::function<void()>& change) const
    {
        change();
        if (const MomentPtr moment = recorder->takeEdit("Edit"))
            history->appendEdit(moment);
    }

    void forkAt(std::uint64_t position) const
    {
        recorder->returnTo(timeline().at(position));
        history->forkAfter(recorder->latest()->position);
    }

    [[nodiscard]] Timeline timeline() const { return history->timeline(); }

    [[nodiscard]] Subject subject(Entity entity, std::string_view field) const
    {
        return Subject::named(registry.schema(), entity, field);
    }
};

/// As "0:Start 1:Drag 1:Move".
inline QString causesIn(const Timeline& timeline)
{
    QStringList texts;
    for (std::size_t index = 0; index < timeline.size(); ++index)
        texts << QString("%1:%2")
                     .arg(timeline[index]->frame())
                     .arg(QString::fromStdString(timeline[index]->cause.text()));
    return texts.join(' ');
}

inline std::string textOf(const MomentPtr& moment)
{
    return worldText(*moment->snapshot());
}

/// Adds 1 to every A.
inline void countUp(const Query<A>& rows)
{
    rows.each([](A& a) { ++a.value; });
}

} // namespace orrery::test
