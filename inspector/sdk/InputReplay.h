#pragma once

#include "inspector/sdk/Session.h"

#include <QVariant>

namespace orrery {

/// The last frame that has recorded input, which running on replays. It changes with the session's status.
inline std::uint64_t lastFrameWithInput(const Session& session)
{
    return session.property("lastFrameWithInput").toULongLong();
}

inline void setLastFrameWithInput(Session& session, std::uint64_t frame)
{
    session.setProperty("lastFrameWithInput", static_cast<qulonglong>(frame));
}

} // namespace orrery
