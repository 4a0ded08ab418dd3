#pragma once

#include "inspector/analysis/desync/Divergence.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Panel.h"

class QComboBox;
class QLabel;
class QLineEdit;

namespace orrery {

class ChangeFilterBar;
class DiffSideBox;
class OutlineView;
class SpreadView;

/// Compares any two moments or files, or finds where two runs part.
class DiffPanel final : public Panel {
    Q_OBJECT

public:
    explicit DiffPanel(Session& session);

    void goTo(const Place& place) override;

protected:
    void refresh() override;

private:
    void askAnew();
    QLayout* makeRuleRow();
    QWidget* makeAlignmentRow();
    void followSide(DiffSideBox& box, const DiffSideBox& other);
    void runSide(DiffSideBox& box, const DiffSideBox& other);

    void compareMoments(const DiffRules& rules);
    void compareWholeRuns(const DiffRules& rules);
    void showRuns(const std::shared_ptr<const RunComparison>& runs, const RunQuestion& question);
    void showPlace();
    /// In place of any answer.
    void showOnly(const QString& text);
    /// The one that the session has, if either is.
    [[nodiscard]] std::optional<std::size_t> ownSide() const;

    /// Throws for a tolerance that is no number.
    [[nodiscard]] DiffRules typedRules() const;
    /// Throws for one that is no whole number.
    [[nodiscard]] std::optional<std::int64_t> typedOffset() const;

    DiffSideBox* m_before;
    DiffSideBox* m_after;
    QLineEdit* m_tolerance;
    QComboBox* m_pairBy;
    QLineEdit* m_ignored;
    QLineEdit* m_offset;
    QLineEdit* m_frameField;
    QWidget* m_alignment;
    ChangeFilterBar* m_filter;
    QAction* m_moments;
    QAction* m_divergence;
    QAction* m_run;
    QLabel* m_notes;
    OutlineView* m_view;
    SpreadView* m_spread;
    std::shared_ptr<const RunComparison> m_runs;
    /// The last moments and sizes of the runs that were last asked about. Travelling in them asks nothing new.
    std::optional<std::array<std::pair<MomentId, std::size_t>, 2>> m_askedRuns;
    bool m_isSameQuestion = false;
    BackgroundJob m_job;
    BackgroundJob m_placeJob;
};

} // namespace orrery
