#pragma once

#include "inspector/analysis/causes/Causes.h"

#include <QString>

namespace orrery {

/// One line of the causes as people read them. Its texts are safe to print.
struct CauseLine {
    CausedValue cause;
    QString field = {}; ///< "Health.hp of hero (#3)"
    QString value = {};
    QString link = {}; ///< "read on line 2", "inferred: changed just before"
    QString frame = {};
    QString author = {};
    QString source = {}; ///< "line 2: Health.hp = 0", or else why there is no more to tell.
    std::vector<CauseLine> inputs = {};
};

/// One that knows the type and in which the entity lives, as only that has its name and its engine's id. It is `asked`
/// where that will do.
MomentPtr momentThatNames(const Timeline& timeline, const MomentPtr& asked, const CausedValue& cause);

/// A value that several others come from has its own inputs only where it is nearest.
CauseLine causeTree(const Timeline& timeline, std::size_t index, std::span<const CausedValue> causes);

} // namespace orrery
