#include "ecs/world/detail/TypeDeclarations.h"

#include "ecs/base/Text.h"
#include "ecs/reflect/Convert.h"
#include "ecs/reflect/ObjectReader.h"
#include "ecs/world/Provenance.h"

#include <algorithm>

namespace orrery::detail {
namespace {

constexpr std::array<std::string_view, 8> meaningNames = {"",       "name",      "parent",   "children",
                                                          "prefab", "inherited", "inactive", "switchedOff"};

Kind kindNamed(const std::string& name)
{
    if (const std::optional<Kind> kind = parseKind(name))
        return *kind;
    std::vector<std::string> names;
    for (int kind = 0; kind <= static_cast<int>(Kind::List); ++kind)
        names.emplace_back(kindName(static_cast<Kind>(kind)));
    throw Error("unknown type " + inQuotes(name) + "; the types are " + joined(names, ", "));
}

Kind takeKind(ObjectReader& record, std::string_view key, Kind fallback)
{
    const std::optional<std::string> name = record.take<std::string>(key);
    return name ? underPath(key, [&] { return kindNamed(*name); }) : fallback;
}

void readProvenance(ObjectReader& record, const std::function<void(ObjectReader&)>& read)
{
    if (const std::optional<Value> given = record.take(provenanceKey)) {
        underPath(provenanceKey, [&] {
            ObjectReader facts(*given);
            read(facts);
        });
    }
}

class TypeReader {
public:
    TypeReader(const DeclarationHooks& hooks, std::string owner) : m_hooks(hooks), m_owner(std::move(owner)) {}

    /// Takes the keys that describe a type, and adds what was not understood inside them to `extra`.
    TypePtr read(ObjectReader& record, Value& extra)
    {
        switch (const Kind kind = takeKind(record, "type", Kind::Struct)) {
        case Kind::Struct: {
            std::vector<Field> fields;
            record.eachElement("fields", [&](Value field) { fields.push_back(readField(std::move(field))); });
            return structType(std::move(fields));
        }
        case Kind::Array: {
            const auto count = record.require<std::uint64_t>("count");
            return arrayType(readElement(record, extra), count);
        }
        case Kind::List:
            return listType(readElement(record, extra));
        case Kind::Enum:
        case Kind::Flags: {
            const Kind integer = takeKind(record, "of", usualInteger(kind));
            return (kind == Kind::Enum ? enumType : flagsType)(readConstants(record, kind), integer);
        }
        default:
            return primitiveType(kind);
        }
    }

    void keepRest(const ObjectReader& record, Value& extra)
    {
        if (m_hooks.unknown)
            m_hooks.unknown(record.rest(), "the declaration of " + m_owner,
                            {"name", "type", "fields", "storage", "default", "values", "count", "base"});
        mergeMissing(extra, record.rest());
    }

private:
    Field readField(Value declaration)
    {
        if (declaration.as<Value::Object>() && !declaration.find("type") && !declaration.find("fields"))
            ObjectReader::throwMissing("type");
        ObjectReader record(std::move(declaration));
        Field field{record.require<std::string>("name"), {}};
        field.type = read(record, field.extra);
        ConvertHooks hooks;
        // A default is kept as a tree of Values, and may itself be made of defaults.
        hooks.allocating = [this](std::size_t bytes) { m_hooks.spend(bytes * sizeof(Value)); };
        hooks.rounded = [&](const FieldPath&, const Value& given, const Value& stored) {
            m_hooks.warn("the default of " + field.name + " in " + m_owner + " cannot hold " + numberText(given) +
                         " exactly, and holds " + numberText(stored));
        };
        if (const std::optional<Value> initial = record.take("default")) {
            hooks.allocating(field.type->size);
            field.initial = underPath("default", [&] { return makeBox(field.type, *initial, hooks).ref().read(); });
        }
        readProvenance(record, [&known = field.provenance](ObjectReader& facts) {
            known.writtenName = facts.take<std::string>("written").value_or("");
            known.variants = facts.take<std::vector<std::string>>("variants").value_or(known.variants);
            known.bracketed = facts.take<std::vector<std::string>>("bracketed").value_or(known.bracketed);
            facts.eachMember("kinds", [&known](const std::string& variant, const Value& kind) {
                known.kinds.emplace_back(variant, kindNamed(ObjectReader::convert<std::string>(kind)));
            });
        });
        keepRest(record, field.extra);
        return field;
    }

    TypePtr readElement(ObjectReader& record, Value& extra)
    {
        std::optional<Value> element = record.take("of");
        if (!element)
            ObjectReader::throwMissing("of");
        return underPath("of", [&] {
            ObjectReader inner(element->as<std::string>() ? Value::Object{{"type", *element}} : *element);
            Value innerExtra;
            TypePtr type = read(inner, innerExtra);
            keepRest(inner, innerExtra);
            if (!innerExtra.isNull())
                extra["of"] = std::move(innerExtra);
            return type;
        });
    }

