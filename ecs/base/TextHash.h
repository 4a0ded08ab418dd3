#pragma once

#include <string_view>

namespace orrery {

/// Hashes any kind of string alike, so that looking one up copies nothing.
struct TextHash {
    using is_transparent = void; // NOLINT(readability-identifier-naming): the standard's name.

    std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
};

} // namespace orrery
