#pragma once

#include "inspector/session/Document.h"

#include <QDateTime>
#include <QLockFile>

namespace orrery {

/// Keeps a copy of a world with unsaved edits, until those are saved or discarded. One that outlives its program is
/// what a crash left behind.
class Autosave final : public QObject {
    Q_OBJECT

public:
    struct Leftover {
        QString copy;
        QString origin; ///< The file that was open; empty for none.
        QDateTime time;
        QString start = {}; ///< If the copy is of a moment with edits made in the run, a copy of the start as well.
    };

    static constexpr std::chrono::seconds shortestDelay{2};

    /// Several programs may share the folder.
    Autosave(Debugger& debugger, Document& document, const QString& folder);
    Q_DISABLE_COPY_MOVE(Autosave)
    ~Autosave() override;

    /// The newest first.
    [[nodiscard]] std::vector<Leftover> leftovers() const;
    static void discard(const Leftover& leftover);

    /// The open world came from it, and gets its unapplied scripts. It goes once this program has a copy of its own, or
    /// needs none.
    void takeOver(const Leftover& leftover);

    /// Brings the copy up to date, waits for it, and leaves it behind as a crash would.
    void leaveCopy();

private:
    /// Tells one state of the work from another.
    using Version = std::tuple<std::uint64_t, std::uint64_t, std::vector<edit::DefineSystem>, std::vector<SavedPlot>>;

    [[nodiscard]] Version version() const;
    void follow();
    void write();
    void removeCopies();

    Debugger& m_debugger;
    Document& m_document;
    QString m_folder;
    QString m_copy;
    QLockFile m_lock;
    QTimer m_delay;
    std::optional<Version> m_copied; // Empty while there is no copy, nor one being written.
    std::optional<Leftover> m_takenOver;
    bool m_hasWarned = false;
    bool m_leavesCopy = false;
    std::optional<BackgroundJob> m_job;
};

} // namespace orrery
