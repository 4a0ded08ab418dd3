#pragma once

#include "inspector/sdk/Panel.h"

namespace orrery {

class OutlineView;

/// Queued changes, the frame's events, persistent queries and running tasks.
class ActivityPanel final : public Panel {
    Q_OBJECT

public:
    explicit ActivityPanel(Session& session);

protected:
    void refresh() override;

private:
    OutlineView* m_view;
};

} // namespace orrery
