#include "inspector/debuginfo/Die.h"

namespace orrery::debuginfo {

bool Die::isClass() const
{
    const int kind = tag();
    return kind == DW_TAG_structure_type || kind == DW_TAG_class_type || kind == DW_TAG_union_type;
}

std::string_view Die::name() const
{
    const char* text = dwarf_diename(&m_die);
    return text ? text : "";
}

std::optional<std::uint64_t> Die::size() const
{
    Dwarf_Word bytes = 0;
    return dwarf_aggregate_size(&m_die, &bytes) == 0 ? std::optional(bytes) : std::nullopt;
}

std::optional<std::uint64_t> Die::number(unsigned attribute) const
{
    Dwarf_Attribute found;
    if (!dwarf_attr(&m_die, attribute, &found))
        return std::nullopt;
    if (found.form == DW_FORM_sdata || found.form == DW_FORM_implicit_const) {
        Dwarf_Sword value = 0;
        return dwarf_formsdata(&found, &value) == 0 ? std::optional(static_cast<std::uint64_t>(value)) : std::nullopt;
    }
    Dwarf_Word value = 0;
    return dwarf_formudata(&found, &value) == 0 ? std::optional(value) : std::nullopt;
}

std::optional<Die> Die::target(unsigned attribute) const
{
    Dwarf_Attribute found;
    Dwarf_Die die;
    if (!dwarf_formref_die(dwarf_attr(&m_die, attribute, &found), &die))
        return std::nullopt;
    return Die(die);
}

std::vector<Die> Die::children() const
{
    std::vector<Die> all;
    Dwarf_Die child;
    for (int status = dwarf_child(&m_die, &child); status == 0; status = dwarf_siblingof(&child, &child))
        all.emplace_back(child);
    return all;
}

std::string_view Die::producer() const
{
    Dwarf_Die unit;
    Dwarf_Attribute found;
    const char* text =
        dwarf_formstring(dwarf_attr(dwarf_diecu(&m_die, &unit, nullptr, nullptr), DW_AT_producer, &found));
    return text ? text : "";
}

} // namespace orrery::debuginfo
