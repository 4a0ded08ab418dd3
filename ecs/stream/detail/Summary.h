#pragma once

#include "ecs/stream/detail/Archive.h"
#include "ecs/stream/detail/Tag.h"
#include "ecs/world/RecordedMoment.h"

namespace orrery::detail {

/// What the index says of a chunk: a keyframe, and the moments up to the next.
struct Summary {
    /// What happens after the first moment.
    enum Sign : std::uint8_t {
        Log = 1,
        Incident = 2,
        NonFinite = 4,
        Anything = 8, ///< Types or values change in ways that the rest does not tell.
        Drawing = 16,
    };

    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::size_t count = 0;
    std::uint64_t firstPosition = 0;
    std::uint64_t secondPosition = 0;
    std::uint64_t lastPosition = 0;
    std::uint64_t lastFrame = 0;
    std::uint64_t lastRevision = 0;
    unsigned signs = 0;
    std::set<std::uint64_t> changedTypes; ///< By their numbers in the stream.

    [[nodiscard]] bool has(unsigned sign) const { return (signs & sign) != 0; }

    // A moment's messages come before the moment itself.

    void note(MessageTag tag)
    {
        if (count == 0)
            return;
        if (tag == MessageTag::Log)
            signs |= Log;
        else if (tag == MessageTag::Shapes)
            signs |= Drawing;
        else if (tag == MessageTag::Systems || tag == MessageTag::Failure)
            signs |= Incident;
        else if (tag == MessageTag::World || tag == MessageTag::Type || tag == MessageTag::Rows ||
                 tag == MessageTag::Columns || tag == MessageTag::Remove || tag == MessageTag::Destroy)
            signs |= Anything;
    }

    void noteChange(std::uint64_t type, bool mayBeNonFinite)
    {
        if (count == 0)
            return;
        changedTypes.insert(type);
        if (mayBeNonFinite)
            signs |= NonFinite;
    }

    void note(const RecordedMoment& moment)
    {
        if (count != 0 && (moment.cause.failed || moment.cause.kind == Cause::Kind::Jump))
            signs |= Incident;
        if (count == 0)
            firstPosition = moment.position;
        if (count++ <= 1)
            secondPosition = moment.position;
        lastPosition = moment.position;
        lastFrame = moment.frame();
        lastRevision = moment.revision;
    }
};

void listParts(auto& io, MaybeConst<Summary> auto& chunk)
{
    io(chunk.offset, chunk.size, chunk.count, chunk.firstPosition, chunk.secondPosition, chunk.lastPosition);
    io(chunk.lastFrame, chunk.lastRevision, chunk.signs, chunk.changedTypes);
}

} // namespace orrery::detail
