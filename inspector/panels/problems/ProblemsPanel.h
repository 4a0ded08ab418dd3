#pragma once

#include "inspector/files/FileIndex.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Panel.h"

class QPlainTextEdit;

namespace orrery {

struct OutlineRow;
class OutlineView;

/// What is wrong in the moment on show. Each row leads to its entity, and to its line in the file.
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
    void showFindings(const FindingsPtr& findings);
    OutlineRow rowFor(const FindingsPtr& findings, std::size_t position);
    void showPlace(const Findings& findings, const PlacedProblem& placed);

    OutlineView* m_view;
    QLabel* m_location;
    QPlainTextEdit* m_excerpt;
    QString m_placeOnShow;
    FileBehind m_indexed; // The file that `m_index` was made from.
    std::shared_ptr<const FileIndex> m_index;
    std::pair<std::weak_ptr<const Snapshot>, Definitions> m_counted;
    BackgroundJob m_job;
    BackgroundJob m_countJob;
};

} // namespace orrery
