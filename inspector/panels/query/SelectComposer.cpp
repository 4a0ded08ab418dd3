#include "inspector/panels/query/SelectComposer.h"

#include "inspector/panels/query/Chips.h"
#include "inspector/panels/query/ExpressionComposer.h"
#include "inspector/panels/query/ExpressionShapes.h"
#include "inspector/panels/query/FlowLayout.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

namespace orrery {

SelectComposer::SelectComposer(const Session& session, QuerySyntax& query)
    : m_session(session), m_query(query), m_fields(*this, session, query, FieldMenus::Use::Column)
{
    setLayout(new FlowLayout);
    layout()->setContentsMargins(0, 0, 0, 0);
    addColumns("select", query.columns);
    addColumns("by", query.groups);
}

QWidgetList SelectComposer::makeAdders()
{
    QWidgetList adders;
    const bool hasTotals = selectsTotals(m_query);
    if (!hasTotals) {
        adders << makeAddChip("addColumn", tr("Column"), tr("Add a column, with a value for each match"),
                              [this](QMenu& menu) { fillValueMenu(menu, m_query.columns); });
    }
    adders << makeAddChip("addTotal", tr("Total"), tr("Add a total of all matches"),
                          [this](QMenu& menu) { fillTotalMenu(menu); });
    if (hasTotals) {
        adders << makeAddChip("addGroup", tr("By"), tr("Give the totals for each value of a field"),
                              [this](QMenu& menu) { fillValueMenu(menu, m_query.groups); });
    }
    return adders;
}

void SelectComposer::addColumns(const QString& keyword, Columns& columns)
{
    for (ColumnSyntax& column : columns) {
        column.written.clear(); // The chips change the value.
        layout()->addWidget(widgetFor(column, columns, &column == columns.data() ? keyword : QString()));
    }
}

QWidget* SelectComposer::widgetFor(ColumnSyntax& column, Columns& siblings, const QString& keyword)
{
    const bool isKey = &siblings == &m_query.groups;
    auto* value =
        new ExpressionComposer(m_session, m_query, {.self = &column.value, .allowsTotals = !isKey}, new QHBoxLayout);
    follow(*value);
    QLineEdit* name =
        makeChipLine("columnName", tr("The column's name"), toQt(column.name), [this, &column](const QString& typed) {
            column.name = typed.trimmed().toStdString();
            Q_EMIT changed();
        });
    name->setPlaceholderText(tr("name"));
    auto* row = new QHBoxLayout;
    if (!keyword.isEmpty())
        row->addWidget(new QLabel(keyword));
    row->addWidget(value);
    row->addWidget(name);
    row->addWidget(makeRemoveChip("removeColumn", tr("Remove the column"), [this, &column, &siblings] {
        siblings.erase(siblings.begin() + (&column - siblings.data()));
        if (!selectsTotals(m_query))
            m_query.groups.clear();
        Q_EMIT changed();
    }));
    return makeGroupFrame(row, categoryColor(isKey ? 4 : 0));
}

void SelectComposer::fillValueMenu(QMenu& menu, Columns& columns)
{
    const auto add = [&columns](const ExpressionSyntax& value) { columns.emplace_back().value = value; };
    addLazyMenu(menu, tr("Distance"), [this, add](QMenu& vectors) { m_fields.addDistances(vectors, add); });
    addLazyMenu(menu, tr("Has"), [this, add](QMenu& components) {
        m_fields.addAll(components, FieldMenus::Wanted::Components, [add](const ExpressionSyntax& component) {
            add(ExpressionSyntax::of(ExpressionSyntax::Op::Has, {component}));
        });
    });
    menu.addSeparator();
    m_fields.addAll(menu, FieldMenus::Wanted::Values, add);
}

void SelectComposer::fillTotalMenu(QMenu& menu)
{
    using Op = ExpressionSyntax::Op;
    const auto add = [this](Op total, const std::vector<ExpressionSyntax>& arguments) {
        m_query.columns.emplace_back().value = ExpressionSyntax::of(total, arguments);
    };
    addChange(menu, tr("Count"), [add] { add(Op::Count, {}); });
    addLazyMenu(menu, tr("Count Where"), [this, add](QMenu& fields) {
        m_fields.addAll(fields, FieldMenus::Wanted::Values, [this, add](const ExpressionSyntax& field) {
            add(Op::Count, {asCondition(field, m_fields.typeOf(field))});
        });
    });
    for (const auto& [op, title] : {std::pair(Op::Sum, tr("Sum")),
                                    {Op::Mean, tr("Mean")},
                                    {Op::Least, tr("Minimum")},
                                    {Op::Greatest, tr("Maximum")}}) {
        addLazyMenu(menu, title, [this, add, total = op](QMenu& fields) {
            m_fields.addAll(fields, FieldMenus::Wanted::Numbers, [this, add, total](const ExpressionSyntax& field) {
                add(total, {asScalar(field, m_fields.typeOf(field))});
            });
        });
    }
}

} // namespace orrery
