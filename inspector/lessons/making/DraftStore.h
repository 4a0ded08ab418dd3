#pragma once

#include "inspector/lessons/making/Draft.h"
#include "inspector/sdk/BackgroundJob.h"

#include <QDateTime>
#include <QLockFile>

namespace orrery {

/// Keeps drafts in a folder that several programs may share. Each program has one of them open at most.
class DraftStore {
public:
    struct Entry {
        QString path;
        QString title;
        QDateTime time;
    };

    /// `onError` hears why `keepSoon` failed.
    DraftStore(QString folder, std::function<void(const QString&)> onError);

    /// Those that no program has open, the newest first.
    [[nodiscard]] std::vector<Entry> entries() const;

    /// A new draft gets a file once it is first kept.
    void openNew();
    /// Throws if it cannot be read, or another program has it open.
    LessonDraft open(const QString& path);
    void close();

    void keepSoon(const LessonDraft& draft);
    /// Throws.
    void keep(const LessonDraft& draft);

    /// Removes the file of the open draft.
    void forget();

private:
    bool lock(const QString& path);
    void stopWriting();

    QString m_folder;
    QString m_path;
    std::function<void(const QString&)> m_onError;
    std::optional<QLockFile> m_lock;
    std::unique_ptr<BackgroundJob> m_job;
};

} // namespace orrery
