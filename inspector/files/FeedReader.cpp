#include "inspector/files/FeedReader.h"

#include <thread>

namespace orrery {

FeedReader::FeedReader(std::unique_ptr<Feed> feed, std::vector<std::string>& warnings, std::stop_token stop,
                       std::optional<std::uint64_t> samples)
    : m_feed(std::move(feed)), m_warnings(warnings), m_stop(std::move(stop)), m_samples(samples)
{
    if (m_feed)
        poll();
    if (m_waiting.empty())
        throw Error(m_feed && !state().problem.empty() ? state().problem : "it gave no moment");
}

MomentPtr FeedReader::next()
{
    try {
        while (m_waiting.empty() && mayHaveMore()) {
            if (m_samples && !state().isBehind)
                std::this_thread::sleep_for(state().rest);
            poll();
        }
    } catch (const std::exception& error) {
        throwIfStopped(m_stop);
        m_failure = error.what();
    }
    if (m_waiting.empty() || m_samples == 0U)
        return nullptr;
    if (m_samples)
        --*m_samples;
    MomentPtr moment = std::move(m_waiting.front());
    m_waiting.pop_front();
    return moment;
}

std::unique_ptr<Feed> FeedReader::release()
{
    if (packed())
        m_feed->stopGivingMoments();
    return !packed() && state().hasEnded ? nullptr : std::move(m_feed);
}

bool FeedReader::mayHaveMore() const
{
    return m_failure.empty() && (state().isBehind || (m_samples ? m_samples > 0U : m_gaveMoments && !state().hasEnded));
}

void FeedReader::poll()
{
    Feed::News news = m_feed->poll(m_stop);
    m_gaveMoments = !news.moments.empty();
    std::ranges::move(news.moments, std::back_inserter(m_waiting));
    if (!news.bookmarks.empty())
        bookmarks = std::move(news.bookmarks);
    for (const Notice& notice : news.notices) {
        if (notice.level != Notice::Level::Info)
            m_warnings.push_back(notice.text.toStdString());
    }
}

} // namespace orrery
