#pragma once

#include "inspector/sdk/Format.h"

namespace orrery {

std::unique_ptr<Format> makeRecordingFormat();

} // namespace orrery
