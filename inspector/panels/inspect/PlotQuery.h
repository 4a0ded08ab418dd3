#pragma once

#include "inspector/sdk/Session.h"

namespace orrery {

/// The query that plots a field of the moment on show, or whether it is there if it has no value to show.
QString plotQueryFor(const Moment& moment, const Subject& subject);
QString presenceQueryFor(const Moment& moment, const Subject& subject);

} // namespace orrery
