#include "ecs/base/Caches.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace orrery::detail {

#ifdef __SSE2__

void copyPastTheCache(void* target, const void* source, std::size_t size)
{
    auto* to = static_cast<std::byte*>(target);
    const auto* from = static_cast<const std::byte*>(source);
    // Only whole lines can pass the cache by.
    const std::size_t start = std::min(size, (0 - std::bit_cast<std::uintptr_t>(target)) % cacheLineSize);
    const std::size_t end = size - ((size - start) % cacheLineSize);
    prefetch(to + end);
    for (std::size_t at = start; at < end; at += sizeof(__m128i)) {
        __m128i piece;
        std::memcpy(&piece, from + at, sizeof piece);
        void* aligned = to + at;
        _mm_stream_si128(static_cast<__m128i*>(aligned), piece);
    }
    std::memcpy(to, from, start);
    std::memcpy(to + end, from + end, size - end);
}

void publishCopies()
{
    _mm_sfence();
}

#else

void copyPastTheCache(void* target, const void* source, std::size_t size)
{
    std::memcpy(target, source, size);
}

void publishCopies() {}

#endif

} // namespace orrery::detail
