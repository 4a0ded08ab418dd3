#pragma once

#include "ecs/query/FieldRef.h"
#include "ecs/query/Filter.h"
#include "ecs/world/Notes.h"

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
        OverwrittenWrite, ///< This and the rest show only in a history, and `findProblems` does not look for them.
        LateRead,
        UnusedWrite,
        AddedAndRemoved,
    };

    enum class Level : std::uint8_t {
        Error,
        Hint, ///< Worth knowing, but healthy worlds have it too.
    };

    /// A moment that shows it.
    struct Evidence {
        std::uint64_t position = 0;
        std::uint64_t frame = 0;
        std::string text;
        Entity entity = {};
    };

    Kind kind = Kind::Unreadable;
    std::string message;
    Entity entity = {}; ///< Null for a resource or a system.
    std::optional<FieldRef> field = {};
    std::string system = {};
    std::optional<Note> note = {}; ///< The note behind it, if that is all there is to it.
    Level level = Level::Error;
    std::vector<Evidence> evidence = {};
};

/// As `orrery check` prints it: "dangling-reference".
std::string_view kindName(Problem::Kind kind);

/// Throws for an unknown name, listing the known ones.
Problem::Kind problemKindNamed(std::string_view name);

/// "error" or "hint".
std::string_view levelName(Problem::Level level);

/// By kind, with its errors first, and then by entity.
std::vector<Problem> findProblems(const Snapshot& world, Definitions definitions = Definitions::Hidden,
                                  const std::stop_token& stop = {});

} // namespace orrery
