#pragma once

#include "ecs/world/RowSet.h"
#include "ecs/world/WorldView.h"

#include <stop_token>

namespace orrery {

/// Boolean algebra over presence masks. Text queries and typed queries both compile to it.
struct Filter {
    enum class Op : std::uint8_t {
        Has,        ///< The type or one of its subtypes.
        HasExactly, ///< The type itself.
        All,        ///< With no operands it matches everything.
        Any,        ///< With no operands it matches nothing.
        Odd,
        Not,
        Combine, ///< Any other Boolean function of its operands.
        Test,    ///< Asks a function about each row that has come this far.
    };
    using RowTest = std::function<bool(const WorldView&, EntityIndex)>;

    /// Clears the rows that fail the RowTest, all at once. False, having cleared none, where it cannot.
    using PageTest = std::function<bool(const WorldView&, PageIndex, PageMask&)>;

    /// Sets the words of `result` from those of the operands.
    using Combiner = void (*)(std::span<const PageMask> operands, PageMask& result);

    Op op = Op::All;
    TypeId type = {};
    std::vector<Filter> operands = {};
    RowTest test = {};
    Combiner combine = nullptr;
    PageTest testPage = {};

    /// Optional: a quicker `test` for one selection, which may remember what it finds in that world.
    std::function<RowTest(const WorldView&)> makeTest = {};

    /// Optional: a `testPage` for one selection, or none if that world allows none.
    std::function<PageTest(const WorldView&)> makePageTest = {};

    static Filter has(TypeId type) { return {Op::Has, type}; }
    static Filter hasExactly(TypeId type) { return {Op::HasExactly, type}; }
    static Filter of(Op op, std::vector<Filter> operands) { return {op, {}, std::move(operands)}; }
    static Filter negation(Filter operand) { return of(Op::Not, {std::move(operand)}); }
    static Filter where(RowTest test) { return {Op::Test, {}, {}, std::move(test)}; }

    /// Entities with these components and no others. It knows only the types that the schema has now.
    static Filter exactSet(const Schema& schema, std::span<const TypeId> components);

    /// Whether any part of it is a Test.
    [[nodiscard]] bool asksRows() const;
};

/// Whether entities that only define an imported engine's types take part.
enum class Definitions : std::uint8_t { Hidden, Shown };

/// The living entities that pass the filter.
RowSet selectRows(const WorldView& world, const Filter& filter, Definitions definitions = Definitions::Hidden,
                  const std::stop_token& stop = {});

/// Tests one living entity.
bool passes(const WorldView& world, const Filter& filter, EntityIndex index);

} // namespace orrery
