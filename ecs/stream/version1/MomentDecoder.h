#pragma once

#include "ecs/stream/detail/Archive.h"
#include "ecs/world/MomentBuilder.h"

namespace orrery::detail {

/// What a block of version 1 holds, item by item.
enum class RecordedItem : std::uint8_t {
    Moment,
    Bookmarks,
    End,
    NotedMoment, ///< It begins with its `framesRewound` and `failures`, which a plain one has none of.
};

/// Reads what follows the item, which is all that a moment does not share with the one before it.
void decodeMoment(InArchive& in, RecordedItem item, MomentBuilder& moments);

} // namespace orrery::detail
