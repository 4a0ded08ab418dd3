#pragma once

#include "ecs/WorldView.h"
#include "ecs/query/RowSet.h"

#include <stop_token>

namespace orrery {

/// Boolean algebra over presence masks. Text queries and typed queries both compile to it.
struct Filter {
    enum class Op : std::uint8_t {
        Has,
        All, ///< With no operands it matches everything.
        Any, ///< With no operands it matches nothing.
        Odd,
        Not,
        Test, ///< Asks a function about each row that has come this far.
    };
    using RowTest = std::function<bool(const WorldView&, EntityIndex)>;

    Op op = Op::All;
    TypeId type = {};
    std::vector<Filter> operands = {};
    RowTest test = {};

    static Filter has(TypeId type) { return {Op::Has, type}; }
    static Filter of(Op op, std::vector<Filter> operands) { return {op, {}, std::move(operands)}; }
    static Filter negation(Filter operand) { return of(Op::Not, {std::move(operand)}); }
    static Filter where(RowTest test) { return {Op::Test, {}, {}, std::move(test)}; }
};

/// Whether entities that only define an imported engine's types take part.
enum class Definitions : std::uint8_t { Hidden, Shown };

/// The living entities that pass the filter.
RowSet selectRows(const WorldView& world, const Filter& filter, Definitions definitions = Definitions::Hidden,
                  const std::stop_token& stop = {});

/// Tests one living entity.
bool passes(const WorldView& world, const Filter& filter, EntityIndex index);

} // namespace orrery
