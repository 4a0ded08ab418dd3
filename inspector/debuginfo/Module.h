#pragma once

#include "inspector/debuginfo/FunctionIndex.h"
#include "inspector/debuginfo/TypeIndex.h"

#include <filesystem>
#include <memory>

namespace orrery::debuginfo {

/// A program or a shared library, with its separate debug file if it has one.
///
/// It does without libdwfl, whose ways to find files ask debuginfod servers and attach to the process.
class Module {
public:
    /// `path` is where it was loaded from, and `source` opens it.
    Module(std::filesystem::path path, const std::filesystem::path& source);
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;
    ~Module();

    /// Whether the file has been written to since it was opened.
    [[nodiscard]] bool isStale() const;
    [[nodiscard]] bool hasDebugInfo() { return dwarf() != nullptr; }
    [[nodiscard]] bool isIndexed() const { return m_types.has_value(); }
    [[nodiscard]] const TypeIndex& types();

    /// The mangled name of the data at this offset in the file, or nothing.
    [[nodiscard]] std::string symbolAt(std::uint64_t offset);
    /// The name that the debug info gives the function that begins at this offset in the file, or nothing.
    [[nodiscard]] std::string functionAt(std::uint64_t offset);

private:
    class File;

    File* debugFile();
    Dwarf* dwarf();

    std::filesystem::path m_path;
    std::unique_ptr<File> m_file;
    std::optional<std::unique_ptr<File>> m_debugFile; // Empty until it has been looked for.
    std::optional<TypeIndex> m_types;
    std::optional<FunctionIndex> m_functions;
};

} // namespace orrery::debuginfo
