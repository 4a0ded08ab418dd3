#pragma once

#include "ecs/storage/FrozenColumn.h"

#include <limits>
#include <span>

namespace orrery::detail {

/// Another engine's values of one type as they lie now: packed, in pages, beside the ids of their owners.
struct PackedValues {
    static constexpr EntityIndex noOwner = std::numeric_limits<EntityIndex>::max();

    std::span<const std::byte> ids = {}; ///< While these stay the same, so does each value's owner.
    std::size_t count = 0;

    /// Gives each value's owner as an index of ours.
    void (*readOwners)(const void* ids, std::span<EntityIndex> owners) = nullptr;

    std::vector<const void*> pages = {};
    unsigned pageBits = 31; ///< A page holds two to this power.
};

/// Captures such values straight into frozen pages, and shares those that have not changed.
class ForeignColumn {
public:
    using Reader = std::function<PackedValues()>;
    using Converter = std::function<void(const void* source, void* target)>;

    /// Values lie `stride` bytes apart. Without a converter they already have the type's layout.
    ForeignColumn(Reader read, TypePtr type, std::size_t stride, Converter convert = {});

    /// The same as the last time if nothing has changed.
    const std::shared_ptr<const FrozenColumn>& capture();

private:
    /// Values that follow each other both in the engine and here.
    struct Stretch {
        std::uint32_t position = 0;
        std::uint32_t count = 0;
    };

    struct PagePlan {
        FrozenPage::LayoutPtr layout;
        std::vector<Stretch> stretches;
    };

    using PagePtr = std::shared_ptr<const FrozenPage>;

    void plan(const PackedValues& values);
    [[nodiscard]] PagePtr capturePage(const PackedValues& values, const PagePlan& page, const PagePtr& earlier) const;
    [[nodiscard]] bool hasSameBytes(const PackedValues& values, const PagePlan& page, const void* kept) const;
    void copyInto(void* target, const PackedValues& values, const PagePlan& page) const;
    void convertInto(void* target, const PackedValues& values, const PagePlan& page) const;
    [[nodiscard]] const void* sourceOf(const PackedValues& values, const Stretch& stretch) const;

    Reader m_read;
    TypePtr m_type;
    std::size_t m_stride;
    Converter m_convert;
    std::vector<std::byte> m_plannedIds;
    std::vector<PagePlan> m_plan;
    std::shared_ptr<const FrozenColumn> m_frozen = std::make_shared<const FrozenColumn>();
};

} // namespace orrery::detail
