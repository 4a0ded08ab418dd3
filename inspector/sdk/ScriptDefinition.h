#pragma once

#include "ecs/reflect/Value.h"

#include <map>

namespace orrery {

/// A system that a world defines in a script language, as its entry in a world file gives it.
struct ScriptDefinition {
    std::optional<std::string> query; ///< Without one, the body runs once in each frame.
    std::vector<std::string> reads;
    std::vector<std::string> writes;
    std::string body;
    std::map<std::string, std::string> handlers;
    Value extra; ///< Keys that were not understood.

    /// `language` is the key of the body. Throws PathError for a part of the wrong kind.
    static ScriptDefinition of(const Value& entry, const std::string& language);
    [[nodiscard]] Value entry(const std::string& language) const;

    friend bool operator==(const ScriptDefinition&, const ScriptDefinition&) = default;
};

struct ScriptProblem {
    std::string message;
    int line = 0;                     ///< From 1; 0 when it is not in the code.
    std::string handler = {};         ///< Empty for the body.
    std::string undeclaredWrite = {}; ///< Adding this to the writes would mend it.
};

} // namespace orrery
