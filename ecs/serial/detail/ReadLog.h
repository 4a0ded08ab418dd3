#pragma once

#include "ecs/reflect/Value.h"

#include <set>

namespace orrery::detail {

/// The warnings of one load. Each subject is warned of once, however often it occurs.
class ReadLog {
public:
    [[nodiscard]] bool knows(const std::string& subject) const { return m_subjects.contains(subject); }

    void warn(const std::string& subject, std::string message)
    {
        if (m_subjects.insert(subject).second)
            m_warnings.push_back(std::move(message));
    }

    void warn(const std::string& message) { warn(message, message); }

    /// Warns of each key in `rest`, and returns it for keeping. `known` are the keys that might have been meant.
    Value keep(Value rest, const std::string& owner, const std::vector<std::string>& known = {});

    std::vector<std::string> takeWarnings() { return std::move(m_warnings); }

private:
    std::set<std::string> m_subjects;
    std::vector<std::string> m_warnings;
};

} // namespace orrery::detail
