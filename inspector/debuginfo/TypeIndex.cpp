#include "inspector/debuginfo/TypeIndex.h"

#include <algorithm>
#include <numeric>

namespace orrery::debuginfo {
namespace {

constexpr int deepestScope = 64;

std::string_view withoutArguments(std::string_view name)
{
    return name.substr(0, name.find('<'));
}

TypeName::Scope scopeOf(const Die& die)
{
    const std::string_view name = die.target(DW_AT_signature).value_or(die).name();
    if (die.tag() == DW_TAG_subprogram)
        return {std::string(name.starts_with("operator(") ? "" : withoutArguments(name)), {}, true};
    TypeName parsed = TypeName::parse(name);
    if (parsed.scopes.empty())
        return {std::string(TypeName::anonymous)};
    return std::move(parsed.scopes.back());
}

/// False if the debug info has an argument after the first `given` that it does not mark as the default.
bool mayLeaveOutArguments(const Die& type, std::size_t given)
{
    std::size_t position = 0;
    for (const Die& child : type.children()) {
        if (child.tag() == DW_TAG_GNU_template_parameter_pack) {
            const std::size_t count = child.children().size();
            position += count;
            if (count != 0 && position > given)
                return false;
        } else if (child.tag() == DW_TAG_template_type_parameter || child.tag() == DW_TAG_template_value_parameter ||
                   child.tag() == DW_TAG_GNU_template_template_param) {
            if (++position > given && !child.has(DW_AT_default_value))
                return false;
        }
    }
    return true;
}

} // namespace

TypeIndex::TypeIndex(Dwarf* dwarf)
{
    if (!dwarf)
        return;
    addUnits(dwarf);
    if (Dwarf* shared = dwarf_getalt(dwarf))
        addUnits(shared);
    m_byIdentity.resize(m_entries.size());
    std::iota(m_byIdentity.begin(), m_byIdentity.end(), 0U);
    std::ranges::sort(m_byIdentity, {}, [this](std::uint32_t i) { return m_entries[i].die.identity(); });
}

void TypeIndex::addUnits(Dwarf* dwarf)
{
    Dwarf_CU* unit = nullptr;
    std::uint8_t kind = 0;
    Dwarf_Die root;
    Dwarf_Die split;
    while (dwarf_get_units(dwarf, unit, &unit, nullptr, &kind, &root, &split) == 0) {
        if (kind == DW_UT_skeleton && split.cu)
            addUnits(dwarf_cu_getdwarf(split.cu));
        else if (root.cu)
            addChildren(Die(root), none, 0);
    }
}

void TypeIndex::addChildren(const Die& die, std::uint32_t parent, int depth)
{
    if (depth > deepestScope)
        return;
    for (const Die& child : die.children()) {
        const int tag = child.tag();
        const bool isType = child.isClass() || tag == DW_TAG_enumeration_type || tag == DW_TAG_typedef;
        if (tag == DW_TAG_lexical_block)
            addChildren(child, parent, depth + 1);
        if (!isType && tag != DW_TAG_namespace && tag != DW_TAG_subprogram)
            continue;
        const auto position = static_cast<std::uint32_t>(m_entries.size());
        m_entries.push_back({child, parent});
        if (isType && !child.has(DW_AT_declaration) && !child.has(DW_AT_signature) && !child.name().empty())
            m_definitions[withoutArguments(child.name())].push_back(position);
        if (tag == DW_TAG_namespace && child.has(DW_AT_export_symbols))
            m_inlineNamespaces.insert(child.name());
        if (tag != DW_TAG_enumeration_type)
            addChildren(child, position, depth + 1);
        if (!isType && m_entries.size() == position + 1)
            m_entries.pop_back();
    }
}

std::uint32_t TypeIndex::positionOf(const Die& die) const
{
    const auto identityAt = [this](std::uint32_t i) { return m_entries[i].die.identity(); };
    const auto found = std::ranges::lower_bound(m_byIdentity, die.identity(), {}, identityAt);
    return found != m_byIdentity.end() && identityAt(*found) == die.identity() ? *found : none;
}

TypeName TypeIndex::nameAt(std::uint32_t position) const
{
    TypeName name;
    while (position != none && name.scopes.size() <= deepestScope) {
        const Entry& entry = m_entries[position];
        name.scopes.push_back(scopeOf(entry.die));
        if (name.scopes.back().isFunction)
            break;
        // A definition may stand outside the scope of its declaration.
        const std::optional<Die> declaration = entry.die.target(DW_AT_specification);
        const std::uint32_t declared = declaration ? positionOf(*declaration) : none;
        position = declared == none ? entry.parent : m_entries[declared].parent;
    }
    std::ranges::reverse(name.scopes);
    return name;
}

std::optional<TypeName> TypeIndex::nameOf(const Die& type) const
{
    const std::uint32_t position = type.name().empty() ? none : positionOf(type);
    return position == none ? std::nullopt : std::optional(nameAt(position));
}

Fit TypeIndex::fit(const TypeName& asked, const TypeName& actual) const
{
    return NameMatcher{m_inlineNamespaces, std::bind_front(&TypeIndex::isConstant, this)}.fit(asked, actual);
}

bool TypeIndex::isConstant(const TypeName& enumeration, std::string_view constant, std::uint64_t number) const
{
    return std::ranges::any_of(find(enumeration), [&](const Match& match) {
        return match.fit != Fit::Unqualified && std::ranges::any_of(match.type.children(), [&](const Die& child) {
                   return child.name() == constant && child.number(DW_AT_const_value) == number;
               });
    });
}

std::vector<TypeIndex::Match> TypeIndex::find(const TypeName& asked) const
{
    std::vector<Match> matches;
    const auto named = m_definitions.find(asked.last());
    if (named == m_definitions.end())
        return matches;
    for (const std::uint32_t position : named->second) {
        const Die& type = m_entries[position].die;
        TypeName actual = nameAt(position);
        Fit found = fit(asked, actual);
        // Only GCC's C++ names the function. Elsewhere a local type has as good a claim as a global one.
        if (found == Fit::Shortened && actual.scopes.front().isFunction && !type.producer().starts_with("GNU C++")) {
            actual.scopes.erase(actual.scopes.begin());
            found = std::min(found, fit(asked, actual));
        }
        const std::size_t given = asked.scopes.back().arguments.size();
        if (found != Fit::None && (given >= actual.scopes.back().arguments.size() || mayLeaveOutArguments(type, given)))
            matches.push_back({type, found});
    }
    return matches;
}

} // namespace orrery::debuginfo
