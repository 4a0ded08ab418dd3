#pragma once

#include "ecs/reflect/Migration.h"
#include "ecs/world/Schema.h"

namespace orrery {

/// The names that one edit of a type changes, for carrying them over to texts that use the old ones.
class Renaming {
public:
    /// `info` is what the type becomes.
    Renaming(Schema before, TypeId type, TypeInfo info, const Migration::Sources& sources);

    [[nodiscard]] Renaming undone() const;

    [[nodiscard]] bool empty() const { return !renames(m_type) && m_fields.empty(); }
    [[nodiscard]] const Schema& before() const { return m_before; }
    [[nodiscard]] TypeId type() const { return m_type; }
    [[nodiscard]] bool renames(TypeId type) const { return m_before[type].name != m_after[type].name; }
    [[nodiscard]] std::string newName() const { return m_after.displayName(m_type); }
    /// Whether a field that had this name, at any depth, now has another.
    [[nodiscard]] bool renamesField(std::string_view name) const;
    /// What a path into a value of any type has become.
    [[nodiscard]] FieldPath newPath(TypeId type, FieldPath path) const;

    /// These change only the names, and leave a text alone that does not parse.
    [[nodiscard]] std::string inQuery(std::string_view text) const;
    /// Takes "Position.x", or a resource's field.
    [[nodiscard]] std::string inField(std::string_view text) const;

private:
    Schema m_before;
    Schema m_after;
    TypeId m_type;
    std::map<FieldPath, FieldPath> m_fields; // Old to new, without positions in lists.
};

} // namespace orrery
