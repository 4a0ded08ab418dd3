#pragma once

#include "ecs/history/Recorder.h"
#include "inspector/session/EditLog.h"
#include "inspector/session/Playback.h"

#include <QCoreApplication>

namespace orrery {

/// Edits, forks, undoes and redoes. A registry that goes back is given the current program, which the EditLog keeps
/// apart from time.
class Editor {
    Q_DECLARE_TR_FUNCTIONS(Editor)

public:
    /// All must outlive it. The catalog may be null.
    Editor(Playback& playback, Registry& registry, Recorder& recorder, const Catalog* catalog)
        : m_playback(playback), m_registry(registry), m_recorder(recorder), m_catalog(catalog),
          m_edits(registry, catalog)
    {
    }

    /// False, having asked, if the request would leave edits behind that it may not.
    bool mayCarryOut(const Request& request);

    /// Carries out those that are about edits, and takes note of the others.
    void handle(const Request& request);

    /// Shows the moment that running goes on from, with the current program and nothing after it.
    void prepareToRun();

    /// For a world at its start: shows the same world as it was left at a later moment, which Restart comes back from.
    /// With `hasEdits`, leaving that behind is asked about.
    void resumeAt(Registry& later, bool hasEdits);

    /// Takes the schedule's failures, as notices too.
    std::vector<Failure> reportFailures();
    void describe(SourceUpdate& update);

    // For a registry that a game uses too.

    /// Makes a moment of what the game has changed since the latest one, if that is on show.
    void recordOutsideChanges();

    /// Brings the registry to the moment on show, where it can go back.
    void showInRegistry();

private:
    struct Undone {
        std::vector<EditLog::Entry> entries;
        History::Cut cut;
        std::uint64_t from = 0; ///< The position that the undo left,
        std::uint64_t to = 0;   ///< and the last that it kept.
    };

    void apply(const request::Apply& request);
    void undo();
    void redo();
    void restart();

    /// The moment that running or editing goes on from. An edit before the first frame is never left behind.
    [[nodiscard]] MomentPtr base();
    [[nodiscard]] bool isStart(const MomentPtr& moment) { return moment->id() == m_playback.history().start()->id(); }

    /// After a return to a future from before the start was last edited.
    [[nodiscard]] bool replacesStart(const MomentPtr& moment)
    {
        return isStart(moment) && m_edits.hasStartEditsAfter(moment->revision);
    }

    void bringRegistryTo(const MomentPtr& moment);
    void bringProgramTo(const MomentPtr& moment);

    /// Leaves the registry there with the current program. Null if that moment has it already.
    MomentPtr withCurrentProgram(const MomentPtr& from);
    void forkAfter(const MomentPtr& moment);
    EditLog::Entry makeEdit(const request::Apply& request, const MomentPtr& before, EditOutcome& outcome);
    void revertFields(const EditLog::Entry& entry, const RecordedMoment& before);
    void announceRenaming(const EditLog::Entry& entry, bool isUndone);

    /// Stops play there.
    void reportJump(const QString& text, const RecordedMoment& left);

    Playback& m_playback;
    Registry& m_registry;
    Recorder& m_recorder;
    const Catalog* m_catalog;
    EditLog m_edits;
    std::vector<Undone> m_undone;
    std::uint64_t m_gesture = 0; // Of the latest edit.
    std::vector<std::uint64_t> m_mayDrop;
};

} // namespace orrery
