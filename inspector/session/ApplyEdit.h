#pragma once

#include "inspector/sdk/Edit.h"

#include <QStringList>

namespace orrery {

class Catalog;
class Registry;
class Renaming;

struct EditOutcome {
    QString label; ///< For the undo menu: "Rename hero".
    std::vector<Entity> created = {};
    std::shared_ptr<const Renaming> renaming = {};
    QStringList warnings = {};
};

/// The catalog gives the script languages, and may be null. May throw halfway; the caller restores its snapshot then.
EditOutcome applyEdit(Registry& registry, const Edit& edit, const Catalog* catalog);

} // namespace orrery
