#pragma once

#include "inspector/sdk/Moment.h"
#include "inspector/session/ProgramEdit.h"

namespace orrery {

/// The edits that have been made and not undone, which is what outlasts going back in time.
///
/// Revisions only rise, and a moment is given the current program before anything else happens there. So a moment has
/// each edit of the program whose revision is not above its own.
class EditLog {
public:
    struct Entry {
        MadeEdit made;
        std::uint64_t position = 0;
        std::uint64_t lastRevision = 0;        ///< Of the last part of a gesture.
        std::vector<ProgramEdit> program = {}; ///< Pasting entities can add types, which stay when those are dropped.
        SnapshotPtr start = {};                ///< As it is after this edit.
        std::shared_ptr<const Renaming> renaming = {};
        std::optional<edit::SetFields> fields = {};
        bool isAbandoned = false; ///< It was made in the run that is now the abandoned future.
    };

    /// Both must outlive it. The catalog may be null.
    EditLog(Registry& registry, const Catalog* catalog);

    [[nodiscard]] const SnapshotPtr& start() const { return m_entries.empty() ? m_opened : m_entries.back().start; }
    [[nodiscard]] std::shared_ptr<const Work> work(const Timeline& timeline);

    [[nodiscard]] bool hasProgramEditsAfter(std::uint64_t revision) const;
    [[nodiscard]] bool hasStartEditsAfter(std::uint64_t revision) const;
    /// Gives the current program to a registry that is at a moment of that revision.
    void bringProgram(std::uint64_t revision, Registry& registry) const;
    /// What the start would be after these edits.
    [[nodiscard]] SnapshotPtr startWith(const std::vector<ProgramEdit>& program) const;

    void add(Entry entry);
    /// Makes the entry a further part of the last one.
    void extendLast(Entry entry);
    /// The newest that can be undone, or null.
    [[nodiscard]] const Entry* newest() const;
    /// Takes out that one, and the abandoned ones after it.
    std::vector<Entry> takeNewest();
    std::vector<Entry> takeAbandoned();
    void putBack(std::vector<Entry> entries);

    /// The edits of entities that a fork there would leave behind.
    [[nodiscard]] std::vector<MadeEdit> runEditsAfter(std::uint64_t position) const;
    /// Those go to the abandoned future. The ones that were there come back for a swap, and are otherwise gone.
    void fork(std::uint64_t position, bool isSwap);

private:
    [[nodiscard]] std::span<const Entry> after(std::uint64_t revision) const;
    [[nodiscard]] SnapshotPtr changedCopy(const Snapshot& world, const std::function<void(Registry&)>& change) const;

    Registry& m_registry;
    const Catalog* m_catalog;
    SnapshotPtr m_opened;
    std::vector<Entry> m_entries;
    std::shared_ptr<const Work> m_work; // Once asked for.
};

} // namespace orrery
