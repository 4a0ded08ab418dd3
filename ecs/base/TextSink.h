#pragma once

#include <functional>
#include <string_view>

namespace orrery {

/// Takes a file piece by piece.
using TextSink = std::function<void(std::string_view)>;

} // namespace orrery
