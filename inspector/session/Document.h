#pragma once

#include "inspector/files/DiskWatch.h"
#include "inspector/files/Outputs.h"
#include "inspector/files/WorldFiles.h"
#include "inspector/games/GameCommand.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/session/Debugger.h"

namespace orrery {

class InputTape;

class RegistryDriver;

/// The file behind the open world. Opening and saving run off the GUI thread.
class Document final : public QObject {
    Q_OBJECT

public:
    /// What to open: one file, a folder of dumps, several dumps, or the address of a running game.
    struct Files {
        QStringList paths;
        QString schema = {};
        bool isExample = false; ///< Save never replaces it.

        /// For an autosaved copy: the file that it stands for, or an empty text. It counts as unsaved.
        std::optional<QString> recoveredFrom = {};
        QString lesson = {}; ///< The folder of the lesson whose world it is.

        std::optional<GameCommand> game = {}; ///< One to start. The only path is then its program.

        bool isKept = false;      ///< Orrery has kept it for a learner.
        QString leftAt = {};      ///< The same world at a later moment, to go on from.
        bool hasRunEdits = false; ///< That moment has edits that the start lacks.
    };

    enum class Contents : std::uint8_t {
        Work,         ///< The start and the program. The file becomes this world's own.
        MomentOnShow, ///< A copy, which leaves the world with the file that it has.
    };

    struct Target {
        QString path;
        const Format* format = nullptr;
        Contents contents = Contents::Work;
        bool keepsEngineFormat = false; ///< A file or a name that is an engine's then decides the format.
    };

    /// Makes opening a step that Undo takes back.
    struct Undoable {
        QString label;
        std::function<void()> onReturn;
    };

    explicit Document(Debugger& debugger);

    [[nodiscard]] const Files& files() const { return m_state.files; }

    /// Empty for a world that has no file yet. Of several dumps, their folder.
    [[nodiscard]] QString path() const;

    [[nodiscard]] bool isExample() const { return m_state.files.isExample || path().startsWith(':'); }

    /// Null unless Save may replace the file: not for a new world, an example, a series of dumps, a dialect that can
    /// only be read, or a file of which a part was left out.
    [[nodiscard]] const Format* formatInPlace() const { return m_state.formatInPlace; }

    /// Edits and scripts that are only typed count; frames that merely ran do not.
    [[nodiscard]] bool isModified() const;
    [[nodiscard]] std::vector<MadeEdit> unsavedEdits() const;

    /// Whether Save puts the plots in the world's own file. Only then is changing them a modification.
    [[nodiscard]] bool holdsPlots() const;

    /// Those set on a recording that neither its file nor a copy of it has.
    [[nodiscard]] std::vector<Mark> unsavedBookmarks() const;

    /// How a game that was run here has failed, unless a recording of that has been saved.
    [[nodiscard]] QStringList unsavedCrash() const;

    /// What the last save had to leave out of the file, and the world still has.
    [[nodiscard]] const QStringList& notInFile() const { return m_state.notInFile; }

    /// What is being opened or saved, in words; empty when nothing is.
    [[nodiscard]] const QString& activity() const { return m_activity; }

    /// How much has been opened, from 0 to 1. Empty unless something is being, and can tell.
    [[nodiscard]] std::optional<double> progress() const
    {
        return m_progress && *m_progress >= 0 ? std::optional(m_progress->load()) : std::nullopt;
    }

    [[nodiscard]] bool isSaving() const { return m_saving; }

    /// What Save writes of a lesson's world: the moment on show, or the latest if that has newer edits.
    [[nodiscard]] SnapshotPtr momentWithAllEdits() const;
    /// For a file that has turned out to be a lesson's world.
    void saveMomentsFromNow() { m_state.savesMoments = true; }

    void openEmpty();

    /// The open world stays as it is unless this succeeds.
    void open(const Files& files, std::function<void()> onOpened = {}, std::optional<Undoable> undoable = {});

    /// Saves once the requests made so far have been handled.
    void save(const Target& target, std::function<void()> onSaved = {});

    /// Makes a new world that starts as the moment on show, with its scripts. Undo comes back here.
    void runFromHere();

    /// Writes the whole timeline as a recording, or the selected range of it, or its timings as a Chrome trace. The
    /// world's own file stays as it is.
    enum class Export : std::uint8_t { Recording, Clip, Timings };
    void exportTimeline(Export kind, const QString& path);

