#pragma once

#include "ecs/stream/detail/Blocks.h"
#include "ecs/stream/detail/ColumnEdit.h"

/// The rows of a Changes message. Each number is given by how far it is from what was expected, and the bytes of those
/// differences lie in planes, so that the many zeroes lie together.
namespace orrery::detail {

/// A type's values, taken apart.
struct Leaves {
    struct Number {
        std::size_t offset = 0;
        std::size_t size = 0;
        Kind kind = Kind::U8;
    };

    /// `withHidden` takes in the bytes that are not reflected, of a type that is copied as bytes.
    Leaves(TypePtr whole, bool withHidden);

    TypePtr type;
    std::vector<Number> numbers;
    std::vector<std::pair<std::size_t, const Type*>> others; ///< Strings, lists and `any`, with their offsets.
    bool hidesReals = false; ///< Whether it may hold floats that are not among `numbers`.

private:
    void add(const Type& part, std::size_t offset);
};

/// The last changes that one system made to one type, which its next are likely to repeat.
struct Track {
    RowSet written;
    std::vector<EntityIndex> slots;
    std::vector<std::uint64_t> steps; ///< Number by number: what was added to each row, and then a 0.
    std::vector<std::uint64_t> olderSteps;
};

struct ColumnDifference {
    /// `reborn` count as written even if their values are the same, since they are another entity's now.
    ColumnDifference(const FrozenColumn& before, const FrozenColumn& after, const RowSet& reborn);

    [[nodiscard]] bool isEmpty() const { return removed.count() == 0 && written.count() == 0; }

    RowSet removed;
    RowSet written;
    std::vector<const void*> oldRows; ///< Null where there was none.
    std::vector<const void*> newRows;

private:
    /// Returns the slots of those that it adds.
    PageMask gatherRows(const FrozenPage* old, const FrozenPage& fresh, const PageMask& reborn);
};

/// Many rows go into parts, if there is a block. Returns whether any may hold a NaN or an infinity.
bool writeRows(OutArchive& out, BlockWriter* block, const Leaves& leaves, const ColumnDifference& difference,
               Track& track);

/// With `only`, the column has no other row than that. Returns `old` if nothing changes.
ColumnPtr readRows(InArchive& in, BlockReader* block, const Leaves& leaves, const ColumnPtr& old, Track& track,
                   std::optional<EntityIndex> only = {});

/// Passes over the parts. With `checks` it unpacks them all the same, for their checksums.
void skipRows(InArchive& in, BlockReader* block, bool checks);

} // namespace orrery::detail
