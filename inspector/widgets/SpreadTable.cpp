#include "inspector/widgets/SpreadTable.h"

#include "ecs/reflect/Convert.h"
#include "inspector/sdk/ValueText.h"

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>

#include <cmath>

namespace orrery {

SpreadTable::SpreadTable(SnapshotPtr world) : m_world(std::move(world)), m_grid(new QGridLayout(this))
{
    m_grid->setContentsMargins({});
    const Schema& schema = m_world->schema();
    for (const TypeId type : offeredTypes(*m_world, Role::Component)) {
        if (!schema[type].type->copyable || !schema[type].type->fullyVisible)
            continue;
        const Box sample = makeBox(schema[type].type);
        for (const FieldPath& path : leafPaths(*sample.type())) {
            if (sample.ref().at(path).type->isNumber())
                m_fields.push_back({type, path});
        }
    }
    addRow();
}

std::vector<edit::Spread> SpreadTable::spreads() const
{
    std::vector<edit::Spread> spreads;
    for (const Row& row : m_rows) {
        if (row.field->currentIndex() == 0)
            continue;
        const FieldRef& field = m_fields[static_cast<std::size_t>(row.field->currentIndex() - 1)];
        const auto end = [&](const QLineEdit& line) {
            return underPath(row.field->currentText().toStdString(), [&] {
                constexpr double largestExact = 0x1p53;
                const double number =
                    parseNumber(line.text().trimmed().toStdString()).value_or(Value()).toDouble().value_or(NAN);
                if (std::isnan(number) || std::abs(number) >= largestExact)
                    throw Error("a range ends in numbers below 2^53, not \"" + line.text().toStdString() + '"');
                Box sample = makeBox(m_world->schema()[field.type].type);
                assignPart(sample, field.path, number);
                return number;
            });
        };
        spreads.push_back({field.type, field.path, end(*row.from), end(*row.to), row.random->isChecked()});
    }
    return spreads;
}

void SpreadTable::addRow()
{
    const Row row{new QComboBox, new QLineEdit, new QLineEdit, new QCheckBox(tr("Random"))};
    row.field->addItem(tr("Spread a field…"));
    for (const FieldRef& field : m_fields)
        row.field->addItem(toQt(printable(field.text(m_world->schema()))));
    row.field->setAccessibleName(tr("Field to spread"));
    row.from->setPlaceholderText(tr("From"));
    row.to->setPlaceholderText(tr("To"));
    row.random->setToolTip(tr("Otherwise the values go in even steps"));
    const int number = static_cast<int>(m_rows.size());
    int column = 0;
    for (const auto& [widget, name] : {std::pair<QWidget*, const char*>(row.field, "spreadField"),
                                       {row.from, "spreadFrom"},
                                       {row.to, "spreadTo"},
                                       {row.random, "spreadRandom"}}) {
        widget->setObjectName(name + QString::number(number));
        m_grid->addWidget(widget, number, column++);
    }
    m_rows.push_back(row);
    connect(row.field, &QComboBox::currentIndexChanged, this, [this] {
        if (m_rows.back().field->currentIndex() != 0)
            addRow();
    });
}

} // namespace orrery
