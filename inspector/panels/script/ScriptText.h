#pragma once

#include "inspector/sdk/Session.h"
#include "inspector/widgets/Outline.h"

/// What the Script panel reads and shows besides the code.
namespace orrery {

/// Splits at commas, but not at those inside a name such as "(Likes,*)".
std::vector<std::string> splitTypeNames(const QString& text);

/// Every component and resource with its fields, as "Position.x".
QStringList typeWords(const Schema& schema);

/// "Line 2, batch 1 of 4, hero (#1)", and under it the variables.
/// If the pause `before` was on another entity in the same run, what has changed on that one follows.
OutlineRow pauseOutline(const Moment& moment, const Moment& before);

} // namespace orrery
