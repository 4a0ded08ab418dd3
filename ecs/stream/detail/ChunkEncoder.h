#pragma once

#include "ecs/stream/detail/ColumnCodec.h"
#include "ecs/stream/detail/QueueCodec.h"
#include "ecs/stream/detail/Summary.h"

namespace orrery::detail {

/// Writes the messages of one chunk: all of its first moment, and of each later one what it does not share with the
/// one before. StreamDecoder is its mirror.
class ChunkEncoder {
public:
    /// With `kept`, the moments come back exactly, but only in this process.
    explicit ChunkEncoder(BlockWriter& block, Kept* kept = nullptr) : m_block(block), m_kept(kept) {}

    Summary summary;

    /// `onlyAdds` must hold of its types.
    void add(const MomentPtr& moment);

    /// Gives the block with the moments since the last. Empty if there are none.
    std::string finishBlock();

    /// Whether a keyframe is due.
    [[nodiscard]] bool isFull() const;

private:
    template <class... Parts>
    void message(MessageTag tag, const Parts&... parts);
    void keep(Kept::What what, std::shared_ptr<const void> object, std::size_t bytes, TypeId type = {});
    void declarations(const RecordedMoment& moment);
    void columns(const RecordedMoment& moment);
    void column(const RecordedMoment& moment, TypeId type, const FrozenColumn& old, const RowSet& reborn);
    template <class Entry>
    void queue(MessageTag tag, const Schema& schema, const SharedList<Entry>& list, const SharedList<Entry>& old);
    void state(const RecordedMoment& moment);
    void places(const RecordedMoment& moment);
    void shapes(const RecordedMoment& moment);
    void batches(const RecordedMoment& moment);

    BlockWriter& m_block;
    Kept* m_kept;
    MomentPtr m_last;
    std::map<TypeId, Leaves> m_leaves;
    std::map<std::string, std::size_t> m_trackNumbers; // By system.
    std::map<std::pair<TypeId, std::size_t>, Track> m_tracks;
    std::map<std::string, std::shared_ptr<const RowSet>> m_batchRows; // By system.

    // What a reader's moments take of memory.
    std::size_t m_keyframeMemory = 0;
    std::size_t m_laterMemory = 0;
    std::size_t m_blockMemory = 0;
    std::size_t m_keyframeSize = 0;
    std::size_t m_blocks = 0;
};

} // namespace orrery::detail
