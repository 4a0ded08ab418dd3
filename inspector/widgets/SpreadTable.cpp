#include "inspector/widgets/SpreadTable.h"

#include "ecs/reflect/Convert.h"
#include "inspector/sdk/ValueText.h"

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>

#include <cmath>

namespace orrery {

SpreadTable::SpreadTable(SnapshotPtr world) : m_grid(new QGridLayout(this))
{
    m_grid->setContentsMargins({});
    setWorld(std::move(world));
    addRow();
}

void SpreadTable::setWorld(SnapshotPtr world)
{
    m_world = std::move(world);
    m_fields.clear();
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
    for (const Row& row : m_rows)
        listFields(*row.field);
}

void SpreadTable::setScattered(TypeId type, bool isScattered)
{
    const double reach = shortName(m_world->schema()[type].name) == "Position" ? 200 : 50;
    for (int item = 1; item <= std::ssize(m_fields); ++item) {
        const FieldRef& field = m_fields[static_cast<std::size_t>(item - 1)];
        if (field.type != type)
            continue;
        for (const Row& row : m_rows) {
            if (row.field->currentIndex() == item)
                row.field->setCurrentIndex(0);
        }
        const Type& held = *typeAt(*m_world->schema()[type].type, field.path);
        if (!isScattered || held.isInteger() || field.path.size() != 1 ||
            !QStringList{"x", "y", "z"}.contains(toQt(field.path.front())))
            continue;
        const Row row = *std::ranges::find(m_rows, 0, [](const Row& one) { return one.field->currentIndex(); });
        row.from->setText(QString::number(-reach));
        row.to->setText(QString::number(reach));
        row.random->setChecked(true);
        row.field->setCurrentIndex(item);
    }
}

void SpreadTable::listFields(QComboBox& box) const
{
    const QSignalBlocker blocker(box);
    const QString chosen = box.currentText();
    box.clear();
    box.addItem(tr("Spread a field…"));
    for (const FieldRef& field : m_fields)
        box.addItem(toQt(printable(field.text(m_world->schema()))));
    box.setCurrentText(chosen);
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
    listFields(*row.field);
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
