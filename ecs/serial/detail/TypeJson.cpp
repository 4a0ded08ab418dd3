#include "ecs/serial/detail/TypeJson.h"

#include "ecs/detail/Text.h"

namespace orrery::detail {
namespace {

Kind kindNamed(const std::string& name)
{
    if (const std::optional<Kind> kind = parseKind(name))
        return *kind;
    std::vector<std::string> names;
    for (int kind = 0; kind <= static_cast<int>(Kind::List); ++kind)
        names.emplace_back(kindName(static_cast<Kind>(kind)));
    throw Error("unknown type " + inQuotes(name) + "; the types are " + joined(names, ", "));
}

Kind takeKind(Record& record, std::string_view key, Kind fallback)
{
    const std::optional<std::string> name = record.take<std::string>(key);
    return name ? underPath(key, [&] { return kindNamed(*name); }) : fallback;
}

class TypeReader {
public:
    TypeReader(Reading& reading, std::string owner) : m_reading(reading), m_owner(std::move(owner)) {}

    /// Takes the keys that describe a type, and adds what was not understood inside them to `extra`.
    TypePtr read(Record& record, Value& extra)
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

    void keepRest(const Record& record, Value& extra)
    {
        mergeExtra(extra, m_reading.keep(record.rest(), "the declaration of " + m_owner,
                                         {"name", "type", "fields", "storage", "default", "values", "count", "base"}));
    }

private:
    Field readField(Value declaration)
    {
        if (declaration.as<Value::Object>() && !declaration.find("type") && !declaration.find("fields"))
            Record::throwMissing("type");
        Record record(std::move(declaration));
        Field field{record.require<std::string>("name"), {}};
        field.type = read(record, field.extra);
        ConvertHooks hooks;
        // A default is kept as a tree of Values, and may itself be made of defaults.
        hooks.allocating = [this](std::size_t bytes) { m_reading.spend(bytes * sizeof(Value)); };
        hooks.rounded = [&](const FieldPath&, const Value& given, const Value& stored) {
            m_reading.warn("the default of " + field.name + " in " + m_owner + " cannot hold " + numberText(given) +
                           " exactly, and holds " + numberText(stored));
        };
        if (const std::optional<Value> initial = record.take("default")) {
            hooks.allocating(field.type->size);
            field.initial = underPath("default", [&] { return makeBox(field.type, *initial, hooks).ref().read(); });
        }
        keepRest(record, field.extra);
        return field;
    }

    TypePtr readElement(Record& record, Value& extra)
    {
        std::optional<Value> element = record.take("of");
        if (!element)
            Record::throwMissing("of");
        return underPath("of", [&] {
            Record inner(element->as<std::string>() ? Value::Object{{"type", *element}} : *element);
            Value innerExtra;
            TypePtr type = read(inner, innerExtra);
            keepRest(inner, innerExtra);
            if (!innerExtra.isNull())
                extra["of"] = std::move(innerExtra);
            return type;
        });
    }

    /// A list of names counts up from 0, or by bits for flags; an object gives each its number.
    static std::vector<Constant> readConstants(Record& record, Kind kind)
    {
        std::optional<Value> values = record.take("values");
        if (!values)
            Record::throwMissing("values");
        Record holder(Value::Object{{"values", *values}});
        std::vector<Constant> constants;
        if (values->as<Value::Object>()) {
            holder.eachMember("values", [&](const std::string& name, const Value& number) {
                constants.push_back({name, Record::convert<std::int64_t>(number)});
            });
            return constants;
        }
        holder.eachElement("values", [&](const Value& name) {
            if (kind == Kind::Flags && constants.size() >= 64)
                throw Error("flags have at most 64 bits");
            const std::uint64_t number = kind == Kind::Enum ? constants.size() : std::uint64_t{1} << constants.size();
            constants.push_back({Record::convert<std::string>(name), static_cast<std::int64_t>(number)});
        });
        return constants;
    }

