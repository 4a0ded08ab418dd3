#pragma once

#include "inspector/sdk/Session.h"

#include <QToolButton>

class QSettings;

namespace orrery {

/// Says how much history is kept, and asks for its budgets when clicked. Those are kept in `settings`.
class MemoryButton final : public QToolButton {
    Q_OBJECT

public:
    MemoryButton(Session& session, QSettings& settings);

private:
    void askForBudgets();
    void showState();
    [[nodiscard]] QString historyText() const;

    Session& m_session;
    QSettings& m_settings;
    bool m_hasToldOfDisk = false;
};

} // namespace orrery
