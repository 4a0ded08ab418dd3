#pragma once

#include "ecs/stream/Recording.h"

namespace orrery {

/// Gives the moments of a recording of any form and version one at a time, so that they need not all be in memory.
class RecordingReader {
public:
    /// Throws if there is not even a first moment.
    static std::unique_ptr<RecordingReader> open(const std::shared_ptr<ByteSource>& source);

    virtual ~RecordingReader() = default;

    /// Null after the last. More may follow when the file has grown.
    virtual MomentPtr next() = 0;
    [[nodiscard]] virtual std::vector<Mark> bookmarks() const = 0;
    /// It is whole once `next` has returned null.
    [[nodiscard]] virtual RecordingState state() const = 0;

    /// How much of the bytes it has read, from 0 to 1.
    [[nodiscard]] virtual double share() const = 0;

    /// Takes in what has been added to the file. False if nothing has.
    virtual bool readMore() = 0;

    /// Null unless it is packed, and so can also be read in any order.
    [[nodiscard]] virtual std::shared_ptr<Recording> packed() const { return nullptr; }
};

} // namespace orrery
