#pragma once

#include "ecs/base/TextHash.h"
#include "ecs/reflect/Storable.h"
#include "ecs/reflect/Type.h"
#include "ecs/storage/Storage.h"

#include <map>
#include <span>
#include <unordered_map>

namespace orrery {

/// Numbers a type within one registry and its snapshots.
enum class TypeId : std::uint32_t {};

constexpr std::size_t indexOf(TypeId type)
{
    return static_cast<std::size_t>(type);
}

enum class Role : std::uint8_t {
    Component,
    Resource,
    Event,
    Intrinsic, ///< A column that the registry keeps for itself, such as names and parents.
};

enum class Origin : std::uint8_t {
    Declared,
    BuiltIn,
    Inferred,   ///< An importer guessed the fields' types from their values.
    Undeclared, ///< A file used the name without saying what it is, so its values are held as `any`.
};

/// What one of another engine's component types is for.
enum class Meaning : std::uint8_t {
    None,
    Name,        ///< It holds the entity's name.
    Parent,      ///< It refers to the entity's parent.
    Children,    ///< It lists the entity's children.
    Prefab,      ///< It refers to the entities that this one inherits from.
    Inherited,   ///< An entity without it sees that of its prefab.
    Inactive,    ///< Queries skip an entity that has it, unless they name it.
    SwitchedOff, ///< It refers to the types that the entity holds but that queries do not see.
};

struct TypeInfo {
    std::string name;
    TypePtr type;
    Role role = Role::Component;
    std::optional<StorageKind> storage = {}; ///< Chosen by role and size when left empty.
    Origin origin = Origin::Declared;
    Value extra = {};                ///< Keys of its declaration that were not understood, kept for saving.
    std::optional<TypeId> base = {}; ///< Asking for the base also finds this type, which has all of its fields.
    Meaning meaning = Meaning::None;
    bool isCorrected = false; ///< The user has changed fields that an importer had guessed.
    bool isEngines = false;   ///< A game has it from its engine.
};

/// The types of one world. Names are unique within a role.
class Schema {
public:
    [[nodiscard]] std::size_t size() const { return m_types.size(); }
    [[nodiscard]] const TypeInfo& operator[](TypeId type) const { return *m_types.at(indexOf(type)); }

    /// In order of registration.
    [[nodiscard]] std::span<const TypeId> withRole(Role role) const { return m_byRole[static_cast<std::size_t>(role)]; }
    [[nodiscard]] std::vector<TypeId> withMeaning(Meaning meaning) const;

    /// Looks up a full name.
    [[nodiscard]] std::optional<TypeId> find(std::string_view name, Role role = Role::Component) const;

    /// The type with this full name, or else every type with this short name. A built-in type gives way to a world's
    /// own, so that "Position" finds "game.Position"; it is then called "orrery.Position".
    [[nodiscard]] std::vector<TypeId> candidates(std::string_view name, Role role = Role::Component) const;

    /// Looks up a full or unambiguous short name. Throws otherwise, with a suggestion.
    [[nodiscard]] TypeId require(std::string_view name, Role role = Role::Component) const;

    /// The short name where that is unambiguous, otherwise the full one.
    [[nodiscard]] std::string displayName(TypeId type) const;

    [[nodiscard]] bool hasBases() const { return !m_subtypes.empty(); }

    /// Direct and indirect ones, in order of registration.
    [[nodiscard]] std::span<const TypeId> subtypesOf(TypeId type) const;

    /// The type itself, then its subtypes.
    [[nodiscard]] std::vector<TypeId> familyOf(TypeId type) const;

    /// Whether `type` is `base` or one of its subtypes.
    [[nodiscard]] bool isA(TypeId type, TypeId base) const;

    /// Whether one value can be asked for as either type.
    [[nodiscard]] bool overlap(TypeId left, TypeId right) const { return isA(left, right) || isA(right, left); }

    TypeId add(TypeInfo info);

    /// The role must stay as it is.
    void replace(TypeId type, TypeInfo info);
    /// What keeps the id of a deleted type taken: a tag without a name, which no look-up or list gives.
    static TypeInfo deletedType(Role role);

private:
    void list(TypeId type);
    void unlist(TypeId type);

    std::map<TypeId, std::vector<TypeId>> m_subtypes;
    std::vector<std::shared_ptr<const TypeInfo>> m_types;
    std::array<std::vector<TypeId>, 4> m_byRole;
    std::unordered_multimap<std::string, TypeId, TextHash, std::equal_to<>> m_byShortName;
};

/// "Position" for "game.Position" or "game::Position", "Time<Fixed>" for "a::Time<b::Fixed>", and "(IsA,*)" for
/// "(engine.core.IsA,*)".
std::string shortName(std::string_view fullName);

/// "component", "resource" or "event".
std::string roleName(Role role);

/// A relationship is a component named "(Likes,*)" that holds a list of structs, each with an entity `target`.
std::string relationshipTypeName(std::string_view relationship);

/// "Likes" for "(Likes,*)"; empty for a name of any other form.
std::string_view relationshipIn(std::string_view typeName);

/// The type of a relationship whose pairs carry `data`, or nothing when that is null.
TypePtr relationshipType(const TypePtr& data);

} // namespace orrery
