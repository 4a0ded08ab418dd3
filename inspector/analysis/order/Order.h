#pragma once

#include "ecs/serial/WorldFile.h"
#include "ecs/world/Timeline.h"
#include "inspector/analysis/order/SharedWrites.h"

namespace orrery {

class FrameSwaps;
class Rerun;

struct OrderQuestion {
    WorldHost host;          ///< Its `stop` ends the search.
    bool canRun = true;      ///< False for a recording, and for a game that runs elsewhere.
    std::string system = {}; ///< With a name, only that system's pairs are looked at.
    unsigned threads = 1;
};

struct OrderReport {
    bool wasRun = true;
    std::uint64_t firstFrame = 1;
    std::uint64_t lastFrame = 0; ///< Less than the first if no frame has run.
    /// By verdict, and among those that matter, the ones whose own order does first.
    std::vector<OrderPair> pairs = {};
    std::optional<std::uint64_t> firstUnattributed = {}; ///< As in SharedWrites.

    [[nodiscard]] std::size_t count(OrderPair::Verdict verdict) const;
    /// What was done and found, in a sentence or two.
    [[nodiscard]] QString summary() const;
};

/// What must be said beside a pair's difference. Mostly nothing.
QString orderRemark(const OrderPair& pair);

/// Runs each frame again with each pair of conflicting systems swapped. Of frames that cannot be run, it looks at who
/// wrote the same fields. It keeps only one frame's moments.
class OrderFinder {
public:
    explicit OrderFinder(OrderQuestion question);
    OrderFinder(const OrderFinder&) = delete;
    OrderFinder& operator=(const OrderFinder&) = delete;
    ~OrderFinder();

    /// Takes the moments in order, beginning with the one that the first frame sets out from.
    void add(const MomentPtr& moment);
    OrderReport finish();

private:
    void testKeptMoments();
    /// Returns why it could not, or nothing.
    std::string testFrames(const RecordedMoment& start, const RecordedMoment& end);
    static void testPair(FrameSwaps& frame, OrderPair& pair, const RecordedMoment& end);
    void markUntested(const RecordedMoment& start, const std::string& reason);
    /// Null for one that was not asked about.
    OrderPair* pairOf(const std::string& first, const std::string& second);

    OrderQuestion m_question;
    OrderReport m_report;
    std::map<std::pair<std::string, std::string>, std::size_t> m_places; // In the report.
    std::vector<MomentPtr> m_moments;                                    // From the last frame's end or edit on.
    std::unique_ptr<Rerun> m_rerun;
    std::vector<std::string> m_plugins; // Those that it has.
    SharedWrites m_writes;
};

/// For the frames from `first` to `last` that the timeline has.
OrderReport findOrder(const Timeline& timeline, const OrderQuestion& question, std::uint64_t first = 0,
                      std::uint64_t last = std::numeric_limits<std::uint64_t>::max(),
                      const std::function<void(double)>& progress = {});

} // namespace orrery
