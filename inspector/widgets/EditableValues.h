#pragma once

#include "ecs/world/Snapshot.h"

#include <QModelIndex>

namespace orrery {

/// A model whose cells a ValueDelegate can edit.
class EditableValues {
public:
    /// True for a cell that only sums up the rows under it, and so is left empty while they are open.
    static constexpr int repeatsChildrenRole = Qt::UserRole;

    virtual ~EditableValues() = default;

    [[nodiscard]] virtual const Snapshot& world() const = 0;
    [[nodiscard]] virtual Ref refAt(const QModelIndex& index) const = 0;

    /// "Position.x".
    [[nodiscard]] virtual QString fieldName(const QModelIndex& index) const = 0;

    /// Whether the value goes to other entities too, which may have another.
    [[nodiscard]] virtual bool reachesOthers(const QModelIndex& index) const = 0;

    /// Asks the session for the edit.
    virtual void setValue(const QModelIndex& index, Value value) = 0;
};

} // namespace orrery
