#pragma once

#include "inspector/panels/memory/StorageCost.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Panel.h"

class QTabBar;

namespace orrery {

class BitView;
class OutlineView;

/// Where the values are: by column, by cost, and as an archetype engine would hold them.
class StoragePanel final : public Panel {
    Q_OBJECT

public:
    using Speeds = std::map<std::string, std::vector<StorageSpeed>>; ///< By type name.

    explicit StoragePanel(Session& session);

protected:
    void refresh() override;

private:
    void measure();

    QTabBar* m_tabs;
    QLabel* m_caption;
    BitView* m_columns;
    OutlineView* m_costs;
    OutlineView* m_archetypes;
    Speeds m_speeds;
    BackgroundJob m_job;
    BackgroundJob m_measuring;
};

} // namespace orrery
