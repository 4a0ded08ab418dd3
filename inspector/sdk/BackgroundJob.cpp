#include "inspector/sdk/BackgroundJob.h"

namespace orrery {
namespace {

/// Touched only on the GUI thread.
int& runningJobCount()
{
    static int count = 0;
    return count;
}

} // namespace

BackgroundJob::BackgroundJob(std::function<void(const QString&)> onError) : m_onError(std::move(onError))
{
    m_pool.setMaxThreadCount(1);
}

BackgroundJob::~BackgroundJob()
{
    cancel();
    m_pool.waitForDone();
    runningJobCount() -= m_running ? 1 : 0;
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
    m_pool.start([this, work = std::exchange(m_waiting, nullptr), stop = m_stop.get_token()] {
        const auto start = std::chrono::steady_clock::now();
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
            if (!stop.stop_requested())
                finish();
            startWaiting();
        };
        QMetaObject::invokeMethod(&m_receiver, deliver, Qt::QueuedConnection);
    });
}

} // namespace orrery
