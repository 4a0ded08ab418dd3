#include "inspector/panels/memory/StorageCost.h"

#include "ecs/base/Error.h"
#include "ecs/reflect/Lifetime.h"
#include "ecs/storage/Column.h"

#include <chrono>
#include <random>

namespace orrery {
namespace {

/// The least of several runs, since whatever else the machine does can only add to it.
template <class Work>
double nanosecondsEach(std::size_t count, const std::stop_token& stop, const Work& work)
{
    constexpr std::size_t leastInOneRun = 20'000;
    const std::size_t repeats = (leastInOneRun / count) + 1;
    auto least = std::chrono::steady_clock::duration::max();
    for (int run = 0; run < 5; ++run) {
        throwIfStopped(stop);
        const auto start = std::chrono::steady_clock::now();
        for (std::size_t i = 0; i < repeats; ++i)
            work();
        least = std::min(least, std::chrono::steady_clock::now() - start);
    }
    return std::chrono::duration<double, std::nano>(least).count() / static_cast<double>(count * repeats);
}

StorageSpeed speedIn(const StorageKind& storage, const TypePtr& type, const void* sample,
                     const std::vector<EntityIndex>& holders, const std::stop_token& stop)
{
    std::uint64_t pagesAdded = 0;
    detail::Column column(type, storage, pagesAdded);
    const auto fill = [&] {
        for (const EntityIndex index : holders)
            column.emplace(index, [&](void* target) { detail::copyValues(*type, target, sample); });
    };
    const auto touch = [size = type->size](const void* value) {
        return size == 0 ? static_cast<std::uint8_t>(value != nullptr) : *static_cast<const std::uint8_t*>(value);
    };
    [[maybe_unused]] volatile unsigned result = 0; // Keeps the reads from being optimised away.
    const auto loop = [&] {
        unsigned sum = 0;
        for (PageIndex page = 0; page < column.pageCount(); ++page) {
            if (const detail::Column::Page* held = column.pageAt(page)) {
                held->mask.forEachSlot([&](std::uint32_t slot) {
                    sum +=
                        touch(held->array ? held->array + (slot * type->size) : column.find((page * pageSize) + slot));
                });
            }
        }
        result = sum;
    };
    std::vector<EntityIndex> shuffled = holders;
    std::ranges::shuffle(shuffled, std::mt19937(holders.size()));
    const auto lookUp = [&] {
        unsigned sum = 0;
        for (const EntityIndex index : shuffled)
            sum += touch(column.find(index));
        result = sum;
    };
    const auto removeAndAdd = [&] {
        for (const EntityIndex index : holders)
            column.erase(index);
        fill();
    };
    fill();
    return {storage.name, nanosecondsEach(holders.size(), stop, loop), nanosecondsEach(holders.size(), stop, lookUp),
            nanosecondsEach(holders.size(), stop, removeAndAdd)};
}

} // namespace

StorageUse storageUse(const WorldView& world, TypeId type, std::string_view storage)
{
    StorageUse use;
    for (PageIndex page = 0; page < world.pageCount(); ++page) {
        const PageMask* holders = world.presence(type, page);
        use.pages += holders && !holders->empty() ? 1U : 0U;
    }
    const std::size_t size = world.schema()[type].type->size;
    use.bytes = use.pages * sizeof(detail::Column::Page);
    if (storage == mapStorage().name) {
        constexpr std::size_t bookkeeping = 48; // A node, a bucket and a place in the free list, with GCC's library.
        use.bytes += world.count(type) * (size + bookkeeping);
    } else if (size != 0) {
        use.holes = (use.pages * pageSize) - world.count(type);
        use.bytes += use.pages * pageSize * size;
    }
    return use;
}

std::vector<StorageSpeed> measureStorages(const WorldView& world, TypeId type, const std::stop_token& stop)
{
    constexpr std::size_t mostBytes = std::size_t{8} << 20U;
    constexpr std::size_t mostHolders = 100'000;
    const TypePtr& layout = world.schema()[type].type;
    std::vector<EntityIndex> holders;
    world.forEachHolder(type, [&](EntityIndex index) {
        if (holders.size() < mostHolders && holders.size() * layout->size < mostBytes)
            holders.push_back(index);
    });
    if (holders.empty() || !layout->copyable)
        return {};
    const void* sample = world.valueAt(type, holders.front());
    return {speedIn(layout->size == 0 ? markerStorage() : vectorStorage(), layout, sample, holders, stop),
            speedIn(mapStorage(), layout, sample, holders, stop)};
}

} // namespace orrery
