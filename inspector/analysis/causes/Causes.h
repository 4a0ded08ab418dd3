#pragma once

#include "ecs/history/Blame.h"

namespace orrery {

class Catalog;

/// Why one value counts among the causes of another.
enum class Clue : std::uint8_t {
    Read,      ///< The script read it. For the rest, the system only may have.
    Condition, ///< One of the script's queries tested it.
    SameValue,
    SameAsChange,
    ChangedJustBefore,
    Readable,
    BeforeRepeats, ///< It is what the field was before a system took to changing it over and over.
    Outlier,       ///< It is the one of those changes that is far larger than the rest.
};

/// A value, with the change that gave it that value.
struct CausedValue {
    struct Input {
        std::size_t value = 0; ///< Its position in the list.
        Clue clue = Clue::Read;
        int line = 0; ///< Where it was read.
    };

    /// How its inputs were found.
    enum class Basis : std::uint8_t {
        NoSystem, ///< It was so at the start, the user set it, or who did is not known.
        Replayed,
        Inferred,
        NotFollowed, ///< The search had reached its limit.
        Repeat,      ///< Nor was this: the same system set the same field further down the chain.
    };

    Subject subject;         ///< Its type may be an event's.
    bool isPresence = false; ///< It is about whether the entity has the type, and the value says that.
    Revision change;         ///< Where nothing changed it, the first moment, with no value before.
    Basis basis = Basis::NotFollowed;
    bool isExact = true; ///< Some way leads here on which nothing is inferred.
    std::size_t depth = 0;
    int line = 0; ///< Of the script that wrote it, with its code.
    std::string code = {};
    std::vector<Input> inputs = {};
    std::size_t leftOut = 0; ///< Inputs beyond those that are listed.
};

struct CauseSearch {
    std::size_t most = 1000;    ///< No further value is followed once there are so many.
    bool followsRepeats = true; ///< Otherwise it jumps to where they began.
    std::stop_token stop = {};
};

/// The field as of the moment at that index, then what its last change came from, and so on back. Nearest first.
/// Where there is more than the search may follow, it takes the likeliest ways furthest.
std::vector<CausedValue> findCauses(const Catalog& catalog, const Timeline& timeline, std::size_t index,
                                    const Subject& subject, const CauseSearch& search = {});

} // namespace orrery
