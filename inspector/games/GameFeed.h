#pragma once

#include "inspector/games/GameCommand.h"
#include "inspector/sdk/Feed.h"

namespace orrery {

/// A program has ended before its first moment, as a build that fails does.
class NoMomentCame : public Error {
public:
    NoMomentCame(const std::string& message, QString output) : Error(message), m_output(std::move(output)) {}

    /// The end of what it printed.
    [[nodiscard]] const QString& output() const { return m_output; }

private:
    QString m_output;
};

using LineListener = std::function<void(const std::string& line)>;

/// Starts the game, and throws if it cannot. The first poll waits for its first moment, and gives only that. Meanwhile
/// `whileWaiting` hears the latest line that the program has printed.
std::unique_ptr<Feed> runGame(const GameCommand& command, const LineListener& whileWaiting = {});

} // namespace orrery
