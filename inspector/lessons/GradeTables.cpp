#include "inspector/lessons/GradeTables.h"

#include "ecs/base/Text.h"
#include "inspector/files/RowTables.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>

#include <numeric>

namespace orrery {
namespace {

struct GradeWords {
    Q_DECLARE_TR_FUNCTIONS(orrery::GradeWords)
};

Value::List textCells(const QStringList& texts)
{
    Value::List cells;
    for (const QString& text : texts)
        cells.emplace_back(text.toStdString());
    return cells;
}

/// Null for an edition that does not tell which are right.
Value rightPredictions(const Lesson& lesson, const LessonRecord& record)
{
    const auto isRight = [&record](const LessonStep& step) {
        return step.rightChoice >= 0 && record.predictions.value(step.heading) == step.choices[step.rightChoice];
    };
    return lesson.isAssignment ? Value() : Value(std::ranges::count_if(lesson.steps, isRight));
}

Value::List studentRow(const Lesson& lesson, const Grade& grade, bool isOneOfSeveral)
{
    const auto ifGraded = [&grade](const Value& number) {
        return grade.tasks.empty() && !grade.error.isEmpty() ? Value() : number;
    };
    Value::List row{grade.student.toStdString(), ifGraded(grade.points(lesson)), mostPoints(lesson),
                    ifGraded(grade.doneCount()), lesson.tasks().size()};
    for (const LessonStep* step : lesson.tasks())
        row.push_back(ifGraded(grade.pointsFor(*step)));
    if (grade.record) {
        const LessonRecord& record = *grade.record;
        row.insert(row.end(), {std::accumulate(record.hints.begin(), record.hints.end(), std::int64_t{0}),
                               record.shown.size(), record.resets, rightPredictions(lesson, record)});
    } else {
        row.insert(row.end(), 4, Value());
    }
    row.insert(row.end(), {grade.error.toStdString(),
                           isOneOfSeveral ? GradeWords::tr("another file has this name too").toStdString() : "",
                           grade.file.toStdString()});
    return row;
}

} // namespace

GradeTable studentTable(const Lesson& lesson, const std::vector<Grade>& grades)
{
    QStringList headings{GradeWords::tr("student"), GradeWords::tr("points"), GradeWords::tr("of"),
                         GradeWords::tr("done"), GradeWords::tr("total")};
    for (const LessonStep* step : lesson.tasks())
        headings << step->heading;
    headings << GradeWords::tr("hints") << GradeWords::tr("shown") << GradeWords::tr("resets")
             << GradeWords::tr("predicted") << GradeWords::tr("error") << GradeWords::tr("note")
             << GradeWords::tr("file");
    GradeTable table{textCells(headings)};
    for (const Grade& grade : grades)
        table.push_back(studentRow(lesson, grade, std::ranges::count_if(grades, [&grade](const Grade& other) {
                                                      return other.student.compare(grade.student,
                                                                                   Qt::CaseInsensitive) == 0;
                                                  }) > 1));
    return table;
}

GradeTable taskTable(const Lesson& lesson, const std::vector<Grade>& grades)
{
    GradeTable table{
        textCells({GradeWords::tr("task"), GradeWords::tr("points"), GradeWords::tr("done"), GradeWords::tr("of"),
                   GradeWords::tr("shown"), GradeWords::tr("hints"), GradeWords::tr("commonest fault")})};
    for (const LessonStep& step : lesson.steps) {
        if (!step.task)
            continue;
        const double points = step.task->points;
        int graded = 0;
        int shown = 0;
        std::int64_t hints = 0;
        QMap<QString, int> faults;
        for (const Grade& grade : grades) {
            const auto verdict = std::ranges::find(grade.tasks, step.heading, &TaskVerdict::step);
            if (verdict == grade.tasks.end())
                continue;
            ++graded;
            shown += grade.wasShown(step.heading) ? 1 : 0;
            hints += grade.record ? grade.record->hints.value(step.heading) : 0;
            if (!verdict->isDone())
                ++faults[verdict->hint];
        }
        const auto commonest = std::ranges::max_element(faults);
        const QString fault = faults.isEmpty() ? QString() : QString::number(*commonest) + "× " + commonest.key();
        table.push_back({step.heading.toStdString(), points, graded - std::accumulate(faults.begin(), faults.end(), 0),
                         graded, shown, hints, fault.simplified().toStdString()});
    }
    return table;
}

GradeTable wrongPredictionTable(const Lesson& lesson, const std::vector<Grade>& grades)
{
    GradeTable table;
    for (const LessonStep& step : lesson.steps) {
        QStringList said;
        for (const Grade& grade : grades) {
            if (grade.record && grade.record->predictions.contains(step.heading))
                said << grade.record->predictions[step.heading];
        }
        for (qsizetype choice = 0; step.rightChoice >= 0 && choice < step.choices.size(); ++choice) {
            if (const qsizetype count = said.count(step.choices[choice]); count != 0 && choice != step.rightChoice) {
                table.push_back({count, said.size(), step.heading.toStdString(), step.choices[choice].toStdString(),
                                 step.choices[step.rightChoice].toStdString()});
            }
        }
    }
    std::ranges::stable_sort(table, std::greater(), [](const Value::List& row) { return row.front().toDouble(); });
    table.insert(table.begin(),
                 textCells({GradeWords::tr("hand-ins"), GradeWords::tr("of"), GradeWords::tr("prediction"),
                            GradeWords::tr("they said"), GradeWords::tr("it is")}));
    return table;
}

QString gradeCellText(const Value& cell)
{
    if (const auto* text = cell.as<std::string>())
        return toQt(*text);
    // Sums such as 0.1 + 0.2 come out as a teacher would write them.
    return cell.isNull() ? QString() : QString::number(cell.toDouble().value_or(0), 'g', 12);
}

std::string gradeTableAsCsv(const GradeTable& table)
{
    std::string text;
    for (const Value::List& row : table) {
        std::vector<std::string> cells(row.size());
        std::ranges::transform(row, cells.begin(),
                               [](const Value& cell) { return csvTextCell(gradeCellText(cell).toStdString()); });
        text += detail::joined(cells, ",") + '\n';
    }
    return text;
}

} // namespace orrery
