#pragma once

#include "app/CommandLine.h"

/// Opens the window and returns when it closes, or once its screenshot is saved. The program loads the library that has
/// this only when it needs it, so that a subcommand loads no widgets.
extern "C" Q_DECL_EXPORT int orreryRunWindow(const orrery::cli::Invocation& invocation, char* programName);
