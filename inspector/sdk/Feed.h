#pragma once

#include "ecs/base/Error.h"
#include "inspector/sdk/Request.h"

#include <QUrl>

#include <map>

namespace orrery {

class Recording;

/// Gives moments: those of a file, or of a game that runs elsewhere. Orrery keeps their history.
/// Its functions are called one at a time, off the GUI thread. They may wait, though not for long, and throw Error.
class Feed {
public:
    struct News {
        std::vector<MomentPtr> moments = {}; ///< Oldest first. "ecs/record/DumpSequence.h" makes them of worlds.
        std::vector<Notice> notices = {};
        std::vector<Entity> created = {}; ///< By an edit.
        std::vector<Mark> bookmarks = {};
        std::optional<BreakpointHit> hit = {}; ///< Of a feed that holds its game.
    };

    struct State {
        QString text = {};                      ///< For the toolbar: "attached to 127.0.0.1:27750".
        std::map<Ability, QString> limits = {}; ///< What it cannot do, and why.
        std::chrono::milliseconds rest{200};    ///< Before the next poll.
        bool isPaused = false;
        bool isOutdated = false;    ///< What it follows has begun anew, and must be opened again.
        bool hasEnded = false;      ///< No more moments will come.
        bool isBehind = false;      ///< It has more ready, even if the last poll brought none.
        std::string problem = {};   ///< Why the moments stop short, if they do.
        bool isDamaged = false;     ///< That is because its bytes are wrong, and not just too few.
        std::uint64_t revision = 0; ///< That of its `recording`.
        double share = 0;           ///< How much of a file it has given, from 0 to 1, if it knows.
    };

    virtual ~Feed() = default;

    /// It does not wait.
    [[nodiscard]] virtual State state() const = 0;

    /// The first call must bring a moment. When a later one throws, the user is told once, and a game is polled
    /// on. A file keeps its earlier moments, and counts as damaged.
    virtual News poll(const std::stop_token& stop) = 0;

    /// If so, edits and pausing go to the game. Otherwise its moments are played as a recording's are.
    [[nodiscard]] virtual bool controlsGame() const { return false; }

    /// `seen` is the moment that the user made it on, which the game has since left behind.
    virtual News apply(const Edit& /*edit*/, const RecordedMoment& /*seen*/, const std::stop_token& /*stop*/)
    {
        throw Error("This game takes no edits.");
    }
    virtual News setPaused(bool /*paused*/, const std::stop_token& /*stop*/)
    {
        throw Error("This game cannot be paused.");
    }

    /// If so, the game can wait at any system. It then takes steps, tests the breakpoints itself, and can be ended.
    [[nodiscard]] virtual bool holdsGame() const { return false; }
    virtual News step(request::Stride /*stride*/, const std::stop_token& /*stop*/)
    {
        throw Error("This game takes no steps.");
    }
    virtual void setBreakpoints(const std::vector<Breakpoint>& /*breakpoints*/) {}
    virtual void endGame() {}

    /// Null unless its moments can also be read in any order.
    [[nodiscard]] virtual std::shared_ptr<Recording> recording() const { return nullptr; }
    /// For whoever reads that instead. Polls then only let it grow, and look for damage in it.
    virtual void stopGivingMoments() {}

    /// The last call. It leaves the game running.
    virtual void detach() {}
};

/// A way to reach running games by their address.
struct GameLink {
    std::string format;     ///< That of the engine's files, as `info` prints it.
    QStringList schemes;    ///< Of the addresses that it takes. One that is typed without a scheme gets the first.
    QString defaultAddress; ///< What File > Attach offers.
    QString hint;           ///< What it says there.

    /// Sends nothing yet.
    std::function<std::unique_ptr<Feed>(const QUrl& address)> makeFeed;
};

} // namespace orrery
