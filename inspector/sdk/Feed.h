#pragma once

#include "ecs/Error.h"
#include "inspector/sdk/Source.h"

#include <QUrl>

#include <map>

namespace orrery {

/// A game that runs elsewhere, and gains moments by itself. Orrery keeps their history.
/// Its functions are called one at a time, off the GUI thread. They may wait, though not for long, and throw Error.
class Feed {
public:
    struct News {
        std::vector<MomentPtr> moments = {}; ///< Oldest first. "ecs/history/DumpSequence.h" makes them of worlds.
        std::vector<Notice> notices = {};
        std::vector<Entity> created = {}; ///< By an edit.
    };

    struct State {
        QString text = {};                              ///< For the toolbar: "attached to 127.0.0.1:27750".
        std::map<Source::Ability, QString> limits = {}; ///< What it cannot do, and why.
        std::chrono::milliseconds rest{200};            ///< Before the next poll.
        bool isPaused = false;
        bool isOutdated = false; ///< What it follows has begun anew, and must be opened again.
        bool hasEnded = false;   ///< No more moments will come.
    };

    virtual ~Feed() = default;

    /// It does not wait.
    [[nodiscard]] virtual State state() const = 0;

    /// The first call must bring a moment. When a later one throws, the user is told once, and polling goes on.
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
