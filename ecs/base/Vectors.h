#pragma once

#include <atomic>

// One binary runs on any x86-64. Hot loops are compiled a second time for AVX2, and chosen at run time. Neither version
// fuses a multiply with an add, so both give the same bits.
#if defined(__x86_64__) && defined(__GNUC__)
#define ORRERY_FOR_WIDE_VECTORS [[gnu::target("avx2,bmi,bmi2,popcnt")]]
#else
#define ORRERY_FOR_WIDE_VECTORS
#endif

namespace orrery::detail {

/// True where the processor has them, unless the environment sets ORRERY_NO_AVX2. Tests may clear it.
std::atomic<bool>& usesWideVectors();

template <class Work>
ORRERY_FOR_WIDE_VECTORS [[gnu::flatten]] auto withWideVectors(const Work& work)
{
    return work();
}

/// For small loops of our own, since everything that `work` calls is inlined into it.
template <class Work>
auto vectorised(const Work& work)
{
    return usesWideVectors().load(std::memory_order_relaxed) ? withWideVectors(work) : work();
}

} // namespace orrery::detail
