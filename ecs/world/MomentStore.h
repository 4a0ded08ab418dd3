#pragma once

#include "ecs/world/Stretch.h"

namespace orrery {

/// Where a History puts the moments that its memory budget cannot hold. They come back exactly, C++ types and all, so a
/// world can run on from one. The History's thread alone uses it.
class MomentStore {
public:
    struct State {
        std::size_t diskBytes = 0;
        std::size_t memoryBytes = 0; ///< Moments on their way there or back, and what cannot be written.
        std::uint64_t losses = 0;    ///< It rises whenever pieces are given up.
        bool isBehind = false;       ///< It would rather take no more just now.
        std::string problem = {};    ///< Why the last write failed. Empty if it did not.
    };

    virtual ~MomentStore() = default;

    [[nodiscard]] virtual State state() const = 0;
    virtual void setBudgets(std::size_t memoryBytes, std::size_t diskBytes) = 0;

    /// Hears of the memory that each new moment takes, and so knows the pace that it would have to keep.
    virtual void noteNew(std::size_t /*bytes*/) {}

    /// Takes the moments after the first, which is the one that they follow. The pieces can be read at once.
    /// It gives up its oldest to make room.
    virtual std::vector<Piece> put(const std::vector<MomentPtr>& moments, std::size_t bytes) = 0;
    [[nodiscard]] virtual bool hasLost(const Piece& piece) const = 0;

    /// Returns when all that it was given has been written.
    virtual void wait() = 0;
};

} // namespace orrery
