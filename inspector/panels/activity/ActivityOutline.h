#pragma once

#include "inspector/sdk/Session.h"
#include "inspector/widgets/Outline.h"

namespace orrery {

/// What is under way at the session's moment: queued changes, events, persistent queries and tasks.
/// The columns say what, on which entity or from which system, and the details.
OutlineRow activityOutline(Session& session);

} // namespace orrery
