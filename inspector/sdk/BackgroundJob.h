#pragma once

#include <QObject>
#include <QThreadPool>

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

namespace orrery {

class BackgroundJob;

/// Knows the running jobs that have a title, so that the window can show them.
class LongWork final : public QObject {
    Q_OBJECT

public:
    static LongWork& instance();

    std::vector<BackgroundJob*> jobs; ///< Oldest first.

Q_SIGNALS:
    void started();
};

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

    /// The work then gets a core only after the GUI thread and the simulation, so that many jobs cannot hold up input.
    void giveWay() { m_givesWay = true; }

    /// Work that has a title shows in the status bar if it takes long, and the user can give it up there.
    void setTitle(QString title, std::function<void()> onGivenUp = {});
    [[nodiscard]] const QString& title() const { return m_title; }
    void giveUp();

    /// From inside the work: how much of it is done, from 0 to 1.
    static void reportProgress(double share);
    /// Empty until the work has reported any.
    [[nodiscard]] std::optional<double> progress() const;
    [[nodiscard]] std::chrono::nanoseconds runningFor() const { return std::chrono::steady_clock::now() - m_started; }

    [[nodiscard]] bool isBusy() const { return m_running; }

    /// How long the work took that finished last.
    [[nodiscard]] std::chrono::nanoseconds lastDuration() const { return m_lastDuration; }

    /// Whether any job in the process has results still to show.
    static bool anyBusy();

private:
    void startWaiting();

    std::function<void(const QString&)> m_onError;
    QString m_title;
    std::function<void()> m_onGivenUp;
    std::atomic<double> m_progress = -1;
    std::chrono::steady_clock::time_point m_started;
    Work m_waiting;
    bool m_running = false;
    bool m_givesWay = false;
    std::chrono::nanoseconds m_lastDuration{};
    std::stop_source m_stop;
    QObject m_receiver;
    QThreadPool m_pool;
};

/// Not Qt's global pool: painting waits for that one's threads.
QThreadPool& freeingPool();

/// For a result that may be large, so that the GUI thread does not spend its time freeing it.
template <class T>
std::shared_ptr<T> freedInBackground(T result)
{
    return {new T(std::move(result)), [](const T* doomed) { freeingPool().start([doomed] { delete doomed; }); }};
}

} // namespace orrery
