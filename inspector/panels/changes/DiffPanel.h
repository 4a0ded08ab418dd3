#pragma once

#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Panel.h"

class QComboBox;
class QLineEdit;

namespace orrery {

class ChangeFilterBar;
class DiffSideBox;
class OutlineView;
struct DiffRules;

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

    /// Throws for a tolerance that is no number.
    [[nodiscard]] DiffRules typedRules() const;

    DiffSideBox* m_before;
    DiffSideBox* m_after;
    QLineEdit* m_tolerance;
    QComboBox* m_pairBy;
    QLineEdit* m_ignored;
    ChangeFilterBar* m_filter;
    QAction* m_divergence;
    OutlineView* m_view;
    BackgroundJob m_job;
};

} // namespace orrery
