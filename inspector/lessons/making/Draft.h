#pragma once

#include "inspector/sdk/Catalog.h"

#include <QMap>

namespace orrery {

struct DraftCheck {
    Value rule; ///< As in checks.json, without the hint and "teacherOnly".
    QString hint = {};
    bool isChosen = true;
    bool isTeacherOnly = false;
};

struct DraftStep {
    enum class Kind : std::uint8_t { Text, Prediction, Task };

    Kind kind = Kind::Text;
    QString heading = {};
    QString text = {};
    QString answer = {};
    QString solutionText = {};

    QStringList choices = {};
    qsizetype rightChoice = -1;

    double points = 1;
    Value::List solution = {}; ///< Actions. Empty until the teacher has done the task.
    std::vector<DraftCheck> checks = {};
    Value extra = {};         ///< The task's other keys.
    bool isBeingDone = false; ///< The teacher is doing it in the window.
};

/// A lesson while it is being made. Unlike a Lesson, it may be unfinished or wrong.
struct LessonDraft {
    QString id;
    QString title = {};
    std::string startJson = {};
    std::vector<DraftStep> steps = {};
    Value extra = {};                        ///< The other keys of checks.json.
    std::string openedChecks = {};           ///< That file as it was opened, for its comments.
    QMap<QString, QByteArray> pictures = {}; ///< By their paths in the lesson.
    QString savedPath = {};                  ///< Of the teacher's copy.
    QString assignmentPath = {};

    static LessonDraft startingFrom(std::string worldJson);

    /// From a teacher's copy or a lesson's folder. Throws, also for a student's file.
    static LessonDraft ofLesson(const Catalog& catalog, const QString& path);

    /// Writes the lesson's files into an empty folder.
    void writeLesson(const QString& folder) const;

    /// All of it, for keeping between sittings.
    [[nodiscard]] std::string json() const;
    static LessonDraft ofJson(std::string json);
    static QString titleIn(const QByteArray& firstLine);
};

/// The check's entry in checks.json.
Value checkEntry(const DraftCheck& check);

/// In lower case with hyphens, for the name of a file.
QString fileStemFor(const QString& title);

} // namespace orrery
