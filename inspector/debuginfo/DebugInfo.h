#pragma once

#include "inspector/debuginfo/TypeLayout.h"

#include <memory>

namespace orrery {

/// Reads types and names from the debug info of a running process and of its libraries. It reads only files on this
/// machine, and each when it is first needed. One thread uses it at a time.
class DebugInfo {
public:
    explicit DebugInfo(int pid);
    DebugInfo(const DebugInfo&) = delete;
    DebugInfo& operator=(const DebugInfo&) = delete;
    ~DebugInfo();

    /// A process or a type that is not there is the answer's `problem`.
    TypeLayout find(const TypeQuestion& question);

    /// The name of the function that begins at that address, with its generic arguments and without its scopes. Empty
    /// where no debug info tells.
    std::string functionAt(std::uint64_t address);

private:
    class Reader;
    std::unique_ptr<Reader> m_reader;
};

} // namespace orrery
