#pragma once

#include "ecs/query/QuerySyntax.h"

#include <QString>

class QLabel;

namespace orrery {

/// It is hidden until it has an error.
QLabel* makeQueryErrorLabel(const QString& objectName);

/// Shows as much of the query around the error as fits on one line, a caret, the cause and any note.
void showQueryError(QLabel& label, std::string_view query, const QueryError& error, const QString& note = {});

} // namespace orrery
