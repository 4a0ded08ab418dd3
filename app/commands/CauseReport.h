#pragma once

#include "inspector/analysis/causes/Causes.h"

namespace orrery::cli {

/// Why a field has its value at the end of a timeline, ready to print.
struct CauseReport {
    Value::Object json; ///< Spell it with the last moment.
    std::string text;
};

/// Makes only the form that is asked for.
CauseReport reportCauses(const Catalog& catalog, const Timeline& timeline, const Subject& subject, bool asJson);

} // namespace orrery::cli
