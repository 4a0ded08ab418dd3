#pragma once

#include "ecs/query/TextQuery.h"
#include "inspector/sdk/ScriptDefinition.h"
#include "plugins/lua/Flow.h"

namespace orrery::lua {

/// One piece of a script, with its names looked up in one world.
struct Plan {
    /// A component of the row, or a resource, that the code has as a variable.
    struct Variable {
        std::string name;
        TypeId type = {};
        std::optional<Fetch> elsewhere = {}; ///< For a component that the row may inherit, or that is another's.
    };

    /// `handler` is empty for the body. Throws for a query or a declaration that means nothing in that world.
    Plan(const WorldView& world, const ScriptDefinition& script, const std::string& handler = {},
         bool isTraced = false);

    std::optional<TextQuery> query;
    std::vector<TypeId> reads; ///< The query's, those declared, and every type that the code names.
    std::vector<TypeId> writes;
    std::vector<Variable> variables;
    bool mayRunLong = true; ///< False for short code with no way to repeat anything.

    /// The code, after one more line that makes its variables constant locals.
    std::string source;

    // Only where it is traced. The source then calls the global `step` as each statement begins.
    std::shared_ptr<const Flow> flow;
    std::vector<QueryField> conditionFields;
};

/// A component, a resource or an event, tried in that order unless the name begins with "resource " or "event ".
TypeId resolveDeclared(const Schema& schema, std::string_view name);

/// The shortest text that `resolveDeclared` reads as this type.
std::string declaredName(const Schema& schema, TypeId type);

} // namespace orrery::lua
