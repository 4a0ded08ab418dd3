#pragma once

#include <cstdint>

namespace orrery::detail {

/// The messages of resources/docs/recording-format.md. These numbers are in people's files.
enum class MessageTag : std::uint8_t {
    // What a game writes.
    World = 1,
    Type = 2,
    Systems = 3,
    BeginFrame = 4,
    Rows = 5,
    Remove = 6,
    Destroy = 7,
    Batch = 8,
    EndSystem = 9,
    EndFrame = 10,
    Moment = 11,
    Log = 12,
    Failure = 13,
    Skip = 14,
    End = 15,
    BeginSystem = 16,
    Columns = 17,
    Places = 18,
    Skipped = 19,
    Shapes = 20,

    // What Orrery adds.
    Changes = 64,
    Part = 65,
    Progress = 66,
    Timings = 67,
    Batches = 68,
    Waits = 69,
    Commands = 70,
    Events = 71,
    Persistent = 72,
    Credits = 73,

    Kept = 127, ///< It points into the memory of the process, so only a DiskStore has it.
};

} // namespace orrery::detail
