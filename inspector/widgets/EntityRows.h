#pragma once

#include "ecs/base/Entity.h"

#include <QItemSelectionRange>

#include <vector>

namespace orrery {

/// A model with a row for each entity, whose view can share the session's selection.
class EntityRows {
public:
    virtual ~EntityRows() = default;

    /// Null for an invalid index, and for a row that stands for a group of entities.
    [[nodiscard]] virtual Entity entityAt(const QModelIndex& index) const = 0;

    /// Invalid for an entity that has no row.
    [[nodiscard]] virtual QModelIndex indexOfEntity(Entity entity) const = 0;

    /// What selecting those rows selects.
    virtual void addEntitiesOf(const QItemSelectionRange& rows, std::vector<Entity>& entities) const = 0;
};

} // namespace orrery
