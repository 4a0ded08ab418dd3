#pragma once

#include "ecs/check/Notes.h"
#include "ecs/query/FieldRef.h"
#include "ecs/query/Filter.h"

namespace orrery {

class Snapshot;

/// Something that is likely to be a mistake in a world.
struct Problem {
    enum class Kind : std::uint8_t {
        Unreadable, ///< A part of the file. The world cannot show this; whoever read the file adds it.
        DuplicateId,
        ParentCycle,
        MissingParent,
        ChildrenDisagree,
        DanglingReference,
        UnfitValue,
        NonFinite,
        IdleSystem,
    };

    Kind kind = Kind::Unreadable;
    std::string message;
    Entity entity = {}; ///< Null for a resource or a system.
    std::optional<FieldRef> field = {};
    std::string system = {};
    std::optional<Note> note = {}; ///< The note behind it, if that is all there is to it.
};

/// As `orrery check` prints it: "dangling-reference".
std::string_view kindName(Problem::Kind kind);

/// By kind, and then by entity.
std::vector<Problem> findProblems(const Snapshot& world, Definitions definitions = Definitions::Hidden,
                                  const std::stop_token& stop = {});

} // namespace orrery
