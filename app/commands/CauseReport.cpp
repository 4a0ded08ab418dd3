#include "app/commands/CauseReport.h"

#include "app/commands/HistoryJson.h"
#include "app/commands/Output.h"
#include "ecs/world/EntityNames.h"
#include "inspector/analysis/causes/CauseTree.h"

#include <sstream>

namespace orrery::cli {
namespace {

Value causeJson(const Timeline& timeline, const CausedValue& cause)
{
    static const std::array clues{"read",           "condition",           "same-value",
                                  "same-as-change", "changed-just-before", "readable"};
    const Revision& change = cause.change;
    const auto& [entity, field] = cause.subject;
    const MomentPtr world = momentThatNames(timeline, timeline.back(), cause);
    Value entry = whenAndWho(change.frame, change.sinceFrame, change.author);
    entry["entity"] = entity.isNull() ? Value() : Value(idText(*world, entity));
    entry["field"] = field.text(world->schema());
    entry["value"] = change.after.value_or(Value());
    entry["exact"] = cause.isExact && !entry.find("exact");
    entry["depth"] = cause.depth;
    if (world->schema()[field.type].role == Role::Event)
        entry["event"] = true;
    if (cause.line != 0)
        entry["line"] = cause.line;
    Value::List inputs;
    for (const CausedValue::Input& input : cause.inputs) {
        Value& link = inputs.emplace_back(
            Value::Object{{"cause", input.value - 1}, {"clue", clues.at(static_cast<std::size_t>(input.clue))}});
        if (input.line != 0)
            link["line"] = input.line;
    }
    entry["inputs"] = cause.basis == CausedValue::Basis::NotFollowed ? Value() : Value(std::move(inputs));
    if (cause.leftOut != 0)
        entry["leftOut"] = cause.leftOut;
    return entry;
}

void addCauseRows(Table& table, const CauseLine& line, const QString& indent)
{
    std::vector<std::string>& row = table.emplace_back();
    for (const QString& cell : {indent + line.field, line.value, line.link, line.frame, line.author, line.source})
        row.push_back(cell.toStdString());
    // A terminal cannot fold away the less likely ones.
    constexpr std::size_t mostInferred = 5;
    const bool isCut = line.cause.basis == CausedValue::Basis::Inferred && line.cause.depth != 0;
    const std::size_t shown = isCut ? std::min(line.inputs.size(), mostInferred) : line.inputs.size();
    for (const CauseLine& input : std::span(line.inputs).first(shown))
        addCauseRows(table, input, indent + "  ");
    if (shown != line.inputs.size())
        table.push_back({indent.toStdString() + "  (" + std::to_string(line.inputs.size() - shown) + " less likely)"});
}

} // namespace

CauseReport reportCauses(const Catalog& catalog, const Timeline& timeline, const Subject& subject, bool asJson)
{
    const std::size_t last = timeline.size() - 1;
    const std::vector<CausedValue> causes =
        findCauses(catalog, timeline, last, subject, asJson ? CauseSearch() : CauseSearch{200, false});
    if (!asJson) {
        Table table{{"Causes", "Value", "Link", "Frame", "Set by", "Where"}};
        addCauseRows(table, causeTree(timeline, last, causes), "");
        std::ostringstream text;
        printTable(text, table);
        return {{}, text.str()};
    }
    Value::List entries;
    for (const CausedValue& cause : std::span(causes).subspan(1))
        entries.push_back(causeJson(timeline, cause));
    return {{{"write", causeJson(timeline, causes.front())}, {"causes", std::move(entries)}}, {}};
}

} // namespace orrery::cli
