#pragma once

#include "inspector/analysis/Causes.h"

namespace orrery {

/// Something that a system may have read for a change. Nothing tells whether it did.
struct LikelyInput {
    Subject subject;
    bool isPresence = false;
    Value value;
    Clue clue = Clue::Readable;
    bool isRestless = false; ///< It has also changed of late without the result doing so.
    int distance = 0;        ///< From the entity: 0 for its own, and more for resources and other entities.
    std::optional<std::size_t> event = {}; ///< Which of its type's.
};

/// `run` is the index of the moment after the system. That is earlier than the change where it was queued.
std::vector<LikelyInput> likelyInputs(const Timeline& timeline, std::size_t run, const SystemInfo& system,
                                      const CausedValue& result);

/// The index of the moment after the system's last run before that index, if it is not far back.
std::optional<std::size_t> runBefore(const Timeline& timeline, std::size_t index, const std::string& system);

} // namespace orrery
