#pragma once

#include "inspector/debugger/BackgroundJob.h"
#include "inspector/debugger/Debugger.h"

namespace orrery {

class Format;
class Registry;

/// The file behind the open world. Opening and saving run off the GUI thread.
class Document final : public QObject {
    Q_OBJECT

public:
    explicit Document(Debugger& debugger);

    /// Empty for a world that has no file yet.
    [[nodiscard]] const QString& path() const { return m_path; }

    [[nodiscard]] bool isExample() const { return m_path.startsWith(':'); }

    /// False for a new world, a built-in example, and a format that can only be read.
    [[nodiscard]] bool canSaveInPlace() const;

    /// Edits count; frames that merely ran do not.
    [[nodiscard]] bool isModified() const;

    /// Saving writes the moment on show, and so would leave these out.
    [[nodiscard]] bool hasUnsavedEditsAhead() const;
    [[nodiscard]] bool hasNewlyAbandonedEdits() const;

    /// What is being opened or saved, in words; empty when nothing is.
    [[nodiscard]] const QString& activity() const { return m_activity; }

    [[nodiscard]] bool isSaving() const { return m_saving; }

    void openEmpty();

    /// The open world stays as it is unless this succeeds.
    void open(const QString& path, std::function<void()> onOpened = {});

    /// Saves the moment on show once the requests made so far have been handled.
    void save(const QString& path, std::function<void()> onSaved = {});

    /// Writes the whole timeline as a recording, or its timings as a Chrome trace. The world's own file stays as it is.
    enum class Export : std::uint8_t { Recording, Timings };
    void exportTimeline(Export kind, const QString& path);

    void cancel();

Q_SIGNALS:
    void changed();
    void failed(const QString& message);

private:
    void fail(const QString& message);
    void runLocally(std::unique_ptr<Registry> registry);
    void rememberThreads();
    void warnAbout(const QString& path, const std::vector<std::string>& warnings);
    void setActivity(const QString& activity);
    void adopt(const QString& path, const Format* format, const SourceStatus& saved,
               const std::vector<std::string>& warnings);

    Debugger& m_debugger;
    QString m_path;
    const Format* m_format = nullptr;
    SourceStatus m_saved; // As it was when the file was read or written.
    QString m_activity;
    bool m_saving = false;
    unsigned m_threads = 1; // A choice about the machine, so it outlives the world.
    BackgroundJob m_job;
};

} // namespace orrery
