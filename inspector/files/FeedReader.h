#pragma once

#include "inspector/sdk/Feed.h"

#include <deque>

namespace orrery {

/// Takes a feed's moments one at a time, so that they need not all be in memory.
class FeedReader {
public:
    /// Polls until the feed ends or brings none, or else takes so many samples. Throws unless there is a first.
    FeedReader(std::unique_ptr<Feed> feed, std::vector<std::string>& warnings, std::stop_token stop,
               std::optional<std::uint64_t> samples = {});

    std::vector<Mark> bookmarks;

    /// Null after the last.
    MomentPtr next();

    /// The feed's, with its failure as the problem.
    [[nodiscard]] Feed::State state() const
    {
        return m_failure.empty() ? m_feed->state()
                                 : Feed::State{.hasEnded = true, .problem = m_failure, .isDamaged = true};
    }

    /// Null unless the moments can also be read in any order.
    [[nodiscard]] std::shared_ptr<Recording> packed() const { return m_feed->recording(); }

    /// Null unless it may bring further moments, or is packed. It then gives none, and they are read on demand.
    std::unique_ptr<Feed> release();

private:
    [[nodiscard]] bool mayHaveMore() const;
    void poll();

    std::unique_ptr<Feed> m_feed;
    std::vector<std::string>& m_warnings;
    std::stop_token m_stop;
    std::optional<std::uint64_t> m_samples;
    std::deque<MomentPtr> m_waiting;
    std::string m_failure;
    bool m_gaveMoments = false;
};

} // namespace orrery
