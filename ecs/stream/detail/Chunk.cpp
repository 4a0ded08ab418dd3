#include "ecs/stream/detail/Chunk.h"

namespace orrery::detail {
namespace {

StreamDecoder::Setup withBlock(StreamDecoder::Setup setup, BlockReader& blocks)
{
    setup.block = &blocks;
    return setup;
}

/// An index is taken at its word until the chunk is read.
bool fits(const RecordedMoment& moment, std::size_t index, const Summary& summary)
{
    const std::size_t later = summary.count - 1 - index;
    return (index != 0 || moment.position == summary.firstPosition) &&
           (index != 1 || moment.position == summary.secondPosition) &&
           (later == 0 ? moment.position == summary.lastPosition && moment.frame() == summary.lastFrame
                       : moment.position + later <= summary.lastPosition && moment.frame() <= summary.lastFrame);
}

} // namespace

ChunkDecoder::ChunkDecoder(const std::shared_ptr<ByteSource>& source, std::uint64_t offset, Allowance& allowance,
                           StreamDecoder::Setup setup)
    : blocks(source, offset, allowance,
             setup.wanted.types && !setup.wanted.checksAll ? BlockReader::Appetite::Heads : BlockReader::Appetite::All),
      stream(allowance, withBlock(std::move(setup), blocks))
{
}

void ChunkDecoder::decodeBlock()
{
    for (ByteReader messages(blocks.readHead()); messages.left() != 0;) {
        const std::uint64_t tag = messages.varint();
        stream.decode(tag, messages.text());
    }
}

struct Shelf::Reading {
    Reading(const std::shared_ptr<ByteSource>& source, std::uint64_t offset, StreamDecoder::Setup setup)
        : decoder(source, offset, allowance, std::move(setup))
    {
    }

