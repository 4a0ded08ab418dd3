#pragma once

#include "inspector/lessons/Lesson.h"

class QSettings;

namespace orrery {

/// Beside settings that have a file of their own, and otherwise among the user's data.
QString dataFolderFor(const QSettings& settings);

/// The lessons that a learner has been given as packages, and their worlds in all lessons.
class LessonShelf {
public:
    explicit LessonShelf(const QSettings& settings) : m_folder(dataFolderFor(settings)) {}

    /// By title.
    [[nodiscard]] QStringList folders() const;
    [[nodiscard]] QString folderNamed(const QString& name) const;
    static bool holdsAssignment(const QString& folder) { return folder.endsWith(assignmentEnding); }

    /// Takes the place of an earlier version of the package, and returns the lesson as it lies on the shelf.
    [[nodiscard]] Lesson add(Lesson packed) const;
    /// The learner's world and progress stay, for when it is added again.
    void remove(const QString& name) const;

    /// Where the learner's world is kept between sittings.
    [[nodiscard]] QString worldPath(const Lesson& lesson) const;

private:
    static constexpr const char* assignmentEnding = "-assignment";

    QString m_folder;
};

} // namespace orrery
