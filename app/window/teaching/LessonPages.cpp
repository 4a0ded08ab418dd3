#include "app/window/teaching/LessonPages.h"

#include "inspector/lessons/GradeTables.h"
#include "inspector/sdk/CountText.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <numeric>

namespace orrery {
namespace {

struct LessonPages {
    Q_DECLARE_TR_FUNCTIONS(orrery::LessonPages)
};

QString asPlainMarkdown(QString text)
{
    static const QRegularExpression punctuation(R"(([!-/:-@\[-`{-~]))");
    return text.replace(punctuation, R"(\\1)");
}

QString lessonListLine(const char* scheme, const QString& folder, const QSettings& settings)
{
    const LessonProgress progress = LessonProgress::load(settings, folder);
    const QString begun = progress.step.isEmpty() ? QString() : LessonPages::tr(" (begun)");
    return QString("[%1](%2:%3)%4")
        .arg(asPlainMarkdown(lessonTitle(folder)), scheme, QFileInfo(folder).fileName(),
             progress.isComplete ? LessonPages::tr(" ✓ done") : begun);
}

QString taskSummaryLine(const Lesson& lesson, const Grade& grade, const TaskVerdict& verdict)
{
    const auto step = std::ranges::find(lesson.steps, verdict.step, &LessonStep::heading);
    QString mark = verdict.isDone() ? "✓" : "✗";
    QString note;
    if (verdict.kind == TaskVerdict::Kind::LeftToTeacher) {
        mark = "?";
        note = LessonPages::tr(", for your teacher to check");
    } else if (!verdict.isDone()) {
        note = LessonPages::tr(", not done in the world as it is now");
    } else if (grade.wasShown(verdict.step)) {
        note = LessonPages::tr(", with the solution shown");
    }
    return QString("%1 [%2](step:%3)%4  \n")
        .arg(mark, headingMarkdown(lesson, *step), QString::number(step - lesson.steps.begin()), note);
}

QString predictionSummary(const Lesson& lesson, const LessonRecord& record)
{
    int asked = 0;
    int counted = 0;
    for (const LessonStep& step : lesson.steps) {
        const qsizetype choice = step.choices.indexOf(record.predictions.value(step.heading));
        asked += step.choices.isEmpty() ? 0 : 1;
        counted += choice >= 0 && (lesson.isAssignment || choice == step.rightChoice) ? 1 : 0;
    }
    const QString text = lesson.isAssignment ? LessonPages::tr("Predictions made: %1 of %2  \n")
                                             : LessonPages::tr("Predictions right at the first try: %1 of %2  \n");
    return asked == 0 ? QString() : text.arg(counted).arg(asked);
}

} // namespace

QString headingMarkdown(const Lesson& lesson, const LessonStep& step)
{
    return lesson.hasPlainHeadings ? asPlainMarkdown(step.heading) : step.heading;
}

QString lessonListPage(const LessonShelf& shelf, const QSettings& settings)
{
    QString text;
    for (const QString& folder : shelf.folders()) {
        text += LessonPages::tr("- %1 · [remove](unshelve:%2)\n")
                    .arg(lessonListLine("shelf", folder, settings), QFileInfo(folder).fileName());
    }
    if (!text.isEmpty())
        text = LessonPages::tr("### From your teacher\n\n") + text + '\n';
    text +=
        LessonPages::tr("### Learn ECS\n\nLessons of five to ten minutes each, and then a project of two hours.\n\n");
    for (const QString& folder : builtInLessonFolders()) {
        // Qt counts a list from 1, whatever its first number.
        text += QString::number(QFileInfo(folder).fileName().section('-', 0, 0).toInt()) + "\\. " +
                lessonListLine("lesson", folder, settings) + "  \n";
    }
    return text +
           LessonPages::tr("\nOr [open a lesson](do:open-lesson) that you were given.\n\n[Examples](do:examples) · "
                           "[Glossary](manual:glossary) · [Manual](manual:index) · [Teaching](manual:teaching)");
}

QString summaryPage(const Tutor& tutor)
{
    const Lesson& lesson = *tutor.lesson();
    const LessonRecord& record = tutor.progress().record;
    const Grade grade{{}, {}, tutor.verdicts(), record};
    QString text = LessonPages::tr("## Summary\n\n");
    if (!tutor.judgedWorld())
        return text +
               (tutor.attempt().hint.isEmpty() ? LessonPages::tr("Checking…") : asPlainMarkdown(tutor.attempt().hint));

    const auto isDecided = [](const TaskVerdict& one) { return one.kind != TaskVerdict::Kind::LeftToTeacher; };
    const auto decided = static_cast<std::size_t>(std::ranges::count_if(grade.tasks, isDecided));
    if (grade.doneCount() == grade.tasks.size() && !lesson.lacksChecks())
        text += LessonPages::tr("**%1: ✓ done**\n\n").arg(asPlainMarkdown(lesson.title));
    else if (decided != 0)
        text += (lesson.lacksChecks() ? LessonPages::tr("**%1 of %2 done, as far as can be checked here**\n\n")
                                      : LessonPages::tr("**%1 of %2 done**\n\n"))
                    .arg(countText(grade.doneCount()), Counts::tasks(decided));
    for (const TaskVerdict& verdict : grade.tasks)
        text += taskSummaryLine(lesson, grade, verdict);
    text += '\n';
    if (lesson.isAssignment) {
        double points = grade.points(lesson);
        for (const LessonStep& step : lesson.steps)
            points += step.task && step.task->checks.empty() ? step.task->points : 0;
        text += (lesson.lacksChecks()
                     ? LessonPages::tr("Points: at most %1 of %2, since your teacher has further checks  \n")
                     : LessonPages::tr("Points: %1 of %2  \n"))
                    .arg(gradeCellText(points), gradeCellText(mostPoints(lesson)));
    }
    text += predictionSummary(lesson, record);
    text += LessonPages::tr("Hints: %1. Resets: %2.\n\n")
                .arg(std::accumulate(record.hints.begin(), record.hints.end(), 0))
                .arg(record.resets);
    if (const QString next = lessonAfter(lesson.folder); !next.isEmpty())
        text += LessonPages::tr("Next: [%1](lesson:%2)\n\n")
                    .arg(asPlainMarkdown(lessonTitle(next)), QFileInfo(next).fileName());
    return text + LessonPages::tr("[Hand in](do:hand-in) · [Start over](do:start-over) · [All lessons](do:lessons)");
}

QString pointsText(double points)
{
    return points == 1 ? LessonPages::tr("1 point") : LessonPages::tr("%1 points").arg(gradeCellText(points));
}

} // namespace orrery
