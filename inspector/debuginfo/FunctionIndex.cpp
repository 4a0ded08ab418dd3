#include "inspector/debuginfo/FunctionIndex.h"

#include <algorithm>

namespace orrery::debuginfo {
namespace {

/// Goes on to the unit's next entry, at any depth. False at its end.
///
/// LLVM writes no links between siblings, so asking a scope for its sibling would read all that is in it once more.
bool stepToNextEntry(Dwarf_Die& die)
{
    Dwarf_Die next{};
    const int status = dwarf_child(&die, &next) == 0 ? 0 : dwarf_siblingof(&die, &next);
    if (status == 0)
        die = next;
    if (status != 1)
        return status == 0;
    // The last of some siblings leaves the address of the zero that ends them. One follows for each scope that ends.
    for (auto* place = static_cast<std::uint8_t*>(next.addr);
         place && dwarf_die_addr_die(dwarf_cu_getdwarf(die.cu), place, &next) && next.cu == die.cu; ++place) {
        if (*place != 0) {
            die = next;
            return true;
        }
    }
    return false;
}

std::map<Dwarf_Addr, Die> functionsUnder(Dwarf_Die die)
{
    std::map<Dwarf_Addr, Die> functions;
    while (stepToNextEntry(die)) {
        Dwarf_Addr base = 0;
        Dwarf_Addr start = 0;
        Dwarf_Addr end = 0;
        if (dwarf_tag(&die) == DW_TAG_subprogram && dwarf_ranges(&die, 0, &base, &start, &end) > 0)
            functions.emplace(start, die);
    }
    return functions;
}

} // namespace

/// It goes by the units' own ranges, since not every compiler writes .debug_aranges.
FunctionIndex::FunctionIndex(Dwarf* dwarf)
{
    Dwarf_Die root;
    Dwarf_Die split;
    std::uint8_t kind = 0;
    for (Dwarf_CU* unit = nullptr; dwarf_get_units(dwarf, unit, &unit, nullptr, &kind, &root, &split) == 0;) {
        Dwarf_Addr base = 0;
        Range range{.unit = m_units.size()};
        for (std::ptrdiff_t at = 0; (at = dwarf_ranges(&root, at, &base, &range.start, &range.end)) > 0;) {
            if (range.start > 1 && range.start < range.end) // Linkers put the code that they drop at 0 or 1.
                m_ranges.push_back(range);
        }
        m_units.push_back({kind == DW_UT_skeleton && split.addr ? split : root});
    }
    std::ranges::sort(m_ranges, {}, &Range::start);
}

std::string_view FunctionIndex::nameAt(Dwarf_Addr address)
{
    const auto after = std::ranges::upper_bound(m_ranges, address, {}, &Range::start);
    if (after == m_ranges.begin() || address >= std::prev(after)->end)
        return {};
    Unit& unit = m_units[std::prev(after)->unit];
    if (!unit.functions)
        unit.functions = functionsUnder(unit.root);
    const auto found = unit.functions->find(address);
    return found == unit.functions->end() ? std::string_view() : found->second.name();
}

} // namespace orrery::debuginfo
