#pragma once

#include <QStringList>

namespace orrery {

/// By name, with numbers compared by value. "1.25" comes before "1.5", unless the names show that the part after the
/// dot counts up by itself, as in "v1.9", or in "1.9" beside "1.10".
QStringList inDumpOrder(QStringList paths);

} // namespace orrery
