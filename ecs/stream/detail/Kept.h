#pragma once

#include "ecs/stream/detail/Archive.h"

#include <algorithm>

namespace orrery::detail {

/// What bytes cannot hold, such as code and the private parts of C++ types. It stays in memory, and the bytes of a
/// DiskStore point to it.
class Kept {
public:
    enum class What : std::uint8_t { Lineage, Types, World, Systems, Column };

    /// `bytes` is what it takes beyond all that was kept before. Returns its number.
    std::size_t add(std::shared_ptr<const void> object, std::size_t bytes)
    {
        m_objects.push_back(std::move(object));
        m_bytes += bytes + sizeof object;
        return m_objects.size() - 1;
    }

    template <class T>
    [[nodiscard]] std::shared_ptr<const T> get(std::size_t number) const
    {
        return std::static_pointer_cast<const T>(m_objects.at(number));
    }

    [[nodiscard]] std::size_t size() const { return m_objects.size(); }
    [[nodiscard]] std::size_t bytes() const { return m_bytes; }

private:
    std::vector<std::shared_ptr<const void>> m_objects;
    std::size_t m_bytes = 0;
};

/// Whether a value can be made anew from its reflected parts, and is then the same.
inline bool canBeRebuilt(const Type& type)
{
    return type.copyable && type.fullyVisible && (!type.lifetime || type.lifetime->construct) &&
           (!type.element || canBeRebuilt(*type.element)) &&
           std::ranges::all_of(type.fields, [](const Field& field) { return canBeRebuilt(*field.type); });
}

/// Whether it can be from all of its bytes.
inline bool canBeRefilled(const Type& type)
{
    return type.copyable && type.trivial && (!type.lifetime || type.lifetime->construct);
}

} // namespace orrery::detail
