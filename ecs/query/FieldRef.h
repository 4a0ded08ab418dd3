#pragma once

#include "ecs/query/QuerySyntax.h"
#include "ecs/world/WorldView.h"

namespace orrery {

/// One part of a component, such as Position.x.
struct FieldRef {
    TypeId type = {};
    FieldPath path;

    /// Empty when the entity has neither the component nor a subtype, or a list is too short.
    [[nodiscard]] Ref at(const WorldView& world, EntityIndex index) const
    {
        const TypeId actual = world.actualType(type, index).value_or(type);
        return Ref{world.schema()[actual].type.get(), world.valueAt(actual, index)}.at(path);
    }

    /// As a query would spell it.
    [[nodiscard]] std::string text(const Schema& schema) const { return fieldText(schema.displayName(type), path); }

    friend bool operator==(const FieldRef&, const FieldRef&) = default;
};

/// Looks up a component as queries do: by full or short name, with Entity, Name and Parent as a fallback.
/// Throws QueryError at `offset`.
TypeId resolveComponent(const Schema& schema, std::string_view name, std::size_t offset = 0);

/// Throws QueryError unless the type has the path, whose steps get the spelling of the type.
void requirePath(const Schema& schema, FieldRef& field, std::size_t offset);

/// The longest run of leading words that names a component is the type, and the rest is the path. Throws QueryError.
FieldRef resolveField(const Schema& schema, const OperandSyntax& operand);
FieldRef resolveField(const Schema& schema, std::string_view text);

/// The fields that fit table cells, for each of these components.
std::vector<FieldRef> leafFields(const Schema& schema, std::span<const TypeId> types);

enum class SortOrder : std::uint8_t { Ascending, Descending };

/// A stable sort by a key for each row. NaN comes last but for rows without a key, in both directions.
void sortRows(std::vector<EntityIndex>& rows, const std::function<std::optional<Value>(EntityIndex)>& keyOf,
              SortOrder order, const std::stop_token& stop = {});

void sortRows(std::vector<EntityIndex>& rows, const WorldView& world, const FieldRef& field, SortOrder order,
              const std::stop_token& stop = {});

} // namespace orrery
