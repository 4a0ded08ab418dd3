#pragma once

#include "inspector/session/ApplyEdit.h"

namespace orrery {

/// Whether it changes the types, classes, systems or queries, and not the entities.
bool isProgramEdit(const Edit& edit);

/// With its type ids and positions in the run order changed from those of one world to those of another.
Edit translated(Edit edit, const Snapshot& from, const Registry& to);

/// An edit of the program, kept so that it can be made again at any other moment.
class ProgramEdit {
public:
    /// The edit is about to be made in that world. `start` may have systems that are gone from it.
    ProgramEdit(Edit edit, const Snapshot& world, const Snapshot& start);

    /// Does nothing where the system that it is about has gone, or has yet to come.
    EditOutcome applyTo(Registry& registry, const Catalog* catalog) const;

private:
    Edit m_edit;
    SnapshotPtr m_names; // The types and systems of that world, without its values.
    std::string m_system;
};

} // namespace orrery
