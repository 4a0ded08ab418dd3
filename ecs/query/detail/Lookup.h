#pragma once

#include "ecs/query/Fetch.h"

namespace orrery::detail {

/// What a term looks for, and where, once it knows the entity to start from.
struct Lookup {
    /// The targets that a pair must lead to one of. Empty for any.
    using Wanted = std::span<const Entity>;

    /// It serves one world and one Wanted.
    using Memory = SearchMemory;

    std::string name;          ///< Of the type or the relationship, for explanations.
    std::vector<TypeId> types; ///< Any will do. Empty for one that nothing in the world holds.
    bool isPair = false;
    FieldPath member;               ///< If not empty, the pair's target is this field of a component.
    bool isExact = false;           ///< Subtypes do not count.
    std::optional<Held> singleton;  ///< The resource that stands for the value of the type's own entity,
    EntityIndex singletonOwner = 0; ///< which is this one, or the world.

    bool self = true;
    bool up = false;
    std::string alongName;       ///< Empty for the hierarchy.
    std::vector<TypeId> along;   ///< The links that lead up.
    std::vector<TypeId> prefabs; ///< The links through which an ancestor inherits it.
    bool isInheriting = false;   ///< `along` leads to prefabs.
    bool isTransitive = false;   ///< `along` is the relationship itself.
    bool isReflexive = false;
    std::optional<TypeId> switches; ///< The type that means SwitchedOff.

    /// Whether the presence of its types decides it.
    [[nodiscard]] bool isPlain() const { return !up && !switches && !singleton; }

    /// The first holder, switched off or not.
    [[nodiscard]] std::optional<Held> nearest(const WorldView& world, EntityIndex index, Wanted wanted,
                                              Memory* memory = nullptr) const;
    [[nodiscard]] bool isSwitchedOff(const WorldView& world, Held held) const;

    /// The holder that the term sees.
    [[nodiscard]] std::optional<Held> find(const WorldView& world, EntityIndex index, Wanted wanted,
                                           Memory* memory = nullptr) const;

    /// Each target that the entity has by this term, once, but for itself by reflexivity.
    [[nodiscard]] std::vector<Entity> targets(const WorldView& world, EntityIndex index) const;

    /// The targets of the pairs that the entity itself holds.
    [[nodiscard]] std::vector<Entity> ownTargets(const WorldView& world, EntityIndex index) const;

    /// The steps up to its root.
    [[nodiscard]] std::int64_t depthOf(const WorldView& world, EntityIndex index) const;

private:
    [[nodiscard]] std::optional<Held> own(const WorldView& world, EntityIndex index, Wanted wanted) const;
    [[nodiscard]] std::optional<Held> above(const WorldView& world, EntityIndex index, Wanted wanted,
                                            Memory& memory) const;
};

} // namespace orrery::detail
