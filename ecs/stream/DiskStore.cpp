#include "ecs/stream/DiskStore.h"

#include "ecs/base/ThreadPriority.h"
#include "ecs/stream/detail/Chunk.h"
#include "ecs/stream/detail/ChunkEncoder.h"

#include <cmath>
#include <condition_variable>
#include <deque>
#include <random>
#include <thread>

namespace orrery {
namespace {

using detail::Chunk;
using StoreClock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// One file, with some chunks in a row. Room is made by giving up the oldest whole.
struct Segment {
    explicit Segment(const std::filesystem::path& folder)
    {
        create_directories(folder);
        std::random_device random;
        // No other user may open the file in the instant for which it has a name.
        const std::filesystem::path own = folder / ("history-" + std::to_string(random()) + std::to_string(random()));
        create_directory(own);
        permissions(own, std::filesystem::perms::owner_all);
        out.open(own / "moments", std::ios::binary);
        const int cause = errno;
        source = out ? ByteSource::inFile(own / "moments") : nullptr;
        std::error_code ignored;
        remove_all(own, ignored);
        if (!source)
            throw Error(std::generic_category().message(cause));
    }

    std::ofstream out;
    bool isOpen = false; ///< For more chunks, which it is not after half of one.
    std::shared_ptr<ByteSource> source;
    std::atomic<std::size_t> size = 0;
    std::atomic<std::size_t> keptBytes = 0;
    std::atomic<bool> isLost = false;
};

/// Moments that stay in memory until they have been written.
class StoredStretch final : public Stretch {
public:
    explicit StoredStretch(std::vector<MomentPtr> moments)
        : m_count(moments.size()), m_inner(Piece::of(std::move(moments)).stretch)
    {
    }

    [[nodiscard]] MomentPtr at(std::size_t index) const override { return inner()->at(index); }
    [[nodiscard]] MomentPtr factsAt(std::size_t index) const override { return inner()->factsAt(index); }
    [[nodiscard]] bool mayMatter(const Interest& interest) const override { return inner()->mayMatter(interest); }

    [[nodiscard]] std::vector<MomentPtr> read(const Interest& interest, std::size_t count) const override
    {
        return inner()->read(interest, count);
    }

    [[nodiscard]] std::vector<MomentPtr> all() const { return read({}, m_count); }

    /// Without a chunk, they could not be written.
    void settle(std::shared_ptr<const Chunk> chunk, std::shared_ptr<const Segment> segment)
    {
        std::shared_ptr<const Stretch> old; // It is freed outside the lock.
        const std::scoped_lock lock(m_mutex);
        m_hasFailed = !chunk;
        m_segment = std::move(segment);
        if (chunk)
            old = std::exchange(m_inner, std::move(chunk));
    }

    [[nodiscard]] bool isLost() const
    {
        const std::scoped_lock lock(m_mutex);
        return m_hasFailed || (m_segment && m_segment->isLost);
    }

private:
    [[nodiscard]] std::shared_ptr<const Stretch> inner() const
    {
        const std::scoped_lock lock(m_mutex);
        return m_inner;
    }

    std::size_t m_count;
    mutable std::mutex m_mutex;
    std::shared_ptr<const Stretch> m_inner;
    std::shared_ptr<const Segment> m_segment;
    bool m_hasFailed = false;
};

class DiskStore final : public MomentStore {
public:
    explicit DiskStore(std::filesystem::path folder) : m_folder(std::move(folder)) {}

    [[nodiscard]] State state() const override
    {
        const std::scoped_lock lock(m_mutex);
        const auto [disk, kept] = usage();
        // With less, a burst of frames would be thinned though the disk keeps up.
        constexpr std::size_t leastWaiting = std::size_t{32} << 20U;
        // To keep only a small share is not worth a core, nor the wear of the disk.
        const bool isHopeless = m_bestPace > 0 && m_newPace > 4 * m_bestPace;
        return {disk, kept + m_waitingBytes + m_shelf->bytes(), m_losses,
                isHopeless || m_waitingBytes >= std::max(m_memoryBudget / 8, leastWaiting), m_problem};
    }

