#pragma once

#include "inspector/sdk/Moment.h"

/// What is typed into a plot, and what is read from one.
namespace orrery {

/// Makes a query with `select` of one without, whose matches are then counted, or of a bare expression.
/// Throws QueryError if it means nothing in this world.
std::string plottableQuery(const Moment& moment, std::string_view text);

/// Empty if that was its only column.
std::string withoutColumn(const std::string& query, std::size_t column);

/// Takes what `QuerySeries::valueAt` gives.
QString plottedValueText(const WorldView& world, const Value* value);

} // namespace orrery