    /// A list of names counts up from 0, or by bits for flags; an object gives each its number.
    static std::vector<Constant> readConstants(ObjectReader& record, Kind kind)
    {
        std::optional<Value> values = record.take("values");
        if (!values)
            ObjectReader::throwMissing("values");
        ObjectReader holder(Value::Object{{"values", *values}});
        std::vector<Constant> constants;
        if (values->as<Value::Object>()) {
            holder.eachMember("values", [&](const std::string& name, const Value& number) {
                constants.push_back({name, ObjectReader::convert<std::int64_t>(number)});
            });
            return constants;
        }
        holder.eachElement("values", [&](const Value& name) {
            if (kind == Kind::Flags && constants.size() >= 64)
                throw Error("flags have at most 64 bits");
            const std::uint64_t number = kind == Kind::Enum ? constants.size() : std::uint64_t{1} << constants.size();
            constants.push_back({ObjectReader::convert<std::string>(name), static_cast<std::int64_t>(number)});
        });
        return constants;
    }

    const DeclarationHooks& m_hooks;
    std::string m_owner;
};

void describeType(Value& declaration, const Type& type);

Value describeField(const Field& field)
{
    Value declaration;
    declaration["name"] = field.name;
    describeType(declaration, *field.type);
    if (!field.initial.isNull() && field.initial != defaultValue(*field.type))
        declaration["default"] = field.initial;
    const FieldProvenance& known = field.provenance;
    if (!known.variants.empty())
        declaration[provenanceKey]["variants"] = Value::List(known.variants.begin(), known.variants.end());
    if (!known.bracketed.empty())
        declaration[provenanceKey]["bracketed"] = Value::List(known.bracketed.begin(), known.bracketed.end());
    if (!known.writtenName.empty() && known.writtenName != field.name)
        declaration[provenanceKey]["written"] = known.writtenName;
    for (const auto& [variant, kind] : known.kinds)
        declaration[provenanceKey]["kinds"][variant] = std::string(kindName(kind));
    mergeMissing(declaration, field.extra);
    return declaration;
}

void describeType(Value& declaration, const Type& type)
{
    declaration["type"] = std::string(kindName(type.kind));
    if (!type.fields.empty()) {
        Value::List fields;
        for (const Field& field : type.fields)
            fields.push_back(describeField(field));
        declaration["fields"] = std::move(fields);
    }
    if (type.kind == Kind::Array)
        declaration["count"] = type.count;
    if (type.isSequence())
        describeType(declaration["of"], *type.element);
    if (type.hasConstants()) {
        if (type.element->kind != usualInteger(type.kind))
            declaration["of"] = std::string(kindName(type.element->kind));
        Value::Object values;
        for (const Constant& constant : type.constants)
            values.emplace_back(constant.name, constant.value);
        declaration["values"] = std::move(values);
    }
}

StorageKind storageNamed(const std::string& name, const std::string& owner, const DeclarationHooks& hooks)
{
    for (const StorageKind* kind : {&vectorStorage(), &mapStorage(), &markerStorage()}) {
        if (kind->name == name)
            return *kind;
    }
    hooks.warn(owner + " asks for the storage " + inQuotes(name) +
               ", which is not vector, map or marker; vector storage stands in unless a plugin provides it");
    return {name, vectorStorage().create};
}

} // namespace

Declaration readTypeDeclaration(Value declaration, Role role, const DeclarationHooks& hooks)
{
    ObjectReader record(std::move(declaration));
    std::optional<std::string> base = record.take<std::string>("base");
    TypeInfo info{.name = record.require<std::string>("name"), .type = {}, .role = role};
    TypeReader reader(hooks, info.name);
    info.type = reader.read(record, info.extra);
    if (const std::optional<std::string> storage = record.take<std::string>("storage"))
        info.storage = storageNamed(*storage, info.name, hooks);
    if (record.take<bool>("inferred").value_or(false))
        info.origin = Origin::Inferred;
    readProvenance(record, [&info](ObjectReader& facts) {
        const auto position =
            std::ranges::find(meaningNames, facts.take<std::string>("meaning").value_or("")) - meaningNames.begin();
        info.meaning = static_cast<Meaning>(position == std::ssize(meaningNames) ? 0 : position);
        info.isCorrected = facts.take<bool>("corrected").value_or(false);
        info.isEngines = facts.take<bool>("builtIn").value_or(false);
    });
    reader.keepRest(record, info.extra);
    return {std::move(info), std::move(base)};
}

Value writeTypeDeclaration(const Schema& schema, TypeId type)
{
    const TypeInfo& info = schema[type];
    Value declaration;
    declaration["name"] = info.name;
    if (info.base)
        declaration["base"] = schema[*info.base].name;
    const std::string storage = info.storage.value_or(vectorStorage()).name;
    if (info.role == Role::Component && storage != (info.type->size == 0 ? markerStorage() : vectorStorage()).name &&
        info.type->kind != Kind::Opaque)
        declaration["storage"] = storage;
    if (info.origin == Origin::Inferred)
        declaration["inferred"] = true;
    describeType(declaration, *info.type);
    if (info.type->kind == Kind::Struct)
        declaration.take("type");
    if (info.meaning != Meaning::None)
        declaration[provenanceKey]["meaning"] = std::string(meaningNames[static_cast<std::size_t>(info.meaning)]);
    if (info.isCorrected)
        declaration[provenanceKey]["corrected"] = true;
    if (info.isEngines)
        declaration[provenanceKey]["builtIn"] = true;
    mergeMissing(declaration, info.extra);
    return declaration;
}

} // namespace orrery::detail
