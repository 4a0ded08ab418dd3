#pragma once

#include "inspector/sdk/Feed.h"

#include <QCoreApplication>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace orrery {

/// Polls a feed, and passes it requests, on a thread of its own, so that nothing else waits for a game.
class FeedRunner {
    Q_DECLARE_TR_FUNCTIONS(FeedRunner)

public:
    /// What has happened since the last one was taken.
    struct Report {
        Feed::News news;
        Feed::State state;
        std::size_t unfinished = 0; ///< Of the requests that were to be counted.
        bool hasActed = false;      ///< An edit or a resume has gone through.
        bool isDetached = false;
    };

    explicit FeedRunner(std::unique_ptr<Feed> feed) : m_feed(std::move(feed)), m_report{{}, m_feed->state()} {}

    /// `onReport` is called on that thread. Destroying the runner detaches the feed.
    void start(std::function<void()> onReport);

    /// Takes Apply, SetPlaying and Detach, and for a feed that holds its game, steps and SetBreakpoints.
    void submit(Request request, bool isCounted = true);
    /// An edit of several entities goes to the feed one entity at a time.
    void submitEach(const request::Apply& request);

    [[nodiscard]] Report takeReport();

private:
    struct Job {
        Request request;
        bool isCounted = true;
    };

    void run(const std::stop_token& stop);
    void poll(const std::stop_token& stop);
    void perform(const Job& job, const std::stop_token& stop);
    Feed::News letGo(bool endsGame, const std::stop_token& stop);
    void report(Feed::News news, const std::function<void()>& alsoUnderLock = {});
    void dropWaitingEdits();

    std::unique_ptr<Feed> m_feed;
    std::function<void()> m_onReport;
    bool m_isUnreachable = false;

    std::mutex m_mutex;
    std::condition_variable_any m_wake;
    std::deque<Job> m_jobs;
    Report m_report;
    std::jthread m_thread; // Last, so that it has ended before the rest is destroyed.
};

} // namespace orrery
