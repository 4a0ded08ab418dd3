#include "ecs/base/Vectors.h"

#include <cstdlib>

namespace orrery::detail {
namespace {

bool hasWideVectors()
{
#if defined(__x86_64__) && defined(__GNUC__)
    __builtin_cpu_init();
    // NOLINTNEXTLINE(concurrency-mt-unsafe): the library never changes the environment.
    return !std::getenv("ORRERY_NO_AVX2") && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

} // namespace

std::atomic<bool>& usesWideVectors()
{
    static std::atomic<bool> uses = hasWideVectors();
    return uses;
}

} // namespace orrery::detail