    Reading& m_reading;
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
    mergeExtra(declaration, field.extra);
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

StorageKind storageNamed(const std::string& name, const std::string& owner, Reading& reading)
{
    for (const StorageKind* kind : {&vectorStorage(), &mapStorage(), &markerStorage()}) {
        if (kind->name == name)
            return *kind;
    }
    reading.warn(owner + " asks for the storage " + inQuotes(name) +
                 ", which is not vector, map or marker; vector storage stands in unless a plugin provides it");
    return {name, vectorStorage().create};
}

struct Declaration {
    TypeInfo info;
    std::optional<std::string> base;
};

Declaration readDeclaration(Value declaration, Role role, Reading& reading)
{
    Record record(std::move(declaration));
    std::optional<std::string> base = record.take<std::string>("base");
    TypeInfo info{.name = record.require<std::string>("name"), .type = {}, .role = role};
    TypeReader reader(reading, info.name);
    info.type = reader.read(record, info.extra);
    if (const std::optional<std::string> storage = record.take<std::string>("storage"))
        info.storage = storageNamed(*storage, info.name, reading);
    if (record.take<bool>("inferred").value_or(false))
        info.origin = Origin::Inferred;
    reader.keepRest(record, info.extra);
    return {std::move(info), std::move(base)};
}

/// The declared type, with the fields of its bases that it does not list itself in front.
TypePtr withInheritedFields(const Declaration& own, const std::vector<Declaration>& all, const Schema& schema)
{
    TypePtr type = own.info.type;
    const Declaration* below = &own;
    for (std::size_t depth = 0; below && below->base && type->kind == Kind::Struct; ++depth) {
        if (depth > all.size())
            throw Error("a type cannot be its own ancestor");
        const auto declared =
            std::ranges::find(all, *below->base, [](const Declaration& one) { return one.info.name; });
        const std::optional<TypeId> builtIn = schema.find(*below->base, own.info.role);
        if (declared == all.end() && !builtIn)
            break;
        below = declared == all.end() ? nullptr : &*declared;
        const Type& base = below ? *below->info.type : *schema[builtIn.value_or(TypeId())].type;
        if (std::ranges::all_of(base.fields,
                                [&type](const Field& field) { return type->field(field.name) != nullptr; }))
            continue;
        // Those that it repeats, to change their defaults, keep the base's order.
        std::vector<Field> fields;
        fields.reserve(base.fields.size() + type->fields.size());
        for (const Field& field : base.fields)
            fields.push_back(type->field(field.name) ? *type->field(field.name) : field);
        std::ranges::copy_if(type->fields, std::back_inserter(fields),
                             [&base](const Field& field) { return !base.field(field.name); });
        type = structType(std::move(fields));
    }
    return type;
}

} // namespace

void readTypeDeclarations(Record& file, std::string_view key, Role role, Reading& reading)
{
    Registry& registry = reading.registry();
    std::vector<Declaration> all;
    std::vector<std::size_t> positions; // One that cannot be read may be left out.
    std::size_t position = 0;
    file.eachElement(key, [&](Value declaration) {
        ++position;
        all.push_back(readDeclaration(std::move(declaration), role, reading));
        positions.push_back(position - 1);
    });
    const auto forEach = [&](const std::function<void(std::size_t)>& work) {
        for (std::size_t i = 0; i < all.size(); ++i)
            underPath(key, [&] { underPath(std::to_string(positions[i]), [&] { work(i); }); });
    };
    std::vector<TypeId> types;
    forEach([&](std::size_t i) {
        TypeInfo info = all[i].info;
        info.type = underPath("base", [&] { return withInheritedFields(all[i], all, registry.schema()); });
        types.push_back(reading.declare(std::move(info)));
    });
    forEach([&](std::size_t i) {
        if (const std::optional<std::string>& name = all[i].base) {
            underPath("base", [&] {
                const std::optional<TypeId> exact = registry.schema().find(*name, role);
                if (!exact) {
                    std::vector<std::string> names;
                    for (const TypeId type : registry.schema().withRole(role))
                        names.push_back(registry.schema()[type].name);
                    throw Error("no " + roleName(role) + " is declared as " + inQuotes(*name) +
                                suggestion(*name, names));
                }
                registry.setBase(types[i], *exact);
            });
        }
    });
}

TypeInfo readTypeDeclaration(Value declaration, Role role, Reading& reading)
{
    return readDeclaration(std::move(declaration), role, reading).info;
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
    mergeExtra(declaration, info.extra);
    return declaration;
}

void mergeExtra(Value& value, const Value& extra)
{
    const auto* members = extra.as<Value::Object>();
    if (!members)
        return;
    for (const auto& [key, member] : *members) {
        if (auto* list = value.as<Value::List>()) {
            if (const auto position = parseExactly<std::size_t>(key); position && *position < list->size())
                mergeExtra((*list)[*position], member);
        } else if (value.find(key)) {
            mergeExtra(value[key], member);
        } else if (value.isNull() || value.as<Value::Object>()) {
            value[key] = member;
        }
    }
}

} // namespace orrery::detail
