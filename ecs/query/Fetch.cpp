#include "ecs/query/Fetch.h"

#include <algorithm>

namespace orrery {

std::vector<QueryField> leafFields(const Schema& schema, std::span<const Fetch> fetches)
{
    std::vector<QueryField> fields;
    for (const Fetch& fetch : fetches) {
        for (FieldPath& path : leafPaths(*schema[fetch.type].type))
            fields.push_back({fetch, std::move(path)});
    }
    return fields;
}

const Fetch* fetchOf(std::span<const Fetch> fetches, TypeId type, std::string_view source)
{
    const std::string_view wanted = source == "self" || source == "$this" ? "" : source;
    const auto rank = [](const Fetch& fetch) { return std::pair(fetch.isRequired, fetch.source.empty()); };
    const Fetch* best = nullptr;
    for (const Fetch& fetch : fetches) {
        if (fetch.type == type && (source.empty() || fetch.source == wanted) && (!best || rank(fetch) > rank(*best)))
            best = &fetch;
    }
    return best;
}

QueryField resolveField(const Schema& schema, std::span<const Fetch> fetches, const OperandSyntax& operand)
{
    FieldRef field = resolveField(schema, operand);
    const Fetch* fetch = fetchOf(fetches, field.type, operand.source);
    if (!fetch && !operand.source.empty()) {
        throw QueryError(operand.offset,
                         "the query has no term " + fieldText(schema.displayName(field.type), {}, operand.source));
    }
    return {fetch ? *fetch : Fetch{field.type}, std::move(field.path)};
}

void sortRows(std::vector<EntityIndex>& rows, const WorldView& world, const QueryField& field, SortOrder order,
              const std::stop_token& stop)
{
    const auto isOwn = [&](EntityIndex index) {
        return field.fetch.prefersOwn && world.hasAt(field.fetch.type, index);
    };
    if (!field.fetch.search || std::ranges::all_of(rows, isOwn)) {
        sortRows(rows, world, field.own(), order, stop);
        return;
    }
    const auto keyOf = [&](EntityIndex index) {
        const Ref value = field.at(world, index);
        return value ? std::optional(value.readComparable()) : std::nullopt;
    };
    sortRows(rows, keyOf, order, stop);
}

} // namespace orrery
