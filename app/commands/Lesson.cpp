#include "app/commands/Subcommands.h"
#include "inspector/lessons/Grading.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"

#include <QFileInfo>

#include <ostream>

namespace orrery::cli {
namespace {

/// A lesson that comes with Orrery may also go by its folder's name, or by its number.
Lesson lessonCalled(const Catalog& catalog, const std::string& name)
{
    const QStringList folders = QFileInfo::exists(toQt(name)) ? QStringList() : builtInLessonFolders();
    for (qsizetype i = 0; i < folders.size(); ++i) {
        if (QFileInfo(folders[i]).fileName() == toQt(name) || name == std::to_string(i + 1))
            return Lesson::load(catalog, folders[i]);
    }
    return Lesson::load(catalog, toQt(name));
}

} // namespace

bool checkLesson(const Catalog& catalog, const std::string& folder, const CommonOptions& options, std::ostream& out)
{
    const Lesson lesson = lessonCalled(catalog, folder);
    if (options.file.empty()) {
        verifyLesson(lesson, catalog);
        out << (options.json ? R"({"sound": true})"
                             : "The lesson is sound: each task fails before its solution, and passes after it.")
            << '\n';
        return false;
    }
    CommandWorld world(catalog, options);
    world.runFrames();
    const auto snapshot = std::make_shared<const Snapshot>(world.world());
    Value::List tasks;
    std::size_t done = 0;
    for (const LessonStep& step : lesson.steps) {
        if (!step.task)
            continue;
        const std::string hint = gradeTask(lesson, *step.task, catalog, snapshot);
        const std::string heading = step.heading.toStdString();
        done += hint.empty() ? 1U : 0U;
        tasks.emplace_back(
            Value::Object{{"step", heading}, {"done", hint.empty()}, {"hint", hint.empty() ? Value() : Value(hint)}});
        if (!options.json)
            out << (hint.empty() ? "done      " : "not done  ")
                << printable(heading + (hint.empty() ? "" : ": " + toQt(hint).replace('\n', ' ').toStdString()))
                << '\n';
    }
    if (options.json)
        out << valueJson(*snapshot, Value::Object{{"lesson", lesson.title.toStdString()}, {"tasks", tasks}}) << '\n';
    else
        out << done << " of " << Counts::tasks(tasks.size()).toStdString() << " done.\n";
    return done != tasks.size();
}

} // namespace orrery::cli
