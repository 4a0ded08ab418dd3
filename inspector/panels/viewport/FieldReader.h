#pragma once

#include "ecs/query/Fetch.h"
#include "ecs/world/FrozenView.h"
#include "ecs/world/RowSet.h"

#include <glm/vec3.hpp>

namespace orrery {

/// The numbers of a value: x, y, z and w where it has such, and otherwise all in order.
struct Numbers {
    static constexpr std::size_t most = 16;

    std::array<double, most> values;
    std::size_t count = 0;

    static bool makeAMatrix(std::size_t howMany) { return howMany == 12 || howMany == most; }
    [[nodiscard]] bool isMatrix() const { return makeAMatrix(count); }
    [[nodiscard]] glm::dvec3 vector(double missing = 0) const
    {
        return {count > 0 ? values[0] : missing, count > 1 ? values[1] : missing, count > 2 ? values[2] : missing};
    }
};

struct NumberPart {
    FieldPath path;
    Ref number;
};

/// In the order of Numbers. Empty for a value that has too many.
std::vector<NumberPart> numberParts(const Ref& value);

/// An array or a list, also in an `any`.
bool isNumbered(const Ref& value);

bool holdsNumber(const Ref& value);
double numberIn(const Ref& number);

/// Whether all values of the type have the same parts in the same places.
bool hasFixedParts(const Type& type);

/// The same part of another value, whose type has fixed parts.
Ref samePartOf(const Ref& other, const Ref& whole, const Ref& part);

/// The positions of a value's parts, but for those of its other variants.
std::vector<std::size_t> presentParts(const Ref& value);

/// "half extents" for `halfExtents` or `half_extents`.
std::string nameInWords(std::string_view name);
bool hasAnyWord(const std::string& words, std::initializer_list<std::string_view> wanted);

/// Empty if the world lacks it.
std::optional<FieldRef> fieldIfAny(const Schema& schema, const std::string& text);

/// So that it means the same when more types come.
std::string fullFieldText(const Schema& schema, const FieldRef& field);

/// Reads a field of many entities, whether they hold or inherit it. For one thread; the world must outlive it.
class FieldReader {
public:
    /// One that finds nothing.
    FieldReader() = default;
    FieldReader(const FrozenView& world, const std::string& text);
    FieldReader(const FrozenView& world, const FieldRef& field);

    explicit operator bool() const { return m_world != nullptr; }
    [[nodiscard]] const FieldRef& field() const { return m_field; }
    /// That of its last part, or of its type.
    [[nodiscard]] std::string name() const;
    [[nodiscard]] std::string text() const { return m_field.text(m_world->schema()); }

    /// The entities for which there may be a value.
    [[nodiscard]] RowSet holders() const;

    [[nodiscard]] Ref at(EntityIndex index) const;
    [[nodiscard]] Numbers numbersAt(EntityIndex index);

private:
    const FrozenView* m_world = nullptr;
    FieldRef m_field;
    Fetch m_fetch;
    Ref m_whole; // The last value whose parts were looked up, where the others have them in the same places.
    std::vector<NumberPart> m_numbers;
    const Type* m_partType = nullptr; // Null unless the field lies at the same offset in every value.
    std::size_t m_offset = 0;
};

/// Whether any entity has the type, or a subtype.
bool isHeldIn(const WorldView& world, TypeId type);

/// There must be one.
std::uint32_t firstSlotOf(const PageMask& mask);

/// Of an entity that is more than the definition of a type. Empty if there is none.
Ref firstValueOf(const WorldView& world, TypeId type);

} // namespace orrery
