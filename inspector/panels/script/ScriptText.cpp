#include "inspector/panels/script/ScriptText.h"

#include "ecs/history/Blame.h"
#include "ecs/history/Diff.h"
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

/// The step that runs a row's last line also leaves that row, and with it the sight of what the line did.
void addChangesOfRowBefore(std::vector<OutlineRow>& rows, const Snapshot& before, const Snapshot& world, Entity entity)
{
    constexpr std::size_t mostChanges = 8;
    const std::size_t mostRows = rows.size() + mostChanges;
    for (const TypeId type : world.schema().withRole(Role::Component)) {
        if (!world.hasType(entity, type))
            continue;
        for (const FieldPath& path : leafPaths(*world.schema()[type].type)) {
            const Subject field{entity, {type, path}};
            const Ref old = field.in(before);
            const Ref now = field.in(world);
            if (!old || !now || !valuesDiffer(old, now))
                continue;
            if (rows.size() == mostRows) {
                rows.push_back({{"…"}, OutlineRow::Tone::Muted, entity});
                return;
            }
            const QString text =
                OutlineModel::tr("%1 of %2 went from %3 to %4")
                    .arg(toQt(printable(field.field.text(world.schema()))), referenceText(world, entity),
                         valueSummary(before, old), valueSummary(world, now));
            rows.push_back({{text}, OutlineRow::Tone::Plain, entity});
        }
    }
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

OutlineRow pauseOutline(const Moment& moment, const Moment& before)
{
    const SnapshotPtr& world = moment.world;
    const ScriptPause& pause = *moment.pause;
    const ScriptPlace& place = pause.place;
    QString title =
        OutlineModel::tr("Line %1, batch %2 of %3").arg(place.line).arg(place.batch + 1).arg(place.batchCount);
    if (!place.entity.isNull())
        title += ", " + referenceText(*world, place.entity);
    std::vector<OutlineRow> rows{{{title}, OutlineRow::Tone::Heading, place.entity}};
    for (const auto& [name, value] : pause.locals)
        rows.push_back(variableRow(world, name, value));
    if (before.pause && before.recorded() == moment.recorded() && before.pause->place.system == place.system &&
        before.pause->place.entity != place.entity && world->isAlive(before.pause->place.entity))
        addChangesOfRowBefore(rows, *before.world, *world, before.pause->place.entity);
    return OutlineRow().withChildren(std::move(rows));
}

} // namespace orrery
