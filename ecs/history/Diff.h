#pragma once

#include "ecs/history/Pairing.h"
#include "ecs/world/FrozenView.h"

#include <stop_token>

namespace orrery {

/// One part of a value that is not the same in two worlds. A side is empty where the part, or the whole, is missing.
struct FieldChange {
    FieldPath path;
    Ref before;
    Ref after;
};

struct DiffRules {
    double tolerance = 0; ///< Floats that differ by no more count as the same.
    PairBy pairBy = {};
    std::vector<std::string> ignored = {}; ///< Components, resources or their fields, spelled as in a query.

    /// Throws for a field that neither world has. A Diff passes over it, as a run may not have made its type yet.
    void requireKnownFields(const Schema& before, const Schema& after) const;
};

/// How two worlds differ. Types are paired by name, and the entries of a map by key. NaN equals NaN, and 0 differs
/// from -0 unless there is a tolerance. What an importer guessed is no difference. Both worlds must outlive it.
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
    Diff(const FrozenView& before, const FrozenView& after, const DiffRules& rules, const std::stop_token& stop = {});
    /// A pairing that is given takes the place of the rules' own.
    Diff(const FrozenView& before, const FrozenView& after, const DiffRules& rules, std::optional<Pairing> pairing,
         const std::stop_token& stop);

    /// How the entities were paired in the end.
    [[nodiscard]] PairBy pairedBy() const { return m_pairing ? m_pairing->by() : PairBy{PairBy::Kind::Id}; }

    /// Whether an importer guessed the fields' types, on either side.
    [[nodiscard]] bool isGuessed(const Entry& entry) const;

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
    std::vector<std::pair<Entity, Entity>> pairEntities(const PairBy& by, const std::stop_token& stop);
    void considerChangedRows(const TypePair& types, const std::stop_token& stop);
    void consider(const Entry& entry);

    /// Stops when `found` returns false.
    void compare(const Entry& entry, const std::function<bool(const FieldChange&)>& found) const;

    const FrozenView* m_before;
    const FrozenView* m_after;
    double m_tolerance;
    std::optional<Pairing> m_pairing; // Empty where an entity has the same number in both.
    std::map<std::pair<Role, std::string>, std::vector<FieldPath>> m_ignored;
    std::vector<Entity> m_added;
    std::vector<Entity> m_removed;
    std::vector<Entry> m_changed;
};

/// Whether two values of one world at different moments differ, as a Diff without tolerance sees it.
bool valuesDiffer(const Ref& before, const Ref& after);

} // namespace orrery
