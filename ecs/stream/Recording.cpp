#include "ecs/stream/Recording.h"

#include "ecs/base/FileClaim.h"
#include "ecs/stream/detail/ChunkIndex.h"

namespace orrery {

using detail::Chunk;
using detail::ChunkIndex;

bool isRecording(std::string_view bytes)
{
    return bytes.starts_with(detail::recordingSignature.substr(0, detail::recordingSignature.find('\r')));
}

struct Recording::State {
    State(const std::shared_ptr<ByteSource>& bytes, std::size_t cacheBytes)
        : source(bytes), shelf(std::make_shared<detail::Shelf>(cacheBytes)), index(bytes)
    {
    }

    std::shared_ptr<ByteSource> source;
    std::shared_ptr<detail::Shelf> shelf;
    ChunkIndex index;
    std::mutex mutex = {};
    std::vector<std::shared_ptr<Chunk>> chunks = {};
    std::size_t checkedChunks = 0;
    bool isSwept = false;
    std::atomic<std::uint64_t> changes = 1;

    std::recursive_mutex savingMutex = {};
    std::optional<std::vector<Mark>> waitingBookmarks = {};

    // What was last put together.
    std::uint64_t builtAt = 0;
    Timeline timeline = {};
    RecordingState state = {};

    [[nodiscard]] std::uint64_t revision() const { return changes + shelf->damageFound; }

    void adoptChunks()
    {
        for (std::size_t i = std::max<std::size_t>(chunks.size(), 1) - 1; i < index.chunks.size(); ++i) {
            if (i < chunks.size())
                chunks[i]->grow(index.chunks[i]);
            else
                chunks.push_back(std::make_shared<Chunk>(source, shelf, index.chunks[i]));
        }
        ++changes;
    }

    /// Adds the damage that reading has found to the flaws.
    std::vector<Piece> soundPieces(std::vector<std::pair<ChunkIndex::Flaw, std::size_t>>& flaws) const
    {
        std::vector<Piece> pieces;
        auto scanned = index.flaws.begin();
        for (std::size_t i = 0; i < std::min(chunks.size(), index.chunks.size()); ++i) {
            const detail::Summary& summary = index.chunks[i];
            for (; scanned != index.flaws.end() && scanned->offset < summary.offset; ++scanned)
                flaws.emplace_back(*scanned, pieces.size());
            const std::optional<Chunk::Damage> damage = chunks[i]->damage();
            const bool restates = !pieces.empty() && pieces.back().lastPosition == summary.firstPosition;
            std::optional<Piece> piece = pieceOf(chunks[i], summary, restates);
            const MomentPtr last = piece && damage && damage->soundCount > piece->begin
                                       ? chunks[i]->factsAt(damage->soundCount - 1)
                                       : nullptr;
            if (piece && damage && last) {
                piece->end = damage->soundCount;
                piece->endAt(*last);
            }
            if (piece && (last || !damage))
                pieces.push_back(*piece);
            if (damage)
                flaws.emplace_back(ChunkIndex::Flaw{damage->offset, damage->cause}, pieces.size());
        }
        for (; scanned != index.flaws.end(); ++scanned)
            flaws.emplace_back(*scanned, pieces.size());
        return pieces;
    }

    /// `piecesBefore` says how many lie before the flaw.
    void report(const ChunkIndex::Flaw& flaw, std::size_t piecesBefore, const std::vector<Piece>& pieces,
                std::vector<Mark>& marks)
    {
        const Piece* before = piecesBefore == 0 ? nullptr : &pieces[piecesBefore - 1];
        const Piece* after = piecesBefore == pieces.size() ? nullptr : &pieces[piecesBefore];
        const MomentPtr next = after ? after->stretch->factsAt(after->begin) : nullptr;
        std::string loss = next ? "it begins at frame " + std::to_string(next->frame()) : "";
        if (before && after && before->lastPosition + 1 == after->firstPosition)
            loss = "no moment is lost";
        else if (before && next)
            loss = "what lies between frames " + std::to_string(before->lastFrame) + " and " +
                   std::to_string(next->frame()) + " is lost";
        else if (before)
            loss = "it is read up to frame " + std::to_string(before->lastFrame);
        const std::string what = "damaged after byte " + std::to_string(flaw.offset) + " (" + flaw.cause + ')';
        state.problems.push_back("the recording is " + what +
                                 (loss.empty() ? ", before its first moment" : "; " + loss));
        if (!loss.empty())
            marks.push_back({before ? before->lastPosition : after->firstPosition, loss});
    }

    /// Each piece of damage that is found costs a pass over all chunks. Before that adds up, all of it is found at
    /// once.
    void sweepIfRiddled()
    {
        constexpr std::uint64_t mostWork = 1'000'000;
        if (shelf->damageFound * chunks.size() < mostWork || std::exchange(isSwept, true))
            return;
        for (const std::shared_ptr<Chunk>& chunk : chunks)
            std::ignore = chunk->read({}, chunk->summary().count);
    }

    /// Reading the first and the last moment may bring more damage to light, and so need another try.
    void build()
    {
        while (builtAt != revision()) {
            sweepIfRiddled();
            const std::uint64_t now = revision();
            std::vector<std::pair<ChunkIndex::Flaw, std::size_t>> flaws;
            std::vector<Piece> pieces = soundPieces(flaws);
            Timeline::Landmarks landmarks{firstOf(pieces), {}, lastOf(pieces)};
            state = {index.hasEnded, !flaws.empty()};
            constexpr std::size_t mostListed = 100;
            for (const auto& [flaw, piecesBefore] : std::span(flaws).first(std::min(flaws.size(), mostListed)))
                report(flaw, piecesBefore, pieces, landmarks.damage);
            if (const std::string cut = "the recording is cut short at byte " + std::to_string(source->size());
                !index.hasEnded)
                state.problems.push_back(
                    cut + (pieces.empty() ? ", before its first moment"
                                          : "; it is read up to frame " + std::to_string(pieces.back().lastFrame)));
            if (landmarks.front && landmarks.back)
                finish(std::move(pieces), std::move(landmarks));
            else if (timeline.size() == 0 && now == revision())
                throw Error(state.problems.empty() ? "the recording holds no moment" : state.problems.front());
            builtAt = now;
        }
    }