    void setBudgets(std::size_t memoryBytes, std::size_t diskBytes) override
    {
        const std::scoped_lock lock(m_mutex);
        m_memoryBudget = memoryBytes;
        m_diskBudget = diskBytes;
        m_shelf->setBudget(memoryBytes / 8);
        makeRoom(diskBytes);
    }

    void noteNew(std::size_t bytes) override
    {
        const StoreClock::time_point now = StoreClock::now();
        m_newPace =
            (m_newPace * std::exp(-Seconds(now - std::exchange(m_lastNew, now)).count())) + static_cast<double>(bytes);
    }

    std::vector<Piece> put(const std::vector<MomentPtr>& moments, std::size_t bytes) override
    {
        std::vector<Piece> pieces;
        const std::scoped_lock lock(m_mutex);
        for (std::size_t begin = 0, end = 1; end <= moments.size(); ++end) {
            if (end < moments.size() && detail::onlyAdds(moments[end - 1]->schema(), moments[end]->schema()))
                continue;
            std::vector<MomentPtr> chunk(moments.data() + begin, moments.data() + end);
            detail::Summary summary;
            for (const MomentPtr& moment : chunk)
                summary.note(*moment);
            const auto stretch = std::make_shared<StoredStretch>(std::move(chunk));
            if (const std::optional<Piece> piece = pieceOf(stretch, summary, std::exchange(begin, end) == 0)) {
                pieces.push_back(*piece);
                m_jobs.push_back({stretch, end == moments.size() ? bytes : 0});
                m_waitingBytes += m_jobs.back().bytes;
            }
        }
        if (!m_thread.joinable())
            m_thread = std::jthread([this](const std::stop_token& stop) { writeAll(stop); });
        m_changed.notify_all();
        return pieces;
    }

    [[nodiscard]] bool hasLost(const Piece& piece) const override
    {
        const auto* stretch = dynamic_cast<const StoredStretch*>(piece.stretch.get());
        return stretch && stretch->isLost();
    }

    void wait() override
    {
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, [this] { return m_jobs.empty(); });
    }

private:
    struct Job {
        std::weak_ptr<StoredStretch> stretch; ///< It may be dropped before its turn.
        std::size_t bytes = 0;
    };

    /// The bytes on disk, and those that had to stay in memory.
    [[nodiscard]] std::pair<std::size_t, std::size_t> usage() const
    {
        std::pair<std::size_t, std::size_t> total;
        for (const std::weak_ptr<Segment>& weak : m_segments) {
            if (const std::shared_ptr<const Segment> segment = weak.lock())
                total = {total.first + segment->size, total.second + segment->keptBytes};
        }
        return total;
    }

    [[nodiscard]] std::size_t mostKept() const { return std::max(m_memoryBudget / 4, std::size_t{1} << 20U); }

    void makeRoom(std::size_t diskBytes)
    {
        std::erase_if(m_segments, [](const std::weak_ptr<Segment>& segment) { return segment.expired(); });
        for (; !m_segments.empty() && (usage().first > diskBytes || usage().second > mostKept());
             m_segments.pop_front()) {
            if (const std::shared_ptr<Segment> oldest = m_segments.front().lock())
                oldest->isLost = true;
            ++m_losses;
        }
    }

