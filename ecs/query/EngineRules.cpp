#include "ecs/query/EngineRules.h"

#include "ecs/entity/Imported.h"

#include <algorithm>

namespace orrery {
namespace {

constexpr std::array<std::pair<std::string_view, EngineRules::Names EngineRules::*>, 5> nameLists = {
    {{"builtIn", &EngineRules::builtIn},
     {"transitive", &EngineRules::transitive},
     {"reflexive", &EngineRules::reflexive},
     {"singletons", &EngineRules::singletons},
     {"namePairs", &EngineRules::namePairs}}};

constexpr std::array<std::pair<std::string_view, bool EngineRules::*>, 3> ruleFlags = {
    {{"typesAreEntities", &EngineRules::typesAreEntities},
     {"listsAllChildren", &EngineRules::listsAllChildren},
     {"namesMatchCase", &EngineRules::namesMatchCase}}};

template <class T>
T memberAs(const Value& object, std::string_view key)
{
    const Value* member = object.find(key);
    return member && member->as<T>() ? *member->as<T>() : T();
}

EngineRules::Names namesIn(const Value& list)
{
    EngineRules::Names names;
    for (const Value& name : list.as<Value::List>() ? std::span(*list.as<Value::List>()) : std::span<const Value>()) {
        if (const auto* text = name.as<std::string>())
            names.insert(*text);
    }
    return names;
}

} // namespace

EngineRules EngineRules::of(const WorldView& world)
{
    EngineRules rules;
    if (!world.info().extra.find("imported"))
        return rules;
    const Value declared = importedFact(world, "queries");
    for (const Value& skip : memberAs<Value::List>(declared, "skips")) {
        rules.skips.push_back({memberAs<std::string>(skip, "type"), memberAs<std::string>(skip, "reason"),
                               memberAs<bool>(skip, "needsOwnTerm")});
    }
    for (const auto& [key, names] : nameLists)
        rules.*names = namesIn(memberAs<Value::List>(declared, key));
    for (const auto& [base, names] : memberAs<Value::Object>(declared, "subtypes"))
        rules.subtypes[base] = namesIn(names);
    for (const auto& [key, flag] : ruleFlags)
        rules.*flag = memberAs<bool>(declared, key);

    for (const TypeId type : world.schema().withRole(Role::Component)) {
        const TypeInfo& info = world.schema()[type];
        const Meaning meaning = meaningOf(info);
        if (meaning == Meaning::Inactive && std::ranges::count(rules.skips, info.name, &Skip::type) == 0) {
            rules.skips.push_back({info.name});
        } else if (meaning == Meaning::SwitchedOff) {
            rules.switches = type;
        } else if (meaning == Meaning::Prefab) {
            rules.transitive.emplace(relationshipIn(info.name));
            rules.reflexive.emplace(relationshipIn(info.name));
        }
    }
    return rules;
}

void EngineRules::declareIn(WorldInfo& info) const
{
    Value declared = Value::Object();
    Value::List skipList;
    for (const Skip& skip : skips)
        skipList.emplace_back(
            Value::Object{{"type", skip.type}, {"reason", skip.reason}, {"needsOwnTerm", skip.needsOwnTerm}});
    declared["skips"] = std::move(skipList);
    for (const auto& [key, names] : nameLists) {
        if (!(this->*names).empty())
            declared[key] = Value::List((this->*names).begin(), (this->*names).end());
    }
    for (const auto& [base, names] : subtypes)
        declared["subtypes"][base] = Value::List(names.begin(), names.end());
    for (const auto& [key, flag] : ruleFlags)
        declared[key] = this->*flag;
    info.extra["imported"]["queries"] = std::move(declared);
}

} // namespace orrery
