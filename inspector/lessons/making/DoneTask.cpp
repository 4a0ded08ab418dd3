#include "inspector/lessons/making/DoneTask.h"

#include "ecs/serial/WorldFile.h"
#include "inspector/lessons/making/CheckWords.h"
#include "inspector/lessons/making/Proposals.h"
#include "inspector/lessons/making/Review.h"

namespace orrery {
namespace {

Value withoutExpectation(Value rule)
{
    for (const char* key : {"is", "atLeast", "atMost", "frames"})
        rule.take(key);
    return rule;
}

/// Edits are what counts. Only a task that has none is about the Query panel's text, or else about running frames.
Solution solutionOf(const DoneTask& done, const std::string& beforeJson, DraftStep& step, const Catalog& catalog,
                    const std::stop_token& stop)
{
    const auto leadingThrough = [&](SnapshotPtr start, const SnapshotPtr& later) {
        Rehearsal rehearsal(catalog, beforeJson, stop);
        std::vector goals{std::move(start)};
        if (later)
            goals.push_back(later);
        return workOutSolution(rehearsal, goals, catalog, stop);
    };
    Solution solution = leadingThrough(done.work->start, done.work->editedMoment);
    const std::optional<Value> savedAs = step.extra.take("savesQueryAs");
    const Value name =
        savedAs.value_or(step.heading.trimmed().isEmpty() ? "Answer" : step.heading.trimmed().toStdString());
    if (!done.typedQuery.empty() && (savedAs || solution.actions.empty())) {
        Rehearsal withQuery(catalog, worldText(*done.work->start), stop);
        withQuery.play(Value::Object{{"saveQuery", name}, {"text", done.typedQuery}});
        solution = leadingThrough(withQuery.world(), done.work->editedMoment);
        step.extra["savesQueryAs"] = name;
    } else if (savedAs &&
               std::ranges::any_of(solution.actions, [&name](Value one) { return one.take("saveQuery") == name; })) {
        step.extra["savesQueryAs"] = name;
    }
    return solution.actions.empty() ? leadingThrough(done.work->start, done.shown) : solution;
}

} // namespace

DraftStep stepWithTask(const LessonDraft& draft, std::size_t step, const DoneTask& done, const Catalog& catalog,
                       const std::stop_token& stop)
{
    DraftStep made = draft.steps.at(step);
    const Solution solution =
        solutionOf(done, worldText(*Rehearsal(catalog, draft, step, stop).world()), made, catalog, stop);
    if (solution.actions.empty())
        throw Error("Nothing has changed yet. Do the task in the window first, as a student would.");
    for (const SystemInfo& system : solution.after->schedule().systems) {
        const SystemInfo* old = solution.before->schedule().find(system.name);
        if (!system.problem.empty() && (!old || old->problem.empty()))
            throw Error("Mend " + system.name + " first, which cannot run: " + system.problem);
    }
    made.solution = solution.actions;
    made.isBeingDone = false;
    made.checks = proposeChecks(solution, draft.startJson, done.frames, catalog, stop);
    for (const DraftCheck& old : draft.steps[step].checks) {
        const bool holds = judgeCheck(old, solution.before, solution.after, draft.startJson, catalog, stop).holdsAfter;
        const auto twin = std::ranges::find(made.checks, withoutExpectation(old.rule),
                                            [](const DraftCheck& one) { return withoutExpectation(one.rule); });
        if (twin != made.checks.end()) {
            const bool isSameTrial = Value(old.rule).take("frames") == Value(twin->rule).take("frames");
            *twin = {holds && isSameTrial ? old.rule : twin->rule,
                     old.hint == CheckWords::hintFor(old.rule) ? twin->hint : old.hint, old.isChosen,
                     old.isTeacherOnly};
        } else if (holds && old.isChosen) {
            made.checks.push_back(old);
        }
    }
    return made;
}

} // namespace orrery
