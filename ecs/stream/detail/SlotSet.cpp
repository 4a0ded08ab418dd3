#include "ecs/stream/detail/SlotSet.h"

namespace orrery::detail {
namespace {

constexpr std::uint64_t asBits = 1;
constexpr std::uint64_t asDifference = 2;
constexpr std::uint64_t slotCount = std::uint64_t{maxEntityIndex} + 1;

RowSet inJustOne(const RowSet& left, const RowSet& right)
{
    RowSet rows;
    auto other = right.pages().begin();
    for (RowSet::Page page : left.pages()) {
        for (; other != right.pages().end() && other->index < page.index; ++other)
            rows.append(other->index, other->mask);
        if (other != right.pages().end() && other->index == page.index)
            page.mask.toggle((other++)->mask);
        rows.append(page.index, page.mask);
    }
    for (; other != right.pages().end(); ++other)
        rows.append(other->index, other->mask);
    return rows;
}

std::size_t wordCount(const RowSet& slots)
{
    std::size_t words = 0;
    for (const RowSet::Page& page : slots.pages())
        words += static_cast<std::size_t>(std::popcount(page.mask.summary));
    return words;
}

} // namespace

void writeSlots(OutArchive& out, const RowSet& slots, const RowSet& earlier)
{
    const RowSet difference = earlier.count() == 0 ? RowSet() : inJustOne(slots, earlier);
    const bool isDifference = earlier.count() != 0 && difference.count() < slots.count();
    const RowSet& written = isDifference ? difference : slots;
    const std::size_t words = wordCount(written);
    const bool isBits = words * (1 + sizeof(std::uint64_t)) < written.count();
    out.varint(((isBits ? words : written.count()) * 4) | (isDifference ? asDifference : 0) | (isBits ? asBits : 0));
    std::uint64_t next = 0;
    const auto goTo = [&](std::uint64_t place) { out.varint(place - std::exchange(next, place + 1)); };
    for (const RowSet::Page& page : written.pages()) {
        if (isBits) {
            forEachBit(page.mask.summary, [&](std::uint32_t word) {
                goTo((std::uint64_t{page.index} * pageWords) + word);
                out.fixed(page.mask.words[word]);
            });
        } else {
            page.mask.forEachSlot([&](std::uint32_t slot) { goTo((std::uint64_t{page.index} * pageSize) + slot); });
        }
    }
}

RowSet readSlots(InArchive& in, const RowSet& earlier)
{
    const auto form = in.read<std::uint64_t>();
    const bool isBits = (form & asBits) != 0;
    const std::uint64_t placesOnPage = isBits ? pageWords : pageSize;
    const std::uint64_t places = slotCount / pageSize * placesOnPage;
    RowSet slots;
    RowSet::Page page;
    const auto endPage = [&] {
        in.allowance().use(sizeof page);
        slots.append(page.index, page.mask);
    };
    for (std::uint64_t left = form / 4, next = 0; left != 0; --left) {
        const std::uint64_t place = next + in.below(places - next);
        next = place + 1;
        if (const auto index = static_cast<PageIndex>(isBits ? place / pageWords : place / pageSize);
            index != page.index) {
            endPage();
            page = {index, {}};
        }
        if (isBits)
            page.mask.assign(static_cast<std::uint32_t>(place % pageWords), in.bytes().fixed<std::uint64_t>());
        else
            page.mask.set(static_cast<std::uint32_t>(place % pageSize));
    }
    endPage();
    if ((form & asDifference) == 0)
        return slots;
    in.allowance().use(earlier.pages().size() * sizeof page);
    return inJustOne(slots, earlier);
}

} // namespace orrery::detail
