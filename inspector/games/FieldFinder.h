#pragma once

#include "inspector/debuginfo/DebugInfo.h"
#include "inspector/sdk/Request.h"

#include <QCoreApplication>

namespace orrery {

/// Answers a probe's questions about its types and functions, from the game's debug info.
class FieldFinder {
    Q_DECLARE_TR_FUNCTIONS(FieldFinder)

public:
    /// From the payload of an Ask to that of a Layout.
    std::string answer(int process, std::string_view question);
    /// Likewise for a Name.
    std::string nameFunction(int process, std::string_view question);

    /// About the types that have been left without fields since the last call.
    std::vector<Notice> takeNotices();

private:
    DebugInfo& debugInfo(int process) { return m_debugInfo ? *m_debugInfo : m_debugInfo.emplace(process); }

    std::optional<DebugInfo> m_debugInfo;
    QStringList m_withoutInfo;
    std::vector<Notice> m_notices;
};

} // namespace orrery
