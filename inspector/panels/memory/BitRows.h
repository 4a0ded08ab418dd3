#pragma once

#include "ecs/world/RowSet.h"
#include "ecs/world/Snapshot.h"

#include <QColor>

namespace orrery {

/// One bit for each entity index.
struct BitRow {
    enum class Style : std::uint8_t {
        Bits,        ///< Ones and zeros.
        Result,      ///< Likewise, and it stands out.
        Places,      ///< Values, and between them holes on each page that has any.
        Loose,       ///< Values with nothing between them.
        Generations, ///< Each index's number.
    };

    QString label = {};
    RowSet bits = {};
    Style style = Style::Bits;
    int depth = 0;
    QColor color = QColor(0x8A94A3); ///< Grey, unless the row stands for one component.
};

struct BitRows {
    SnapshotPtr world;
    std::vector<BitRow> rows = {};
    EntityIndex end = 1; ///< After the highest index worth showing.

    /// With the living entities as its first row.
    static BitRows ofLiving(SnapshotPtr world, const RowSet& living);

    /// Adds a row, and makes room for it.
    void add(BitRow row);
};

/// How many of the indices from `first` up to `end` are set.
std::size_t countBetween(const RowSet& bits, EntityIndex first, EntityIndex end);

/// Whether any index of the page is.
bool touchesPage(const RowSet& bits, PageIndex page);

} // namespace orrery
