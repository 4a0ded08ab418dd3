#include "ecs/base/ThreadPriority.h"

#ifdef __linux__
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace orrery::detail {

// On Linux Qt's priorities do nothing, except for the idle one, which a busy simulation would starve.
void lowerPriorityOfThisThread()
{
#ifdef __linux__
    constexpr int niceness = 10;
    setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()),
                getpriority(PRIO_PROCESS, static_cast<id_t>(getpid())) + niceness);
#endif
}

} // namespace orrery::detail
