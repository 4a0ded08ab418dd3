#include "inspector/lessons/Grades.h"

#include "ecs/world/RowSet.h"
#include "inspector/files/HandInFormat.h"
#include "inspector/files/WorldFiles.h"
#include "inspector/lessons/HandIn.h"
#include "inspector/lessons/Package.h"
#include "inspector/sdk/ValueText.h"

#include <QDirIterator>
#include <QRegularExpression>

#include <set>

namespace orrery {
namespace {

/// Hidden files are left out, and so are the lesson and tables of grades where they lie among the hand-ins.
QStringList handedInFiles(const QStringList& paths, const Lesson& lesson)
{
    QStringList files;
    for (const QString& path : paths) {
        if (!QFileInfo(path).isDir()) {
            files << path;
            continue;
        }
        QStringList found;
        for (QDirIterator inside(path, QDir::Files, QDirIterator::Subdirectories); inside.hasNext();)
            found << QDir::cleanPath(inside.next());
        const QStringList own = lesson.files();
        found.removeIf([&own](const QString& file) {
            return own.contains(QFileInfo(file).absoluteFilePath()) || file.endsWith(".csv", Qt::CaseInsensitive);
        });
        found.sort(Qt::CaseInsensitive);
        files << found;
    }
    files.removeDuplicates();
    return files;
}

/// A student's name may have dots of its own.
QString nameWithoutEnding(const QString& file)
{
    static const QRegularExpression ending(R"((?<=.)(\.world)?\.[^.]+(\.gz|\.zst)?$)",
                                           QRegularExpression::CaseInsensitiveOption);
    return QFileInfo(file).fileName().remove(ending);
}

std::set<std::string> entityNamesIn(const Snapshot& world)
{
    std::set<std::string> names;
    for (const Entity entity : selectRows(world, Filter::has(intrinsic::name)).entities(world))
        names.emplace(world.nameOf(entity));
    return names;
}

/// A plain world does not name its lesson, so this goes by what it has of the start.
bool seemsOfAnotherLesson(const Snapshot& world, const std::set<std::string>& startNames)
{
    const std::set<std::string> names = entityNamesIn(world);
    return !names.empty() && !startNames.empty() &&
           std::ranges::none_of(names, [&startNames](const std::string& name) { return startNames.contains(name); });
}

void gradeFile(Grade& grade, const Lesson& lesson, const std::set<std::string>& startNames, const Catalog& catalog,
               const std::stop_token& stop)
{
    if (!QFileInfo(grade.file).isFile())
        throw Error("there is no such file");
    if (QFileInfo(grade.file).size() == 0)
        throw Error("the file is empty");
    if (isLessonPackage(grade.file))
        throw Error("it is a lesson, and not what Hand In writes");
    const LoadedWorld loaded = loadWorld(catalog, grade.file, {.stop = stop});
    if (!loaded.report->damage.empty())
        throw Error(loaded.report->damage.front());
    if (!loaded.registry)
        throw Error("it is a recording, and not a hand-in or a world");
    if (loaded.format->name() == handInKey) {
        const HandIn handIn = HandIn::read(grade.file);
        handIn.requireFor(lesson, grade.file);
        grade.record.emplace(handIn.record).follow(lesson);
    }
    const SnapshotPtr world = loaded.registry->capture();
    grade.tasks = gradeTasks(lesson, lesson.tasks(), catalog, *world, stop);
    if (!grade.record && grade.doneCount() != grade.tasks.size() && seemsOfAnotherLesson(*world, startNames))
        throw Error("it seems to be from another lesson, since it has none of this one's entities");
    const auto endless = std::ranges::find(grade.tasks, TaskVerdict::Kind::Endless, &TaskVerdict::kind);
    if (endless != grade.tasks.end())
        throw Error("its world is endless. " + endless->hint.toStdString());
}

} // namespace

std::size_t Grade::doneCount() const
{
    return static_cast<std::size_t>(std::ranges::count_if(tasks, &TaskVerdict::isDone));
}

double Grade::pointsFor(const LessonStep& step) const
{
    const auto verdict = std::ranges::find(tasks, step.heading, &TaskVerdict::step);
    return step.task && verdict != tasks.end() && verdict->isDone() && !wasShown(step.heading) ? step.task->points : 0;
}

double Grade::points(const Lesson& lesson) const
{
    double sum = 0;
    for (const LessonStep& step : lesson.steps)
        sum += pointsFor(step);
    return sum;
}

double mostPoints(const Lesson& lesson)
{
    double sum = 0;
    for (const LessonStep& step : lesson.steps)
        sum += step.task ? step.task->points : 0;
    return sum;
}

std::vector<Grade> gradeFiles(const Lesson& lesson, const Catalog& catalog, const QStringList& paths,
                              const std::stop_token& stop, const std::function<void(double)>& onProgress)
{
    if (lesson.lacksChecks())
        throw Error("this is the students' copy of the lesson, which lacks some checks; grade with the teacher's copy");
    const QStringList files = handedInFiles(paths, lesson);
    if (files.isEmpty())
        throw Error(paths.join(", ").toStdString() + ": there is no file to grade");
    Registry start;
    readWorld(JsonText(lesson.worldJson), start, catalog.host(stop));
    const std::set<std::string> startNames = entityNamesIn(*start.capture());

    std::vector<Grade> grades;
    for (const QString& file : files) {
        const QString named = QFileInfo(file).isFile() ? studentNamedIn(file) : QString();
        Grade& grade = grades.emplace_back(Grade{file, named.isEmpty() ? nameWithoutEnding(file) : named});
        try {
            gradeFile(grade, lesson, startNames, catalog, stop);
        } catch (const UnknownFormat&) {
            grade.error = "it is neither a hand-in nor a saved world; if it is an archive, unpack it";
        } catch (const std::exception& error) {
            throwIfStopped(stop);
            // The row names the file.
            grade.error = toQt(error.what());
            if (grade.error.startsWith(file + ": "))
                grade.error.remove(0, file.size() + 2);
            else if (grade.error.startsWith(file + ':'))
                grade.error.replace(0, file.size() + 1, "at ");
        }
        if (onProgress)
            onProgress(static_cast<double>(grades.size()) / static_cast<double>(files.size()));
    }
    return grades;
}

} // namespace orrery
