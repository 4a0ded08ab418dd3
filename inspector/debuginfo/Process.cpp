#include "inspector/debuginfo/Process.h"

#include <cxxabi.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace orrery::debuginfo {
namespace {

bool belongsToSystem(std::string_view path)
{
    return path.starts_with("/usr/lib/") || path.starts_with("/usr/lib64/") || path.starts_with("/lib/") ||
           path.starts_with("/lib64/");
}

std::vector<Die> bestIn(const std::vector<Module*>& modules, const TypeName& name, Fit worst)
{
    std::vector<Die> best;
    for (Module* module : modules) {
        for (const TypeIndex::Match& match : module->types().find(name)) {
            if (match.fit < worst)
                best.clear();
            worst = std::min(worst, match.fit);
            if (match.fit == worst)
                best.push_back(match.type);
        }
    }
    return best;
}

} // namespace

bool Process::refresh()
{
    std::error_code ignored;
    const std::filesystem::path program = std::filesystem::read_symlink(m_folder / "exe", ignored);
    auto before = std::exchange(m_modules, {});
    m_mappings.clear();
    m_own.clear();
    m_system.clear();

    std::ifstream maps(m_folder / "maps");
    for (std::string line; std::getline(maps, line);) {
        std::istringstream fields(line);
        Mapping mapping;
        char dash = 0;
        std::string access;
        std::string inode;
        std::string path;
        fields >> std::hex >> mapping.start >> dash >> mapping.end >> access >> mapping.offset >> mapping.file >> inode;
        if (!std::getline(fields >> std::ws, path) || !path.starts_with('/'))
            continue;
        mapping.file += ' ' + inode;
        m_mappings.push_back(mapping);
        if (access.find('x') == std::string::npos || path.starts_with("/dev/") || m_modules.contains(mapping.file))
            continue;

        std::unique_ptr<Module> module = std::move(before[mapping.file]);
        // The link still opens a program that has since been rebuilt.
        if (!module || module->isStale())
            module = std::make_unique<Module>(path, path == program ? m_folder / "exe" : std::filesystem::path(path));
        const bool isBesideProgram = std::filesystem::path(path).parent_path() == program.parent_path();
        (belongsToSystem(path) && !isBesideProgram ? m_system : m_own).push_back(module.get());
        m_modules.emplace(mapping.file, std::move(module));
    }
    return !m_modules.empty();
}

bool Process::hasDebugInfo() const
{
    return std::ranges::any_of(m_own, &Module::hasDebugInfo);
}

std::vector<Die> Process::find(const TypeName& name, Fit worst) const
{
    std::vector<Die> found = bestIn(m_own, name, worst);
    // In a game without debug info, a system's type of that name is most likely another one.
    if (found.empty() && hasDebugInfo())
        found = bestIn(m_system, name, Fit::Exact);
    return found;
}

TypeName Process::nameOf(const Die& type) const
{
    for (const auto& [file, module] : m_modules) {
        if (std::optional<TypeName> name = module->isIndexed() ? module->types().nameOf(type) : std::nullopt)
            return std::move(*name);
    }
    return {};
}

bool Process::isNamed(const Die& type, const TypeName& name) const
{
    return type.name().starts_with(name.last()) && std::ranges::any_of(m_modules, [&](const auto& entry) {
               Module& module = *entry.second;
               const std::optional<TypeName> actual = module.isIndexed() ? module.types().nameOf(type) : std::nullopt;
               return actual && module.types().fit(name, *actual) <= Fit::Shortened;
           });
}

std::pair<Module*, std::uint64_t> Process::locate(std::uint64_t address) const
{
    const auto mapping = std::ranges::find_if(
        m_mappings, [address](const Mapping& range) { return address >= range.start && address < range.end; });
    const auto module = mapping == m_mappings.end() ? m_modules.end() : m_modules.find(mapping->file);
    if (module == m_modules.end())
        return {};
    return {module->second.get(), address - mapping->start + mapping->offset};
}

std::string Process::functionAt(std::uint64_t address) const
{
    const auto [module, offset] = locate(address);
    return module ? module->functionAt(offset) : "";
}

std::string Process::symbolAt(std::uint64_t address) const
{
    const auto [module, offset] = locate(address);
    if (!module)
        return {};
    const std::string symbol = module->symbolAt(offset);
    // Link-time optimisation adds suffixes such as ".lto_priv.0".
    const std::unique_ptr<char, void (*)(void*)> name(
        abi::__cxa_demangle(symbol.substr(0, symbol.find('.')).c_str(), nullptr, nullptr, nullptr), std::free);
    return name ? name.get() : symbol;
}

} // namespace orrery::debuginfo
