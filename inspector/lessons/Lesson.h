#pragma once

#include "inspector/lessons/Actions.h"
#include "inspector/lessons/Checks.h"

#include <QStringList>

namespace orrery {

/// Something to do in the window, which counts as done when the world passes the checks.
struct LessonTask {
    QString place; ///< "PATH:LINE:COLUMN", for messages.
    std::vector<LessonCheck> checks;
    std::vector<LessonAction> solution;
    std::string savesQueryAs = {}; ///< Checking first saves the Query panel's text under this name.
};

/// One page. Its texts are Markdown.
struct LessonStep {
    QString heading;
    QString text = {};
    QStringList panels = {}; ///< Those that its text links to.
    QStringList answerPanels = {};
    QStringList choices = {}; ///< For a prediction.
    qsizetype rightChoice = -1;
    QString answer = {};   ///< Shown once the prediction is made, or the task done.
    QString solution = {}; ///< Shown by Show Me.
    std::optional<LessonTask> task = {};
};

struct Lesson {
    QString folder;
    QString title;
    std::vector<LessonStep> steps;
    std::vector<LessonAction> opening = {}; ///< Done each time its world is opened.
    std::string worldJson = {};

    [[nodiscard]] QString worldPath() const { return folder + "/start.world.json"; }

    /// Throws an Error that starts with "PATH:LINE:", or with "PATH:".
    static Lesson load(const Catalog& catalog, const QString& folder);
};

/// The lesson's folder if the path is that, or its page or checks. Otherwise empty.
QString lessonFolderAt(const QString& path);

/// The lessons that come with Orrery, in order.
QStringList builtInLessonFolders();

/// Reads no more than it must.
QString lessonTitle(const QString& folder);

/// A lesson may link to these also where there is no window to have put them in the catalog.
QStringList builtInPanelIds();

} // namespace orrery