    /// Writes any other file off the GUI thread.
    void exportFile(const QString& path, const FileWriter& write);

    void cancel();

    /// Among the messages and through `failed`. What is being opened or saved goes on.
    void reportFailure(const QString& message, const QString& output = {});

Q_SIGNALS:
    void changed();
    /// `output` is what a program printed, if that is what failed.
    void failed(const QString& message, const QString& output);

    /// The world is open, without the parts that these name.
    void openedInPart(const QStringList& damage);

    /// Nothing was opened; it can be once the user has chosen a schema.
    void schemaNeeded(const orrery::Document::Files& files, const QString& message);

    /// Nothing was saved, because of what that would lose. `saveAnyway` does it.
    void lossesFound(const QString& path, const QStringList& losses, const std::function<void()>& saveAnyway);

    /// Nothing was saved, because the start lacks these edits. `answer` saves the moment that has them, or the start.
    void runEditsFound(const std::vector<orrery::MadeEdit>& edits, const std::function<void(bool withRun)>& answer);

    /// Whether the file on disk is other than was read or written.
    void diskChanged(bool isStale);

private:
    /// Which edits a file has, or was agreed to go without.
    struct Revisions {
        std::uint64_t start = 0;
        std::uint64_t run = 0;
        bool holdsRun = false;
    };

    struct Saving {
        Target target;
        std::function<void()> onSaved = {};
        SnapshotPtr world = {};
        Revisions revisions = {};
        bool isConfirmed = false;
    };

    /// All that is known of the file.
    struct State {
        Files files = {};
        const Format* formatInPlace = nullptr;
        Compression compression = Compression::None;
        Revisions saved = {};
        std::optional<DiskWatch::Stamp> stamp = {}; ///< Empty for what is not to be watched.
        std::vector<FileBehind> behind = {};
        QStringList notInFile = {};
        std::shared_ptr<Recording> packed = {};
        std::optional<std::vector<Mark>> savedBookmarks = {}; ///< Empty unless it is a recording.
        bool savesMoments = false;         ///< Its worth lies in how far it has run, as a lesson's does.
        bool hasSavedEnd = false;          ///< A recording has the failure that the history ends with.
        std::vector<SavedPlot> plots = {}; ///< As they are now, for when Undo comes back to this world.
        std::vector<SavedPlot> savedPlots = {};
    };

    [[nodiscard]] Revisions revisions() const;
    [[nodiscard]] bool hasUnsavedPlots() const { return holdsPlots() && m_state.plots != m_state.savedPlots; }
    void chooseContents(Saving saving);
    void write(const Saving& saving);
    void finishSaving(const Saving& saving, State state, const std::vector<std::string>& warnings);
    void saveBookmarks();
    void writeFile(const QString& path, std::function<void(const std::stop_token&)> check, const FileWriter& write,
                   std::function<void()> onSaved = {});
    /// False, having said so, if the world was read from that file.
    [[nodiscard]] bool mayReplace(const QString& path);
    void finishOpening(const Files& files, LoadedWorld& loaded, Registry* later, History& history,
                       const DiskWatch::Stamp& stamp, const std::optional<Undoable>& undoable);
    void announceOpening(const Files& files, const std::vector<std::string>& warnings, const QStringList& damage);
    void fail(const QString& message, const QString& output = {});
    void hintAtProbeLater(const std::shared_ptr<std::atomic<double>>& progress, const QString& firstActivity);
    /// Any thread may call it. It shows a game's line for as long as `progress` is that of the activity.
    [[nodiscard]] std::function<void(const std::string&)>
    lineShower(const Files& files, const std::shared_ptr<std::atomic<double>>& progress);
    [[nodiscard]] std::unique_ptr<RegistryDriver> localDriver(std::unique_ptr<Registry> registry) const;
    void rememberThreads();
    void warnAbout(const QString& path, const std::vector<std::string>& warnings);
    void setActivity(const QString& activity, std::shared_ptr<std::atomic<double>> progress = {});
    /// False, having said so, while another file is being written.
    [[nodiscard]] bool beginSaving(const QString& path);
    void adopt(State state);

    Debugger& m_debugger;
    State m_state;
    QString m_activity;

    std::shared_ptr<std::atomic<double>> m_progress;
    bool m_saving = false;
    QString m_savingPath;
    bool m_isOutdated = false;
    unsigned m_threads = 1; // A choice about the machine, so it outlives the world.
    DiskWatch m_disk;
    BackgroundJob m_job;
};

} // namespace orrery
