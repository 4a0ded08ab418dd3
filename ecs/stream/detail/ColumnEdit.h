#pragma once

#include "ecs/storage/FrozenColumn.h"
#include "ecs/stream/detail/Archive.h"
#include "ecs/world/RowSet.h"

namespace orrery::detail {

using ColumnPtr = std::shared_ptr<const FrozenColumn>;

/// Overwrites values that are constructed.
void assignValues(const Type& type, void* target, const void* source, std::size_t count);

/// A copy of a column that shares all but the pages with rows to remove or to write. Nobody may read it until those
/// rows are written.
struct ColumnEdit {
    ColumnEdit(const TypePtr& type, const FrozenColumn& old, const RowSet& removed, const RowSet& written,
               Allowance& allowance);

    ColumnPtr column;
    std::vector<void*> rows;    ///< The written ones in order, with their old values.
    std::vector<void*> newRows; ///< Those of them that had none. They must be given all of one.

private:
    std::shared_ptr<const FrozenPage> editedPage(const TypePtr& type, const FrozenPage* old, const PageMask& mask,
                                                 const PageMask& written);
};

} // namespace orrery::detail
