#include "ecs/query/Filter.h"

#include "ecs/base/Error.h"
#include "ecs/world/BuiltIns.h"

#include <utility>

namespace orrery {
namespace {

PageMask holdersOfAny(const WorldView& world, TypeId type, PageIndex page)
{
    const PageMask* own = world.presence(type, page);
    PageMask holders = own ? *own : PageMask();
    for (const TypeId subtype : world.schema().subtypesOf(type)) {
        if (const PageMask* presence = world.presence(subtype, page))
            holders.unite(*presence);
    }
    return holders;
}

/// The required type with the fewest holders. Pages that have none of them are not looked at.
std::optional<TypeId> rarestRequired(const WorldView& world, const Filter& filter)
{
    if (filter.op == Filter::Op::HasExactly ||
        (filter.op == Filter::Op::Has && world.schema().subtypesOf(filter.type).empty()))
        return filter.type;
    std::optional<TypeId> rarest;
    for (const Filter& operand :
         filter.op == Filter::Op::All ? std::span(filter.operands) : std::span<const Filter>()) {
        const std::optional<TypeId> type = rarestRequired(world, operand);
        if (type && (!rarest || world.count(*type) < world.count(*rarest)))
            rarest = type;
    }
    return rarest;
}

bool makesTests(const Filter& filter)
{
    return filter.makeTest || filter.makePageTest || std::ranges::any_of(filter.operands, makesTests);
}

void makeTests(const WorldView& world, Filter& filter)
{
    if (filter.makePageTest)
        filter.testPage = std::exchange(filter.makePageTest, {})(world);
    if (filter.makeTest)
        filter.test = std::exchange(filter.makeTest, {})(world);
    for (Filter& operand : filter.operands)
        makeTests(world, operand);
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
        if (!world.schema().subtypesOf(filter.type).empty()) {
            mask.intersect(holdersOfAny(world, filter.type, page));
            break;
        }
        [[fallthrough]];
    case Filter::Op::HasExactly:
        if (const PageMask* presence = world.presence(filter.type, page))
            mask.intersect(*presence);
        else
            mask = {};
        break;
    case Filter::Op::All:
        for (const Filter& operand : filter.operands) {
            if (!mask.empty())
                narrow(world, operand, page, mask);
        }
        break;
    case Filter::Op::Any: {
        // An operand is not asked about a row that an earlier one has let in, for which it might overflow.
        const PageMask all = mask;
        for (const Filter& operand : filter.operands)
            mask.subtract(narrowed(operand));
        mask.toggle(all);
        break;
    }
    case Filter::Op::Odd: {
        PageMask result;
        for (const Filter& operand : filter.operands)
            result.toggle(narrowed(operand));
        mask = result;
        break;
    }
    case Filter::Op::Not:
        mask.subtract(narrowed(filter.operands.front()));
        break;
    case Filter::Op::Combine: {
        std::vector<PageMask> operands(filter.operands.size());
        std::ranges::transform(filter.operands, operands.begin(), narrowed);
        PageMask result;
        filter.combine(operands, result);
        mask.intersect(result);
        break;
    }
    case Filter::Op::Test:
        if (filter.testPage && filter.testPage(world, page, mask))
            break;
        PageMask(mask).forEachSlot([&](std::uint32_t slot) {
            if (!filter.test(world, (page * pageSize) + slot))
                mask.reset(slot);
        });
        break;
    }
}

} // namespace

Filter Filter::exactSet(const Schema& schema, std::span<const TypeId> components)
{
    Filter filter;
    for (const TypeId type : components)
        filter.operands.push_back(hasExactly(type));
    for (const TypeId type : schema.withRole(Role::Component)) {
        if (std::ranges::count(components, type) == 0)
            filter.operands.push_back(negation(hasExactly(type)));
    }
    return filter;
}

bool Filter::asksRows() const
{
    return op == Op::Test || std::ranges::any_of(operands, &Filter::asksRows);
}

RowSet selectRows(const WorldView& world, const Filter& filter, Definitions definitions, const std::stop_token& stop)
{
    if (makesTests(filter)) {
        Filter made = filter;
        makeTests(world, made);
        return selectRows(world, made, definitions, stop);
    }
    RowSet rows;
    const TypeId rarest = rarestRequired(world, filter).value_or(intrinsic::alive);
    rows.reserve(std::min<std::size_t>(world.pageCount(), world.count(rarest)));
    for (PageIndex page = 0; page < world.pageCount(); ++page) {
        throwIfStopped(stop);
        const PageMask* alive = world.presence(intrinsic::alive, page);
        if (const PageMask* holders = world.presence(rarest, page); !alive || !holders || holders->empty())
            continue;
        PageMask mask = *alive;
        if (const PageMask* hidden = world.presence(intrinsic::definition, page);
            hidden && definitions == Definitions::Hidden)
            mask.subtract(*hidden);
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
        return world.actualType(filter.type, index).has_value();
    case Filter::Op::HasExactly:
        return world.hasAt(filter.type, index);
    case Filter::Op::All:
        return std::ranges::all_of(filter.operands, operandPasses);
    case Filter::Op::Any:
        return std::ranges::any_of(filter.operands, operandPasses);
    case Filter::Op::Odd:
        return std::ranges::count_if(filter.operands, operandPasses) % 2 == 1;
    case Filter::Op::Not:
        return !operandPasses(filter.operands.front());
    case Filter::Op::Combine: {
        PageMask row;
        row.set(slotOf(index));
        narrow(world, filter, pageOf(index), row);
        return !row.empty();
    }
    case Filter::Op::Test:
        break;
    }
    return filter.test(world, index);
}

} // namespace orrery
