#pragma once

#include "ecs/history/FrozenView.h"

#include <stop_token>

namespace orrery {

/// One part of a value that is not the same in two worlds. A side is empty where the part, or the whole, is missing.
struct FieldChange {
    FieldPath path;
    Ref before;
    Ref after;
};

/// How two worlds differ. Entities are paired by the ids that users see, and types by name. NaN equals NaN, and 0
/// differs from -0 unless there is a tolerance. Both worlds must outlive it.
class Diff {
public:
    /// One component that was added, removed or changed. For a resource both entities are null.
    struct Entry {
        Entity entityBefore;
        Entity entity;
        std::optional<TypeId> typeBefore; ///< Empty when that world has no such type.
        std::optional<TypeId> type;
    };

    /// Floats that differ by no more than `tolerance` count as the same.
    Diff(const FrozenView& before, const FrozenView& after, double tolerance = 0, const std::stop_token& stop = {});

    [[nodiscard]] const FrozenView& before() const { return *m_before; }
    [[nodiscard]] const FrozenView& after() const { return *m_after; }

    [[nodiscard]] const std::vector<Entity>& added() const { return m_added; }
    [[nodiscard]] const std::vector<Entity>& removed() const { return m_removed; }

    /// By type, then by entity, unless sorted.
    [[nodiscard]] const std::vector<Entry>& changed() const { return m_changed; }
    [[nodiscard]] bool empty() const { return m_added.empty() && m_removed.empty() && m_changed.empty(); }

    /// Resources come first.
    void sortByEntity();

    [[nodiscard]] std::vector<FieldChange> fieldsOf(const Entry& entry) const;

    /// As a query would spell it.
    [[nodiscard]] std::string fieldName(const Entry& entry, const FieldPath& path = {}) const;

private:
    using TypePair = std::pair<std::optional<TypeId>, std::optional<TypeId>>;

    [[nodiscard]] std::vector<TypePair> pairTypes() const;
    std::vector<std::pair<Entity, Entity>> pairEntitiesById();
    void considerChangedRows(const TypePair& types, const std::stop_token& stop);
    void consider(const Entry& entry);

    /// Stops when `found` returns false.
    void compare(const Entry& entry, const std::function<bool(const FieldChange&)>& found) const;

    const FrozenView* m_before;
    const FrozenView* m_after;
    double m_tolerance;
    std::vector<Entity> m_added;
    std::vector<Entity> m_removed;
    std::vector<Entry> m_changed;
};

/// Whether two values of one world at different moments differ, as a Diff without tolerance sees it.
bool valuesDiffer(const Ref& before, const Ref& after);

} // namespace orrery
