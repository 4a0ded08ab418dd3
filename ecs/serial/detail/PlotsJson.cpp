#include "ecs/serial/detail/PlotsJson.h"

#include "ecs/reflect/ObjectReader.h"

#include <algorithm>

namespace orrery::detail {
namespace {

constexpr std::string_view usualPlotsKey = "plots";
constexpr std::string_view sparePlotsKey = "savedPlots";

bool isPlotEntry(const Value& entry)
{
    const auto isText = [](const Value& value) { return value.as<std::string>() != nullptr; };
    const Value* name = entry.find("name");
    const Value* queries = entry.find("queries");
    return name && isText(*name) && queries && queries->as<Value::List>() &&
           std::ranges::all_of(*queries->as<Value::List>(), isText);
}

} // namespace

std::vector<SavedPlot> takePlots(Value& rest, Reading& reading)
{
    const auto entriesAt = [&rest](std::string_view key) {
        const Value* value = rest.find(key);
        const Value::List* list = value ? value->as<Value::List>() : nullptr;
        return list && std::ranges::all_of(*list, isPlotEntry) ? list : nullptr;
    };
    const std::string_view key = rest.find(usualPlotsKey) && !entriesAt(usualPlotsKey) ? sparePlotsKey : usualPlotsKey;
    const Value::List* entries = entriesAt(key);
    if (!entries)
        return {};
    std::vector<SavedPlot> plots;
    plots.reserve(entries->size());
    for (const Value& element : *entries) {
        ObjectReader entry(element);
        SavedPlot& plot = plots.emplace_back();
        plot.name = entry.require<std::string>("name");
        plot.queries = entry.require<std::vector<std::string>>("queries");
        plot.extra = reading.keep(entry.rest(), "the plot " + plot.name);
    }
    rest.take(key);
    if (rest == Value(Value::Object()))
        rest = Value();
    return plots;
}

std::string_view plotsKey(const WorldInfo& info)
{
    return info.extra.find(usualPlotsKey) ? sparePlotsKey : usualPlotsKey;
}

Value::List writePlots(const WorldInfo& info)
{
    Value::List entries;
    entries.reserve(info.plots.size());
    for (const SavedPlot& plot : info.plots) {
        Value& entry = entries.emplace_back(Value::Object{{"name", plot.name}});
        entry["queries"] = Value::List(plot.queries.begin(), plot.queries.end());
        mergeMissing(entry, plot.extra);
    }
    return entries;
}

} // namespace orrery::detail
