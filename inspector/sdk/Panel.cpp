#include "inspector/sdk/Panel.h"

#include <QEvent>
#include <QThread>
#include <QToolBar>
#include <QVBoxLayout>

namespace orrery {

Panel::Panel(Session& session) : m_session(session), m_column(new QVBoxLayout(this))
{
    m_column->setContentsMargins(0, 0, 0, 0);
    m_column->setSpacing(0);
    connect(&session, &Session::momentChanged, this, &Panel::followMoment);
    m_pacing.setSingleShot(true);
    const auto catchUp = [this] {
        if (m_stale)
            followMoment();
    };
    connect(&m_pacing, &QTimer::timeout, this, catchUp);
    connect(&session, &Session::statusChanged, this, catchUp);
}

void Panel::setExposed(bool exposed)
{
    m_exposed = exposed;
    if (m_stale)
        requestRefresh();
}

QToolBar* Panel::addToolBar()
{
    auto* toolBar = new QToolBar;
    toolBar->setIconSize({16, 16});
    m_column->addWidget(toolBar);
    return toolBar;
}

void Panel::requestRefresh()
{
    m_stale = !m_exposed;
    if (m_stale)
        return;
    m_pacing.stop();
    m_lastRefresh = std::chrono::steady_clock::now();
    refresh();
}

void Panel::setShareWhilePlaying(const BackgroundJob& job, double share)
{
    m_job = &job;
    m_share = share;
}

void Panel::followMoment()
{
    using std::chrono::milliseconds;
    constexpr double withTimeToSpare = 3;
    constexpr milliseconds untilNextLook(30);
    m_stale = true;
    const SourceStatus& status = m_session.status();
    if (!m_exposed || !status.playing) {
        requestRefresh();
        return;
    }
    const double cores = m_share * QThread::idealThreadCount() * (status.isFlatOut ? 1 : withTimeToSpare);
    const auto pace = m_job ? std::max(m_shortestPace, std::chrono::floor<milliseconds>(m_job->lastDuration() / cores))
                            : m_shortestPace;
    const auto wait = std::chrono::ceil<milliseconds>(m_lastRefresh + pace - std::chrono::steady_clock::now());
    if (wait.count() > 0 || (m_job && m_job->isBusy()))
        m_pacing.start(std::max(wait, untilNextLook));
    else
        requestRefresh();
}

void Panel::changeEvent(QEvent* event)
{
    QWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        QMetaObject::invokeMethod(this, &Panel::requestRefresh, Qt::QueuedConnection);
}

std::function<void(const QString&)> Panel::errorReporter() const
{
    return [this](const QString& message) { m_session.notify(Notice::Level::Error, message); };
}

} // namespace orrery
