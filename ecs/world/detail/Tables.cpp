#include "ecs/world/detail/Tables.h"

#include "ecs/base/Text.h"
#include "ecs/reflect/Convert.h"
#include "ecs/storage/FrozenColumn.h"
#include "ecs/world/BuiltIns.h"

#include <algorithm>

namespace orrery::detail {
namespace {

bool isStandIn(const TypeInfo& info, const TypeOptions& options)
{
    const auto isBuiltIn = [&](const StorageKind* kind) { return kind->name == options.storage->name; };
    return options.storage && info.storage && info.storage->name == options.storage->name &&
           std::ranges::none_of(std::array{&vectorStorage(), &mapStorage(), &markerStorage()}, isBuiltIn);
}

TypePtr withDefaultsOf(const Type& declared, const Type& native)
{
    Type merged = native;
    if (native.element)
        merged.element = withDefaultsOf(*declared.element, *native.element);
    for (std::size_t i = 0; i < merged.fields.size(); ++i) {
        Field field = declared.fields[i];
        field.type = withDefaultsOf(*field.type, *native.fields[i].type);
        field.offset = native.fields[i].offset;
        merged.fields[i] = std::move(field);
    }
    return std::make_shared<const Type>(std::move(merged));
}

} // namespace

const StorageKind& defaultStorage(const TypeInfo& info)
{
    if (info.type->size == 0)
        return markerStorage();
    return info.role == Role::Resource || info.role == Role::Event ? mapStorage() : vectorStorage();
}

bool sameBytes(const Type& declared, const Type& native)
{
    const auto sameField = [](const Field& left, const Field& right) {
        return left.offset == right.offset && sameBytes(*left.type, *right.type);
    };
    return &declared == &native || native.kind == Kind::String || native.kind == Kind::Any ||
           (native.trivial && native.fullyVisible && declared.size == native.size &&
            declared.alignment == native.alignment && std::ranges::equal(declared.fields, native.fields, sameField) &&
            (!native.element || sameBytes(*declared.element, *native.element)));
}

Tables::Tables()
{
    // In the order of the ids in `intrinsic`.
    const std::array<std::pair<const char*, TypePtr>, 8> intrinsics = {{{"Entity", structType({})},
                                                                        {"Generation", primitiveType(Kind::U32)},
                                                                        {"Name", typeOf<Name>()},
                                                                        {"Parent", typeOf<Parent>()},
                                                                        {"Pending", structType({})},
                                                                        {"SourceId", primitiveType(Kind::String)},
                                                                        {"Definition", structType({})},
                                                                        {"Extra", primitiveType(Kind::Any)}}};
    for (const auto& [name, type] : intrinsics)
        declare(
            {.name = std::string("orrery.") + name, .type = type, .role = Role::Intrinsic, .origin = Origin::BuiltIn});
    setBinding(nativeType<Name>(), Role::Component, {intrinsic::name, true, &nativeType<Name>()});
    setBinding(nativeType<Parent>(), Role::Component, {intrinsic::parent, true, &nativeType<Parent>()});
    for (const NativeType* component : {&nativeType<Position>(), &nativeType<Rotation>(), &nativeType<ScreenSpace>()})
        bind(*component, Role::Component, {}, Origin::BuiltIn);
    bind(nativeType<Time>(), Role::Resource, {}, Origin::BuiltIn);
}

std::unique_ptr<Column> Tables::columnFor(const TypeInfo& info)
{
    return std::make_unique<Column>(info.type, info.storage.value_or(vectorStorage()), m_layoutVersion);
}

[[gnu::noinline]] void Tables::listColumnsOn(PageIndex page)
{
    m_pageColumns.resize(std::max<std::size_t>(m_pageColumns.size(), page + 1));
    std::vector<PageColumn>& list = m_pageColumns[page].list;
    list.clear();
    for (std::size_t type = indexOf(intrinsic::name); type < m_columns.size(); ++type) {
        if (Column::Page* held = m_columns[type]->pageAt(page))
            list.push_back({m_columns[type].get(), held, static_cast<TypeId>(type),
                            held->isPlain && type != indexOf(intrinsic::parent)});
    }
    m_pageColumns[page].layoutVersion = m_layoutVersion;
}

TypeId Tables::declare(TypeInfo info)
{
    if (info.name.empty())
        throw Error("a " + roleName(info.role) + " needs a name");
    if (!info.storage)
        info.storage = defaultStorage(info);
    const std::optional<TypeId> existing = schema().find(info.name, info.role);
    if (const std::string problem = info.base ? whyNotBase(schema(), info, existing, *info.base) : ""; !problem.empty())
        throw Error(problem);
    std::unique_ptr<Column> column = columnFor(info);
    if (!existing) {
        m_columns.push_back(std::move(column));
        const TypeId type = m_types.edit().schema.add(std::move(info));
        typesChanged();
        return type;
    }
    if (schema()[*existing].origin != Origin::BuiltIn || info.role == Role::Intrinsic ||
        (info.role == Role::Component && (*this)[*existing].count() != 0) || !subtypesOf(*existing).empty())
        throw Error("there is already a " + roleName(info.role) + " named " + inQuotes(info.name));
    BoundSchema& types = m_types.edit();
    for (BoundSchema::Binding& binding : types.bindings[static_cast<std::size_t>(info.role)]) {
        if (binding.type == existing)
            binding = {};
    }
    types.schema.replace(*existing, std::move(info));
    m_columns[indexOf(*existing)] = std::move(column);
    typesChanged();
    return *existing;
}

void Tables::redefine(TypeId type, TypeInfo info, const std::function<Box(const Ref&)>& convert)
{
    if (!info.storage)
        info.storage = defaultStorage(info);
    std::unique_ptr<Column> column = columnFor(info);
    const Column& old = (*this)[type];
    old.forEachIndex(
        [&](EntityIndex index) { column->insert(index, convert({old.type().get(), old.find(index)}).data()); });
    m_types.edit().schema.replace(type, std::move(info));
    m_columns[indexOf(type)] = std::move(column);
    typesChanged();
}

void Tables::erase(TypeId type)
{
    m_types.edit().schema.replace(type, Schema::deletedType(schema()[type].role));
    m_columns[indexOf(type)] = columnFor(schema()[type]);
    typesChanged();
}

TypeId Tables::bind(const NativeType& native, Role role, const TypeOptions& options, Origin origin)
{
    if (const std::optional<TypeId> bound = bindingOf(native, role).type)
        return *bound;
    const std::string& name = options.name.empty() ? native.name : options.name;
    std::optional<TypeId> base;
    if (native.base && role != Role::Resource)
        base = bind(*native.base, role);
    const std::optional<TypeId> existing = schema().find(name, role);
    const TypeId type = existing ? *existing : declare({name, native.type, role, options.storage, origin});
    const TypePtr declared = schema()[type].type;
    bool fits = sameShape(*declared, *native.type);
    if (base)
        fits = fits && schema()[type].base.value_or(*base) == *base &&
               whyNotBase(schema(), schema()[type], type, *base).empty();
    if (fits && !sameBytes(*declared, *native.type)) {
        // Another C++ type may be using the values as they lie.
        fits = !nativeOf(type);
        if (fits)
            adoptNativeLayout(type, native, options);
    } else if (fits && existing && !nativeOf(type) && isStandIn(schema()[type], options)) {
        adoptNativeLayout(type, native, options);
    }
    setBinding(native, role, {type, fits, &native});
    if (fits && base)
        setBase(type, *base);
    return type;
}

const NativeType* Tables::nativeOf(TypeId type) const
{
    const Role role = schema()[type].role;
    for (const auto& binding : m_types->bindings[static_cast<std::size_t>(role == Role::Intrinsic ? Role() : role)]) {
        if (binding.fits && binding.type == type)
            return binding.native;
    }
    return nullptr;
}

void Tables::markAllDirty()
{
    for (const auto& column : m_columns)
        column->markAllDirty();
}

void Tables::suspectKeptWrites()
{
    for (const auto& column : m_columns)
        column->suspectKeptWrites();
}

bool Tables::findKeptWrites()
{
    return std::ranges::count_if(m_columns, &Column::findKeptWrites) != 0;
}

FrozenTables Tables::freeze()
{
    FrozenTables frozen{m_types.share(), {}};
    frozen.columns.reserve(m_columns.size());
    for (const auto& column : m_columns)
        frozen.columns.push_back(column->freeze());
    return frozen;
}

std::string Tables::whyNotThaw(const FrozenTables& frozen)
{
    const Schema& target = frozen.types->schema;
    for (std::size_t i = 0; i < target.size(); ++i) {
        const TypeInfo& info = target[static_cast<TypeId>(i)];
        if (!info.type->copyable && frozen.columns[i]->count() != 0 &&
            !(keepsColumn(target, static_cast<TypeId>(i)) && m_columns[i]->freeze() == frozen.columns[i]))
            return "Cannot go back: " + info.name + " may have changed since, and its values cannot be copied.";
    }
    return {};
}

bool Tables::keepsColumn(const Schema& target, TypeId type) const
{
    const auto storageOf = [type](const Schema& types) { return types[type].storage.value_or(vectorStorage()).name; };
    return indexOf(type) < m_columns.size() && (*this)[type].type() == target[type].type &&
           storageOf(schema()) == storageOf(target);
}

void Tables::thaw(const FrozenTables& frozen)
{
    if (const std::string reason = whyNotThaw(frozen); !reason.empty())
        throw Error(reason);
    const Schema& target = frozen.types->schema;
    const std::size_t intrinsicCount = schema().withRole(Role::Intrinsic).size();
    for (std::size_t i = intrinsicCount; i < target.size(); ++i) {
        if (i >= m_columns.size())
            m_columns.push_back(columnFor(target[static_cast<TypeId>(i)]));
        else if (!keepsColumn(target, static_cast<TypeId>(i)))
            m_columns[i] = columnFor(target[static_cast<TypeId>(i)]);
    }
    m_columns.resize(target.size());
    m_types.adopt(frozen.types);
    typesChanged();
    for (std::size_t i = 0; i < m_columns.size(); ++i)
        m_columns[i]->thaw(frozen.columns[i]);
}

std::optional<TypeId> Tables::findUnbound(const NativeType& native, Role role) const
{
    const std::optional<TypeId> type = findForPresence(native, role);
    if (!type)
        return std::nullopt;
    const TypeInfo& info = schema()[*type];
    if (!sameShape(*info.type, *native.type)) {
        throw Error("The C++ code needs " + info.name + " to be " + typeText(*native.type) +
                    ", but in this world it is " + typeText(*info.type) + '.');
    }
    if (native.base && isBound(native, role) && !nativeOf(*type)) {
        throw Error("The C++ code needs " + info.name + " to derive from its own " + native.base->name +
                    ", but in this world it does not.");
    }
    if (isBound(native, role))
        throw Error("Another C++ type is already registered as " + info.name + "; give this one another name.");
    if (!sameBytes(*info.type, *native.type))
        throw Error(info.name + " was declared at run time; register its C++ type before using it from C++.");
    return type;
}

void Tables::setBinding(const NativeType& native, Role role, BoundSchema::Binding binding)
{
    auto& bindings = m_types.edit().bindings[static_cast<std::size_t>(role)];
    bindings.resize(std::max(bindings.size(), native.slot + 1));
    bindings[native.slot] = binding;
    typesChanged();
}

void Tables::forgetTypesSince(const std::shared_ptr<const BoundSchema>& before)
{
    const Schema& earlier = before->schema;
    for (std::size_t i = 0; i < m_columns.size(); ++i) {
        const Column& column = *m_columns[i];
        if (i < earlier.size() ? column.type() != earlier[static_cast<TypeId>(i)].type : column.count() != 0)
            return;
    }
    m_columns.resize(earlier.size());
    m_types.adopt(before);
    typesChanged();
}

void Tables::adoptNativeLayout(TypeId type, const NativeType& native, const TypeOptions& options)
{
    TypeInfo info = schema()[type];
    const TypePtr declared = std::exchange(info.type, withDefaultsOf(*info.type, *native.type));
    if (options.storage || declared->size == 0)
        info.storage = options.storage.value_or(defaultStorage(info));
    std::unique_ptr<Column> column = columnFor(info);
    const Column& old = (*this)[type];
    old.forEachIndex([&](EntityIndex index) {
        column->insert(index, makeBox(info.type, Ref{declared.get(), old.find(index)}.read()).data());
    });
    m_types.edit().schema.replace(type, std::move(info));
    m_columns[indexOf(type)] = std::move(column);
    typesChanged();
}

} // namespace orrery::detail
