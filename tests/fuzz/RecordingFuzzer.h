#pragma once

#include <filesystem>
#include <string>

namespace orrery::fuzz {

/// Random bytes would never pass a checksum, so the first byte may say that the rest is yet to be packed.
void feedRecording(const std::string& input);

/// One for each form, of that world.
void writeRecordingSeeds(const std::filesystem::path& corpus, const std::string& world);

} // namespace orrery::fuzz
