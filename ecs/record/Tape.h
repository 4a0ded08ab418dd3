#pragma once

#include "ecs/history/History.h"

#include <filesystem>
#include <functional>

namespace orrery {
namespace detail {
class FileTape;
class LoopTape;
} // namespace detail

/// Keeps the newest frames in memory, and writes nothing until asked.
struct KeepLast {
    std::chrono::duration<double> time;
    std::size_t bytes = History::defaultBudget; ///< Frames go early rather than take more than this.
};

/// Where a running game's moments go. The base of GameRecorder and EnttRecorder; one thread uses it.
class Tape {
public:
    /// A file is written frame by frame on a thread of its own. The game waits only when that falls behind by
    /// `mostWaiting` frames, which are also the most that a crash can lose. A finished recording there is replaced.
    using Target = std::variant<std::filesystem::path, KeepLast>;
    static constexpr std::size_t mostWaiting = 16;

    Tape(const Tape&) = delete;
    Tape& operator=(const Tape&) = delete;

    /// Writes the frames that KeepLast has kept and what has changed since, and returns warnings. Recording goes on.
    std::vector<std::string> save(const std::filesystem::path& path) const; // NOLINT(modernize-use-nodiscard)

    /// Ends the recording, and returns warnings. Throws if some of it could not be written; the game never has to stop
    /// for that. Without this call the destructor does it, and prints both on standard error.
    std::vector<std::string> finish();

protected:
    /// Throws if the file cannot be created, or another recorder is writing it.
    explicit Tape(const Target& target);
    virtual ~Tape();

    /// Adds what has changed since the last frame, or returns it as moments that a later frame may still replace.
    [[nodiscard]] virtual std::vector<MomentPtr> latestChanges() const = 0;
    /// For a subclass's destructor, after which there is no one to ask for those.
    void close() noexcept;
    [[nodiscard]] bool isFinished() const { return m_isFinished; }
    void add(std::vector<MomentPtr> moments);
    /// For a file, whose thread makes the moments.
    void addLater(std::function<std::vector<MomentPtr>()> make);
    /// For KeepLast.
    [[nodiscard]] virtual std::vector<std::string> saveKept(const std::filesystem::path& path) const;

private:
    std::unique_ptr<detail::FileTape> m_file;
    std::unique_ptr<detail::LoopTape> m_loop;
    bool m_isFinished = false;
    int m_exceptionsAtStart = std::uncaught_exceptions();
};

} // namespace orrery
