#pragma once

#include "ecs/reflect/Lifetime.h"
#include "ecs/reflect/Ref.h"

#include <functional>

namespace orrery {

/// Owns one value of a type known at run time.
class Box {
public:
    /// Holds zeroes, or what the C++ default constructor gives. `makeBox` also applies the fields' defaults.
    explicit Box(TypePtr type);

    static Box copyOf(TypePtr type, const void* source);
    static Box movedFrom(TypePtr type, void* source);

    Box(Box&& other) noexcept = default;
    Box(const Box&) = delete;
    Box& operator=(const Box&) = delete;
    Box& operator=(Box&&) = delete;
    ~Box();

    [[nodiscard]] const TypePtr& type() const { return m_type; }
    [[nodiscard]] void* data() { return m_bytes.get(); }
    [[nodiscard]] Ref ref() const { return {m_type.get(), m_bytes.get()}; }

    /// Visits every `entity` field, at any depth, and may change it.
    void forEachEntity(const std::function<void(Entity&)>& visit);

private:
    Box(TypePtr type, detail::AlignedBytes bytes) : m_type(std::move(type)), m_bytes(std::move(bytes)) {}

    TypePtr m_type;
    detail::AlignedBytes m_bytes;
};

} // namespace orrery
