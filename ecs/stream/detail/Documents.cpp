#include "ecs/stream/detail/Documents.h"

#include "ecs/reflect/ObjectReader.h"

namespace orrery::detail {
namespace {

// `key(name, member)` writes or reads, so that one function lists a struct's keys for both.

void listKeys(auto& key, MaybeConst<SavedQuery> auto& query)
{
    key("name", query.name)("text", query.text)("extra", query.extra);
}

void listKeys(auto& key, MaybeConst<SavedPlot> auto& plot)
{
    key("name", plot.name)("queries", plot.queries)("extra", plot.extra);
}

void listKeys(auto& key, MaybeConst<EntityType> auto& type)
{
    key("name", type.name)("components", type.components);
}

void listKeys(auto& key, MaybeConst<DataClass> auto& recipe)
{
    key("name", recipe.name)("base", recipe.base)("components", recipe.components);
}

void listKeys(auto& key, MaybeConst<WorldInfo> auto& info)
{
    key("description", info.description)("plugins", info.plugins)("seed", info.seed);
    key("defaultComponents", info.defaultComponents)("queries", info.queries)("entityTypes", info.entityTypes);
    key("classes", info.classes)("contexts", info.contexts)("scene", info.scene);
    key("unresolved", info.unresolvedReferences)("extra", info.extra)("resourceExtra", info.resourceExtra);
    if (!std::is_const_v<std::remove_reference_t<decltype(info)>> || !info.plots.empty()) // None are not written.
        key("plots", info.plots);
}

void listKeys(auto& key, MaybeConst<Pace> auto& pace)
{
    key("rate", pace.rate)("interval", pace.interval);
}

void listKeys(auto& key, MaybeConst<PublishedQuery> auto& query)
{
    key("text", query.text)("needsCode", query.needsCode);
}

void listKeys(auto& key, MaybeConst<SystemInfo> auto& system)
{
    auto& settings = system.settings;
    key("name", system.name)("enabled", settings.enabled)("phase", settings.phase)("batchSize", settings.batchSize);
    key("pace", settings.pace)("once", settings.once)("group", settings.group);
    key("reads", system.access.reads)("writes", system.access.writes)("entityTypes", system.access.entityTypes);
    key("exclusive", system.access.exclusive)("queries", system.queries)("problem", system.problem);
    key("failure", system.failure)("definition", system.definition)("sync", system.isSync);
    key("wasOnce", system.wasOnce)("hadGroup", system.hadGroup);
    key("schedule", system.schedule)("path", system.path)("builtIn", system.isBuiltIn);
}

void listKeys(auto& key, MaybeConst<Arrangement> auto& arrangement)
{
    key("systems", arrangement.systems)("removed", arrangement.removed);
}

struct KeyWriter {
    Value document = Value::Object();

    template <class T>
    KeyWriter& operator()(const char* name, const T& member)
    {
        if (Value value = valueOf(member); !value.isNull())
            document[name] = std::move(value);
        return *this;
    }

    template <class T>
    static Value valueOf(const T& member)
    {
        if constexpr (std::is_enum_v<T>) {
            return static_cast<std::int64_t>(member);
        } else if constexpr (std::is_constructible_v<Value, T>) {
            return member;
        } else if constexpr (IsOptional<T>) {
            return member ? valueOf(*member) : Value();
        } else if constexpr (IsCollection<T>) {
            Value::List list;
            for (const auto& item : member)
                list.push_back(valueOf(item));
            return list;
        } else {
            KeyWriter inner;
            listKeys(inner, member);
            return inner.document;
        }
    }
};

struct KeyReader {
    ObjectReader document;
    const InArchive* in = nullptr;

    template <class T>
    KeyReader& operator()(const char* name, T& member)
    {
        if (const std::optional<Value> value = document.take(name))
            underPath(name, [&] { read(*value, member); });
        return *this;
    }

    static void read(const Value& value, Value& member) { member = value; }
    void read(const Value& value, TypeId& type) const
    {
        type = in->typeOf(ObjectReader::convert<std::uint64_t>(value));
    }

    static void read(const Value& value, Phase& phase)
    {
        const std::optional<Phase> named =
            parsePhase(value.isNumber() ? numberText(value) : ObjectReader::convert<std::string>(value));
        if (!named)
            throw Error("expected a phase, found " + describeValue(value));
        phase = *named;
    }

    static void read(const Value& value, Value::Object& member)
    {
        std::ignore = ObjectReader(value); // It throws for anything else.
        member = *value.as<Value::Object>();
    }

    template <class T>
    void read(const Value& value, T& member) const
    {
        if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
            member = ObjectReader::convert<T>(value);
        } else if constexpr (IsOptional<T>) {
            read(value, member.emplace());
        } else if constexpr (IsCollection<T>) {
            const auto* list = value.as<Value::List>();
            if (!list)
                throw Error("expected a list, found " + describeValue(value));
            member.clear();
            for (const Value& element : *list) {
                typename T::value_type item{};
                read(element, item);
                member.insert(member.end(), std::move(item));
            }
        } else {
            KeyReader inner{ObjectReader(value), in};
            listKeys(inner, member);
        }
    }
};

} // namespace

Value documentOf(const WorldInfo& info)
{
    return withProvenance(KeyWriter::valueOf(info), info.provenance);
}

WorldInfo readWorldInfo(Value document)
{
    WorldInfo info;
    KeyReader reader{ObjectReader(document)};
    listKeys(reader, info);
    info.provenance = takeProvenance(document);
    return info;
}

Value documentOf(const Arrangement& arrangement)
{
    return KeyWriter::valueOf(arrangement);
}

Arrangement readArrangement(Value document, const InArchive& in)
{
    Arrangement arrangement;
    KeyReader reader{ObjectReader(std::move(document)), &in};
    listKeys(reader, arrangement);
    return arrangement;
}

} // namespace orrery::detail
