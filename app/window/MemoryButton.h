#pragma once

#include "inspector/sdk/Session.h"

#include <QToolButton>

class QSettings;

namespace orrery {

/// Says how much history is kept, and asks for its budget when clicked. That is kept in `settings`.
class MemoryButton final : public QToolButton {
    Q_OBJECT

public:
    MemoryButton(Session& session, QSettings& settings);

private:
    void askForBudget();
    void showState();
    [[nodiscard]] QString historyText() const;

    Session& m_session;
    QSettings& m_settings;
};

} // namespace orrery
