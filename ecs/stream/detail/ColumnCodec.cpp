#include "ecs/stream/detail/ColumnCodec.h"

#include "ecs/reflect/Box.h"
#include "ecs/reflect/Reals.h"
#include "ecs/stream/detail/SlotSet.h"

namespace orrery::detail {
namespace {

/// Calls `work` with a zero of the unsigned type of that size.
template <class Work>
void withWordOf(std::size_t size, const Work& work)
{
    if (size == 1)
        work(std::uint8_t{});
    else if (size == 2)
        work(std::uint16_t{});
    else if (size == 4)
        work(std::uint32_t{});
    else
        work(std::uint64_t{});
}

template <class Word>
Word loadWord(const void* row, const Leaves::Number& number)
{
    Word word = 0;
    if (row)
        std::memcpy(&word, offsetBy(row, number.offset), sizeof word);
    return sizeof word == 1 && number.kind == Kind::Bool ? Word{word != 0} : word;
}

/// 0, -1, 1, -2 become 0, 1, 2, 3.
template <class Word>
Word zigzag(std::uint64_t difference)
{
    const bool isNegative = ((difference >> ((8 * sizeof(Word)) - 1)) & 1U) != 0;
    return static_cast<Word>(isNegative ? ~(difference << 1U) : difference << 1U);
}

template <class Word>
bool isNonFinite(Word bits)
{
    constexpr auto exponent = static_cast<Word>(sizeof(Word) == 4 ? 0x7F80'0000U : 0x7FF0'0000'0000'0000U);
    return (bits & exponent) == exponent;
}

/// One message's turn on a track. Rows are counted among the slots that it is given.
class TrackTurn {
public:
    TrackTurn(Track& track, std::vector<EntityIndex> slots, std::size_t numbers)
        : m_old(track.olderSteps), m_oldCount(track.slots.size()), m_track(track), m_places(slots.size())
    {
        std::swap(track.steps, m_old); // Fresh memory for each turn would cost more than filling it.
        track.steps.resize((slots.size() + 1) * numbers);
        for (std::size_t number = 0; number < numbers; ++number)
            steps(number)[slots.size()] = 0;
        m_old.resize((m_oldCount + 1) * numbers);
        for (std::size_t row = 0, old = 0; row < slots.size(); ++row) {
            while (old < m_oldCount && track.slots[old] < slots[row])
                ++old;
            m_places[row] =
                static_cast<std::uint32_t>(old < m_oldCount && track.slots[old] == slots[row] ? old : m_oldCount);
        }
        track.slots = std::move(slots);
    }

    [[nodiscard]] std::uint64_t lastStep(std::size_t number, std::size_t row) const
    {
        return m_old[(number * (m_oldCount + 1)) + m_places[row]];
    }

