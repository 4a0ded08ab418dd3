#pragma once

#include <stdexcept>
#include <stop_token>

namespace orrery {

/// The one error type of the library. The call that throws it has changed nothing.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Long work ended early because its caller asked it to.
class Cancelled : public Error {
public:
    Cancelled() : Error("Cancelled.") {}
};

inline void throwIfStopped(const std::stop_token& stop)
{
    if (stop.stop_requested())
        throw Cancelled();
}

} // namespace orrery
