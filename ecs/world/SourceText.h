#pragma once

#include <memory>
#include <string>

namespace orrery {

/// The file that an imported world was read from, so that saving can leave alone what the user did not change.
struct SourceText {
    std::string format;
    std::shared_ptr<const std::string> bytes; ///< As they were on disk, but unpacked.
    std::string path = {};
};

} // namespace orrery
