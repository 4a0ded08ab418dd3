#pragma once

#include "ecs/reflect/Ref.h"

#include <functional>
#include <map>

namespace orrery {

/// Carries values from one layout of a type to another.
class Migration {
public:
    /// The old name of each field whose name does not tell: one that was renamed, or an empty name for one that is new.
    /// A key is the new names from the top down, leaving out positions in lists.
    using Sources = std::map<FieldPath, std::string>;

    enum class Loss : std::uint8_t { Removed, Rounded, Unfit };

    /// Hears of each part that does not arrive whole, by its old names.
    using LossListener = std::function<void(const FieldPath&, Loss, const Value& old)>;

    /// Carries a field from a reference to a text or a number, and back. Without them such a value does not fit.
    struct References {
        std::function<Value(Entity, const Type& to)> spell;
        std::function<Entity(const Value&)> find;
    };

    Migration(TypePtr from, TypePtr to, Sources sources, References references = {})
        : m_from(std::move(from)), m_to(std::move(to)), m_sources(std::move(sources)),
          m_references(std::move(references))
    {
    }

    /// The result fits the new type. It leaves out the fields that the old value did, and those that are to take their
    /// defaults.
    [[nodiscard]] Value convert(const Value& old, const LossListener& onLoss = {}) const;

private:
    class Walk;

    TypePtr m_from;
    TypePtr m_to;
    Sources m_sources;
    References m_references;
};

} // namespace orrery
