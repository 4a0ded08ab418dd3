#pragma once

#include "ecs/query/Filter.h"
#include "inspector/debugger/WorldFiles.h"

#include <iosfwd>

namespace orrery::cli {

inline constexpr int exitSuccess = 0;
inline constexpr int exitError = 2;

/// What every subcommand takes.
struct CommonOptions {
    std::string file;
    std::uint64_t frames = 0;
    unsigned threads = defaultThreadCount();
    bool json = false;
    bool definitions = false;
};

struct QueryOptions {
    std::string text;
    bool count = false;
    bool csv = false;
    std::optional<std::string> sort;
    bool descending = false;
    std::optional<std::uint64_t> limit;
};

struct SaveOptions {
    std::optional<std::string> path;
    std::string format{orreryFormatName};
};

/// A world opened for a subcommand. Warnings and failures go to standard error as they happen.
class CommandWorld {
public:
    CommandWorld(const Catalog& catalog, const CommonOptions& options);

    /// Runs the frames that the options ask for.
    void runFrames();

    void save(const SaveOptions& options);

    [[nodiscard]] Registry& registry() const { return *m_loaded.registry; }
    [[nodiscard]] const Format& format() const { return *m_loaded.format; }
    [[nodiscard]] const std::vector<std::string>& warnings() const { return m_loaded.warnings; }
    [[nodiscard]] const CommonOptions& options() const { return m_options; }
    [[nodiscard]] Definitions definitions() const
    {
        return m_options.definitions ? Definitions::Shown : Definitions::Hidden;
    }

    /// An error once any system or command has failed.
    [[nodiscard]] int exitStatus() const { return m_failed ? exitError : exitSuccess; }

private:
    const Catalog& m_catalog;
    CommonOptions m_options;
    LoadedWorld m_loaded;
    bool m_failed = false;
};

void info(CommandWorld& world, std::ostream& out);
void query(CommandWorld& world, const QueryOptions& options, std::ostream& out);
void run(CommandWorld& world, const SaveOptions& options, std::ostream& out);
void convert(CommandWorld& world, const SaveOptions& options);

} // namespace orrery::cli
