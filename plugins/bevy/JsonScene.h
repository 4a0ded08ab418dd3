#pragma once

#include "plugins/bevy/SceneText.h"

namespace bevy {

/// A scene through serde_json, as bevy_save writes it.
bool looksLikeJsonScene(const orrery::JsonText& text);

/// A reply of the Bevy Remote Protocol, or a batch of them.
bool looksLikeRemoteReply(const orrery::JsonText& text);

/// Walks through either, as SceneText does through RON. Throws OffsetError for replies that hold no entities.
void walkJson(orrery::Reading& reading, const SceneText::Visitor& visitor);

} // namespace bevy
