#pragma once

#include "ecs/stream/detail/StreamDecoder.h"

#include <list>

namespace orrery::detail {

/// Reads a chunk block by block.
class ChunkDecoder {
public:
    /// `setup` needs no block.
    ChunkDecoder(const std::shared_ptr<ByteSource>& source, std::uint64_t offset, Allowance& allowance,
                 StreamDecoder::Setup setup);

    BlockReader blocks;
    StreamDecoder stream;

    /// Throws, and must then be left alone. The stream has the moments up to there.
    void decodeBlock();
};

/// The chunks that were read last, as far as they were, and what all chunks of one history share.
class Shelf {
public:
    struct Reading;
    enum class Depth : bool { Facts, Whole };

    explicit Shelf(std::size_t budget) : m_budget(budget) {}

    const std::uint64_t lineage = MomentId::newLineage();
    LayoutPool layouts;
    std::atomic<std::uint64_t> damageFound = 0;

    void setBudget(std::size_t bytes) { m_budget = bytes; }
    [[nodiscard]] std::size_t bytes() const;

    /// Null if there is none.
    std::shared_ptr<Reading> find(std::uint64_t chunk, Depth depth);
    /// Makes it the latest, and drops the oldest beyond the budget. Two always stay, for a step across a keyframe.
    void put(std::uint64_t chunk, Depth depth, std::shared_ptr<Reading> reading, std::size_t bytes);

private:
    struct Entry {
        std::uint64_t chunk = 0;
        std::shared_ptr<Reading> reading;
        std::size_t bytes = 0;
    };

    mutable std::mutex m_mutex;
    std::atomic<std::size_t> m_budget;
    std::array<std::list<Entry>, 2> m_entries; // By depth, the latest first.
    std::array<std::size_t, 2> m_bytes{};
};

/// A keyframe and the moments up to the next, read on demand.
class Chunk final : public Stretch {
public:
    struct Damage {
        std::size_t soundCount = 0;
        std::uint64_t offset = 0;
        std::string cause;
    };

    Chunk(std::shared_ptr<ByteSource> source, std::shared_ptr<Shelf> shelf, Summary summary,
          std::shared_ptr<const Kept> kept = {});

    [[nodiscard]] Summary summary() const;
    /// For one that is still being written.
    void grow(Summary summary);
    /// As far as reading has found.
    [[nodiscard]] std::optional<Damage> damage() const;
    /// Reads all of its checksums.
    void check() const;

    [[nodiscard]] MomentPtr at(std::size_t index) const override { return momentAt(index, Shelf::Depth::Whole); }
    [[nodiscard]] MomentPtr factsAt(std::size_t index) const override { return momentAt(index, Shelf::Depth::Facts); }
    [[nodiscard]] bool mayMatter(const Interest& interest) const override;
    [[nodiscard]] std::vector<MomentPtr> read(const Interest& interest, std::size_t count) const override;

private:
    [[nodiscard]] std::size_t soundCount() const;
    [[nodiscard]] std::shared_ptr<Shelf::Reading> open(StreamDecoder::Wanted wanted) const;
    [[nodiscard]] MomentPtr momentAt(std::size_t index, Shelf::Depth depth) const;
    /// Its lock must be held.
    void readUpTo(Shelf::Reading& reading, std::size_t count) const;
    /// Also gives the types that the chunk begins with, unless it is damaged there.
    [[nodiscard]] StreamDecoder::Wanted wantedFor(const Interest& interest,
                                                  std::shared_ptr<Shelf::Reading>& keyframe) const;

    std::shared_ptr<ByteSource> m_source;
    std::shared_ptr<Shelf> m_shelf;
    std::shared_ptr<const Kept> m_kept;
    std::uint64_t m_key = MomentId::newLineage(); // Unlike its address, no later chunk has it.
    mutable std::mutex m_mutex;
    Summary m_summary;
    mutable std::optional<Damage> m_damage;
};

/// All of a chunk's moments, or those after the first if that only restates the moment before.
std::optional<Piece> pieceOf(std::shared_ptr<const Stretch> stretch, const Summary& summary, bool restates);

} // namespace orrery::detail
