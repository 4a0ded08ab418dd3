#pragma once

#include "inspector/analysis/causes/Causes.h"
#include "inspector/analysis/causes/ScriptOutputs.h"

namespace orrery {

/// Something that a system read or may have read, whose own last change may still have to be found.
struct OpenInput {
    Subject subject;
    bool isPresence = false;
    std::optional<Value> value = {};
    Clue clue = Clue::Readable;
    std::uint64_t asOf = 0; ///< A position.
    int line = 0;
    std::optional<std::size_t> event = {}; ///< Which of the frame's events of its type.
    std::size_t eventInRun = 0;            ///< And which of those that one run raised.
    std::optional<Revision> change = {};
    std::vector<ScriptOutputs::Output> writes = {}; ///< Where it was written earlier in the run that read it.
    std::string except = {};                        ///< As in a question to LastChanges.

    // What an inferred one is ranked by.
    bool isRestless = false; ///< It has also changed of late without the result doing so.
    int distance = 0;        ///< From the entity: 0 for its own, and more for resources and other entities.

    /// Says that it was set at the moment with that index.
    void setChange(const Timeline& timeline, std::size_t index);
    /// Finds who raised it, if it is an event that was there for the run at that index.
    void findRaise(const Timeline& timeline, std::size_t run);
};

} // namespace orrery
