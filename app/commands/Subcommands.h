#pragma once

#include "ecs/history/Diff.h"
#include "ecs/history/Problems.h"
#include "ecs/query/Filter.h"
#include "ecs/query/Past.h"
#include "inspector/files/WorldFiles.h"
#include "inspector/games/GameCommand.h"
#include "inspector/session/Source.h"

#include <deque>
#include <iosfwd>
#include <set>

namespace orrery {
class GuessingTogether;
} // namespace orrery

namespace orrery::cli {

inline constexpr int exitSuccess = 0;
inline constexpr int exitFinding = 1; ///< The answer is no, or there is something to look at.
inline constexpr int exitError = 2;

/// What to make of the parts of a file that cannot be read.
enum class Damage : std::uint8_t {
    IsAnError, ///< Unless the file is merely cut short after some entities, as when a game crashed while writing it.
    IsAWarning,
    IsAFinding,
};

/// What every subcommand takes.
struct CommonOptions {
    std::string file;
    std::string schema;

    std::optional<std::uint64_t> frames;
    unsigned threads = defaultThreadCount();
    bool json = false;
    bool definitions = false;
    bool failsAsRecorded = false; ///< A failure in a recording counts as one that happens now.
    bool checksRecording = false; ///< All of a packed one is searched for damage, however long it is.
    Damage damage = Damage::IsAnError;
};

struct QueryOptions {
    std::string text;
    bool count = false;
    bool csv = false;
    std::optional<std::string> sort;
    bool descending = false;
    std::optional<std::uint64_t> limit;
};

struct SeriesOptions {
    std::string text;
    std::uint64_t from = 0;
    std::optional<std::uint64_t> to;
    bool csv = false;
};

struct SaveOptions {
    std::optional<std::string> path;
    std::optional<std::string> format; ///< Without one, that of the engine whose file or name it is, or else Orrery's.
};

struct RunOptions {
    std::optional<std::string> breakQuery;
    std::optional<std::string> recordPath;
    std::optional<std::string> tracePath;
};

/// What `why`, `blame` and `story` ask about.
struct QuestionOptions {
    std::string entity;
    std::optional<std::string> text; ///< A query or a field.
    std::optional<std::string> system;
    bool causes = false;
};

struct ShrinkOptions {
    std::string breakQuery;
    std::string path;
    std::uint64_t from = 0;
};

struct DiffOptions {
    std::string otherFile;
    DiffRules rules;
    std::string query;
    std::vector<std::string> fields;
    std::optional<std::int64_t> offset;
    std::string frameField;
};

struct CheckOptions {
    std::vector<Problem::Kind> ignored;
};

struct ClipOptions {
    std::string path;
    std::uint64_t from = 0;
    std::uint64_t to = std::numeric_limits<std::uint64_t>::max();
};

struct LessonOptions {
    enum class Job : std::uint8_t { Check, Grade, Pack };

    Job job = Job::Check;
    std::string lesson;
    std::vector<std::string> handIns;
    bool csv = false;
    std::string output;
    bool isAssignment = false;
};

struct RecordOptions {
    std::string path;
    GameCommand game;
};

/// A world or a recording, opened for a subcommand. Warnings and failures go to standard error as they happen.
class CommandWorld {
public:
    /// `together` is for a file that is compared with another.
    CommandWorld(const Catalog& catalog, CommonOptions options, GuessingTogether* together = nullptr);

    /// The moments from the first up to the frame that the options ask for, and then null.
    /// `stepped` runs one system at a time, so that nothing runs beyond the last moment that was asked for.
    MomentPtr nextMoment(bool stepped = false);

    /// Goes on to that frame.
    void runFrames();
    /// Likewise, and gives what a query needs to look that far back from there.
    Past runFramesKeeping(const TimeBack& reach);
    /// For a world that runs here and was given no number of frames. It comes before the first moment.
    void runsUpTo(std::uint64_t frame);

    /// Whether it is a recording that can be read in any order, and no moment has been taken yet.
    [[nodiscard]] bool canSeek() const
    {
        return isRecording() && !m_source && !m_ended && m_loaded.recording->packed();
    }
    /// For one that can. `work` gets the moments up to that frame, and anew if it has brought damage to light. Then
    /// this goes to the position that it returns, or else to the last of them.
    void seekAfter(const std::function<std::optional<std::uint64_t>(const Timeline&)>& work);
    /// For any recording, in place of all other reading. `work` is called as above.
    void withWholeTimeline(const std::function<void(const Timeline&)>& work);

    /// For any world, in place of all other reading. `work` gets the moments up to that frame, perhaps more than once.
    void withTimeline(const std::function<void(const Timeline&)>& work);

