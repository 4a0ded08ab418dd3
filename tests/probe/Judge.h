#pragma once

#include "ecs/world/Timeline.h"

#include <QStringList>

namespace orrery::test {

/// Runs `orrery record` on the command, and gives the recording. Throws unless all went well.
Timeline recordGame(const QStringList& command);

enum class Exactness : std::uint8_t {
    EveryMoment,
    FrameEnds, ///< A change may show late, and be credited to a range of systems.
};

struct Verdict {
    QString fault;           ///< The first, or empty.
    std::size_t states = 0;  ///< That were found equal.
    std::size_t changes = 0; ///< Whose blame was right.
    std::size_t ranges = 0;  ///< Of those, the ones credited to a range.
};

/// Holds a recording to what its game has read from the engine itself. That is a file with one JSON object a line:
///
///     {"types": ["Position", "orrery.Name"], "resources": ["Score"], "hasOtherEntities": false}
///     {"frame": 1, "after": "", "entities": {"7v2": {"Position": {"x": 1}}, "8": {}}, "resources": {"Score": {"n":
///     0}}}
///     {"frame": 1, "after": "Move", "entities": ...}
///     {"frame": 1, "after": "(end)", "entities": ...}
///
/// The first line names the types that are compared, in full. With `hasOtherEntities`, a recorded entity that no line
/// lists is passed over. Each further line is the whole state after a run of a system, or at the frame's end, or, with
/// an empty name, just before the system or end of the next line. That is where merges and changes outside the systems
/// show, and every frame begins with one. Frames count from 1. Ids and values are as `orrery query --json` prints them.
Verdict judge(const Timeline& recording, const QString& truthFile, Exactness exactness);

} // namespace orrery::test