    std::mutex mutex;
    Allowance allowance;
    ChunkDecoder decoder;
    std::vector<MomentPtr> moments;
    std::optional<std::uint64_t> failedWith; ///< The size that the chunk had then.
};

std::size_t Shelf::bytes() const
{
    const std::scoped_lock lock(m_mutex);
    return m_bytes[0] + m_bytes[1];
}

std::shared_ptr<Shelf::Reading> Shelf::find(std::uint64_t chunk, Depth depth)
{
    const std::scoped_lock lock(m_mutex);
    const std::list<Entry>& entries = m_entries[static_cast<std::size_t>(depth)];
    const auto found = std::ranges::find(entries, chunk, &Entry::chunk);
    return found == entries.end() ? nullptr : found->reading;
}

void Shelf::put(std::uint64_t chunk, Depth depth, std::shared_ptr<Reading> reading, std::size_t bytes)
{
    std::list<Entry> dropped; // They are freed outside the lock.
    const std::scoped_lock lock(m_mutex);
    std::list<Entry>& entries = m_entries[static_cast<std::size_t>(depth)];
    std::size_t& total = m_bytes[static_cast<std::size_t>(depth)];
    if (const auto found = std::ranges::find(entries, chunk, &Entry::chunk); found != entries.end()) {
        total -= found->bytes;
        dropped.splice(dropped.end(), entries, found);
    }
    entries.push_front({chunk, std::move(reading), bytes});
    total += bytes;
    const std::size_t budget = m_budget / 8 * (depth == Depth::Facts ? 1 : 7);
    while (entries.size() > 2 && total > budget) {
        total -= entries.back().bytes;
        dropped.splice(dropped.end(), entries, std::prev(entries.end()));
    }
}

Chunk::Chunk(std::shared_ptr<ByteSource> source, std::shared_ptr<Shelf> shelf, Summary summary,
             std::shared_ptr<const Kept> kept)
    : m_source(std::move(source)), m_shelf(std::move(shelf)), m_kept(std::move(kept)), m_summary(std::move(summary))
{
}

Summary Chunk::summary() const
{
    const std::scoped_lock lock(m_mutex);
    return m_summary;
}

void Chunk::grow(Summary summary)
{
    const std::scoped_lock lock(m_mutex);
    m_summary = std::move(summary);
}

std::optional<Chunk::Damage> Chunk::damage() const
{
    const std::scoped_lock lock(m_mutex);
    return m_damage;
}

std::size_t Chunk::soundCount() const
{
    const std::scoped_lock lock(m_mutex);
    return m_damage ? m_damage->soundCount : m_summary.count;
}

std::shared_ptr<Shelf::Reading> Chunk::open(StreamDecoder::Wanted wanted) const
{
    return std::make_shared<Shelf::Reading>(
        m_source, summary().offset,
        StreamDecoder::Setup{m_shelf->lineage, &m_shelf->layouts, m_kept.get(), nullptr, std::move(wanted)});
}

void Chunk::readUpTo(Shelf::Reading& reading, std::size_t count) const
{
    if (reading.moments.size() >= count || reading.failedWith)
        return;
    const Summary expected = summary();
    BlockReader& blocks = reading.decoder.blocks;
    blocks.limit = expected.offset + expected.size;
    std::string cause;
    while (cause.empty() && reading.moments.size() < count) {
        const std::uint64_t offset = blocks.nextOffset();
        try {
            requireSound(blocks.nextMark() == (offset == expected.offset ? keyframeMark : frameMark), "blocks");
            reading.decoder.decodeBlock();
        } catch (const Error& error) {
            cause = error.what();
        }
        for (MomentPtr& moment : reading.decoder.stream.take()) {
            if (reading.moments.size() >= expected.count || !fits(*moment, reading.moments.size(), expected)) {
                cause = "it is not what the index says";
                break;
            }
            reading.moments.push_back(std::move(moment));
        }
        if (cause.empty())
            continue;
        reading.failedWith = expected.size;
        const std::scoped_lock lock(m_mutex);
        // The last block of a file that was cut short fails too, but only after the moments that were counted.
        if (reading.moments.size() < (m_damage ? m_damage->soundCount : expected.count)) {
            m_damage = {reading.moments.size(), offset, cause};
            ++m_shelf->damageFound;
        }
    }
}

MomentPtr Chunk::momentAt(std::size_t index, Shelf::Depth depth) const
{
    if (index >= soundCount())
        return nullptr;
    std::shared_ptr<Shelf::Reading> reading = m_shelf->find(m_key, depth);
    for (bool isFresh = false;; isFresh = true) {
        if (isFresh)
            reading = open({depth == Shelf::Depth::Facts ? Interest::Types(std::in_place) : std::nullopt});
        if (!reading)
            continue;
        const std::scoped_lock lock(reading->mutex);
        readUpTo(*reading, index + 1);
        const bool isThere = index < reading->moments.size();
        // One that stopped where the file was cut short cannot go on when the rest has come.
        if (!isThere && !isFresh && reading->failedWith != summary().size)
            continue;
        constexpr std::size_t decoderBytes = std::size_t{256} << 10U;
        m_shelf->put(m_key, depth, reading, reading->allowance.spent() + decoderBytes);
        return isThere ? reading->moments[index] : nullptr;
    }
}

void Chunk::check() const
{
    readUpTo(*open({.types = Interest::Types(std::in_place), .checksAll = true}), soundCount());
}

StreamDecoder::Wanted Chunk::wantedFor(const Interest& interest, std::shared_ptr<Shelf::Reading>& keyframe) const
{
    if (!interest.typesAt)
        return {};
    keyframe = open({Interest::Types(std::in_place)});
    readUpTo(*keyframe, 1);
    const Interest::Types types =
        keyframe->moments.empty() ? std::nullopt : interest.typesAt(*keyframe->moments.front());
    const bool seeksFacts = interest.sign == Interest::Sign::Log || interest.sign == Interest::Sign::Drawing;
    // The interest goes by the types at the start, which may not be all.
    if (!types || (!types->empty() && summary().has(Summary::Anything) && !seeksFacts))
        return {};
    return {types, interest.index};
}

bool Chunk::mayMatter(const Interest& interest) const
{
    const Summary known = summary();
    switch (interest.sign) {
    case Interest::Sign::Any:
        return true;
    case Interest::Sign::Drawing:
        return known.has(Summary::Drawing);
    case Interest::Sign::Log:
        return known.has(Summary::Log);
    case Interest::Sign::Incident:
        return known.has(Summary::Incident);
    case Interest::Sign::NonFinite:
        return known.has(Summary::NonFinite) || known.has(Summary::Anything);
    case Interest::Sign::Change:
        break;
    }
    std::shared_ptr<Shelf::Reading> keyframe;
    const StreamDecoder::Wanted wanted = wantedFor(interest, keyframe);
    if (!wanted.types)
        return known.has(Summary::Anything) || !known.changedTypes.empty();
    const Declarations& types = keyframe->decoder.stream.types();
    return std::ranges::any_of(known.changedTypes, [&](std::uint64_t number) {
        const std::optional<TypeId> type = types.find(number);
        return !type || wanted.lists(types.schema(), *type);
    });
}

std::vector<MomentPtr> Chunk::read(const Interest& interest, std::size_t count) const
{
    count = std::min(count, soundCount());
    const auto firstOf = [count](const std::vector<MomentPtr>& moments) {
        return std::vector(moments.begin(),
                           moments.begin() + static_cast<std::ptrdiff_t>(std::min(count, moments.size())));
    };
    if (const std::shared_ptr<Shelf::Reading> known = m_shelf->find(m_key, Shelf::Depth::Whole)) {
        const std::scoped_lock lock(known->mutex);
        if (known->moments.size() >= count)
            return firstOf(known->moments);
    }
    std::shared_ptr<Shelf::Reading> keyframe;
    const std::shared_ptr<Shelf::Reading> reading = open(wantedFor(interest, keyframe));
    readUpTo(*reading, count);
    return firstOf(reading->moments);
}

std::optional<Piece> pieceOf(std::shared_ptr<const Stretch> stretch, const Summary& summary, bool restates)
{
    if (summary.count <= (restates ? 1U : 0U))
        return std::nullopt;
    return Piece{std::move(stretch),   restates ? 1U : 0U,
                 summary.count,        restates ? summary.secondPosition : summary.firstPosition,
                 summary.lastPosition, summary.lastFrame,
                 summary.lastRevision, restates ? std::optional(summary.firstPosition) : std::nullopt};
}

} // namespace orrery::detail
