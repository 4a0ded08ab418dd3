#include "app/commands/Output.h"
#include "app/commands/Subcommands.h"
#include "inspector/files/HandInFormat.h"
#include "inspector/files/Outputs.h"
#include "inspector/lessons/GradeTables.h"
#include "inspector/lessons/HandIn.h"
#include "inspector/lessons/Package.h"
#include "inspector/sdk/CountText.h"

#include <QFileInfo>

#include <ostream>

namespace orrery::cli {
namespace {

/// A lesson that comes with Orrery may also go by its folder's name, or by the number which that begins with.
Lesson lessonCalled(const Catalog& catalog, const QString& name)
{
    const QString given = lessonAt(name);
    for (const QString& folder : given.isEmpty() ? builtInLessonFolders() : QStringList()) {
        const QString own = QFileInfo(folder).fileName();
        if (own == name || QString::number(own.section('-', 0, 0).toInt()) == name)
            return Lesson::load(catalog, folder);
    }
    return Lesson::load(catalog, given.isEmpty() ? name : given);
}

Value textOrNull(const QString& text)
{
    return text.isEmpty() ? Value() : Value(text.toStdString());
}

Value verdictValue(const TaskVerdict& verdict)
{
    return Value::Object{
        {"step", verdict.step.toStdString()}, {"done", verdict.isDone()}, {"hint", textOrNull(verdict.hint)}};
}

bool checkWorld(const Lesson& lesson, const Catalog& catalog, const CommonOptions& options, std::ostream& out)
{
    if (QFileInfo(toQt(options.file)).isDir())
        throw Error(options.file + ": this is a folder; `orrery lesson grade` grades each file in one");
    CommandWorld world(catalog, options);
    if (world.format().name() == handInKey)
        HandIn::read(toQt(options.file)).requireFor(lesson, toQt(options.file));
    world.runFrames();
    const std::vector<TaskVerdict> verdicts = gradeTasks(lesson, lesson.tasks(), catalog, world.world());
    const auto done = static_cast<std::size_t>(std::ranges::count_if(verdicts, &TaskVerdict::isDone));
    if (options.json) {
        Value::List tasks(verdicts.size());
        std::ranges::transform(verdicts, tasks.begin(), verdictValue);
        out << valueJson(world.world(), Value::Object{{"lesson", lesson.title.toStdString()}, {"tasks", tasks}})
            << '\n';
        return done != verdicts.size();
    }
    for (const TaskVerdict& verdict : verdicts) {
        const QString line = verdict.isDone() ? "done      " + verdict.step
                                              : "not done  " + verdict.step + ": " + verdict.hint.simplified();
        out << printable(line.toStdString()) << '\n';
    }
    out << done << " of " << Counts::tasks(verdicts.size()).toStdString() << " done.\n";
    return done != verdicts.size();
}

/// Whole numbers print as such.
Value pointsValue(double points)
{
    return parseNumber(gradeCellText(points).toStdString()).value_or(Value());
}

Value predictionsValue(const Lesson& lesson, const LessonRecord& record)
{
    Value::List predictions;
    for (const LessonStep& step : lesson.steps) {
        if (!record.predictions.contains(step.heading))
            continue;
        const QString choice = record.predictions[step.heading];
        predictions.emplace_back(
            Value::Object{{"step", step.heading.toStdString()},
                          {"choice", choice.toStdString()},
                          {"right", step.rightChoice < 0 ? Value() : Value(choice == step.choices[step.rightChoice])}});
    }
    return predictions;
}

Value gradeValue(const Lesson& lesson, const Grade& grade)
{
    const std::vector<const LessonStep*> steps = lesson.tasks();
    Value::List tasks(grade.tasks.size());
    for (std::size_t index = 0; index < tasks.size(); ++index) {
        const QString& heading = steps[index]->heading;
        tasks[index] = verdictValue(grade.tasks[index]);
        tasks[index]["points"] = pointsValue(grade.pointsFor(*steps[index]));
        tasks[index]["hints"] = grade.record ? Value(grade.record->hints.value(heading)) : Value();
        tasks[index]["shown"] = grade.record ? Value(grade.wasShown(heading)) : Value();
    }
    return Value::Object{{"file", grade.file.toStdString()},
                         {"student", grade.student.toStdString()},
                         {"done", grade.doneCount()},
                         {"total", steps.size()},
                         {"tasks", tasks},
                         {"error", textOrNull(grade.error)},
                         {"points", pointsValue(grade.points(lesson))},
                         {"mostPoints", pointsValue(mostPoints(lesson))},
                         {"predictions", grade.record ? predictionsValue(lesson, *grade.record) : Value()},
                         {"resets", grade.record ? Value(grade.record->resets) : Value()}};
}

void printGradeTable(std::ostream& out, const GradeTable& table)
{
    Table rows;
    for (const Value::List& cells : table) {
        std::ranges::transform(cells, std::back_inserter(rows.emplace_back()),
                               [](const Value& cell) { return gradeCellText(cell).toStdString(); });
    }
    printTable(out, rows);
}

bool gradeClass(const Lesson& lesson, const Catalog& catalog, const LessonOptions& options, bool asJson,
                std::ostream& out)
{
    QStringList paths;
    std::ranges::transform(options.handIns, std::back_inserter(paths), toQt);
    const std::vector<Grade> grades = gradeFiles(lesson, catalog, paths, {}, terminalProgress());
    if (asJson) {
        Value::List rows(grades.size());
        std::ranges::transform(grades, rows.begin(), [&lesson](const Grade& one) { return gradeValue(lesson, one); });
        out << valueJson(Registry(), rows) << '\n';
    } else if (options.csv) {
        out << gradeTableAsCsv(studentTable(lesson, grades));
    } else {
        // A terminal has no room for the tasks' headings, which the next table lists in order.
        GradeTable students = studentTable(lesson, grades);
        for (std::size_t task = 0; task < lesson.tasks().size(); ++task)
            students.front()[firstTaskColumn + task] = '#' + std::to_string(task + 1);
        printGradeTable(out, students);
        printGradeTable(out << '\n', taskTable(lesson, grades));
        if (const GradeTable wrong = wrongPredictionTable(lesson, grades); wrong.size() > 1)
            printGradeTable(out << "\nWrong predictions:\n", wrong);
    }
    return std::ranges::any_of(grades, [](const Grade& grade) { return !grade.error.isEmpty(); });
}

void packInto(const Lesson& lesson, const Catalog& catalog, const LessonOptions& options)
{
    const QString path = toQt(options.output);
    if (std::ranges::any_of(lesson.files(), [&path](const QString& own) { return isSameFile(path, own); }))
        throw Error(options.output + " was not written, because the lesson is read from it");
    if (options.isAssignment && isLessonPackage(path) && !Lesson::load(catalog, path).isAssignment)
        throw Error(options.output + " was not written, because it is a teacher's copy, with solutions");
    saveFile(path, writerOf(packLesson(lesson, options.isAssignment ? Edition::Assignment : Edition::Whole, catalog)));
}

} // namespace

bool lesson(const Catalog& catalog, const LessonOptions& options, const CommonOptions& common, std::ostream& out)
{
    const Lesson given = lessonCalled(catalog, toQt(options.lesson));
    if (options.job == LessonOptions::Job::Grade)
        return gradeClass(given, catalog, options, common.json, out);
    if (options.job == LessonOptions::Job::Pack) {
        packInto(given, catalog, options);
        return false;
    }
    if (!common.file.empty())
        return checkWorld(given, catalog, common, out);
    verifyLesson(given, catalog);
    out << (common.json ? R"({"sound": true})"
                        : "The lesson is sound: each task fails before its solution, and passes after it.")
        << '\n';
    return false;
}

} // namespace orrery::cli
