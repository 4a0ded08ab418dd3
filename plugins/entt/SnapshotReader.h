#pragma once

#include "plugins/entt/SnapshotSchema.h"

namespace enttreader {

inline constexpr const char* formatName = "entt";

/// Reads what `entt::snapshot` writes through cereal's JSON archive into a fresh registry, and returns warnings.
std::vector<std::string> readSnapshot(const orrery::JsonText& text, const SnapshotSchema& schema,
                                      orrery::Registry& registry, const orrery::WorldHost& host);

} // namespace enttreader
