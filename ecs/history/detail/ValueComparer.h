#pragma once

#include "ecs/history/Diff.h"

namespace orrery::detail {

/// Walks two values side by side, which may be of different types.
class ValueComparer {
public:
    using Found = std::function<bool(const FieldChange&)>;

    struct Rules {
        double tolerance = 0;
        bool isGuessed = false; ///< One text of a file may have been read as two kinds of value.

        /// Without worlds, references are the same only when they are equal.
        const WorldView* before = nullptr;
        const WorldView* after = nullptr;
        const Pairing* pairing = nullptr; ///< Null where an entity has the same number in both.

        std::span<const FieldPath> ignored = {};
    };

    ValueComparer(const Found& found, const Rules& rules) : m_found(found), m_rules(rules) {}

    // Each returns false once `found` has said to stop.

    bool compare(const Ref& before, const Ref& after);

    /// For a relationship's lists, whose order means nothing.
    bool comparePairs(const Ref& before, const Ref& after);

private:
    bool compareAt(std::string step, const Ref& before, const Ref& after);
    bool compareByPosition(const Ref& before, const Ref& after);
    bool compareByName(const Ref& before, const Ref& after);
    bool compareMaps(const Ref& before, const Ref& after);

    /// Pairs the elements of two lists by one of their fields. An element that has no partner gets an empty one.
    [[nodiscard]] std::vector<std::pair<Ref, Ref>> matchElements(const Ref& before, const Ref& after,
                                                                 const std::string& field) const;
    [[nodiscard]] std::string keyText(const Ref& key, bool isOld) const;
    [[nodiscard]] std::string keyLabel(const Ref& before, const Ref& after) const;

    [[nodiscard]] bool isIgnored() const;
    [[nodiscard]] bool sameLeaves(const Value& before, const Value& after) const;
    [[nodiscard]] bool sameNumbers(const Value& before, const Value& after) const;
    [[nodiscard]] bool sameReferences(Entity before, Entity after) const;
    [[nodiscard]] bool isSpellingOf(const Value& spelling, Entity entity, bool isOldEntity) const;
    [[nodiscard]] Entity partnerOf(Entity entity, bool isOld) const;

    const Found& m_found;
    Rules m_rules;
    FieldPath m_path;
};

} // namespace orrery::detail
