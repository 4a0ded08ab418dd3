#pragma once

#include "inspector/games/Descriptor.h"

#include <functional>
#include <optional>
#include <vector>

namespace orrery {

/// What a game prints. It is a file in memory and not a pipe, so that printing never waits for Orrery, nor fails
/// without it.
class GameOutput {
public:
    using Echo = std::function<void(std::string_view)>;

    explicit GameOutput(Echo echo);

    [[nodiscard]] int file() const { return m_file.get(); }

    /// Passes on what is new.
    void echo();
    /// The whole lines that are new among so many bytes. Without a size, all the rest.
    /// They come without a terminal's colours.
    std::vector<std::string> takeLines(std::optional<std::uint64_t> upTo);
    /// The last that is not blank, even if it is unfinished. It takes nothing.
    [[nodiscard]] std::string latestLine() const;

private:
    [[nodiscard]] std::uint64_t size() const;
    [[nodiscard]] std::string read(std::uint64_t from, std::uint64_t to) const;

    Descriptor m_file;
    Echo m_echo;
    std::uint64_t m_echoed = 0;
    std::uint64_t m_taken = 0;
    std::uint64_t m_freed = 0;
    std::string m_unfinished;
};

} // namespace orrery
