#include "plugins/flecs/Row.h"

#include "ecs/serial/Record.h"

namespace flecs {

using namespace orrery;

namespace {

Row::Item itemFor(const std::string& key, std::optional<Value> value, const EntityPaths& paths)
{
    if (auto halves = paths.splitPair(key))
        return {key, std::move(halves->first), std::move(halves->second), std::move(value)};
    // These are flags on a component rather than tags, and read well as relationships to it.
    for (const std::string_view flag : {"auto_override|", "toggle|"}) {
        if (key.starts_with(flag))
            return {key, key.substr(0, flag.size() - 1), key.substr(flag.size()), std::move(value)};
    }
    if (key.empty())
        throw Error("a component needs a name");
    return {key, key, std::nullopt, std::move(value)};
}

} // namespace

Row Row::read(Value entry, const EntityPaths& paths)
{
    if (entry.find("ids") && !entry.find("name"))
        throw Error("this is a Flecs 3 dump, with one item for each table; only Flecs 4 dumps can be read");
    Record record(std::move(entry));
    Row row;
    row.name = record.require<std::string>("name");
    row.id = record.take<std::uint64_t>("id");
    row.parent = record.take<std::string>("parent").value_or("");
    row.path = EntityPaths::pathOf(row.parent, row.name);
    record.eachElement("tags", [&](const Value& tag) {
        row.items.push_back(itemFor(Record::convert<std::string>(tag), std::nullopt, paths));
    });
    record.eachMember("pairs", [&](const std::string& relationship, const Value& targets) {
        for (std::string& target :
             Record::convert<std::vector<std::string>>(targets.as<Value::List>() ? targets : Value::List(1, targets)))
            row.items.push_back({relationship, relationship, std::move(target), std::nullopt});
    });
    record.eachMember("components", [&](const std::string& key, Value value) {
        row.items.push_back(itemFor(key, std::move(value), paths));
    });
    row.rest = record.rest();
    return row;
}

} // namespace flecs
