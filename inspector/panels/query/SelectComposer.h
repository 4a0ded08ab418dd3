#pragma once

#include "inspector/panels/query/ComposerPart.h"
#include "inspector/panels/query/FieldMenus.h"

namespace orrery {

/// Shows what follows `select` and `by`: columns, totals and the keys of groups.
class SelectComposer final : public ComposerPart {
    Q_OBJECT

public:
    SelectComposer(const Session& session, QuerySyntax& query);

    /// The chips that add what the query can take now, for the caller to place.
    QWidgetList makeAdders();

private:
    using Columns = std::vector<ColumnSyntax>;

    void addColumns(const QString& keyword, Columns& columns);
    QWidget* widgetFor(ColumnSyntax& column, Columns& siblings, const QString& keyword);
    void fillValueMenu(QMenu& menu, Columns& columns);
    void fillTotalMenu(QMenu& menu);

    const Session& m_session;
    QuerySyntax& m_query;
    FieldMenus m_fields;
};

} // namespace orrery
