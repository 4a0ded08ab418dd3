#include "ecs/query/Fetch.h"

#include "ecs/base/Text.h"

#include <algorithm>

namespace orrery {
namespace {

/// Empty unless the operand begins with the name of a resource, or of a relationship with data, that a term asks for.
std::optional<QueryField> fieldOfOtherKind(const Schema& schema, std::span<const Fetch> fetches,
                                           const OperandSyntax& operand)
{
    const std::span words(operand.words);
    for (std::size_t count = words.size(); count != 0; --count) {
        const std::string name = detail::joined(words.first(count), ".");
        std::vector<TypeId> types = schema.candidates(name, Role::Resource);
        if (schema.candidates(name).empty())
            std::ranges::copy(schema.candidates(relationshipTypeName(name)), std::back_inserter(types));
        for (const TypeId type : types) {
            const Fetch* fetch = fetchOf(fetches, type, operand.source);
            const bool isPairData = schema[type].role != Role::Resource;
            FieldRef field{type, isPairData ? FieldPath{"0", "data"} : FieldPath()};
            if (!fetch || !typeAt(*schema[type].type, field.path))
                continue;
            if (isPairData && !fetch->isOnePair)
                throw QueryError(operand.offset,
                                 "which pair is meant? Give " + name + " in one term, with a target or a variable");
            std::ranges::copy(words.subspan(count), std::back_inserter(field.path));
            requirePath(schema, field, operand.offset);
            QueryField found{*fetch, std::move(field.path), isPairData};
            found.fetch.prefersOwn = false;
            return found;
        }
    }
    return std::nullopt;
}

} // namespace

Ref QueryField::in(const WorldView& world, const std::optional<Held>& held) const
{
    if (!held)
        return {};
    return isPairData ? held->in(world).child(held->pair).at(std::span(path).subspan(1)) : held->in(world).at(path);
}

std::string QueryField::text(const Schema& schema) const
{
    const std::string name = schema.displayName(fetch.type);
    if (isPairData)
        return fieldText(relationshipIn(name), {path.begin() + 2, path.end()}, fetch.source);
    return fieldText(name, path, fetch.source);
}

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
    if (std::optional<QueryField> field = fieldOfOtherKind(schema, fetches, operand))
        return std::move(*field);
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
    QueryField remembering = field;
    remembering.fetch.remember();
    const auto keyOf = [&](EntityIndex index) {
        const Ref value = remembering.at(world, index);
        return value ? std::optional(value.readComparable()) : std::nullopt;
    };
    sortRows(rows, keyOf, order, stop);
}

} // namespace orrery
