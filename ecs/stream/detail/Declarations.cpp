#include "ecs/stream/detail/Declarations.h"

#include "ecs/base/Text.h"
#include "ecs/reflect/ObjectReader.h"
#include "ecs/world/detail/Tables.h"
#include "ecs/world/detail/TypeDeclarations.h"

namespace orrery::detail {
namespace {

/// In place of a role, it says that the message only gives one of Orrery's own types a number.
constexpr Role builtInRole = Role::Intrinsic;

const std::shared_ptr<const BoundSchema>& builtInTypes()
{
    static const auto types = std::make_shared<const BoundSchema>(BoundSchema{Tables().schema(), {}});
    return types;
}

TypeId builtInNamed(const std::string& name)
{
    const Schema& builtIns = builtInTypes()->schema;
    for (std::size_t i = 0; i < builtIns.size(); ++i) {
        if (builtIns[static_cast<TypeId>(i)].name == name)
            return static_cast<TypeId>(i);
    }
    throw Error("no built-in type is called " + inQuotes(name));
}

} // namespace

void writeDeclaration(OutArchive& out, const Schema& schema, TypeId type)
{
    const TypeInfo& info = schema[type];
    const bool isBuiltIn = info.origin == Origin::BuiltIn;
    Value declaration = Value::Object{{"name", info.name}};
    if (!info.type->copyable)
        declaration["type"] = "opaque"; // Snapshots have only its presence.
    else if (!isBuiltIn)
        declaration = writeTypeDeclaration(schema, type);
    declaration.take("base");
    const Schema& builtIns = builtInTypes()->schema;
    out(type, isBuiltIn ? builtInRole : info.role, declaration, info.base,
        !isBuiltIn && indexOf(type) < builtIns.size() ? builtIns[type].name : std::string(),
        info.origin == Origin::Undeclared);
}

bool onlyAdds(const Schema& earlier, const Schema& later)
{
    const auto partsOf = [](const TypeInfo& info) {
        return std::tuple_cat(std::tie(info.name, info.type, info.role, info.origin, info.extra, info.base,
                                       info.meaning, info.isCorrected, info.isEngines),
                              std::tuple(info.storage ? info.storage->name : ""));
    };
    for (std::size_t i = 0; &earlier != &later && i < earlier.size(); ++i) {
        const auto type = static_cast<TypeId>(i);
        if (i >= later.size() || (&earlier[type] != &later[type] && partsOf(earlier[type]) != partsOf(later[type])))
            return false;
    }
    return true;
}

TypePtr LayoutPool::shared(std::string_view declaration, const TypePtr& fresh)
{
    const std::scoped_lock lock(m_mutex);
    return m_layouts.try_emplace(std::string(declaration), fresh).first->second;
}

Declarations::Declarations(LayoutPool* pool) : m_pool(pool), m_types(builtInTypes()) {}

void Declarations::adopt(std::shared_ptr<const BoundSchema> types)
{
    m_types = std::move(types);
    m_numbers.reset();
}

void Declarations::explainTo(InArchive& in) const
{
    in.typeNumbers = m_numbers ? &*m_numbers : nullptr;
    in.typeCount = schema().size();
}

std::optional<TypeId> Declarations::find(std::uint64_t number) const
{
    if (!m_numbers)
        return number < schema().size() ? std::optional(static_cast<TypeId>(number)) : std::nullopt;
    const auto found = m_numbers->find(number);
    return found == m_numbers->end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::uint64_t> Declarations::numberOf(TypeId type) const
{
    for (const auto& [number, known] : m_numbers.value_or(TypeNumbers())) {
        if (known == type)
            return number;
    }
    return std::nullopt;
}

void Declarations::read(InArchive& in)
{
    const auto number = in.read<std::uint64_t>();
    TypeNumbers* numbers = m_numbers ? &*m_numbers : nullptr;
    if (!numbers || numbers->contains(number))
        throw Error("the type number " + std::to_string(number) + " is taken");
    Role role{};
    in.choice(role, builtInRole, "role");
    const std::string_view text = in.bytes().text();
    std::optional<std::uint64_t> base;
    std::string replaced;
    bool isUndeclared = false;
    in.unlessAtEnd(base, replaced, isUndeclared);
    Value document = readDocument(text, in.allowance());

    TypeId type{};
    if (role == builtInRole) {
        type = builtInNamed(ObjectReader(std::move(document)).require<std::string>("name"));
    } else {
        const auto spend = [&in](std::size_t bytes) { in.allowance().spend(bytes); };
        auto [info, baseName] = readTypeDeclaration(std::move(document), role, {.spend = spend});
        info.origin = isUndeclared ? Origin::Undeclared : info.origin;
        info.storage = info.storage.value_or(defaultStorage(info));
        info.type = m_pool ? m_pool->shared(text, info.type) : info.type;
        type = place(std::move(info), replaced);
        if (baseName)
            m_bases.emplace_back(type, *baseName);
    }
    if (!m_numbered.insert(type).second)
        throw Error(inQuotes(schema()[type].name) + " is declared twice");
    numbers->emplace(number, type);
    if (base)
        m_bases.emplace_back(type, *base);
}

Schema& Declarations::draft()
{
    return m_draft ? *m_draft : m_draft.emplace(m_types->schema);
}

/// A type of the stream's own takes the place of the built-in one that it names, or that has its name.
TypeId Declarations::place(TypeInfo info, const std::string& replaced)
{
    Schema& types = draft();
    const std::optional<TypeId> namesake = types.find(info.name, info.role);
    const std::optional<TypeId> type = replaced.empty() ? namesake : builtInNamed(replaced);
    if (!type)
        return types.add(std::move(info));
    if (m_numbered.contains(*type) || (namesake && m_numbered.contains(*namesake)))
        throw Error(inQuotes(info.name) + " is declared twice");
    requireSound(types[*type].role == info.role, "types");
    types.replace(*type, std::move(info));
    return *type;
}

const std::shared_ptr<const BoundSchema>& Declarations::settle(Allowance& allowance)
{
    if (!m_draft && m_bases.empty())
        return m_types;
    allowance.spend(schema().size() * 160);
    Schema types = std::move(draft());
    for (const auto& [type, given] : std::exchange(m_bases, {})) {
        TypeInfo info = types[type];
        const auto* name = std::get_if<std::string>(&given);
        info.base = name ? types.require(*name, info.role) : find(std::get<std::uint64_t>(given));
        requireSound(info.base && !info.name.empty() && !types[*info.base].name.empty() && !types.isA(*info.base, type),
                     "bases");
        // Each ancestor lists all of the type's family.
        for (std::optional<TypeId> above = info.base; above; above = types[*above].base)
            allowance.use(types.subtypesOf(*above).size() * (types.subtypesOf(type).size() + 1));
        types.replace(type, std::move(info));
    }
    m_draft.reset();
    m_types = std::make_shared<const BoundSchema>(BoundSchema{std::move(types), {}});
    return m_types;
}

} // namespace orrery::detail
