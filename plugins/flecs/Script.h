#pragma once

#include <QString>

#include <string_view>

namespace flecs {

/// Whether a file that is no world is the source of a Flecs script.
bool isScript(std::string_view text, const QString& path);

} // namespace flecs
