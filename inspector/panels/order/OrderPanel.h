#pragma once

#include "inspector/analysis/order/Order.h"
#include "inspector/sdk/Panel.h"

class QComboBox;

namespace orrery {

struct OutlineRow;
class OutlineView;

/// The pairs of systems whose order matters in the frames run, and the two outcomes of one of them.
class OrderPanel final : public Panel {
    Q_OBJECT

public:
    explicit OrderPanel(Session& session);

    /// Narrows it to the place's system, or else shows all.
    void goTo(const Place& place) override;

protected:
    void refresh() override;

private:
    struct Asked {
        MomentId last;
        std::optional<FrameRange> range;
        QString system;

        friend bool operator==(const Asked&, const Asked&) = default;
    };

    void listSystems();
    void start();
    void showStopped();
    void showReport(std::shared_ptr<const OrderReport> report, const QString& status);
    OutlineRow rowFor(std::size_t position);
    void choose(const OrderPair* pair);
    void goToChosen();
    void updateSwap();
    void swapChosen();

    QComboBox* m_systems;
    QLabel* m_status;
    QAction* m_stop;
    QAction* m_again;
    QAction* m_swap;
    OutlineView* m_pairs;
    QLabel* m_caption;
    OutlineView* m_outcomes;
    OutlineView* m_writes;
    QStringList m_systemNames;
    QString m_system;
    std::optional<Asked> m_asked;
    bool m_isRequested = false; // By the user, and not by the panel being in sight.
    std::shared_ptr<const OrderReport> m_report;
    const OrderPair* m_chosen = nullptr;           // In the report.
    std::pair<std::string, std::string> m_clicked; // It stays chosen in the next report.
    BackgroundJob m_job;
};

} // namespace orrery
