#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace orrery::debuginfo {

/// An entry of the debug info. It lasts as long as its module.
class Die {
public:
    explicit Die(const Dwarf_Die& die) : m_die(die) {}

    /// The same for every copy.
    [[nodiscard]] const void* identity() const { return m_die.addr; }
    [[nodiscard]] int tag() const { return dwarf_tag(&m_die); }
    [[nodiscard]] bool has(unsigned attribute) const { return dwarf_hasattr(&m_die, attribute) != 0; }
    [[nodiscard]] bool isClass() const;
    [[nodiscard]] std::string_view name() const;
    [[nodiscard]] std::optional<std::uint64_t> size() const;

    /// A negative one wraps around.
    [[nodiscard]] std::optional<std::uint64_t> number(unsigned attribute) const;
    [[nodiscard]] std::optional<Die> target(unsigned attribute) const;
    [[nodiscard]] std::vector<Die> children() const;

    /// The compiler of its unit, as in "GNU C++17 12.2.0 -g".
    [[nodiscard]] std::string_view producer() const;

private:
    mutable Dwarf_Die m_die; // libdw caches in it.
};

} // namespace orrery::debuginfo
