#include "ecs/world/Provenance.h"

#include "ecs/reflect/Convert.h"
#include "ecs/reflect/ObjectReader.h"

#include <ranges>

namespace orrery {

namespace {

// Each lists the parts once, for writing and for reading.

void eachPart(std::derived_from<EngineRules::Skip> auto& skip, const auto& visit)
{
    visit("type", skip.type);
    visit("reason", skip.reason);
    visit("needsOwnTerm", skip.needsOwnTerm);
}

void eachPart(std::derived_from<EngineRules> auto& rules, const auto& visit)
{
    visit("skips", rules.skips);
    visit("builtIn", rules.builtIn);
    visit("transitive", rules.transitive);
    visit("reflexive", rules.reflexive);
    visit("singletons", rules.singletons);
    visit("namePairs", rules.namePairs);
    visit("subtypes", rules.subtypes);
    visit("typesAreEntities", rules.typesAreEntities);
    visit("listsAllChildren", rules.listsAllChildren);
    visit("namesMatchCase", rules.namesMatchCase);
    visit("hasNoMainQuery", rules.hasNoMainQuery);
}

void eachPart(std::derived_from<Provenance> auto& facts, const auto& visit)
{
    visit("format", facts.format);
    visit("dialect", facts.dialect);
    visit("extract", facts.extract);
    visit("idPacking", facts.idPacking);
    visit("countsFromZero", facts.countsFromZero);
    visit("parentIsOptional", facts.parentIsOptional);
    visit("outside", facts.outside);
    visit("destroyedIds", facts.destroyedIds);
    visit("namesInFile", facts.namesInFile);
    visit("queries", facts.queries);
    visit("hints", facts.hints);
}

template <class T>
Value written(const T& part)
{
    Value value;
    if constexpr (std::same_as<T, IdPacking>) {
        value = part == IdPacking::Plain ? "plain" : "inverted index";
    } else if constexpr (std::same_as<T, std::string> || std::same_as<T, bool>) {
        value = part;
    } else if constexpr (requires { typename T::mapped_type; }) {
        value = Value::Object();
        for (const auto& [key, member] : part)
            value.as<Value::Object>()->emplace_back(key, written(member));
    } else if constexpr (std::ranges::range<T>) {
        value = Value::List();
        for (const auto& element : part)
            value.as<Value::List>()->push_back(written(element));
    } else {
        eachPart(part, [&value]<class Member>(const char* key, const Member& member) {
            if (member != Member())
                value[key] = written(member);
        });
    }
    return value;
}

template <class T>
T readPart(const Value& value)
{
    T part{};
    if constexpr (std::same_as<T, IdPacking>) {
        part = value == Value("plain") ? IdPacking::Plain : IdPacking::InvertedIndex;
    } else if constexpr (std::same_as<T, std::string>) {
        part = value.isNumber() ? numberText(value) : ObjectReader::convert<std::string>(value);
    } else if constexpr (std::same_as<T, bool>) {
        part = ObjectReader::convert<bool>(value);
    } else if constexpr (requires { typename T::mapped_type; }) {
        for (const auto& [key, member] :
             value.as<Value::Object>() ? *value.as<Value::Object>() : throw Error("expected an object"))
            part[key] = readPart<typename T::mapped_type>(member);
    } else if constexpr (std::ranges::range<T>) {
        for (const Value& element : value.as<Value::List>() ? *value.as<Value::List>() : throw Error("expected a list"))
            part.insert(part.end(), readPart<typename T::value_type>(element));
    } else {
        ObjectReader object(value);
        eachPart(part, [&object]<class Member>(const char* key, Member& member) {
            if (const std::optional<Value> given = object.take(key))
                member = underPath(key, [&] { return readPart<Member>(*given); });
        });
        if constexpr (std::same_as<T, Provenance>)
            part.pluginData = object.rest();
    }
    return part;
}

} // namespace

Value withProvenance(Value object, const Provenance& provenance)
{
    Value facts = written(provenance);
    mergeMissing(facts, provenance.pluginData);
    if (!facts.isNull())
        object[provenanceKey] = std::move(facts);
    return object;
}

Provenance takeProvenance(Value& object)
{
    const Value facts = object.take(provenanceKey).value_or(Value());
    if (object == Value(Value::Object()))
        object = {};
    return facts.isNull() ? Provenance() : underPath(provenanceKey, [&] { return readPart<Provenance>(facts); });
}

} // namespace orrery
