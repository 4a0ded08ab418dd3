#pragma once

#include <QStringList>

class QSettings;

namespace orrery {

/// How far the learner has come in one lesson. Steps go by their headings, so that it outlasts most edits of the
/// lesson.
struct LessonProgress {
    QString step;       ///< The one last on show.
    QStringList passed; ///< Tasks that were done, and predictions that were made.
    bool isComplete = false;

    static LessonProgress load(const QSettings& settings, const QString& folder);
    void store(QSettings& settings, const QString& folder) const;
};

} // namespace orrery
