#pragma once

#include "ecs/stream/detail/ColumnCodec.h"
#include "ecs/stream/detail/Declarations.h"
#include "ecs/stream/detail/GameRows.h"
#include "ecs/stream/detail/QueueCodec.h"
#include "ecs/stream/detail/Summary.h"
#include "ecs/stream/detail/TraceDecoder.h"
#include "ecs/world/Stretch.h"

namespace orrery::detail {

/// Makes moments of messages, from the start of a stream or from a keyframe on.
class StreamDecoder {
public:
    /// What the moments are to have besides their facts, as in Interest.
    struct Wanted {
        Interest::Types types = {};
        std::optional<EntityIndex> index = {};
        bool checksAll = false; ///< Parts that are not wanted are unpacked all the same, for their checksums.

        [[nodiscard]] bool lists(const Schema& schema, TypeId type) const;
    };

    struct Setup {
        std::uint64_t lineage = MomentId::newLineage();
        LayoutPool* layouts = nullptr;
        const Kept* kept = nullptr;
        BlockReader* block = nullptr; ///< Where the parts are. Null for a plain stream.
        Wanted wanted = {};
    };

    StreamDecoder(Allowance& allowance, Setup setup);
    StreamDecoder(const StreamDecoder&) = delete;
    StreamDecoder& operator=(const StreamDecoder&) = delete;

    Summary summary;

    /// After it has thrown, only `take` may be called.
    void decode(std::uint64_t number, std::string_view payload);

    /// The moments since the last call.
    std::vector<MomentPtr> take();
    /// The same, but their timings go on growing until `freeze`.
    std::vector<MomentPtr> borrow() { return std::exchange(m_moments, {}); }
    void freeze() { m_trace.freeze(); }
    /// Whether no more of the frame is known to follow the last moment.
    [[nodiscard]] bool isBetweenFrames() const { return !m_state.schedule.inFrame; }
    [[nodiscard]] std::uint64_t frame() const { return m_state.schedule.frame + m_framesRewound; }
    /// The system that has begun since the last moment, if the stream has said so.
    [[nodiscard]] const std::string& runningSystem() const { return m_running; }
    /// For a stream that broke off within a moment.
    void discardRows()
    {
        m_gameRows.discard();
        m_places.clear();
    }
    [[nodiscard]] const Declarations& types() const { return m_types; }

private:
    [[nodiscard]] bool wants(MessageTag tag) const;
    [[nodiscard]] bool wants(TypeId type) const;
    [[nodiscard]] const Schema& schema() const { return m_tables.types->schema; }
    void settleTypes();
    void gameMessage(MessageTag tag, InArchive& in);
    void ownMessage(MessageTag tag, InArchive& in);
    void setSystems(std::shared_ptr<const Arrangement> arrangement);
    void beginFrame(InArchive& in);
    void addOutsideChanges();
    void endStream();
    void endSystem(InArchive& in);
    void places(InArchive& in);
    void skipped(InArchive& in);
    void shapes(InArchive& in);
    /// Its position in the list of systems, if it has one.
    std::optional<std::uint32_t> positionOf(std::string_view system);
    bool isUneventful(const Cause& cause);
    void changes(InArchive& in);
    void part(InArchive& in);
    void kept(InArchive& in);
    bool applyRows();
    void addMoment(Cause cause);
    void requireFrame(bool isInFrame, const char* message) const;

    Allowance& m_allowance;
    Setup m_setup;
    Declarations m_types;
    FrozenTables m_tables;
    GameRows m_gameRows{m_tables};
    TraceDecoder m_trace;
    std::map<TypeId, Leaves> m_leaves;
    std::map<std::pair<TypeId, std::uint64_t>, Track> m_tracks;
    std::map<std::string_view, std::uint32_t> m_positions; // Of the systems. Filled when first needed.

    // What the next moment will have.
    std::shared_ptr<const FrozenTables> m_sharedTables; // Null once they have changed.
    std::shared_ptr<const WorldInfo> m_info = std::make_shared<const WorldInfo>();
    StoredState m_state;
    std::uint64_t m_position = 0;
    std::uint64_t m_revision = 0;
    std::uint64_t m_framesRewound = 0;
    std::size_t m_runCount = 0;
    std::string m_running;
    std::vector<LogLine> m_log;
    std::vector<DebugShape> m_shapes;
    std::vector<Failure> m_failures;
    std::shared_ptr<const Credits> m_credits;
    std::vector<WritePlace> m_places;
    std::shared_ptr<SkipReasons> m_newSkips; // Null unless they have changed since the last moment.

    std::optional<FrozenView> m_checked; // For cycles.
    std::vector<MomentPtr> m_moments;
};

} // namespace orrery::detail
