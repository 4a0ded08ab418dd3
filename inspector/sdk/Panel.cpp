#include "inspector/sdk/Panel.h"

#include "ecs/world/Input.h"

#include <QEvent>
#include <QLabel>
#include <QThread>
#include <QToolBar>
#include <QVBoxLayout>

namespace orrery {
namespace {

constexpr std::chrono::milliseconds longestHold(100);
constexpr std::chrono::milliseconds untilNextLook(30);

} // namespace

Panel::Panel(Session& session) : m_session(session), m_column(new QVBoxLayout(this)), m_lag(new QLabel(this))
{
    m_column->setContentsMargins(0, 0, 0, 0);
    m_column->setSpacing(0);
    m_lag->setObjectName("lag");
    m_lag->setStyleSheet("background: #F0B849; color: black; padding: 1px 5px;");
    m_lag->setToolTip(tr("This takes too long to follow every frame. It catches up when you pause."));
    m_lag->hide();
    connect(&session, &Session::momentChanged, this, &Panel::followMoment);
    m_pacing.setSingleShot(true);
    const auto catchUp = [this] {
        if (m_stale)
            followMoment();
        else
            showLag();
    };
    connect(&m_pacing, &QTimer::timeout, this, catchUp);
    connect(&session, &Session::statusChanged, this, catchUp);
}

QToolBar* Panel::addToolBar()
{
    auto* toolBar = new QToolBar;
    toolBar->setIconSize(QSize(1, 1) * fontMetrics().height());
    m_column->addWidget(toolBar);
    return toolBar;
}

void Panel::requestRefresh()
{
    m_stale = !isVisible();
    if (m_stale)
        return;
    m_pacing.stop();
    m_lastRefresh = std::chrono::steady_clock::now();
    if (!m_job || !m_job->isBusy())
        m_shownFrame = m_askedFrame;
    m_askedFrame = m_session.moment().recorded()->frame();
    refresh();
    showLag();
}

void Panel::setShareWhilePlaying(BackgroundJob& job, double share)
{
    job.giveWay();
    m_job = &job;
    m_share = share;
}

std::chrono::milliseconds Panel::restWhilePlaying() const
{
    constexpr double withTimeToSpare = 3;
    const SourceStatus& status = m_session.status();
    const double flatOut = status.speed == 0 ? 0.5 : 1; // At the highest speed, the simulation comes first.
    const double cores = m_share * QThread::idealThreadCount() * (status.isFlatOut ? flatOut : withTimeToSpare);
    return m_job ? std::chrono::floor<std::chrono::milliseconds>(m_job->lastDuration() / cores)
                 : std::chrono::milliseconds();
}

void Panel::followMoment()
{
    m_stale = true;
    if (!isVisible() || !m_session.status().playing) {
        requestRefresh();
        return;
    }
    const std::chrono::milliseconds rest = restWhilePlaying();
    const bool isBusy = m_job && m_job->isBusy();
    const auto wait =
        std::chrono::ceil<std::chrono::milliseconds>(m_lastRefresh + rest - std::chrono::steady_clock::now());
    // A player cannot wait for the slowest panel.
    const bool holds = rest <= longestHold && !(m_session.moment().work && findInput(m_session.world().schema()));
    if (holds)
        m_session.holdMoment(rest);
    if (isBusy || (!holds && wait.count() > 0)) {
        m_pacing.start(std::max(wait, untilNextLook));
        showLag();
    } else {
        requestRefresh();
    }
}

void Panel::showLag()
{
    const bool isBusy = m_job && m_job->isBusy();
    if (!isBusy)
        m_shownFrame = m_askedFrame;
    const bool isSlow = m_session.status().playing ? restWhilePlaying() > longestHold : !m_lag->isHidden();
    const bool isBehind = isSlow || (isBusy && m_job->runningFor() > longestHold);
    m_lag->setVisible(isBehind && m_shownFrame != m_session.moment().recorded()->frame());
    if (isBusy && !m_pacing.isActive())
        m_pacing.start(m_lag->isHidden() ? longestHold : untilNextLook);
    if (m_lag->isHidden())
        return;
    m_lag->setText(tr("as of frame %1").arg(m_shownFrame));
    m_lag->adjustSize();
    m_lag->move(width() - m_lag->width(), height() - m_lag->height());
    m_lag->raise();
}

bool Panel::event(QEvent* event)
{
    if (event->type() == QEvent::Show && m_stale)
        requestRefresh();
    else if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        QMetaObject::invokeMethod(this, &Panel::requestRefresh, Qt::QueuedConnection);
    return QWidget::event(event);
}

std::function<void(const QString&)> Panel::errorReporter() const
{
    return [this](const QString& message) { m_session.notify(Notice::Level::Error, message); };
}

} // namespace orrery
