#pragma once

#include "inspector/lessons/Actions.h"
#include "inspector/lessons/Checks.h"

#include <QStringList>

class QTemporaryDir;

namespace orrery {

/// Something to do in the window, which counts as done when the world passes the checks.
struct LessonTask {
    QString place; ///< "PATH:LINE:COLUMN", for messages.
    std::vector<LessonCheck> checks;
    std::vector<LessonAction> solution;
    std::string savesQueryAs = {}; ///< Checking first saves the Query panel's text under this name.
    double points = 1;
    bool hasFurtherChecks = false; ///< The teacher's copy has some that this one lacks.
};

/// One page. Its texts are Markdown.
struct LessonStep {
    QString heading;
    QString text = {};
    QStringList panels = {}; ///< Those that its text links to.
    QStringList answerPanels = {};
    QStringList choices = {};   ///< For a prediction.
    qsizetype rightChoice = -1; ///< An assignment does not tell.
    QString answer = {};        ///< Shown once the prediction is made, or the task done.
    QString solution = {};      ///< Shown by Show Me.
    std::optional<LessonTask> task = {};
    int line = 0; ///< Of its heading.
};

struct Lesson {
    QString folder;
    QString title;
    std::vector<LessonStep> steps;
    std::vector<LessonAction> opening = {}; ///< Done each time its world is opened.
    std::string worldJson = {};
    QString id = {};               ///< Hand-ins are matched by it. All editions of a lesson have the same.
    bool isAssignment = false;     ///< The students' edition.
    bool hasPlainHeadings = false; ///< Otherwise they are Markdown too.
    QString package = {};          ///< The one file that it was read from, if any. Its folder then goes when it does.
    std::shared_ptr<const QTemporaryDir> unpacked = {};

    [[nodiscard]] QString worldPath() const { return folder + "/start.world.json"; }
    /// Those that it is read from.
    [[nodiscard]] QStringList files() const
    {
        return {package, folder + "/lesson.md", folder + "/checks.json", worldPath()};
    }
    /// The steps that have one.
    [[nodiscard]] std::vector<const LessonStep*> tasks() const;
    /// Whether the teacher's copy has further ones.
    [[nodiscard]] bool lacksChecks() const;

    /// From a folder or a package. Throws an Error that starts with "PATH:LINE:", or with "PATH:".
    static Lesson load(const Catalog& catalog, const QString& path);
};

/// The lesson's package or folder if the path is that, or its page or checks. Otherwise empty.
QString lessonAt(const QString& path);

/// Throws an Error that starts with the path.
JsonText lessonFileText(const QString& path);

/// Gives `read` the file's outermost object, and any error the file's path and its place there.
void readLessonJson(const QString& path, const std::function<void(ObjectReader&, const JsonText&)>& read);

/// The lessons that come with Orrery, in order.
QStringList builtInLessonFolders();

/// The folder of the one that comes after one of those. Empty for the last, and for any other.
QString lessonAfter(const QString& folder);

/// Reads no more than it must.
QString lessonTitle(const QString& folder);

/// A lesson may link to these also where there is no window to have put them in the catalog.
QStringList builtInPanelIds();

} // namespace orrery
