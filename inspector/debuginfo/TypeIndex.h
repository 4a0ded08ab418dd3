#pragma once

#include "inspector/debuginfo/Die.h"
#include "inspector/debuginfo/TypeName.h"

#include <unordered_map>

namespace orrery::debuginfo {

/// The named types of one module.
class TypeIndex {
public:
    struct Match {
        Die type;
        Fit fit;
    };

    /// Empty for null.
    explicit TypeIndex(Dwarf* dwarf);

    /// The definitions and typedefs that the name may stand for.
    [[nodiscard]] std::vector<Match> find(const TypeName& asked) const;

    /// Empty unless the type has a name and is in this module.
    [[nodiscard]] std::optional<TypeName> nameOf(const Die& type) const;

    [[nodiscard]] Fit fit(const TypeName& asked, const TypeName& actual) const;

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Entry {
        Die die;
        std::uint32_t parent;
    };

    void addUnits(Dwarf* dwarf);
    void addChildren(const Die& die, std::uint32_t parent, int depth);
    [[nodiscard]] std::uint32_t positionOf(const Die& die) const;
    [[nodiscard]] TypeName nameAt(std::uint32_t position) const;
    [[nodiscard]] bool isConstant(const TypeName& enumeration, std::string_view constant, std::uint64_t number) const;

    std::vector<Entry> m_entries;
    std::vector<std::uint32_t> m_byIdentity;
    std::unordered_map<std::string_view, std::vector<std::uint32_t>> m_definitions; // By name, with no arguments.
    std::set<std::string_view> m_inlineNamespaces = {"__cxx11", "__1"};
};

} // namespace orrery::debuginfo
