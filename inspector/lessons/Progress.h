#pragma once

#include <QMap>
#include <QStringList>

class QSettings;

namespace orrery {

struct Lesson;

/// What a learner has said and been given in one lesson, by the steps' headings. Starting over keeps it.
struct LessonRecord {
    QMap<QString, QString> predictions; ///< The first choice that was made.
    QMap<QString, int> hints;           ///< How many checks failed.
    QStringList shown;                  ///< Solutions and answers that were given before the learner had their own.
    int resets = 0;
    QList<QStringList> outline = {}; ///< Each step's heading and choices, as the learner saw them.

    /// Carries it over to a later version of the lesson, in which headings and choices may be reworded. Returns the
    /// headings that were, each with the new one.
    QMap<QString, QString> follow(const Lesson& lesson);

    friend bool operator==(const LessonRecord&, const LessonRecord&) = default;
};

/// How far the learner has come in one lesson. Steps go by their headings, so that it outlasts most edits of the
/// lesson.
struct LessonProgress {
    QString step;       ///< The one last on show.
    QStringList passed; ///< Tasks that have been done in this world, and predictions that were made.
    bool isComplete = false;
    QStringList earned = {}; ///< Tasks that were done without their solution, in any world.
    LessonRecord record = {};

    /// As `LessonRecord::follow`.
    void follow(const Lesson& lesson);

    static LessonProgress load(const QSettings& settings, const QString& folder);
    void store(QSettings& settings, const QString& folder) const;
};

} // namespace orrery
