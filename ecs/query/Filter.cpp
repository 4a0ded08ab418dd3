#include "ecs/query/Filter.h"

#include "ecs/BuiltIns.h"
#include "ecs/Error.h"

namespace orrery {
namespace {

template <class Combine>
void combineInto(PageMask& mask, const PageMask& other, const Combine& combine)
{
    for (std::uint32_t word = 0; word < pageWords; ++word)
        mask.words[word] = combine(mask.words[word], other.words[word]);
    mask.summarise();
}

void subtract(PageMask& mask, const PageMask& other)
{
    combineInto(mask, other, [](std::uint64_t kept, std::uint64_t removed) { return kept & ~removed; });
}

/// Clears the rows of `mask` that fail the filter.
void narrow(const WorldView& world, const Filter& filter, PageIndex page, PageMask& mask)
{
    const auto narrowed = [&](const Filter& operand) {
        PageMask copy = mask;
        narrow(world, operand, page, copy);
        return copy;
    };
    switch (filter.op) {
    case Filter::Op::Has:
        if (const PageMask* presence = world.presence(filter.type, page))
            combineInto(mask, *presence, std::bit_and());
        else
            mask = {};
        break;
    case Filter::Op::All:
        for (const Filter& operand : filter.operands) {
            if (!mask.empty())
                narrow(world, operand, page, mask);
        }
        break;
    case Filter::Op::Any:
    case Filter::Op::Odd: {
        PageMask result;
        for (const Filter& operand : filter.operands) {
            if (filter.op == Filter::Op::Any)
                combineInto(result, narrowed(operand), std::bit_or());
            else
                combineInto(result, narrowed(operand), std::bit_xor());
        }
        mask = result;
        break;
    }
    case Filter::Op::Not:
        subtract(mask, narrowed(filter.operands.front()));
        break;
    case Filter::Op::Test:
        PageMask(mask).forEachSlot([&](std::uint32_t slot) {
            if (!filter.test(world, (page * pageSize) + slot))
                mask.reset(slot);
        });
        break;
    }
}

} // namespace

RowSet selectRows(const WorldView& world, const Filter& filter, Definitions definitions, const std::stop_token& stop)
{
    RowSet rows;
    for (PageIndex page = 0; page < world.pageCount(); ++page) {
        throwIfStopped(stop);
        const PageMask* alive = world.presence(intrinsic::alive, page);
        if (!alive)
            continue;
        PageMask mask = *alive;
        if (const PageMask* hidden = world.presence(intrinsic::definition, page);
            hidden && definitions == Definitions::Hidden)
            subtract(mask, *hidden);
        narrow(world, filter, page, mask);
        rows.append(page, mask);
    }
    return rows;
}

bool passes(const WorldView& world, const Filter& filter, EntityIndex index)
{
    const auto operandPasses = [&](const Filter& operand) { return passes(world, operand, index); };
    switch (filter.op) {
    case Filter::Op::Has:
        return world.hasAt(filter.type, index);
    case Filter::Op::All:
        return std::ranges::all_of(filter.operands, operandPasses);
    case Filter::Op::Any:
        return std::ranges::any_of(filter.operands, operandPasses);
    case Filter::Op::Odd:
        return std::ranges::count_if(filter.operands, operandPasses) % 2 == 1;
    case Filter::Op::Not:
        return !operandPasses(filter.operands.front());
    case Filter::Op::Test:
        break;
    }
    return filter.test(world, index);
}

} // namespace orrery
