#include "ecs/storage/Tables.h"

#include "ecs/BuiltIns.h"
#include "ecs/detail/Text.h"
#include "ecs/reflect/Convert.h"
#include "ecs/storage/FrozenColumn.h"

#include <algorithm>

namespace orrery::detail {
namespace {

std::unique_ptr<Column> columnFor(const TypeInfo& info)
{
    return std::make_unique<Column>(info.type, info.storage.value_or(vectorStorage()));
}

const StorageKind& defaultStorage(const TypeInfo& info)
{
    if (info.type->size == 0)
        return markerStorage();
    return info.role == Role::Resource || info.role == Role::Event ? mapStorage() : vectorStorage();
}

/// Whether C++ code can use values of the declared type as they lie. Both have the same shape.
bool sameBytes(const Type& declared, const Type& native)
{
    const auto sameField = [](const Field& left, const Field& right) {
        return left.offset == right.offset && sameBytes(*left.type, *right.type);
    };
    return &declared == &native ||
           (native.trivial && native.fullyVisible && declared.size == native.size &&
            declared.alignment == native.alignment && std::ranges::equal(declared.fields, native.fields, sameField) &&
            (!native.element || sameBytes(*declared.element, *native.element)));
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
    setBinding(nativeType<Name>(), Role::Component, {intrinsic::name, true});
    setBinding(nativeType<Parent>(), Role::Component, {intrinsic::parent, true});
    for (const NativeType* component : {&nativeType<Position>(), &nativeType<Rotation>(), &nativeType<ScreenSpace>()})
        bind(*component, Role::Component, {}, Origin::BuiltIn);
    bind(nativeType<Time>(), Role::Resource, {}, Origin::BuiltIn);
}

TypeId Tables::declare(TypeInfo info)
{
    if (info.name.empty())
        throw Error("a " + roleName(info.role) + " needs a name");
    if (!info.storage)
        info.storage = defaultStorage(info);
    std::unique_ptr<Column> column = columnFor(info);
    const std::optional<TypeId> existing = schema().find(info.name, info.role);
    if (!existing) {
        m_columns.push_back(std::move(column));
        return m_types.edit().schema.add(std::move(info));
    }
    if (schema()[*existing].origin != Origin::BuiltIn || info.role == Role::Intrinsic ||
        (info.role == Role::Component && (*this)[*existing].count() != 0))
        throw Error("there is already a " + roleName(info.role) + " named " + inQuotes(info.name));
    BoundSchema& types = m_types.edit();
    for (BoundSchema::Binding& binding : types.bindings[static_cast<std::size_t>(info.role)]) {
        if (binding.type == existing)
            binding = {};
    }
    types.schema.replace(*existing, std::move(info));
    m_columns[indexOf(*existing)] = std::move(column);
    return *existing;
}

TypeId Tables::bind(const NativeType& native, Role role, const TypeOptions& options, Origin origin)
{
    if (const std::optional<TypeId> bound = bindingOf(native, role).type)
        return *bound;
    const std::string& name = options.name.empty() ? native.name : options.name;
    const std::optional<TypeId> existing = schema().find(name, role);
    const TypeId type = existing ? *existing : declare({name, native.type, role, options.storage, origin});
    const TypePtr declared = schema()[type].type;
    bool fits = sameShape(*declared, *native.type);
    if (fits && !sameBytes(*declared, *native.type)) {
        // Another C++ type may be using the values as they lie.
        fits = std::ranges::none_of(m_types->bindings[static_cast<std::size_t>(role)],
                                    [type](const auto& binding) { return binding.fits && binding.type == type; });
        if (fits)
            adoptNativeLayout(type, native, options);
    }
    setBinding(native, role, {type, fits});
    return type;
}

void Tables::markAllDirty()
{
    for (const auto& column : m_columns)
        column->markAllDirty();
}

FrozenTables Tables::freeze()
{
    FrozenTables frozen{m_types.share(), {}};
    frozen.columns.reserve(m_columns.size());
    for (const auto& column : m_columns)
        frozen.columns.push_back(column->freeze());
    return frozen;
}

void Tables::thaw(const FrozenTables& frozen)
{
    const Schema& target = frozen.types->schema;
    const auto keepsColumn = [&](std::size_t i) {
        return i < m_columns.size() && &schema()[static_cast<TypeId>(i)] == &target[static_cast<TypeId>(i)];
    };
    for (std::size_t i = 0; i < target.size(); ++i) {
        const TypeInfo& info = target[static_cast<TypeId>(i)];
        if (!info.type->copyable && frozen.columns[i]->count() != 0 &&
            !(keepsColumn(i) && m_columns[i]->freeze() == frozen.columns[i]))
            throw Error("Cannot go back: " + info.name + " may have changed since, and its values cannot be copied.");
    }
    const std::size_t intrinsicCount = schema().withRole(Role::Intrinsic).size();
    for (std::size_t i = intrinsicCount; i < target.size(); ++i) {
        if (i >= m_columns.size())
            m_columns.push_back(columnFor(target[static_cast<TypeId>(i)]));
        else if (!keepsColumn(i))
            m_columns[i] = columnFor(target[static_cast<TypeId>(i)]);
    }
    m_columns.resize(target.size());
    m_types.adopt(frozen.types);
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
}

} // namespace orrery::detail
