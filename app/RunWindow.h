#pragma once

#include "app/CommandLine.h"

namespace orrery {

/// Opens the window and returns when it closes, or once its screenshot is saved.
int runWindow(const cli::Invocation& invocation, char* programName);

} // namespace orrery
