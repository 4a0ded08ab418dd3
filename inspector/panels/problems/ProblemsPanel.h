#pragma once

#include "inspector/analysis/hints/FlowHints.h"
#include "inspector/files/FileIndex.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Panel.h"

class QPlainTextEdit;

namespace orrery {

struct OutlineRow;
class OutlineView;

/// What is wrong in the moment on show, and the hints from the frames run. Each row leads to its entity, and to its
/// line in the file.
class ProblemsPanel final : public Panel {
    Q_OBJECT

public:
    explicit ProblemsPanel(Session& session);

protected:
    void refresh() override;

private:
    struct Findings {
        SnapshotPtr world;
        QString path;
        std::shared_ptr<const FileIndex> index;
        std::vector<PlacedProblem> problems;
    };
    using FindingsPtr = std::shared_ptr<const Findings>;

    void count();
    void findFlowHints();
    void setFlowHints(FlowFindings found);
    /// With only the hints whose types the moment on show has.
    [[nodiscard]] FlowFindings flowHintsOnShow() const;
    void showFindings(const FindingsPtr& findings);
    OutlineRow rowFor(const FindingsPtr& findings, std::size_t position);
    void showPlace(const Findings& findings, const PlacedProblem& placed);

    OutlineView* m_view;
    QLabel* m_skipped;
    QLabel* m_location;
    QPlainTextEdit* m_excerpt;
    QWidget* m_replay;
    bool m_mayReplay = false;
    QString m_placeOnShow;
    FileBehind m_indexed; // The file that `m_index` was made from.
    std::shared_ptr<const FileIndex> m_index;
    std::pair<std::weak_ptr<const Snapshot>, Definitions> m_counted;
    FlowFindings m_flow; // Of the whole history, whichever moment is on show.
    std::optional<MomentId> m_hintedUpTo;
    BackgroundJob m_job;
    BackgroundJob m_countJob;
    BackgroundJob m_hintJob;
};

} // namespace orrery
