#pragma once

#include "plugins/bevy/SceneContent.h"

#include <stop_token>

namespace bevy {

/// The text that `original` was read from, with what differs in the content changed and nothing else.
/// Throws OffsetError for a text that is not laid out as Bevy 0.9 and later do.
std::string splicedScene(std::string_view text, const orrery::WorldView& original, SceneContent& content,
                         const std::stop_token& stop);

} // namespace bevy
