#include "ecs/stream/RecordingWriter.h"

#include "ecs/stream/detail/ChunkEncoder.h"
#include "ecs/stream/detail/ChunkIndex.h"

namespace orrery {

struct RecordingWriter::State {
    TextSink sink;
    std::uint64_t size = 0;
    std::uint64_t bookmarksOffset = 0;
    detail::BlockWriter block = {};
    std::optional<detail::ChunkEncoder> chunk = {};
    std::vector<detail::Summary> chunks = {};
    MomentPtr last = {};
    std::set<std::string> partlyHidden = {};

    void write(std::string_view bytes)
    {
        if (!bytes.empty())
            sink(bytes);
        size += bytes.size();
    }

    void flush()
    {
        if (chunk)
            write(chunk->finishBlock());
    }

    void endChunk()
    {
        flush();
        if (chunk)
            chunks.push_back(chunk->summary);
        chunk.reset();
    }

    detail::ChunkEncoder& beginChunk(const MomentPtr& keyframe)
    {
        detail::ChunkEncoder& encoder = chunk.emplace(block);
        encoder.summary.offset = size;
        encoder.add(keyframe);
        flush();
        return encoder;
    }

    void noteHidden(const RecordedMoment& moment)
    {
        const bool hasOtherValues = !last || last->sharedTables() != moment.sharedTables();
        for (std::size_t i = 0; hasOtherValues && i < moment.schema().size(); ++i) {
            const TypeInfo& info = moment.schema()[static_cast<TypeId>(i)];
            if ((!info.type->fullyVisible || !info.type->copyable) && moment.count(static_cast<TypeId>(i)) != 0)
                partlyHidden.insert(info.name);
        }
    }
};

RecordingWriter::RecordingWriter(TextSink sink, const std::vector<Mark>& bookmarks)
    : m_state(std::make_unique<State>(State{std::move(sink)}))
{
    m_state->write(detail::packedHeader());
    if (bookmarks.empty())
        return;
    // They come first, so that a file that is cut short has them too.
    m_state->bookmarksOffset = m_state->size;
    m_state->write(detail::bookmarksBlock(bookmarks));
}

RecordingWriter::~RecordingWriter() = default;

void RecordingWriter::add(const MomentPtr& moment)
{
    State& state = *m_state;
    if (state.last && moment->position <= state.last->position)
        throw Error("A recording takes its moments in order.");
    state.noteHidden(*moment);
    if (!state.last || !detail::onlyAdds(state.last->schema(), moment->schema())) {
        state.endChunk();
        state.beginChunk(moment);
    } else {
        // A keyframe says the last moment again, so that each step lies within one chunk.
        (state.chunk ? *state.chunk : state.beginChunk(state.last)).add(moment);
    }
    state.last = moment;
    if (moment->inFrame())
        return;
    state.flush();
    if (state.chunk && state.chunk->isFull())
        state.endChunk();
}

void RecordingWriter::flush()
{
    m_state->flush();
}

void RecordingWriter::addKeyframe()
{
    m_state->endChunk();
}

std::vector<std::string> RecordingWriter::finish()
{
    State& state = *m_state;
    state.endChunk();
    // Opening shows the last moment, and so needs no more than this.
    if (state.chunks.size() > 1 && state.chunks.back().count > 1) {
        state.beginChunk(state.last);
        state.endChunk();
    }
    state.write(detail::indexBlock(state.chunks) + detail::endBlock(state.size, state.bookmarksOffset));
    std::vector<std::string> warnings;
    warnings.reserve(state.partlyHidden.size());
    for (const std::string& name : state.partlyHidden)
        warnings.push_back(name + " holds data that is not reflected or cannot be copied, which is not recorded");
    return warnings;
}

std::vector<std::string> writeRecording(const Timeline& timeline, const TextSink& sink, const std::stop_token& stop,
                                        const std::function<void(double)>& progress)
{
    RecordingWriter writer(sink, timeline.bookmarks());
    Timeline::Scan all;
    all.stop = stop;
    all.progress = progress;
    timeline.scan(all, [&writer](const MomentPtr&, const MomentPtr& moment) {
        writer.add(moment);
        return true;
    });
    return writer.finish();
}

Timeline clipOf(const Timeline& timeline, std::uint64_t first, std::uint64_t last)
{
    const std::size_t end = timeline.indexAtFrame(last) + 1;
    const std::uint64_t reached = timeline.factsAt(end - 1)->frame();
    if (reached < first && end < timeline.size()) {
        throw Error("those frames are missing; it goes from frame " + std::to_string(reached) + " straight to " +
                    std::to_string(timeline.factsAt(end)->frame()));
    }
    if (reached < first || reached > last) {
        throw Error("it has no such frames; it goes from frame " + std::to_string(timeline.front()->frame()) + " to " +
                    std::to_string(timeline.back()->frame()));
    }
    return timeline.part(first == 0 ? 0 : timeline.indexAtFrame(first - 1), end);
}

} // namespace orrery
