#pragma once

#include <QObject>
#include <QThreadPool>

#include <functional>
#include <stop_token>

namespace orrery {

/// Runs one piece of slow work at a time off the GUI thread, and finishes it on the GUI thread.
/// Declare it after the members that its work uses: its destructor stops the work and waits.
class BackgroundJob {
public:
    using Finish = std::function<void()>;
    using Work = std::function<Finish(const std::stop_token&)>;

    /// `onError` gets the message of whatever the work throws.
    explicit BackgroundJob(std::function<void(const QString&)> onError);
    Q_DISABLE_COPY_MOVE(BackgroundJob)
    ~BackgroundJob();

    /// For a new question: earlier work is stopped, and its result never shown.
    void restart(Work work);

    /// For the same question about a newer moment: earlier work finishes first, so that results keep coming.
    void refresh(Work work);

    void cancel();

    /// Whether any job in the process has results still to show.
    static bool anyBusy();

private:
    void startWaiting();

    std::function<void(const QString&)> m_onError;
    Work m_waiting;
    bool m_running = false;
    std::stop_source m_stop;
    QObject m_receiver;
    QThreadPool m_pool;
};

} // namespace orrery
