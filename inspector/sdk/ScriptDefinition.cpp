#include "inspector/sdk/ScriptDefinition.h"

#include "ecs/reflect/ObjectReader.h"

namespace orrery {

ScriptDefinition ScriptDefinition::of(const Value& entry, const std::string& language)
{
    using Names = std::vector<std::string>;
    ObjectReader record(entry);
    ScriptDefinition script;
    script.query = record.take<std::string>("query");
    script.reads = record.take<Names>("reads").value_or(Names());
    script.writes = record.take<Names>("writes").value_or(Names());
    script.body = record.take<std::string>(language).value_or("");
    record.eachMember("handlers", [&script](const std::string& name, const Value& code) {
        if (name.empty())
            throw Error("a handler needs a name");
        script.handlers[name] = ObjectReader::convert<std::string>(code);
    });
    record.take("phase");
    script.extra = record.rest();
    return script;
}

Value ScriptDefinition::entry(const std::string& language) const
{
    Value made;
    if (query)
        made["query"] = *query;
    if (!reads.empty())
        made["reads"] = Value::List(reads.begin(), reads.end());
    if (!writes.empty())
        made["writes"] = Value::List(writes.begin(), writes.end());
    made[language] = body;
    if (!handlers.empty())
        made["handlers"] = Value::Object(handlers.begin(), handlers.end());
    if (const auto* unknown = extra.as<Value::Object>())
        std::ranges::copy(*unknown, std::back_inserter(*made.as<Value::Object>()));
    return made;
}

} // namespace orrery
