#pragma once

#include "ecs/base/Versioned.h"
#include "ecs/world/PersistentState.h"

namespace orrery {
class Renaming;
} // namespace orrery

namespace orrery::detail {

class Column;

/// A registry's persistent queries.
class PersistentQueries {
public:
    using Shared = std::vector<std::shared_ptr<const PersistentState>>;

    [[nodiscard]] const PersistentState* find(std::string_view name) const;
    [[nodiscard]] const PersistentState* find(RowSet (*select)(Registry&)) const;

    /// For a typed query: its text, numbered if other C++ types that spell the same text have taken that.
    [[nodiscard]] std::string nameFor(const PublishedQuery& query) const;

    /// Changes nothing if the same query is there under that name, and throws if another is.
    void add(PersistentState state);
    void remove(std::string_view name);

    /// For loaders: takes saved sets, for the query of that name if a plugin has added one.
    void load(PersistentState saved);

    [[nodiscard]] bool watchesRemovals() const { return !m_queries.empty(); }

    /// Call before an entity loses a value, or itself for `intrinsic::alive`. It may move the value out.
    void noteRemoval(Entity entity, TypeId type, Column& column)
    {
        if (watchesRemovals())
            keepRemoved(entity, type, column);
    }

    void refresh(Registry& registry);

    /// Replaces the last values that are kept of a type.
    void convertValues(TypeId type, const std::function<Box(const Ref&)>& convert);
    void dropValues(TypeId type);
    void rename(const Renaming& renaming);

    Shared share();
    void adopt(const Shared& shared);

private:
    void keepRemoved(Entity entity, TypeId type, Column& column);

    std::vector<Versioned<PersistentState>> m_queries;
};

} // namespace orrery::detail
