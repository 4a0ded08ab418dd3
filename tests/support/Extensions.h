#pragma once

// What a user of the library would write: a family of types, a storage, a queryable and a modifier.

#include "ecs/Ecs.h"

#include <map>

namespace orrery::test {

struct Shape {
    int value = 0;
};
ORRERY_REFLECT(Shape, value)

struct Circle : Shape {
    int radius = 0;
};
ORRERY_BASE(Circle, Shape)
ORRERY_REFLECT(Circle, radius)

struct Ring : Circle {};
ORRERY_BASE(Ring, Circle)
ORRERY_REFLECT(Ring)

struct Outline {
    int width = -1;
};

/// Its Shape does not lie at its start.
struct Square : Outline, Shape {};
ORRERY_BASE(Square, Shape)
ORRERY_REFLECT(Square, width)

/// An allocation for each value.
class TreeStorage final : public Storage {
public:
    explicit TreeStorage(const Type& type) : m_type(type) {}

    void* allocate(EntityIndex index) override
    {
        const auto [entry, isNew] = m_values.emplace(index, detail::allocateValues(m_type, 1));
        if (!isNew)
            std::terminate();
        return entry->second.get();
    }

    void release(EntityIndex index) noexcept override
    {
        if (m_values.erase(index) == 0)
            std::terminate();
    }

    [[nodiscard]] void* find(EntityIndex index) const override { return m_values.at(index).get(); }

private:
    const Type& m_type;
    std::map<EntityIndex, detail::AlignedBytes> m_values;
};

/// "vector", "map", "marker", or "tree" for the one above.
inline StorageKind storageCalled(const std::string& name)
{
    for (const StorageKind* kind : {&vectorStorage(), &mapStorage(), &markerStorage()}) {
        if (kind->name == name)
            return *kind;
    }
    return {name, [](const Type& type) { return std::make_unique<TreeStorage>(type); }};
}

/// A queryable.
struct Scores {
    using Value = int;

    std::map<EntityIndex, int> values;

    [[nodiscard]] bool contains(EntityIndex index) const { return values.contains(index); }
    [[nodiscard]] int& fetch(EntityIndex index) { return values.at(index); }
    [[nodiscard]] const int& fetch(EntityIndex index) const { return values.at(index); }
};
ORRERY_REFLECT(Scores)

/// A modifier that matches where at least two of its operands do, and yields how many.
template <class First, class Second, class Third>
struct Majority {
    using Operands = TermList<First, Second, Third>;

    static constexpr RowBits combine(RowBits a, RowBits b, RowBits c) { return (a & b) | (a & c) | (b & c); }
    static int fetch(const auto&... operands) { return (static_cast<int>(operands.present()) + ...); }
};

} // namespace orrery::test
