// In place of all the other sources, on systems without ELF and /proc.

#include "inspector/debuginfo/DebugInfo.h"

namespace orrery {

class DebugInfo::Reader {};

DebugInfo::DebugInfo(int /*pid*/) {}

DebugInfo::~DebugInfo() = default;

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): the header serves every system.
TypeLayout DebugInfo::find(const TypeQuestion& question)
{
    return {.name = question.symbol, .problem = "Orrery reads debug info only on Linux"};
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): likewise.
std::string DebugInfo::functionAt(std::uint64_t /*address*/)
{
    return {};
}

} // namespace orrery
