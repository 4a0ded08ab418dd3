#pragma once

#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Panel.h"

namespace orrery {

class BitView;

/// The Query panel's query as the engine works it out: a row of bits for each term, combined into the result.
class MasksPanel final : public Panel {
    Q_OBJECT

public:
    explicit MasksPanel(Session& session);

protected:
    void refresh() override;

private:
    QLabel* m_error;
    QLabel* m_caption;
    BitView* m_view;
    BackgroundJob m_job;
};

} // namespace orrery
