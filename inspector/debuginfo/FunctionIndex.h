#pragma once

#include "inspector/debuginfo/Die.h"

#include <map>

namespace orrery::debuginfo {

/// Finds functions by their addresses. The debug info may be huge, so a unit is read only once an address lies in it.
class FunctionIndex {
public:
    /// It must outlive this, and may be null.
    explicit FunctionIndex(Dwarf* dwarf);

    /// Of the function that begins there, without its scopes. Empty if none does.
    [[nodiscard]] std::string_view nameAt(Dwarf_Addr address);

private:
    struct Unit {
        Dwarf_Die root;
        std::optional<std::map<Dwarf_Addr, Die>> functions = {}; ///< By their starts. Empty until it has been read.
    };

    struct Range {
        Dwarf_Addr start = 0;
        Dwarf_Addr end = 0;
        std::size_t unit = 0;
    };

    std::vector<Unit> m_units;
    std::vector<Range> m_ranges; // Sorted.
};

} // namespace orrery::debuginfo
