#pragma once

#include "inspector/debuginfo/Module.h"

#include <map>

namespace orrery::debuginfo {

/// The modules that a running process has loaded.
class Process {
public:
    explicit Process(int pid) : m_folder("/proc/" + std::to_string(pid)) {}

    /// Catches up with what it has loaded and unloaded. False if it cannot be read, as when it has ended.
    bool refresh();

    /// Whether the program or a library of its own has any.
    [[nodiscard]] bool hasDebugInfo() const;

    /// The types that fit the name best. The system's libraries count only if the game's own have none.
    [[nodiscard]] std::vector<Die> find(const TypeName& name, Fit worst) const;

    /// Empty for a type that has none.
    [[nodiscard]] TypeName nameOf(const Die& type) const;

    /// Whether the type has that name, with any template arguments where the name gives none.
    [[nodiscard]] bool isNamed(const Die& type, const TypeName& name) const;

    /// Demangled, or empty if no symbol is there.
    [[nodiscard]] std::string symbolAt(std::uint64_t address) const;

    /// As `DebugInfo::functionAt`.
    [[nodiscard]] std::string functionAt(std::uint64_t address) const;

private:
    /// The module that is mapped there, or null, and the offset in its file.
    [[nodiscard]] std::pair<Module*, std::uint64_t> locate(std::uint64_t address) const;

    struct Mapping {
        std::uint64_t start = 0;
        std::uint64_t end = 0;
        std::uint64_t offset = 0;
        std::string file; ///< Its device and inode.
    };

    std::filesystem::path m_folder;
    std::vector<Mapping> m_mappings;
    std::map<std::string, std::unique_ptr<Module>> m_modules; // By file.
    std::vector<Module*> m_own;
    std::vector<Module*> m_system;
};

} // namespace orrery::debuginfo