    void writeAll(const std::stop_token& stop)
    {
        detail::lowerPriorityOfThisThread();
        std::unique_lock lock(m_mutex);
        while (m_changed.wait(lock, stop, [this] { return !m_jobs.empty(); }) && !stop.stop_requested()) {
            std::shared_ptr<StoredStretch> stretch = m_jobs.front().stretch.lock();
            std::shared_ptr<Segment> segment = m_segments.empty() ? nullptr : m_segments.back().lock();
            if (segment &&
                (!segment->isOpen || segment->size >= m_diskBudget / 32 || segment->keptBytes >= mostKept() / 8))
                segment.reset();
            const bool isNew = !segment;
            const StoreClock::time_point start = StoreClock::now();
            lock.unlock();
            std::string problem;
            try {
                if (stretch)
                    write(*stretch, segment, stop);
            } catch (const std::filesystem::filesystem_error& error) {
                problem = error.code().message();
            } catch (const std::exception& error) {
                problem = error.what();
            }
            if (!problem.empty() && stretch)
                stretch->settle(nullptr, nullptr);
            const bool wasWritten = std::exchange(stretch, nullptr) && problem.empty();
            std::error_code unknown;
            const std::size_t freeBytes = std::min<std::uintmax_t>(space(m_folder, unknown).available, SIZE_MAX / 2);
            lock.lock();
            // A short job says little, as most of it is the keyframe.
            if (constexpr std::size_t telling = std::size_t{16} << 20U; m_jobs.front().bytes >= telling && wasWritten)
                m_bestPace = std::max(m_bestPace, static_cast<double>(m_jobs.front().bytes) /
                                                      Seconds(StoreClock::now() - start).count());
            finishJob(isNew ? segment : nullptr, problem, freeBytes);
        }
    }

    void finishJob(const std::shared_ptr<Segment>& newSegment, const std::string& problem, std::size_t freeBytes)
    {
        if (newSegment)
            m_segments.push_back(newSegment);
        m_problem = problem.empty() ? "" : m_folder.string() + ": " + problem;
        m_losses += problem.empty() ? 0U : 1U;
        const std::size_t room = usage().first + freeBytes;
        makeRoom(std::min(m_diskBudget, room - std::min(room, reserve)));
        m_waitingBytes -= m_jobs.front().bytes;
        m_jobs.pop_front();
        m_changed.notify_all();
    }

    void write(StoredStretch& stretch, std::shared_ptr<Segment>& segment, const std::stop_token& stop)
    {
        if (!segment)
            segment = std::make_shared<Segment>(m_folder);
        segment->isOpen = false;
        const auto kept = std::make_shared<detail::Kept>();
        detail::BlockWriter block;
        detail::ChunkEncoder encoder(block, kept.get());
        encoder.summary.offset = segment->size;
        for (const MomentPtr& moment : stretch.all()) {
            throwIfStopped(stop);
            encoder.add(moment);
            if (encoder.summary.count == 1 || !moment->inFrame())
                segment->out << encoder.finishBlock();
        }
        if (!(segment->out << encoder.finishBlock()).flush())
            throw Error(std::generic_category().message(errno));
        segment->isOpen = true;
        segment->source->grow();
        segment->size += encoder.summary.size;
        segment->keptBytes += kept->bytes();
        stretch.settle(std::make_shared<const Chunk>(segment->source, m_shelf, encoder.summary, kept), segment);
    }

    /// The user's own files come first, so this much of the disk is left to them.
    static constexpr std::size_t reserve = std::size_t{256} << 20U;

    std::filesystem::path m_folder;
    std::shared_ptr<detail::Shelf> m_shelf = std::make_shared<detail::Shelf>(0);
    mutable std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::size_t m_memoryBudget = 0;
    std::size_t m_diskBudget = 0;
    std::deque<Job> m_jobs;
    std::size_t m_waitingBytes = 0;
    std::deque<std::weak_ptr<Segment>> m_segments; // Oldest first.
    std::uint64_t m_losses = 0;
    // In bytes of memory a second.
    double m_newPace = 0; // Over about the last one.
    double m_bestPace = 0;
    StoreClock::time_point m_lastNew;
    std::string m_problem;
    std::jthread m_thread; // Last, so that it has ended before the rest is destroyed.
};

} // namespace

std::shared_ptr<MomentStore> makeDiskStore(std::filesystem::path folder)
{
    return std::make_shared<DiskStore>(std::move(folder));
}

} // namespace orrery
