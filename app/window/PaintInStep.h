#pragma once

#include "inspector/sdk/Session.h"

#include <QElapsedTimer>
#include <QTimer>

class QWidget;

namespace orrery {

/// While the world plays, some panels show a new moment at once, and others when their jobs finish. This keeps the
/// window from being painted in between, so that they all agree on the screen.
class PaintInStep final : public QObject {
    Q_OBJECT

public:
    PaintInStep(QWidget& window, const Session& session);

    bool eventFilter(QObject* object, QEvent* event) override;

private:
    const Session& m_session;
    QElapsedTimer m_sinceMoment;
    QTimer m_retry;
};

} // namespace orrery
