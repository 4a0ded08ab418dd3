#pragma once

#include "ecs/query/FieldRef.h"

#include <unordered_map>

namespace orrery {

/// Where a value lies. A resource is at index 0.
struct Held {
    TypeId type = {};
    EntityIndex index = 0;
    std::size_t pair = 0; ///< In a relationship's list, the one that a term asked for.

    [[nodiscard]] Ref in(const WorldView& world) const
    {
        return {world.schema()[type].type.get(), world.valueAt(type, index)};
    }
};

/// What a search upwards has found above each entity, in one world.
using SearchMemory = std::unordered_map<std::uint64_t, std::optional<Held>>;

/// A component that a query gives for each match. The match may inherit it, or it may be another entity's.
struct Fetch {
    TypeId type = {};
    std::string source = {}; ///< "up" of `Position(up)`. Empty where it is the match's own, or inherited.
    bool isRequired = false; ///< Every match has it.
    bool prefersOwn = true;  ///< If the match holds the type, that is the value.
    bool isOnePair = false;  ///< Of a relationship: one term names it, with one target at a time.
    std::size_t term = 0;    ///< Which of the query's terms asked for it, counting nested ones.
    /// Empty if only its own counts.
    std::function<std::optional<Held>(const WorldView&, EntityIndex, SearchMemory*)> search = {};
    std::shared_ptr<SearchMemory> memory = {};

    /// For going through many rows of one unchanging world, on one thread: each ancestor is then searched once.
    void remember() { memory = std::make_shared<SearchMemory>(); }

    [[nodiscard]] std::optional<Held> at(const WorldView& world, EntityIndex index) const
    {
        const std::optional<TypeId> own = prefersOwn ? world.actualType(type, index) : std::nullopt;
        if (own)
            return Held{*own, index};
        return search ? search(world, index, memory.get()) : std::nullopt;
    }
};

/// One part of a fetched component: a column of a query's results.
struct QueryField {
    Fetch fetch;
    FieldPath path;
    bool isPairData = false; ///< The path begins with "0" and "data", but leads into the pair that its term found.

    [[nodiscard]] FieldRef own() const { return {fetch.type, path}; }
    [[nodiscard]] const Type& type(const Schema& schema) const { return *typeAt(*schema[fetch.type].type, path); }

    [[nodiscard]] Ref in(const WorldView& world, const std::optional<Held>& held) const;
    [[nodiscard]] Ref at(const WorldView& world, EntityIndex index) const { return in(world, fetch.at(world, index)); }

    /// As a condition would spell it.
    [[nodiscard]] std::string text(const Schema& schema) const;
};

/// The fields that fit table cells.
std::vector<QueryField> leafFields(const Schema& schema, std::span<const Fetch> fetches);

/// Of several terms for a type, the one whose source is written, or else the best. Null if there is none.
const Fetch* fetchOf(std::span<const Fetch> fetches, TypeId type, std::string_view source = {});

/// A field of one of the fetched components, or else of the match's own. Throws QueryError.
QueryField resolveField(const Schema& schema, std::span<const Fetch> fetches, const OperandSyntax& operand);

void sortRows(std::vector<EntityIndex>& rows, const WorldView& world, const QueryField& field, SortOrder order,
              const std::stop_token& stop = {});

} // namespace orrery
