#pragma once

#include "inspector/panels/sweep/SweepModel.h"
#include "inspector/sdk/Panel.h"

#include <map>

class QComboBox;
class QTreeView;

namespace orrery {

class SweepChart;

/// Times one system with many batch sizes and thread counts, when asked, and applies the one that is chosen.
class SweepPanel final : public Panel {
    Q_OBJECT

public:
    explicit SweepPanel(Session& session);

    /// The chosen system's, or null.
    [[nodiscard]] std::shared_ptr<const SweepReport> report() const;

protected:
    void refresh() override;

private:
    enum class State : std::uint8_t { Idle, Pausing, Sweeping };

    struct Result {
        std::shared_ptr<const SweepReport> report;
        std::vector<std::uint64_t> entityEdits; ///< The revisions of those that its world had.
    };

    void listSystems();
    void choose(std::string system);
    void followStatus();
    void ask();
    void start();
    void end(const QString& message);
    void showResult();
    void updateActions();
    void applyChosen();
    [[nodiscard]] QString whyNotSweep() const;
    [[nodiscard]] QString whyOutdated(const Result& result) const;
    [[nodiscard]] const SweepPoint* currentPoint() const;
    [[nodiscard]] const SweepPoint* chosenPoint() const;

    SweepModel m_model;
    QComboBox* m_systems;
    QAction* m_sweep;
    QAction* m_cancel;
    QAction* m_apply;
    QLabel* m_status;
    QLabel* m_outdated;
    QLabel* m_scope;
    SweepChart* m_chart;
    QTreeView* m_table;
    std::vector<std::string> m_names;
    std::string m_system;
    std::map<std::string, Result> m_results;
    State m_state = State::Idle;
    QString m_message; // Why the last sweep gave no result.
    BackgroundJob m_job;
};

} // namespace orrery