    [[nodiscard]] std::uint64_t* steps(std::size_t number) const
    {
        return &m_track.steps[number * (m_places.size() + 1)];
    }

private:
    std::vector<std::uint64_t>& m_old;
    std::size_t m_oldCount;
    Track& m_track;
    std::vector<std::uint32_t> m_places;
};

/// Rows that are packed together.
struct Band {
    std::size_t first = 0;
    std::size_t count = 0;
};

/// Returns whether any is a NaN or an infinity.
template <class Word>
bool writeNumbers(std::string& out, const Leaves& leaves, std::size_t which, const ColumnDifference& difference,
                  const TrackTurn& turn, Band band)
{
    const Leaves::Number number = leaves.numbers[which];
    std::uint64_t* steps = turn.steps(which) + band.first;
    const std::span oldRows = std::span(difference.oldRows).subspan(band.first, band.count);
    const std::span newRows = std::span(difference.newRows).subspan(band.first, band.count);
    // The rests against no step, and against the last.
    std::array<std::vector<Word>, 2> rests{std::vector<Word>(band.count), std::vector<Word>(band.count)};
    bool hasNonFinite = false;
    for (std::size_t i = 0; i < band.count; ++i) {
        const auto fresh = loadWord<Word>(newRows[i], number);
        const std::uint64_t step = std::uint64_t{fresh} - loadWord<Word>(oldRows[i], number);
        rests[0][i] = zigzag<Word>(step);
        rests[1][i] = zigzag<Word>(step - turn.lastStep(which, band.first + i));
        steps[i] = step;
        hasNonFinite |= isNonFinite(fresh);
    }
    int bitsSaved = 0;
    for (std::size_t i = 0; i < band.count; i += 1 + (band.count / 64)) // A sample tells.
        bitsSaved += std::countl_zero(rests[1][i]) - std::countl_zero(rests[0][i]);
    const bool repeats = bitsSaved > 0;
    out += static_cast<char>(repeats);
    std::string bytes(band.count, '\0');
    const std::span<const Word> chosen = rests[repeats ? 1 : 0];
    for (std::size_t plane = 0; plane < sizeof(Word); ++plane) {
        std::ranges::transform(chosen, bytes.begin(),
                               [plane](Word rest) { return static_cast<char>(rest >> (8 * plane)); });
        out += bytes;
    }
    return hasNonFinite && (number.kind == Kind::F32 || number.kind == Kind::F64);
}

/// The rows of a band that are read, and where the first of them is among those of the edit.
struct BandShare {
    std::size_t bandSize = 0;
    Band within;
    std::size_t firstRow = 0;
};

template <class Word>
void readNumbers(InArchive& in, const Leaves& leaves, std::size_t which, std::span<void* const> rows,
                 const TrackTurn& turn, const BandShare share)
{
    const Leaves::Number number = leaves.numbers[which];
    const bool repeats = in.below(2) == 1;
    const std::string_view planes = in.bytes().take(share.bandSize * sizeof(Word));
    std::uint64_t* steps = turn.steps(which);
    for (std::size_t i = 0; i < share.within.count; ++i) {
        std::uint64_t rest = 0;
        for (std::size_t plane = 0; plane < sizeof(Word); ++plane)
            rest |= std::uint64_t{static_cast<std::uint8_t>(planes[(plane * share.bandSize) + share.within.first + i])}
                    << (8 * plane);
        const std::size_t row = share.firstRow + i;
        const std::uint64_t step = ((rest >> 1U) ^ (0 - (rest & 1U))) + (repeats ? turn.lastStep(which, row) : 0);
        steps[row] = step;
        auto word = static_cast<Word>(loadWord<Word>(rows[row], number) + step);
        if (sizeof word == 1 && number.kind == Kind::Bool)
            word = word != 0 ? 1 : 0;
        std::memcpy(offsetBy(rows[row], number.offset), &word, sizeof word);
    }
}

void readBand(InArchive& in, const Leaves& leaves, std::span<void* const> rows, const TrackTurn& turn, BandShare share)
{
    for (std::size_t which = 0; which < leaves.numbers.size(); ++which) {
        withWordOf(leaves.numbers[which].size,
                   [&]<class Word>(Word) { readNumbers<Word>(in, leaves, which, rows, turn, share); });
    }
    if (leaves.others.empty())
        return;
    Box unwanted(leaves.type);
    for (std::size_t i = 0; i < share.within.first + share.within.count; ++i) {
        void* row = i < share.within.first ? unwanted.data() : rows[share.firstRow + i - share.within.first];
        for (const auto& [offset, type] : leaves.others)
            in.value(*type, offsetBy(row, offset));
    }
}

bool isSameRow(const Type& type, const void* left, const void* right)
{
    // Most rows that differ do so at once, and that spares a call.
    if (type.unpadded && type.size >= 4 && std::memcmp(left, right, 4) != 0)
        return false;
    return identicalValues(type, left, right, 1, Unseen::IsSame);
}

std::size_t rankAmong(const RowSet& slots, EntityIndex index)
{
    std::size_t rank = 0;
    if (index != 0)
        slots.forEachPage({0, index - 1}, [&rank](PageIndex, const PageMask& mask) { rank += mask.count(); });
    return rank;
}

/// How a message's rows are divided. Without a size they are one band, which ends the message.
struct Bands {
    Bands(InArchive& in, const BlockReader* block) : size(in.read<std::uint32_t>())
    {
        if (size != 0)
            in(partSizes);
        requireSound(size == 0 || block != nullptr, "parts");
    }

