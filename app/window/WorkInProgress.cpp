#include "app/window/WorkInProgress.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QBoxLayout>
#include <QProgressBar>
#include <QToolButton>

namespace orrery {
namespace {

/// Null unless one has run for long enough to be worth a mention.
BackgroundJob* longestJob()
{
    constexpr std::chrono::milliseconds worthShowing(300);
    const std::vector<BackgroundJob*>& jobs = LongWork::instance().jobs;
    return !jobs.empty() && jobs.front()->runningFor() > worthShowing ? jobs.front() : nullptr;
}

} // namespace

WorkInProgress::WorkInProgress(Document& document)
    : m_document(document), m_bar(new QProgressBar), m_cancel(new QToolButton)
{
    m_bar->setObjectName("workProgress");
    m_bar->setFixedWidth(fontMetrics().height() * 10);
    m_cancel->setObjectName("cancelWork");
    m_cancel->setIcon(namedIcon("close"));
    m_cancel->setToolTip(tr("Cancel"));
    m_cancel->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_cancel->setAutoRaise(true);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_bar);
    row->addWidget(m_cancel);
    m_poll.setInterval(std::chrono::milliseconds(100));
    hide();

    connect(m_cancel, &QToolButton::clicked, this, [this] {
        if (!m_document.activity().isEmpty())
            m_document.cancel();
        else if (BackgroundJob* job = longestJob())
            job->giveUp();
    });
    connect(&m_poll, &QTimer::timeout, this, &WorkInProgress::showState);
    connect(&document, &Document::changed, this, &WorkInProgress::showState);
    connect(&LongWork::instance(), &LongWork::started, this, &WorkInProgress::showState);
}

void WorkInProgress::showState()
{
    QString title = m_document.activity();
    std::optional<double> share = m_document.progress();
    if (const BackgroundJob* job = title.isEmpty() ? longestJob() : nullptr) {
        title = job->title();
        share = job->progress();
    }
    setHidden(title.isEmpty()); // First, since a bar in sight paints the whole window when it is set.
    m_cancel->setText(plainMenuText(title.toStdString()));
    // Work that cannot tell how far it is gets a bar that does not pretend to.
    m_bar->setMaximum(share || title.isEmpty() ? 100 : 0);
    m_bar->setValue(static_cast<int>(100 * share.value_or(0)));
    if (title.isEmpty() && LongWork::instance().jobs.empty())
        m_poll.stop();
    else if (!m_poll.isActive())
        m_poll.start();
}

} // namespace orrery
