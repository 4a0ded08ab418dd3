#pragma once

#include "inspector/debuginfo/Process.h"
#include "inspector/debuginfo/Shape.h"
#include "inspector/debuginfo/TypeLayout.h"

namespace orrery::debuginfo {

/// Works out what can be recorded of the types in the debug info. It lasts no longer than one question.
class ShapeReader {
public:
    ShapeReader(const Process& process, const TypeQuestion& question);

    const Shape& shapeOf(const Die& type);

    /// What the type is behind typedefs, qualifiers and declarations. Empty if that is not known.
    [[nodiscard]] std::optional<Die> definitionOf(Die type) const;
    [[nodiscard]] std::optional<std::size_t> sizeOf(const Die& type, int depth = 0) const;
    [[nodiscard]] bool isEmptyClass(const Die& type, int depth = 0) const;

private:
    [[nodiscard]] std::optional<Die> stepBehind(const Die& type) const;
    Shape readShape(const Die& type);
    Shape readArray(const Die& type);
    [[nodiscard]] Shape readEnum(const Die& type) const;
    Shape readClass(const Die& type);
    std::vector<Member> readMembers(const Die& child, std::size_t classSize);

    const Process& m_process;
    std::vector<TypeName> m_handles;
    std::size_t m_idSize;
    std::map<const void*, Shape> m_shapes;
    int m_depth = 0;
};

} // namespace orrery::debuginfo