    /// As of the last moment reached.
    [[nodiscard]] const Snapshot& world();
    [[nodiscard]] const MomentPtr& reached() const { return m_reached; } ///< Null if none was made.
    [[nodiscard]] FrameTrace trace() const;
    /// As a recording counts it, which a restore does not set back.
    [[nodiscard]] std::uint64_t frame() { return m_reached ? m_reached->frame() : world().schedule().frame; }
    [[nodiscard]] std::uint64_t framesRun() const { return m_framesRun; }

    /// Throws if writing there would destroy something that is being read.
    void requireSeparate(const std::string& output) const;
    /// The same, but a world may go back to its own file if that is surely meant.
    void requireSavable(const SaveOptions& options) const;
    void save(const SaveOptions& options);

    /// The frame up to which moments were missing among those read, if any were.
    [[nodiscard]] std::optional<std::uint64_t> thinnedUpTo() const { return m_thinnedUpTo; }
    /// "thinned up to frame 3", where there are such.
    [[nodiscard]] std::string gapText() const;
    [[nodiscard]] const Catalog& catalog() const { return m_catalog; }

    [[nodiscard]] bool isRecording() const { return m_loaded.recording != nullptr; }
    [[nodiscard]] const Format& format() const { return *m_loaded.format; }
    [[nodiscard]] const std::vector<std::string>& warnings() const { return m_loaded.report->warnings; }
    [[nodiscard]] const std::vector<std::string>& damage() const { return m_loaded.report->damage; }

    /// In a series of dumps, the one last reached.
    [[nodiscard]] std::string fileOnShow() const;

    /// Of that file, where damage is a finding. Null for a recording.
    [[nodiscard]] std::shared_ptr<const FileIndex> index() const;

    [[nodiscard]] std::vector<Mark> bookmarks() const;
    [[nodiscard]] const CommonOptions& options() const { return m_options; }
    [[nodiscard]] Definitions definitions() const
    {
        return m_options.definitions ? Definitions::Shown : Definitions::Hidden;
    }

    /// Whether any system or command has failed or cannot run, the recording is damaged, or the answer is not known.
    [[nodiscard]] bool hasFailed() const { return m_failed; }
    /// For one in a copy that a subcommand runs.
    void reportFailure(const std::string& text);
    /// For a search that found nothing. Returns whether that is certain, and otherwise reports that it is not.
    bool confirmNothing(const std::string& doubt);

private:
    [[nodiscard]] bool hasFramesLeft() const;
    void startSource();
    MomentPtr takeMoment(bool stepped);
    void noteStep(const ScheduleState& schedule);
    void noteRecorded(const RecordedMoment* earlier, const RecordedMoment& moment);
    bool acceptRecorded(const MomentPtr& moment);
    /// `next` is the moment after the last that was asked for, if there is one.
    void endRecording(const MomentPtr& next);
    void reportRecordingProblem();
    void reportNews();
    void reportIdleSystems(const std::vector<SystemInfo>& systems, bool isError);

    const Catalog& m_catalog;
    CommonOptions m_options;

    LoadedWorld m_loaded;
    std::size_t m_reportedWarnings = 0;
    std::size_t m_reportedDamage = 0;
    std::unique_ptr<Source> m_source;
    std::deque<MomentPtr> m_waiting;
    MomentPtr m_reached; // Null while nothing has asked for moments.
    SnapshotPtr m_world;
    std::uint64_t m_firstFrame = 0;
    std::uint64_t m_framesRun = 0;
    std::optional<std::uint64_t> m_thinnedUpTo;
    std::set<std::string> m_cannotRun;
    bool m_isWithinFrame = false;
    bool m_ended = false;
    bool m_failed = false;
};

// Those that return a Boolean say whether there is a finding.

void info(CommandWorld& world, std::ostream& out);
void query(CommandWorld& world, const QueryOptions& options, std::ostream& out);
void series(CommandWorld& world, const SeriesOptions& options, std::ostream& out);
bool why(CommandWorld& world, const QuestionOptions& options, std::ostream& out);
bool run(CommandWorld& world, const RunOptions& options, const SaveOptions& save, std::ostream& out);
void blame(CommandWorld& world, const QuestionOptions& options, std::ostream& out);
void story(CommandWorld& world, const QuestionOptions& options, std::ostream& out);
bool order(CommandWorld& world, std::ostream& out);
bool shrink(CommandWorld& world, const ShrinkOptions& options, std::ostream& out);
bool diff(CommandWorld& before, CommandWorld& after, const DiffOptions& options, std::ostream& out);
bool check(CommandWorld& world, const CheckOptions& options, std::ostream& out);
void convert(CommandWorld& world, const SaveOptions& options);
void clip(CommandWorld& world, const ClipOptions& options, std::ostream& out);
bool record(const RecordOptions& options, bool asJson, std::ostream& out);

/// `check` takes the world that the common options name. Without one it tests the lesson itself.
bool lesson(const Catalog& catalog, const LessonOptions& options, const CommonOptions& common, std::ostream& out);

} // namespace orrery::cli
