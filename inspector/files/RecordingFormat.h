#pragma once

#include "inspector/sdk/Format.h"

namespace orrery {

inline constexpr std::string_view recordingFormatName = "recording";

std::unique_ptr<Format> makeRecordingFormat();

} // namespace orrery
