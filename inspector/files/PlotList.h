#pragma once

#include "ecs/base/TextSink.h"
#include "inspector/sdk/Session.h"

namespace orrery {

/// The plots of the open world. They are kept beside its history and not in it, so that changing them never touches
/// the run, and works where nothing can be edited.
class PlotList final : public QObject {
    Q_OBJECT

public:
    static PlotList& of(Session& session);

    [[nodiscard]] const std::vector<SavedPlot>& plots() const { return m_plots; }

    /// For a change that is to be kept.
    void edit(std::vector<SavedPlot> plots);
    /// For those that a world comes with.
    void reset(std::vector<SavedPlot> plots);

Q_SIGNALS:
    void edited(); ///< `changed` follows.
    void changed();

private:
    explicit PlotList(Session& session);

    void follow(const Renaming& renaming);

    std::vector<SavedPlot> m_plots;
};

/// The world as it is to be saved.
SnapshotPtr withPlots(const SnapshotPtr& world, const std::vector<SavedPlot>& plots);

/// As `writeRecording`, with these plots at every moment.
std::vector<std::string> writeRecordingWithPlots(const Timeline& timeline, const std::vector<SavedPlot>& plots,
                                                 const TextSink& sink);

} // namespace orrery
