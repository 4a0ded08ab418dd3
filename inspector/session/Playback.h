#pragma once

#include "inspector/sdk/Request.h"
#include "inspector/session/Playhead.h"

namespace orrery {

class Renaming;

struct SourceUpdate {
    Moment moment;
    SourceStatus status;
    std::uint64_t handledRequests = 0;     ///< How many of those submitted the moment reflects.
    std::vector<Notice> notices;           ///< Since the last update.
    std::vector<Entity> created;           ///< By the latest spawn or duplication since the last update.
    std::optional<BreakpointHit> hit = {}; ///< The latest since the last update.
    std::optional<Question> question = {};
    std::vector<std::shared_ptr<const Renaming>> renamings = {}; ///< Made or undone since the last update.
};

/// What a source and its driver share. Only the thread that takes the source's turns uses it.
struct Playback {
    Playhead playhead;
    SourceStatus status = {};
    SourceUpdate news = {}; ///< What has happened since the last update.
    std::vector<Breakpoint> breakpoints = {};
    BreakpointTester tester = {};
    std::uint64_t unfinishedRequests = 0; ///< Of those that were taken.

    /// If set, it gets each new moment, and the history keeps only the last.
    std::function<void(const MomentPtr&)> reader = {};

    [[nodiscard]] History& history() { return playhead.history(); }
    void notify(Notice::Level level, QString text) { news.notices.push_back({level, std::move(text)}); }

    /// Of a step that the history has. It tells of the first at which a breakpoint cannot look back.
    std::optional<BreakpointHit> testBreakpoints(const MomentPtr& earlier, const MomentPtr& moment)
    {
        const bool hadDoubt = tester.untested().has_value();
        std::optional<BreakpointHit> hit =
            tester.test(breakpoints, earlier, moment, [this] { return history().timeline(); });
        if (!hadDoubt)
            noteUntested(tester.untested());
        return hit;
    }

    void noteUntested(const std::optional<Unanswered>& untested)
    {
        if (untested)
            notify(Notice::Level::Warning, QString::fromStdString(untestedText(*untested)));
    }

    void append(const MomentPtr& moment)
    {
        if (reader) {
            reader(moment);
            history().keepOnly(moment);
        } else {
            history().append(moment);
        }
    }

    void reportingErrors(const std::function<void()>& work)
    {
        try {
            work();
        } catch (const std::exception& error) {
            notify(Notice::Level::Error, QString::fromUtf8(error.what()));
        }
    }
};

} // namespace orrery
