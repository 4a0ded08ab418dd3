#pragma once

#include <string>
#include <vector>

namespace orrery {

/// A typed query as a debugger can know it. A row must pass both parts.
struct PublishedQuery {
    std::string text;
    std::vector<std::string> needsCode = {}; ///< Terms and conditions that only its own code can evaluate.

    /// Both parts, for reading only.
    [[nodiscard]] std::string summary() const;

    friend bool operator==(const PublishedQuery&, const PublishedQuery&) = default;
};

} // namespace orrery
