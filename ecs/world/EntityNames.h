#pragma once

#include "ecs/base/Error.h"
#include "ecs/world/WorldView.h"

namespace orrery {

/// Several entities have a name.
class AmbiguousName : public Error {
public:
    using Error::Error;
};

/// The id that files and JSON hold, and that users may type: the source id of an imported entity, otherwise the
/// entity's own. Among imported entities one made since has a leading "+", so that the two cannot clash. An unresolved
/// reference is its original text after a "?".
std::string idText(const WorldView& world, Entity entity);

/// The id as its engine prints it, for people to read: "1v1" where the packing is known, and otherwise `idText`.
std::string shownId(const WorldView& world, Entity entity);

/// Whether the text is the entity's id in either spelling, or in both, as in "1v1#4294967297".
bool hasId(const WorldView& world, Entity entity, std::string_view text);

/// Whether `idText` gives another engine's ids, which need not be the entities' indices.
bool hasForeignIds(const WorldView& world);

/// The name, or "#" and the id for an entity without one.
std::string entityLabel(const WorldView& world, Entity entity);

/// The names from its nearest ancestor that has none, joined by dots; a dot in a name follows a backslash.
std::string entityPath(const WorldView& world, Entity entity);

/// Finds a living entity by its id, its name, or the end of its path of names joined by ".", "/" or "::".
/// Throws when there is none, or several.
Entity findEntity(const WorldView& world, std::string_view text);

/// Likewise, but empty where that throws.
std::optional<Entity> entityIfAny(const WorldView& world, std::string_view text);

/// The living entity that has this id, in any spelling that `hasId` takes.
std::optional<Entity> entityWithId(const WorldView& world, std::string_view id);

/// The id as the engine's file has it, or else as users see it. For an unresolved reference, its text.
std::string sourceIdOf(const WorldView& world, Entity entity);

/// Where an entity's `intrinsic::extra` has the count of how often its engine has given that id out.
inline FieldPath sourceVersionPath()
{
    return {std::string(provenanceKey), "version"};
}

/// Whether an unresolved reference leads to something that such files never hold: a type, or `Provenance::outside`.
bool isOutsideReference(const WorldView& world, Entity reference);

} // namespace orrery
