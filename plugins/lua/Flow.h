#pragma once

#include <set>
#include <string>
#include <vector>

namespace orrery::lua {

/// How values can pass between the statements of a script. It may see a way that is never taken, but misses none.
///
/// A variable is a local, or stands for the outcome of a condition, which the statements under it use.
struct Flow {
    using Variable = std::size_t;

    static constexpr Variable reached = 0; ///< Whatever could have ended the row or a loop early.
    static constexpr Variable heap = 1;    ///< All tables and functions together.

    struct Statement {
        int line = 0;
        std::set<Variable> uses = {};
        std::set<Variable> sets = {};
        std::set<Variable> amends = {}; ///< What they held before still counts.
        bool usesHeap = false;
        std::set<std::string> bareNames = {}; ///< Those that are no locals, and stand without a field.
    };

    /// The code must be valid Lua.
    explicit Flow(std::string_view code);

    std::vector<Statement> statements;
    std::size_t variableCount = heap + 1;
    std::string marker; ///< A name that the code does not use.
    /// The code on the same lines, with a call of the marker as each statement begins. That is given the statement's
    /// position, and must return its further arguments.
    std::string marked;
};

} // namespace orrery::lua
