#pragma once

#include "inspector/debugger/BackgroundJob.h"
#include "inspector/debugger/Debugger.h"
#include "inspector/debugger/DiskWatch.h"
#include "inspector/debugger/WorldFiles.h"

namespace orrery {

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
    };

    explicit Document(Debugger& debugger);

    [[nodiscard]] const Files& files() const { return m_files; }

    /// Empty for a world that has no file yet. Of several dumps, their folder.
    [[nodiscard]] QString path() const;

    [[nodiscard]] bool isExample() const { return m_files.isExample || path().startsWith(':'); }

    /// Null unless Save may replace the file: not for a new world, an example, a series of dumps, a dialect that can
    /// only be read, or a file of which a part was left out.
    [[nodiscard]] const Format* formatInPlace() const { return m_formatInPlace; }

    /// Edits count; frames that merely ran do not.
    [[nodiscard]] bool isModified() const;

    /// Saving writes the moment on show, and so would leave these out.
    [[nodiscard]] bool hasUnsavedEditsAhead() const;
    [[nodiscard]] bool hasNewlyAbandonedEdits() const;

    /// What the last save had to leave out of the file, and the world still has.
    [[nodiscard]] const QStringList& notInFile() const { return m_notInFile; }

    /// What is being opened or saved, in words; empty when nothing is.
    [[nodiscard]] const QString& activity() const { return m_activity; }

    /// How much has been opened, from 0 to 1. Empty unless something is being.
    [[nodiscard]] std::optional<double> progress() const
    {
        return m_progress ? std::optional(m_progress->load()) : std::nullopt;
    }

    [[nodiscard]] bool isSaving() const { return m_saving; }

    void openEmpty();

    /// The open world stays as it is unless this succeeds.
    void open(const Files& files, std::function<void()> onOpened = {});

    /// Saves the moment on show once the requests made so far have been handled.
    void save(const QString& path, const Format& format, std::function<void()> onSaved = {});

    /// Writes the whole timeline as a recording, or its timings as a Chrome trace. The world's own file stays as it is.
    enum class Export : std::uint8_t { Recording, Timings };
    void exportTimeline(Export kind, const QString& path);

    /// Writes any other file off the GUI thread.
    void exportFile(const QString& path, FileWriter write);

    void cancel();

    /// Among the messages and through `failed`. What is being opened or saved goes on.
    void reportFailure(const QString& message);

Q_SIGNALS:
    void changed();
    void failed(const QString& message);

    /// The world is open, without the parts that these name.
    void openedInPart(const QStringList& damage);

    /// Nothing was opened; it can be once the user has chosen a schema.
    void schemaNeeded(const orrery::Document::Files& files, const QString& message);

    /// Nothing was saved, because of what that would lose. `saveAnyway` does it.
    void lossesFound(const QString& path, const QStringList& losses, const std::function<void()>& saveAnyway);

    /// Whether the file on disk is other than was read or written.
    void diskChanged(bool isStale);

private:
    struct Saving {
        QString path;
        const Format* format = nullptr;
        SnapshotPtr world = {};
        SourceStatus status = {};
        std::function<void()> onSaved = {};
        bool isConfirmed = false;
    };

    void write(const Saving& saving);
    void finishOpening(const Files& files, LoadedWorld& loaded, History& history, const DiskWatch::Stamp& stamp);
    void fail(const QString& message);
    void runLocally(std::unique_ptr<Registry> registry);
    void rememberThreads();
    void warnAbout(const QString& path, const std::vector<std::string>& warnings);
    void setActivity(const QString& activity, std::shared_ptr<std::atomic<double>> progress = {});
    /// False, having said so, while another file is being written.
    [[nodiscard]] bool beginSaving(const QString& path);
    void adopt(Files files, const Format* formatInPlace, Compression compression, const SourceStatus& saved);
    void watchDisk(const std::optional<DiskWatch::Stamp>& stamp);

    Debugger& m_debugger;
    Files m_files;
    const Format* m_formatInPlace = nullptr;
    Compression m_compression = Compression::None;
    SourceStatus m_saved; // As it was when the file was read or written.
    QString m_activity;
    QStringList m_notInFile;
    std::shared_ptr<std::atomic<double>> m_progress;
    bool m_saving = false;
    QString m_savingPath;
    bool m_isOutdated = false;
    unsigned m_threads = 1; // A choice about the machine, so it outlives the world.
    DiskWatch m_disk;
    BackgroundJob m_job;
};

} // namespace orrery
