#include "app/window/PaintInStep.h"

#include "inspector/sdk/BackgroundJob.h"

#include <QCoreApplication>
#include <QEvent>
#include <QWidget>

namespace orrery {

PaintInStep::PaintInStep(QWidget& window, const Session& session) : QObject(&window), m_session(session)
{
    m_sinceMoment.start();
    m_retry.setSingleShot(true);
    m_retry.setInterval(std::chrono::milliseconds(2));
    m_retry.setTimerType(Qt::PreciseTimer);
    window.installEventFilter(this);
    connect(&m_retry, &QTimer::timeout, this,
            [&window] { QCoreApplication::postEvent(&window, new QEvent(QEvent::UpdateRequest)); });
    // A paint that is already waiting must not be put off again and again.
    connect(&session, &Session::momentChanged, this, [this] {
        if (!m_retry.isActive())
            m_sinceMoment.restart();
    });
}

bool PaintInStep::eventFilter(QObject* /*object*/, QEvent* event)
{
    constexpr qint64 longestWaitMs = 25; // A panel that takes longer says which frame it shows.
    if (event->type() != QEvent::UpdateRequest || !m_session.status().playing || !BackgroundJob::anyBusy() ||
        m_sinceMoment.elapsed() >= longestWaitMs)
        return false;
    m_retry.start();
    return true;
}

} // namespace orrery