    void finish(std::vector<Piece> pieces, Timeline::Landmarks landmarks)
    {
        landmarks.start = landmarks.front;
        std::map<std::uint64_t, std::string> labels;
        for (const Mark& mark : index.bookmarks) {
            if (!mark.label.empty() && mark.position >= pieces.front().firstPosition &&
                mark.position <= pieces.back().lastPosition)
                labels[mark.position] = mark.label;
        }
        for (auto& [position, label] : labels)
            landmarks.bookmarks.push_back({position, std::move(label)});
        timeline = Timeline(std::move(pieces), std::move(landmarks));
    }

    [[nodiscard]] MomentPtr firstOf(const std::vector<Piece>& pieces) const
    {
        if (pieces.empty())
            return nullptr;
        const bool isKnown = timeline.size() != 0 && timeline.front()->position == pieces.front().firstPosition;
        return isKnown ? timeline.front() : pieces.front().stretch->at(0);
    }

    [[nodiscard]] MomentPtr lastOf(const std::vector<Piece>& pieces) const
    {
        if (const std::size_t count = std::min(chunks.size(), index.chunks.size()); !pieces.empty() && count != 0) {
            const detail::Summary& closing = index.chunks[count - 1];
            if (closing.count == 1 && closing.firstPosition == pieces.back().lastPosition) {
                if (MomentPtr last = chunks[count - 1]->at(0))
                    return last;
            }
        }
        // Each try goes through all the chunks, so those that are damaged too are found now.
        MomentPtr last;
        for (auto piece = pieces.rbegin(); !last && piece != pieces.rend(); ++piece) {
            const bool isKnown = timeline.size() != 0 && timeline.back()->position == piece->lastPosition;
            last = isKnown ? timeline.back() : piece->stretch->at(piece->end - 1);
        }
        return last && last->position == pieces.back().lastPosition ? last : nullptr;
    }
};

bool Recording::isPacked(ByteSource& source)
{
    return detail::readHeader(source) == detail::Form::Packed;
}

Recording::Recording(const std::shared_ptr<ByteSource>& source, std::size_t cacheBytes)
{
    if (!isPacked(*source))
        throw Error("the recording is not packed, so it can only be read from its start");
    m_state = std::make_unique<State>(source, cacheBytes);
    m_state->adoptChunks();
    m_state->build();
}

Recording::~Recording() = default;

Timeline Recording::timeline()
{
    const std::scoped_lock lock(m_state->mutex);
    m_state->build();
    return m_state->timeline;
}

RecordingState Recording::state()
{
    const std::scoped_lock lock(m_state->mutex);
    m_state->build();
    return m_state->state;
}

std::uint64_t Recording::revision() const
{
    return m_state->revision();
}

ByteSource& Recording::source() const
{
    return *m_state->source;
}

std::size_t Recording::cachedBytes() const
{
    return m_state->shelf->bytes();
}

void Recording::setCache(std::size_t bytes)
{
    m_state->shelf->setBudget(bytes);
}

bool Recording::readMore()
{
    const std::scoped_lock lock(m_state->mutex);
    if (m_state->source->isReplaced() || !m_state->source->grow())
        return false;
    m_state->index.scan();
    m_state->adoptChunks();
    return true;
}

bool Recording::checkMore()
{
    std::unique_lock lock(m_state->mutex);
    if (m_state->checkedChunks == m_state->chunks.size())
        return false;
    const std::shared_ptr<Chunk> chunk = m_state->chunks[m_state->checkedChunks++];
    lock.unlock();
    chunk->check();
    return true;
}

void Recording::retryBookmarks()
{
    const std::scoped_lock saving(m_state->savingMutex);
    if (const std::optional<std::vector<Mark>> bookmarks = m_state->waitingBookmarks)
        saveBookmarks(*bookmarks);
}

bool Recording::saveBookmarks(const std::vector<Mark>& bookmarks)
{
    const std::scoped_lock saving(m_state->savingMutex);
    m_state->waitingBookmarks.reset();
    ByteSource& source = *m_state->source;
    if (source.path().empty())
        throw Error("it is compressed, or is no plain file");
    std::optional<FileClaim> claim;
    try {
        claim.emplace(source.path());
    } catch (const Error&) {
        m_state->waitingBookmarks = bookmarks;
    }
    if (!exists(source.path()) || source.isReplaced()) {
        m_state->waitingBookmarks.reset();
        throw Error("the file is no longer the one that was opened");
    }
    if (!claim)
        return false;
    readMore();
    const std::scoped_lock lock(m_state->mutex);
    ChunkIndex& index = m_state->index;
    if (index.endsWithinBlock)
        throw Error("it is cut short, so nothing can be added to it");
    std::string bytes = detail::bookmarksBlock(bookmarks);
    if (index.indexOffset)
        bytes += detail::endBlock(*index.indexOffset, source.size());
    std::ofstream file(source.path(), std::ios::binary | std::ios::app);
    if (!file.write(bytes.data(), std::ssize(bytes)).flush())
        throw Error(std::generic_category().message(errno));
    source.grow();
    index.bookmarks = bookmarks;
    ++m_state->changes;
    return true;
}

} // namespace orrery
