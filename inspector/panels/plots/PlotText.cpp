#include "inspector/panels/plots/PlotText.h"

#include "ecs/query/TextQuery.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/Snapshot.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>

namespace orrery {
namespace {

std::optional<QueryError> whyNotPlottable(const Moment& moment, const std::string& query)
{
    std::optional<QueryError> problem;
    // A type may have come later than the moment on show, or have gone by the end.
    for (const WorldView* world : std::array<const WorldView*, 3>{moment.timeline.back().get(),
                                                                  moment.timeline.front().get(), moment.world.get()}) {
        try {
            checkQuery(*world, parseQuery(query), QueryUse::Search);
            return std::nullopt;
        } catch (const QueryError& error) {
            problem = error;
        }
    }
    return problem;
}

bool readsAsExpression(std::string_view text)
{
    try {
        parseExpression(text);
        return true;
    } catch (const QueryError&) {
        return false;
    }
}

} // namespace

std::string plottableQuery(const Moment& moment, std::string_view text)
{
    const std::string query(text);
    const std::optional<QueryError> asQuery = whyNotPlottable(moment, query);
    if (!asQuery)
        return parseQuery(query).columns.empty() ? query + " select count()" : query;
    const std::string select = "select ";
    const std::optional<QueryError> asColumns = whyNotPlottable(moment, select + query);
    if (!asColumns)
        return select + query;
    // The reading that got further is the one that was meant.
    const std::size_t offset = std::max(asColumns->offset(), select.size()) - select.size();
    const bool meansColumns = offset > asQuery->offset() || readsAsExpression(text);
    throw meansColumns ? QueryError(offset, asColumns->what()) : *asQuery;
}

std::string withoutColumn(const std::string& query, std::size_t column)
{
    QuerySyntax syntax = parseQuery(query);
    syntax.columns.erase(syntax.columns.begin() + static_cast<std::ptrdiff_t>(column));
    return syntax.columns.empty() ? "" : toText(syntax);
}

QString plottedValueText(const WorldView& world, const Value* value)
{
    if (!value)
        return QCoreApplication::translate("PlotText", "not known");
    if (value->isNull())
        return QCoreApplication::translate("PlotText", "not there");
    // That it is dead by now says nothing about then.
    if (const auto* entity = value->as<Entity>(); entity && !entity->isNull())
        return toQt(printable(entityLabel(world, *entity)));
    return valueSummary(world, std::optional(*value));
}

} // namespace orrery
