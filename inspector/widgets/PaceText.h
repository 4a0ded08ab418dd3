#pragma once

#include "inspector/sdk/Edit.h"

#include <QString>

namespace orrery {

/// "once", "1/3" for a rate, "0.5 s" for an interval, or several of those; empty for every turn.
QString paceText(const std::optional<Pace>& pace, bool once);

/// Reads what `paceText` writes, and a bare number as a rate. Throws an Error that lists the forms.
edit::PaceSystem parsePace(std::string system, const QString& text);

} // namespace orrery
