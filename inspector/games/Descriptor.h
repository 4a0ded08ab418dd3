#pragma once

#include "ecs/base/Error.h"

#include <cerrno>
#include <system_error>
#include <utility>

#include <unistd.h>

namespace orrery {

/// Owns an open file or socket.
class Descriptor {
public:
    Descriptor() = default;
    /// Takes the result of a call that opens one, and throws its error.
    Descriptor(int number, const std::string& attempt) : m_number(number)
    {
        if (number < 0)
            throw Error("cannot " + attempt + ": " + std::generic_category().message(errno));
    }
    Descriptor(Descriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept
    {
        std::swap(m_number, other.m_number);
        return *this;
    }
    ~Descriptor()
    {
        if (m_number >= 0)
            close(m_number);
    }

    [[nodiscard]] int get() const { return m_number; }
    explicit operator bool() const { return m_number >= 0; }

private:
    int m_number = -1;
};

} // namespace orrery
