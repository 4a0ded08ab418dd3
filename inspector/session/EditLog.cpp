#include "inspector/session/EditLog.h"

#include "ecs/runtime/Registry.h"

#include <ranges>

namespace orrery {

EditLog::EditLog(Registry& registry, const Catalog* catalog)
    : m_registry(registry), m_catalog(catalog), m_opened(registry.capture())
{
}

std::shared_ptr<const Work> EditLog::work(const Timeline& timeline)
{
    if (m_work)
        return m_work;
    Work work{start(), {}};
    for (const Entry& entry : m_entries) {
        if (entry.isAbandoned)
            continue;
        if (!entry.program.empty())
            work.programRevision = entry.lastRevision;
        if (!entry.program.empty() || entry.made.part != MadeEdit::Part::Run)
            work.startRevision = entry.lastRevision;
        work.edits.push_back(entry.made);
        if (entry.made.part == MadeEdit::Part::Run)
            work.runRevision = entry.lastRevision;
    }
    if (work.runRevision != 0) {
        const MomentPtr edited = timeline[std::min(timeline.indexOfRevision(work.runRevision), timeline.size() - 1)];
        work.editedMoment = edited->snapshot();
        try {
            if (edited->revision < work.programRevision)
                work.editedMoment =
                    changedCopy(*work.editedMoment, [&](Registry& copy) { bringProgram(edited->revision, copy); });
        } catch (const Error&) {
            work.editedMoment = timeline.back()->snapshot(); // The program does not fit that one, but was made here.
        }
    }
    return m_work = std::make_shared<const Work>(std::move(work));
}

bool EditLog::hasProgramEditsAfter(std::uint64_t revision) const
{
    return std::ranges::any_of(after(revision), [](const Entry& entry) { return !entry.program.empty(); });
}

bool EditLog::hasStartEditsAfter(std::uint64_t revision) const
{
    return std::ranges::any_of(after(revision),
                               [](const Entry& entry) { return entry.made.part == MadeEdit::Part::Start; });
}

std::span<const EditLog::Entry> EditLog::after(std::uint64_t revision) const
{
    return {std::ranges::upper_bound(m_entries, revision, {}, &Entry::lastRevision), m_entries.end()};
}

void EditLog::bringProgram(std::uint64_t revision, Registry& registry) const
{
    for (const Entry& entry : after(revision)) {
        for (const ProgramEdit& edit : entry.program) {
            try {
                edit.applyTo(registry, m_catalog);
            } catch (const Error& error) {
                throw Error('"' + entry.made.label.toStdString() + "\" does not fit this moment: " + error.what());
            }
        }
    }
}

SnapshotPtr EditLog::startWith(const std::vector<ProgramEdit>& program) const
{
    if (program.empty())
        return start();
    return changedCopy(*start(), [&](Registry& copy) {
        try {
            for (const ProgramEdit& edit : program)
                edit.applyTo(copy, m_catalog);
        } catch (const Error& error) {
            throw Error(std::string("That does not fit the world as it starts: ") + error.what());
        }
    });
}

/// A registry of its own leaves the run alone, with its tasks and the values that cannot be copied.
SnapshotPtr EditLog::changedCopy(const Snapshot& world, const std::function<void(Registry&)>& change) const
{
    Registry copy;
    copy.schedule().borrowCode(m_registry.schedule());
    copy.restore(world.withValues(world.copyablePart()));
    change(copy);
    m_registry.schedule().borrowCode(copy.schedule());
    const SnapshotPtr changed = copy.capture();
    return std::make_shared<const Snapshot>(changed->withValues(changed->withUncopyableOf(world)));
}

void EditLog::add(Entry entry)
{
    m_entries.push_back(std::move(entry));
    m_work.reset();
}

void EditLog::extendLast(Entry entry)
{
    Entry& last = m_entries.back();
    last.lastRevision = entry.lastRevision;
    last.start = std::move(entry.start);
    std::ranges::move(entry.program, std::back_inserter(last.program));
    m_work.reset();
}

const EditLog::Entry* EditLog::newest() const
{
    const auto entries = m_entries | std::views::reverse;
    const auto found = std::ranges::find(entries, false, &Entry::isAbandoned);
    return found == entries.end() ? nullptr : &*found;
}

std::vector<EditLog::Entry> EditLog::takeNewest()
{
    const auto first = m_entries.begin() + (newest() - m_entries.data());
    std::vector<Entry> taken(std::make_move_iterator(first), std::make_move_iterator(m_entries.end()));
    m_entries.erase(first, m_entries.end());
    m_work.reset();
    return taken;
}

std::vector<EditLog::Entry> EditLog::takeAbandoned()
{
    std::vector<Entry> taken;
    std::ranges::copy_if(m_entries, std::back_inserter(taken), &Entry::isAbandoned);
    std::erase_if(m_entries, std::mem_fn(&Entry::isAbandoned));
    return taken;
}

void EditLog::putBack(std::vector<Entry> entries)
{
    std::ranges::move(entries, std::back_inserter(m_entries));
    std::ranges::sort(m_entries, {}, &Entry::lastRevision);
    m_work.reset();
}

std::vector<MadeEdit> EditLog::runEditsAfter(std::uint64_t position) const
{
    std::vector<MadeEdit> edits;
    for (const Entry& entry : m_entries) {
        if (entry.made.part == MadeEdit::Part::Run && !entry.isAbandoned && entry.position > position)
            edits.push_back(entry.made);
    }
    return edits;
}

void EditLog::fork(std::uint64_t position, bool isSwap)
{
    if (!isSwap)
        takeAbandoned();
    for (Entry& entry : m_entries) {
        if (entry.made.part != MadeEdit::Part::Run || entry.position <= position)
            continue;
        if (entry.program.empty())
            entry.isAbandoned = !entry.isAbandoned;
        else
            entry.made.part = MadeEdit::Part::Program;
    }
    m_work.reset();
}

} // namespace orrery
