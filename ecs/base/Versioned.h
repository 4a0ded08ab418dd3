#pragma once

#include <memory>

namespace orrery::detail {

/// A value that snapshots share until it is next edited.
template <class T>
class Versioned {
public:
    const T& operator*() const { return m_value; }
    const T* operator->() const { return &m_value; }

    /// The reference must not be kept across a call to `share`.
    T& edit()
    {
        m_shared.reset();
        return m_value;
    }

    const std::shared_ptr<const T>& share()
    {
        if (!m_shared)
            m_shared = std::make_shared<const T>(m_value);
        return m_shared;
    }

    void adopt(const std::shared_ptr<const T>& shared)
    {
        if (shared != m_shared)
            m_value = *shared;
        m_shared = shared;
    }

private:
    T m_value;
    std::shared_ptr<const T> m_shared;
};

} // namespace orrery::detail
