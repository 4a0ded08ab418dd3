#include "inspector/sdk/BackgroundJob.h"

#include "ecs/base/ThreadPriority.h"

#include <QCoreApplication>

namespace orrery {
namespace {

/// Touched only on the GUI thread.
int& runningJobCount()
{
    static int count = 0;
    return count;
}

std::atomic<double>*& progressOfThisThread()
{
    thread_local std::atomic<double>* progress = nullptr;
    return progress;
}

} // namespace

QThreadPool& freeingPool()
{
    struct Pool final : QThreadPool {
        Pool()
        {
            setMaxThreadCount(1);
            qAddPostRoutine([] { freeingPool().waitForDone(); }); // What it frees may need Qt and the plugins.
        }
    };
    static Pool pool;
    return pool;
}

LongWork& LongWork::instance()
{
    static LongWork work;
    return work;
}

BackgroundJob::BackgroundJob(std::function<void(const QString&)> onError) : m_onError(std::move(onError))
{
    m_pool.setMaxThreadCount(1);
}

BackgroundJob::~BackgroundJob()
{
    cancel();
    m_pool.waitForDone();
    runningJobCount() -= m_running ? 1 : 0;
    if (m_running)
        std::erase(LongWork::instance().jobs, this);
}

void BackgroundJob::restart(Work work)
{
    cancel();
    refresh(std::move(work));
}

void BackgroundJob::refresh(Work work)
{
    m_waiting = std::move(work);
    startWaiting();
}

void BackgroundJob::cancel()
{
    m_stop.request_stop();
    m_waiting = nullptr;
}

void BackgroundJob::setTitle(QString title, std::function<void()> onGivenUp)
{
    m_title = std::move(title);
    m_onGivenUp = std::move(onGivenUp);
}

void BackgroundJob::giveUp()
{
    cancel();
    if (m_onGivenUp)
        m_onGivenUp();
}

void BackgroundJob::reportProgress(double share)
{
    if (std::atomic<double>* progress = progressOfThisThread())
        progress->store(share, std::memory_order_relaxed);
}

std::optional<double> BackgroundJob::progress() const
{
    const double share = m_progress;
    return share < 0 ? std::nullopt : std::optional(share);
}

bool BackgroundJob::anyBusy()
{
    return runningJobCount() != 0;
}

void BackgroundJob::startWaiting()
{
    if (m_running || !m_waiting)
        return;
    m_running = true;
    ++runningJobCount();
    m_stop = {};
    m_progress = -1;
    m_started = std::chrono::steady_clock::now();
    if (!m_title.isEmpty()) {
        LongWork::instance().jobs.push_back(this);
        Q_EMIT LongWork::instance().started();
    }
    m_pool.start([this, work = std::exchange(m_waiting, nullptr), stop = m_stop.get_token()] {
        const auto start = std::chrono::steady_clock::now();
        if (m_givesWay)
            detail::lowerPriorityOfThisThread();
        progressOfThisThread() = &m_progress;
        Finish finish;
        try {
            finish = work(stop);
        } catch (const std::exception& error) {
            finish = [this, message = QString::fromUtf8(error.what())] { m_onError(message); };
        }
        const auto deliver = [this, finish = std::move(finish), stop,
                              duration = std::chrono::steady_clock::now() - start] {
            m_running = false;
            m_lastDuration = duration;
            --runningJobCount();
            std::erase(LongWork::instance().jobs, this);
            if (!stop.stop_requested())
                finish();
            startWaiting();
        };
        QMetaObject::invokeMethod(&m_receiver, deliver, Qt::QueuedConnection);
    });
}

} // namespace orrery
