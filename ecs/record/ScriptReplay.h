#pragma once

#include "ecs/history/Origin.h"
#include "ecs/runtime/schedule/System.h"

#include <stop_token>

namespace orrery {

/// Runs scripts again on copies of their moments, for `OriginTracker`.
ScriptReplayer scriptReplayer(SystemMaker makeScript);

/// Runs the script that led to `after` again, on a copy of the moment directly before, and tells what each row did.
/// False if that was no script, or if it now ends otherwise; what the listener has heard then means nothing.
bool traceScript(const SystemMaker& makeScript, const RecordedMoment& before, const RecordedMoment& after,
                 const RowListener& listener, const std::stop_token& stop = {});

} // namespace orrery
