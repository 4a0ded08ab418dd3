#include "tests/plugins/stale/StalePlugin.h"

namespace stale {
namespace {

bool leaveTrace() noexcept
{
    return qputenv("ORRERY_STALE_PLUGIN_RAN", "yes");
}

/// Runs as soon as the library is loaded.
[[maybe_unused]] const bool hasRun = leaveTrace();

} // namespace
} // namespace stale
