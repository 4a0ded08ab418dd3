#pragma once

#include "inspector/analysis/desync/Divergence.h"

#include <QStringList>

/// A comparison of two runs in words, safe to print. Frames are as the run `side` counts them.
namespace orrery {

[[nodiscard]] inline std::int64_t frameIn(const RunComparison& runs, std::int64_t frame, std::size_t side)
{
    return side == 0 ? frame : frame - runs.offset;
}

/// The run that the reader has open. With none, frames are as the first counts, and both recordings matter.
using OpenSide = std::optional<std::size_t>;

/// "38" or "29 and 38": the recordings' own numbers for the frame. Empty if they are the game's.
QString recordedFrameText(const RunComparison& runs, const RunPlace& place, OpenSide side);

/// "29", or "29 (recorded as 38)".
QString placeFrameText(const RunComparison& runs, const RunPlace& place, OpenSide side);

/// "frame 3, after Move", or "end of frame 3, queued by Spawn".
QString reachMomentText(const RunComparison& runs, const Reach& reach, OpenSide side);

/// "Move", "user", or what else is known of who made the difference.
QString reachAuthorText(const Reach& reach);

/// Whether the first difference was there already when the later of the runs began.
bool differsFromTheOutset(const RunComparison& runs);

/// Sentences on how the runs were lined up, and what was left out. None for runs that needed nothing.
QStringList alignmentNotes(const RunComparison& runs, const std::array<QString, 2>& names, std::size_t side);

/// A sentence on how far the difference spreads, and whether the runs meet again.
QString spreadText(const RunComparison& runs, std::size_t side);

/// Empty for the usual pairing by id.
QString pairingText(const std::string& pairedBy, const PairBy& chosen);

} // namespace orrery
