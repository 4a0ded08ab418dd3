#pragma once

#include "ecs/record/detail/ForeignWorld.h"
#include "ecs/record/detail/NestedIds.h"

#include <entt/entity/registry.hpp>

#include <algorithm>

/// How EnTT's ids, fields and storages look to a ForeignWorld.
namespace orrery::detail {

/// Our indices begin at 1. Users still see EnTT's own.
template <class Id>
EntityIndex indexOfEnttId(Id id)
{
    return static_cast<EntityIndex>(std::min<std::uint64_t>(entt::to_entity(id), maxEntityIndex) + 1);
}

template <class Id, class Member>
auto recordedValue(const Member& member)
{
    if constexpr (std::same_as<Member, Id>) {
        return member == entt::null ? Entity() : Entity{indexOfEnttId(member), entt::to_version(member)};
    } else if constexpr (std::is_pointer_v<Member> && std::convertible_to<Member, std::string_view>) {
        return std::string(member ? member : "");
    } else if constexpr (std::convertible_to<const Member&, std::string_view>) {
        return std::string(member);
    } else if constexpr (std::is_enum_v<Member> && !requires(TypeBuilder<Member>& builder) { describe(builder); }) {
        return static_cast<std::underlying_type_t<Member>>(member);
    } else {
        return member;
    }
}

template <class Id, class T, class Getter>
ForeignField enttField(std::string name, Getter getter)
{
    using Member = std::remove_cvref_t<std::invoke_result_t<Getter, const T&>>;
    using Recorded = decltype(recordedValue<Id>(std::declval<Member>()));
    const NestedIds ids{typeOf<Id>(), [](const void* id) { return recordedValue<Id>(*static_cast<const Id*>(id)); }};
    // Where ids are plain integers, nothing tells one inside a struct from a number.
    const bool looksInside = !std::integral<Id> || std::same_as<Member, std::vector<Id>>;
    if (const TypePtr withIds = ids.recordedType(typeOf<Recorded>()); looksInside && withIds != typeOf<Recorded>()) {
        const auto convertIds = [getter, ids, withIds](const void* source, void* target) {
            const Member& member = std::invoke(getter, *static_cast<const T*>(source));
            ids.convert({typeOf<Member>().get(), std::addressof(member)}, *withIds, target);
        };
        return {std::move(name), withIds, convertIds, std::nullopt};
    }
    const auto offset = [&]() -> std::optional<std::size_t> {
        if constexpr (std::is_member_object_pointer_v<Getter> && std::is_trivially_copyable_v<T> &&
                      std::same_as<Member, Recorded>)
            return offsetOfMember<T>(getter);
        return std::nullopt;
    };
    const auto convert = [getter](const void* source, void* target) {
        *static_cast<Recorded*>(target) = recordedValue<Id>(std::invoke(getter, *static_cast<const T*>(source)));
    };
    return {std::move(name), typeOf<Recorded>(), convert, offset()};
}

template <class Id, bool OnlyReused = false>
PackedValues enttOwners(std::span<const Id> ids)
{
    return {
        std::as_bytes(ids), ids.size(), [](const void* first, std::span<EntityIndex> owners) {
            std::ranges::transform(std::span(static_cast<const Id*>(first), owners.size()), owners.begin(), [](Id id) {
                return id == entt::tombstone || (OnlyReused && entt::to_version(id) == 0) ? PackedValues::noOwner
                                                                                          : indexOfEnttId(id);
            });
        }};
}

/// How many values lie in one page of the type's storages, or 0 if they keep none.
template <class T, class Id>
constexpr std::size_t enttPageSize()
{
    // Older versions of EnTT have no traits for each type of id.
    if constexpr (requires { typename entt::component_traits<T>::entity_type; })
        return entt::component_traits<T, Id>::page_size;
    else
        return entt::component_traits<T>::page_size;
}

template <class T, class EnttRegistry>
PackedValues enttComponents(const EnttRegistry& registry, entt::id_type storageName)
{
    const auto* storage = registry.template storage<T>(storageName);
    if (!storage)
        return {};
    PackedValues values = enttOwners(std::span(storage->data(), storage->size()));
    if constexpr (constexpr std::size_t length = enttPageSize<T, typename EnttRegistry::entity_type>(); length != 0) {
        values.pageBits = std::countr_zero(length);
        values.pages.assign(storage->raw(), storage->raw() + ((storage->size() + length - 1) / length));
    }
    return values;
}

template <class T, class EnttRegistry>
PackedValues enttContextVariable(const EnttRegistry& registry)
{
    static constexpr std::array<std::byte, 1> isPresent{};
    const T* value = registry.ctx().template find<T>();
    if (!value)
        return {};
    return {isPresent, 1, [](const void* /*ids*/, std::span<EntityIndex> owners) { owners.front() = 0; }, {value}};
}

/// EnTT's storage of entities lists the living ones first, and then the freed ones with their next versions.
template <class EnttRegistry>
void followEnttEntities(const EnttRegistry& registry, ForeignWorld& world)
{
    using Id = EnttRegistry::entity_type;
    const auto living = [&registry] {
        const auto* all = registry.template storage<Id>();
        return enttOwners(std::span(all->data(), all->free_list()));
    };
    const auto reused = [&registry] {
        const auto* all = registry.template storage<Id>();
        PackedValues values = enttOwners<Id, true>(std::span(all->data(), all->size()));
        values.pages = {all->data()};
        return values;
    };
    const auto readVersion = [](const void* id, void* version) {
        *static_cast<std::uint32_t*>(version) = entt::to_version(*static_cast<const Id*>(id));
    };
    world.followEntities(living, reused, sizeof(Id), readVersion);
}

} // namespace orrery::detail
