#pragma once

#include "ecs/record/detail/ForeignWorld.h"
#include "ecs/record/detail/NestedIds.h"
#include "ecs/reflect/Reflect.h"

#include <entt/entity/registry.hpp>

#include <algorithm>
#include <bit>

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

/// Whether the probe can take such ids as they are.
template <class Id>
inline constexpr bool isUsualEnttId = (sizeof(Id) == 4 || sizeof(Id) == 8) &&
                                      entt::entt_traits<Id>::entity_mask <= std::numeric_limits<std::uint32_t>::max() &&
                                      entt::entt_traits<Id>::version_mask <= std::numeric_limits<std::uint32_t>::max();

template <class Id>
constexpr ForeignIds enttIds()
{
    if constexpr (isUsualEnttId<Id>)
        return {sizeof(Id), static_cast<unsigned>(std::popcount(entt::entt_traits<Id>::entity_mask)),
                static_cast<unsigned>(std::popcount(entt::entt_traits<Id>::version_mask))};
    else
        return {8, 32, 32};
}

/// The holes of a storage that deletes in place become rows without an entity.
template <class Id>
void giveEnttRows(const ForeignRows& give, std::span<const Id> ids, const void* values, bool mayHaveHoles)
{
    if (isUsualEnttId<Id> && !mayHaveHoles) {
        give(ids.data(), ids.size(), values);
        return;
    }
    using Bits = std::conditional_t<enttIds<Id>().size == 4, std::uint32_t, std::uint64_t>;
    std::vector<Bits> copies(ids.size());
    std::ranges::transform(ids, copies.begin(), [](Id id) {
        const Bits version = static_cast<Bits>(entt::to_version(id)) << enttIds<Id>().indexBits;
        return id == entt::tombstone ? ~Bits{} : (indexOfEnttId(id) - 1) | version;
    });
    give(copies.data(), copies.size(), values);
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
ForeignScan enttComponents(const EnttRegistry& registry, entt::id_type storageName)
{
    return [&registry, storageName](const ForeignRows& give) {
        constexpr std::size_t pageLength = enttPageSize<T, typename EnttRegistry::entity_type>();
        constexpr std::size_t length = pageLength == 0 ? 1024 : pageLength;
        const auto* storage = registry.template storage<T>(storageName);
        for (std::size_t first = 0; storage && first < storage->size(); first += length) {
            const void* values = nullptr;
            if constexpr (pageLength != 0)
                values = storage->raw()[first / length];
            giveEnttRows(give, std::span(storage->data() + first, std::min(length, storage->size() - first)), values,
                         storage->policy() == entt::deletion_policy::in_place);
        }
    };
}

template <class T, class EnttRegistry>
ForeignScan enttContextVariable(const EnttRegistry& registry)
{
    return [&registry](const ForeignRows& give) {
        if (const T* value = registry.ctx().template find<T>())
            give(nullptr, 1, value);
    };
}

/// EnTT's storage of entities lists the living ones first.
template <class EnttRegistry>
ForeignScan enttEntities(const EnttRegistry& registry)
{
    return [&registry](const ForeignRows& give) {
        const auto* all = registry.template storage<typename EnttRegistry::entity_type>();
        giveEnttRows(give, std::span(all->data(), all->free_list()), nullptr, false);
    };
}

} // namespace orrery::detail
