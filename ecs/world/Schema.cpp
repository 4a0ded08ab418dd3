#include "ecs/world/Schema.h"

#include "ecs/base/Error.h"
#include "ecs/base/Text.h"

#include <algorithm>

namespace orrery {
namespace {
constexpr std::string_view builtInPrefix = "orrery.";
} // namespace

std::optional<TypeId> Schema::find(std::string_view name, Role role) const
{
    for (auto [entry, end] = m_byShortName.equal_range(shortName(name)); entry != end; ++entry) {
        if (const TypeInfo& info = (*this)[entry->second]; info.role == role && info.name == name)
            return entry->second;
    }
    return std::nullopt;
}

std::vector<TypeId> Schema::candidates(std::string_view name, Role role) const
{
    const bool prefixed = role != Role::Intrinsic && name.starts_with(builtInPrefix) && !find(name, role);
    const std::optional<TypeId> exact = find(name.substr(prefixed ? builtInPrefix.size() : 0), role);
    const bool isBuiltIn = exact && (*this)[*exact].origin == Origin::BuiltIn;
    if (exact && isBuiltIn == prefixed)
        return {*exact};
    std::vector<TypeId> types;
    for (auto [entry, end] = m_byShortName.equal_range(name); entry != end; ++entry) {
        if ((*this)[entry->second].role == role && entry->second != exact)
            types.push_back(entry->second);
    }
    std::ranges::sort(types);
    if (types.empty() && exact && isBuiltIn)
        types.push_back(*exact);
    return types;
}

TypeId Schema::require(std::string_view name, Role role) const
{
    const std::vector<TypeId> types = candidates(name, role);
    if (types.size() == 1)
        return types.front();
    std::vector<std::string> names;
    for (const TypeId type : types.empty() ? withRole(role) : std::span(types))
        names.push_back(displayName(type));
    if (!types.empty())
        throw Error(detail::inQuotes(name) + " is ambiguous; write one of " + detail::joined(names, ", "));
    if (!candidates(relationshipTypeName(name), role).empty())
        throw Error(detail::inQuotes(name) + " is a relationship; write (" + std::string(name) + ", *)");
    throw Error("unknown " + roleName(role) + ' ' + detail::inQuotes(name) + detail::suggestion(name, names));
}

std::string Schema::displayName(TypeId type) const
{
    const TypeInfo& info = (*this)[type];
    std::string name = shortName(info.name);
    const bool hidden = info.role == Role::Intrinsic && !candidates(name).empty();
    if (!hidden && candidates(name, info.role) == std::vector{type})
        return name;
    return info.origin == Origin::BuiltIn && info.role != Role::Intrinsic ? std::string(builtInPrefix) + name
                                                                          : info.name;
}

std::span<const TypeId> Schema::subtypesOf(TypeId type) const
{
    const auto found = m_subtypes.find(type);
    return found == m_subtypes.end() ? std::span<const TypeId>() : found->second;
}

std::vector<TypeId> Schema::familyOf(TypeId type) const
{
    std::vector<TypeId> family{type};
    std::ranges::copy(subtypesOf(type), std::back_inserter(family));
    return family;
}

std::vector<TypeId> Schema::withMeaning(Meaning meaning) const
{
    std::vector<TypeId> types;
    std::ranges::copy_if(withRole(Role::Component), std::back_inserter(types),
                         [&](TypeId type) { return (*this)[type].meaning == meaning; });
    return types;
}

bool Schema::isA(TypeId type, TypeId base) const
{
    std::optional<TypeId> ancestor = type;
    while (ancestor && ancestor != base)
        ancestor = (*this)[*ancestor].base;
    return ancestor.has_value();
}

TypeId Schema::add(TypeInfo info)
{
    const auto type = static_cast<TypeId>(m_types.size());
    m_types.push_back(std::make_shared<const TypeInfo>(std::move(info)));
    list(type);
    return type;
}

void Schema::replace(TypeId type, TypeInfo info)
{
    unlist(type);
    m_types[indexOf(type)] = std::make_shared<const TypeInfo>(std::move(info));
    list(type);
}

TypeInfo Schema::deletedType(Role role)
{
    return {{}, structType({}), role, markerStorage()};
}

void Schema::list(TypeId type)
{
    const TypeInfo& info = (*this)[type];
    if (info.name.empty())
        return;
    const auto insertInOrder = [](std::vector<TypeId>& types, TypeId added) {
        types.insert(std::ranges::upper_bound(types, added), added);
    };
    m_byShortName.emplace(shortName(info.name), type);
    insertInOrder(m_byRole[static_cast<std::size_t>(info.role)], type);
    for (std::optional<TypeId> base = info.base; base; base = (*this)[*base].base) {
        for (const TypeId member : familyOf(type))
            insertInOrder(m_subtypes[*base], member);
    }
}

void Schema::unlist(TypeId type)
{
    const TypeInfo& info = (*this)[type];
    if (info.name.empty())
        return;
    const auto remove = [](std::vector<TypeId>& types, TypeId removed) {
        types.erase(std::ranges::lower_bound(types, removed));
    };
    const auto [first, last] = m_byShortName.equal_range(shortName(info.name));
    m_byShortName.erase(std::find_if(first, last, [type](const auto& entry) { return entry.second == type; }));
    remove(m_byRole[static_cast<std::size_t>(info.role)], type);
    for (std::optional<TypeId> base = info.base; base; base = (*this)[*base].base) {
        for (const TypeId member : familyOf(type))
            remove(m_subtypes[*base], member);
        if (m_subtypes[*base].empty())
            m_subtypes.erase(*base);
    }
}

std::string shortName(std::string_view fullName)
{
    if (const std::string_view relationship = relationshipIn(fullName); !relationship.empty())
        return relationshipTypeName(shortName(relationship));
    std::string name;
    std::size_t start = 0; // In `name`, of the path that is being read.
    bool isGeneric = false;
    for (std::size_t i = 0; i < fullName.size(); ++i) {
        const char next = fullName[i];
        name += next;
        isGeneric = isGeneric || next == '<';
        const bool endsScope = (next == '.' && !isGeneric) || (next == ':' && i > 0 && fullName[i - 1] == ':');
        if (next == '\\' && i + 1 < fullName.size())
            name += fullName[++i]; // An escaped dot belongs to the name.
        else if (endsScope && i + 1 < fullName.size())
            name.resize(start);
        else if (isGeneric && std::string_view("<,([& ").find(next) != std::string_view::npos)
            start = name.size();
    }
    return name;
}

std::string roleName(Role role)
{
    if (role == Role::Resource)
        return "resource";
    return role == Role::Event ? "event" : "component";
}

std::string relationshipTypeName(std::string_view relationship)
{
    return '(' + std::string(relationship) + ",*)";
}

std::string_view relationshipIn(std::string_view typeName)
{
    if (!typeName.starts_with('(') || !typeName.ends_with(",*)"))
        return {};
    return typeName.substr(1, typeName.size() - 4);
}

TypePtr relationshipType(const TypePtr& data)
{
    std::vector<Field> fields{{"target", primitiveType(Kind::Entity)}};
    if (data)
        fields.push_back({"data", data});
    return listType(structType(std::move(fields)));
}

} // namespace orrery
