#include "inspector/panels/script/ScriptText.h"

#include "inspector/sdk/ValueText.h"

namespace orrery {
namespace {

OutlineRow variableRow(const SnapshotPtr& world, const std::string& name, const Value& value)
{
    OutlineRow row{{toQt(name), value.isNull() ? "nil" : toQt(valueJson(*world, value))}};
    if (const auto* entity = value.as<Entity>())
        row.cells.back() = referenceText(*world, row.entity = *entity);
    if (const auto* fields = value.as<Value::Object>())
        row.withChildrenOf(*fields,
                           [world](const auto& field) { return variableRow(world, field.first, field.second); });
    return row;
}

} // namespace

std::vector<std::string> splitTypeNames(const QString& text)
{
    std::vector<std::string> names;
    QString name;
    int depth = 0;
    const auto finishName = [&] {
        if (const QString whole = std::exchange(name, {}).trimmed(); !whole.isEmpty())
            names.push_back(whole.toStdString());
    };
    for (const QChar letter : text) {
        depth += static_cast<int>(letter == '(' || letter == '<') - static_cast<int>(letter == ')' || letter == '>');
        if (letter == ',' && depth <= 0)
            finishName();
        else
            name += letter;
    }
    finishName();
    return names;
}

QStringList typeWords(const Schema& schema)
{
    QStringList words;
    for (const Role role : {Role::Component, Role::Resource, Role::Event}) {
        for (const TypeId type : schema.withRole(role)) {
            const QString name = toQt(shortName(schema[type].name));
            words << name;
            for (const FieldPath& path : leafPaths(*schema[type].type)) {
                words << name;
                for (const std::string& step : path)
                    words.back() += '.' + toQt(step);
            }
        }
    }
    return words;
}

OutlineRow pauseOutline(const SnapshotPtr& world, const ScriptPause& pause)
{
    const ScriptPlace& place = pause.place;
    QString title =
        OutlineModel::tr("Line %1, batch %2 of %3").arg(place.line).arg(place.batch + 1).arg(place.batchCount);
    if (!place.entity.isNull())
        title += ", " + referenceText(*world, place.entity);
    std::vector<OutlineRow> rows{{{title}, OutlineRow::Tone::Heading, place.entity}};
    for (const auto& [name, value] : pause.locals)
        rows.push_back(variableRow(world, name, value));
    return OutlineRow().withChildren(std::move(rows));
}

} // namespace orrery
