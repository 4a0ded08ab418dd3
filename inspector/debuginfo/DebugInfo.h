#pragma once

#include "inspector/debuginfo/TypeLayout.h"

#include <memory>

namespace orrery {

/// Reads types from the debug info of a running process and of its libraries. It reads only files on this machine, and
/// each when it is first needed. One thread uses it at a time.
class DebugInfo {
public:
    explicit DebugInfo(int pid);
    DebugInfo(const DebugInfo&) = delete;
    DebugInfo& operator=(const DebugInfo&) = delete;
    ~DebugInfo();

    /// A process or a type that is not there is the answer's `problem`.
    TypeLayout find(const TypeQuestion& question);

private:
    class Reader;
    std::unique_ptr<Reader> m_reader;
};

} // namespace orrery
