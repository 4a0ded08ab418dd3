#pragma once

#include "ecs/reflect/Ref.h"
#include "ecs/world/Schema.h"
#include "ecs/world/WorldInfo.h"

namespace orrery {

/// The values of one page, side by side.
struct PageValues {
    const void* first = nullptr;
    bool isPacked = false; ///< They follow each other without holes. Otherwise each lies at its slot.
};

/// Read access to a world by type id. A live Registry and a Snapshot both give it, so one query engine serves both.
/// Ids mean exact types here; `actualType` is the way to subtypes.
class WorldView {
public:
    virtual ~WorldView() = default;

    [[nodiscard]] virtual const Schema& schema() const = 0;
    [[nodiscard]] virtual const WorldInfo& info() const = 0;

    /// No entity lies beyond this many pages.
    [[nodiscard]] virtual PageIndex pageCount() const = 0;

    /// Null, or empty, when no index of the page has the type.
    [[nodiscard]] virtual const PageMask* presence(TypeId type, PageIndex page) const = 0;

    /// Null when absent. A resource's value is at index 0, which no entity has.
    [[nodiscard]] virtual const void* valueAt(TypeId type, EntityIndex index) const = 0;

    /// Null where they can only be asked for one by one.
    [[nodiscard]] virtual PageValues valuesOn(TypeId /*type*/, PageIndex /*page*/) const { return {}; }

    [[nodiscard]] virtual std::size_t count(TypeId type) const = 0;

    [[nodiscard]] bool hasAt(TypeId type, EntityIndex index) const;

    /// What the index has when asked for this type: the type itself, or else its earliest-registered subtype.
    [[nodiscard]] std::optional<TypeId> actualType(TypeId type, EntityIndex index) const;

    /// The id that the index has now, or would have when next used.
    [[nodiscard]] Entity entityAt(EntityIndex index) const;

    [[nodiscard]] bool isAlive(Entity entity) const;
    [[nodiscard]] bool hasType(Entity entity, TypeId type) const;
    [[nodiscard]] Ref valueOf(Entity entity, TypeId type) const;
    [[nodiscard]] Ref resourceValue(TypeId type) const;

    /// In order of registration.
    [[nodiscard]] std::vector<TypeId> componentsOf(Entity entity) const;

    /// Empty for an entity without one.
    [[nodiscard]] std::string_view nameOf(Entity entity) const;

    /// Null for a root. In a world loaded from a file it may be dead.
    [[nodiscard]] Entity parentOf(Entity entity) const;

    /// The entities that have the type, in ascending order.
    [[nodiscard]] std::vector<Entity> holdersOf(TypeId type) const;

    /// Calls `visit(index)` for each holder of the type, in ascending order.
    template <class Visit>
    void forEachHolder(TypeId type, const Visit& visit) const
    {
        for (PageIndex page = 0; page < pageCount(); ++page) {
            if (const PageMask* mask = presence(type, page))
                mask->forEachSlot([&](std::uint32_t slot) { visit((page * pageSize) + slot); });
        }
    }
};

/// The simulated seconds in one frame. 0 if the world has a Time of its own without a usable `dt`.
double frameSeconds(const WorldView& world);

/// The types to list for the user: all of that role, but for the built-in ones that another engine's world does not
/// use. A game's own come before its engine's.
std::vector<TypeId> offeredTypes(const WorldView& world, Role role);

} // namespace orrery
