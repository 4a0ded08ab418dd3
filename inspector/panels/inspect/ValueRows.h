#pragma once

#include "ecs/world/WorldView.h"

#include <QString>

/// Which rows the Inspector makes of a value.
namespace orrery {

struct ComponentRow {
    TypeId type = {};
    Entity prefab = {}; ///< Null unless the value is inherited.
    Ref value = {};     ///< For a pair that carries no data, its target.
    std::optional<std::size_t> pair = {};
};

/// An empty `entity` stands for the resources. A relationship has a row for each pair, unless it has very many.
std::vector<ComponentRow> componentRows(const WorldView& world, std::optional<Entity> entity);

/// A variant has rows only for its name and what it carries, and a small one has none.
int rowsUnder(const Ref& value);
std::size_t partInRow(const Ref& value, int row);

/// "(Likes, Bob)".
QString pairText(const WorldView& world, TypeId relationship, const Ref& pairsTarget);

} // namespace orrery
