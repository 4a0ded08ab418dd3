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

/// An error that knows its place in a text, so that whoever passes it on need add none.
class PlacedError : public Error {
public:
    using Error::Error;
};

inline void throwIfStopped(const std::stop_token& stop)
{
    if (stop.stop_requested())
        throw Cancelled();
}

} // namespace orrery
