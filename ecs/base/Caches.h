#pragma once

#include <cstddef>

/// For memory that is not in the processor's caches.
namespace orrery::detail {

inline constexpr std::size_t cacheLineSize = 64;

/// Begins to fetch memory that is about to be written, so that the wait overlaps with other work.
inline void prefetch([[maybe_unused]] const void* address)
{
#ifdef __GNUC__
    __builtin_prefetch(address, 1);
#endif
}

/// A plain copy would first fetch the target from memory, and then crowd the live values out of the cache with it.
/// Call `publishCopies` before another thread may read the target.
void copyPastTheCache(void* target, const void* source, std::size_t size);

/// Waits for this thread's copies, which takes too long to do after each.
void publishCopies();

} // namespace orrery::detail
