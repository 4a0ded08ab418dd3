#include "app/commands/Output.h"
#include "app/commands/Subcommands.h"
#include "ecs/stream/Recording.h"
#include "ecs/stream/RecordingFile.h"
#include "inspector/games/GameFeed.h"

#include <QFileInfo>

#include <atomic>
#include <csignal>

#ifdef __linux__

#include "inspector/games/RunningGame.h"

namespace orrery::cli {
namespace {

std::atomic<int> recordingSignal = 0;

extern "C" void noteRecordingSignal(int number)
{
    recordingSignal = number;
}

/// Throws for a file that is no recording, since that is more likely a slip than meant.
bool holdsCrash(const std::string& path)
{
    if (const QFileInfo file(toQt(path)); !file.isFile() || file.size() == 0)
        return false;
    const std::shared_ptr<ByteSource> source = ByteSource::inFile(path);
    if (!isRecording(source->read(0, std::min<std::uint64_t>(source->size(), 16))))
        throw Error("Cannot write " + path + ": that file is no recording, so it is not replaced.");
    try {
        return Recording(source).timeline().back()->cause.failed;
    } catch (const Error&) {
        return false; // It is not packed, or has no moment.
    }
}

class GameTape {
public:
    explicit GameTape(std::string path) : m_path(std::move(path)) {}

    MomentPtr last;
    std::uint64_t count = 0;

    /// The file is made only now, so that a game that does not start costs no earlier recording.
    void add(const MomentPtr& moment)
    {
        RecordingFile& file = m_file ? *m_file : m_file.emplace(m_path, std::vector<Mark>(), m_holdsCrash);
        if (!last && !file.keptCrash().empty())
            report("note", file.keptCrash());
        for (const std::string& failure : moment->failuresSince(last.get()))
            report("error", failure);
        file.add(last = moment);
        ++count;
    }

    void finish()
    {
        if (m_file)
            m_file->finish(); // Its warnings are about fields that the game has been told of.
    }

private:
    std::string m_path;
    bool m_holdsCrash = holdsCrash(m_path);
    std::optional<RecordingFile> m_file;
};

void takeNews(RunningGame& game, GameTape& tape)
{
    const std::vector<MomentPtr> moments = game.takeMoments();
    for (const Notice& notice : moments.empty() && !game.hasEnded() ? std::vector<Notice>() : game.takeNotices()) {
        constexpr std::array levels{"note", "warning", "error"};
        report(levels[static_cast<std::size_t>(notice.level)], notice.text.toStdString());
    }
    for (const MomentPtr& moment : moments)
        tape.add(moment);
}

void follow(RunningGame& game, GameTape& tape)
{
    using namespace std::chrono_literals;
    std::optional overdue = std::chrono::steady_clock::now() + 10s;
    while (!game.hasEnded()) {
        game.read(20ms);
        if (game.isWaiting() || recordingSignal == SIGINT)
            game.end();
        else if (recordingSignal != 0)
            game.detach();
        takeNews(game, tape);
        if (overdue && !tape.last && std::chrono::steady_clock::now() > *overdue) {
            overdue.reset();
            report("note", game.process() == 0 ? "no probe has connected yet" : "the game has begun no frame yet");
        }
    }
}

} // namespace

bool record(const RecordOptions& options, bool asJson, std::ostream& out)
{
    const std::string& program = options.game.words.front();
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
        if (std::signal(number, SIG_IGN) != SIG_IGN && number != SIGPIPE)
            std::ignore = std::signal(number, noteRecordingSignal);
    }
    GameTape tape(options.path);
    std::optional<RunningGame> started;
    try {
        started.emplace(options.game,
                        [&echo = asJson ? std::cerr : out](std::string_view text) { echo << text << std::flush; });
    } catch (const Error& error) {
        throw Error(program + ": " + error.what());
    }
    RunningGame& game = *started;
    try {
        follow(game, tape);
    } catch (const Error&) {
        if (tape.count == 0)
            game.end(); // Nobody has played it yet. Later it comes first, and runs on.
        throw;
    }
    if (!tape.last)
        throw Error(program + ": " + game.whyNothingCame() + game.lastOutput());
    tape.finish();
    if (asJson) {
        const Value failure = game.failure().empty() ? Value() : Value(game.failure());
        out << valueJson(*tape.last,
                         Value::Object{{"frames", tape.last->frame()}, {"moments", tape.count}, {"failure", failure}})
            << '\n';
    } else {
        out << "Recorded up to frame " << tape.last->frame() << " in " << printable(options.path) << ".\n";
    }
    return !game.failure().empty();
}

} // namespace orrery::cli

#else

bool orrery::cli::record(const RecordOptions& options, bool /*asJson*/, std::ostream& /*out*/)
{
    return !runGame(options.game); // It throws, and says what to do instead.
}

#endif
