#pragma once

#include "inspector/files/WorldFiles.h"

namespace orrery {

/// What does not fit its memory goes to the user's cache folder.
History historyFrom(MomentPtr first, Budgets budgets);

/// A recording's moments, or a world's only one. A packed recording stays where it is. It adds to the warnings.
History historyOf(LoadedWorld& loaded, Budgets budgets, const std::stop_token& stop = {},
                  const std::function<void(double)>& onProgress = {});

} // namespace orrery