    std::size_t size = 0;
    std::vector<std::uint64_t> partSizes;
};

} // namespace

Leaves::Leaves(TypePtr whole, bool withHidden) : type(std::move(whole))
{
    if (withHidden && !type->fullyVisible) {
        const std::size_t size = std::min<std::size_t>(type->alignment, sizeof(std::uint64_t));
        for (std::size_t offset = 0; offset < type->size; offset += size)
            numbers.push_back({offset, size});
        hidesReals = mayHoldReals(*type);
    } else if (type->copyable) {
        add(*type, 0);
    }
}

void Leaves::add(const Type& part, std::size_t offset)
{
    for (const Field& field : part.fields) {
        if (field.type->size != 0)
            add(*field.type, offset + field.offset);
    }
    for (std::size_t i = 0; part.kind == Kind::Array && i < part.count; ++i)
        add(*part.element, offset + (i * part.element->size));
    if (isPlainBytes(part)) {
        numbers.push_back({offset, part.size, part.kind});
    } else if (part.kind == Kind::String || part.kind == Kind::Any || part.kind == Kind::List) {
        others.emplace_back(offset, &part);
        hidesReals = hidesReals || mayHoldReals(part);
    }
}

ColumnDifference::ColumnDifference(const FrozenColumn& before, const FrozenColumn& after, const RowSet& reborn)
{
    for (PageIndex index = 0; index < std::max(before.pageCount(), after.pageCount()); ++index) {
        const FrozenPage* old = before.page(index);
        const FrozenPage* fresh = after.page(index);
        if (old == fresh && (!fresh || reborn.count() == 0))
            continue;
        if (old && (!fresh || old->layout() != fresh->layout())) {
            PageMask gone = old->mask();
            if (fresh)
                gone.subtract(fresh->mask());
            removed.append(index, gone);
        }
        if (newRows.size() > pageSize) {
            oldRows.reserve(after.count());
            newRows.reserve(after.count());
        }
        if (fresh)
            written.append(index, gatherRows(old, *fresh, reborn.maskOf(index)));
    }
}

PageMask ColumnDifference::gatherRows(const FrozenPage* old, const FrozenPage& fresh, const PageMask& reborn)
{
    const Type& type = *fresh.type();
    const std::size_t size = fresh.values() ? type.size : 0;
    const PageMask had = old ? old->mask() : PageMask();
    PageMask either = had;
    either.unite(fresh.mask());
    PageMask changed;
    const void* nextOld = old ? old->values() : nullptr;
    const void* nextFresh = fresh.values();
    either.forEachSlot([&](std::uint32_t slot) {
        const void* oldRow = had.test(slot) ? std::exchange(nextOld, offsetBy(nextOld, size)) : nullptr;
        if (!fresh.mask().test(slot))
            return;
        const void* row = std::exchange(nextFresh, offsetBy(nextFresh, size));
        if (had.test(slot) && !reborn.test(slot) && (size == 0 || row == oldRow || isSameRow(type, oldRow, row)))
            return;
        changed.set(slot);
        oldRows.push_back(oldRow);
        newRows.push_back(row);
    });
    return changed;
}

bool writeRows(OutArchive& out, BlockWriter* block, const Leaves& leaves, const ColumnDifference& difference,
               Track& track)
{
    const std::size_t count = difference.written.count();
    const bool hasValues = !leaves.numbers.empty() || !leaves.others.empty();
    constexpr std::size_t mostBytesInHead = 160;
    const bool isApart = block && hasValues && count * leaves.type->size > mostBytesInHead;
    // Small bands make one entity's history quick to read, and large ones are quicker to write.
    const std::size_t bandSize = isApart ? std::clamp<std::size_t>(std::bit_ceil(count / 8), 256, 4096) : count;

    const TrackTurn turn(track, hasValues ? difference.written.indices() : std::vector<EntityIndex>(),
                         leaves.numbers.size());
    bool hasNonFinite = leaves.hidesReals && count != 0;
    std::vector<std::size_t> partSizes;
    OutArchive values;
    for (std::size_t first = 0; hasValues && first < count; first += bandSize) {
        const Band band{first, std::min(bandSize, count - first)};
        for (std::size_t which = 0; which < leaves.numbers.size(); ++which) {
            withWordOf(leaves.numbers[which].size, [&]<class Word>(Word) {
                hasNonFinite = writeNumbers<Word>(values.bytes, leaves, which, difference, turn, band) || hasNonFinite;
            });
        }
        for (const void* row :
             std::span(difference.newRows).subspan(band.first, leaves.others.empty() ? 0 : band.count)) {
            for (const auto& [offset, type] : leaves.others)
                values.value(*type, offsetBy(row, offset));
        }
        if (isApart) {
            partSizes.push_back(block->addPart(values.bytes));
            values.bytes.clear();
        }
    }
    if (isApart)
        out(bandSize, partSizes);
    else
        out(0);
    writeSlots(out, difference.removed);
    writeSlots(out, difference.written, track.written);
    track.written = difference.written;
    out.bytes += values.bytes;
    return hasNonFinite;
}

ColumnPtr readRows(InArchive& in, BlockReader* block, const Leaves& leaves, const ColumnPtr& old, Track& track,
                   std::optional<EntityIndex> only)
{
    const Bands bands(in, block);
    RowSet removed = readSlots(in);
    track.written = readSlots(in, track.written);
    const std::size_t count = track.written.count();
    requireSound(bands.size == 0 || bands.partSizes.size() == (count + bands.size - 1) / bands.size, "parts");

    Band wanted{0, count};
    RowSet single;
    if (only) {
        const bool isWritten = track.written.contains(*only);
        wanted = {isWritten ? rankAmong(track.written, *only) : 0, isWritten ? 1U : 0U};
        single = isWritten ? RowSet::of({*only}) : RowSet();
        removed = removed.contains(*only) ? RowSet::of({*only}) : RowSet();
    }
    const RowSet& written = only ? single : track.written;
    const bool hasValues = !leaves.numbers.empty() || !leaves.others.empty();
    in.allowance().use(hasValues ? (wanted.count + track.slots.size() + 1) * (leaves.numbers.size() + 2) * 8 : 0);
    const TrackTurn turn(track, hasValues ? written.indices() : std::vector<EntityIndex>(), leaves.numbers.size());

    std::optional<ColumnEdit> edit;
    if (removed.count() != 0 || written.count() != 0) {
        edit.emplace(leaves.type, *old, removed, written, in.allowance());
        for (void* row : edit->newRows) {
            for (const Leaves::Number& number : leaves.numbers)
                std::memset(offsetBy(row, number.offset), 0, number.size);
        }
    }
    if (bands.size == 0 && edit && hasValues && wanted.count != 0)
        readBand(in, leaves, edit->rows, turn, {count, wanted, 0});
    for (std::size_t first = 0; const std::uint64_t partSize : bands.partSizes) {
        const std::size_t size = std::min(bands.size, count - first);
        const std::size_t from = std::max(first, wanted.first);
        if (const std::size_t to = std::min(first + size, wanted.first + wanted.count);
            edit && hasValues && from < to) {
            InArchive part(block->readPart(partSize), in.allowance());
            readBand(part, leaves, edit->rows, turn, {size, {from - first, to - from}, from - wanted.first});
        } else {
            block->skipPart(partSize);
        }
        first += size;
    }
    return edit ? edit->column : old;
}

void skipRows(InArchive& in, BlockReader* block, bool checks)
{
    for (const std::uint64_t size : Bands(in, block).partSizes) {
        if (checks)
            block->readPart(size);
        else
            block->skipPart(size);
    }
}

} // namespace orrery::detail
