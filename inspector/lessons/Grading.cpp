#include "inspector/lessons/Grading.h"

#include "ecs/runtime/Registry.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/session/ApplyEdit.h"

#include <condition_variable>
#include <thread>

namespace orrery {
namespace {

void playActions(const std::vector<LessonAction>& actions, Registry& registry, const Catalog& catalog,
                 const QString& place)
{
    try {
        for (const LessonAction& action : actions) {
            for (const Request& request : action(*registry.capture())) {
                if (const auto* change = std::get_if<request::Apply>(&request))
                    applyEdit(registry, change->edit, &catalog);
                else
                    registry.schedule().runFrame();
                std::ignore = registry.schedule().takeFailures(); // A lesson may be about one.
            }
        }
    } catch (const Error& error) {
        throw Error(place.toStdString() + ": an action fails: " + error.what());
    }
}

/// Scripts are limited for each row, which leaves a world with many slow rows all but endless.
std::string hintInTime(const LessonCheck& check, const Lesson& lesson, const Catalog& catalog, const SnapshotPtr& world,
                       const std::stop_token& stop)
{
    constexpr std::chrono::seconds limit{10};
    std::stop_source own;
    const std::stop_callback forward(stop, [&own] { own.request_stop(); });
    const std::jthread clock([&own, limit](const std::stop_token& finished) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_for(lock, finished, limit, [] { return false; });
        own.request_stop();
    });
    try {
        return hintAfter(check, catalog, world, lesson.worldJson, own.get_token());
    } catch (const Cancelled&) {
        throwIfStopped(stop);
        throw EndlessWorld("The world's systems were still running after " + std::to_string(limit.count()) +
                           " seconds.");
    }
}

std::string firstHint(const Lesson& lesson, const LessonTask& task, const Catalog& catalog, const SnapshotPtr& world,
                      const std::stop_token& stop)
{
    for (const LessonCheck& check : task.checks) {
        if (std::string hint = hintInTime(check, lesson, catalog, world, stop); !hint.empty())
            return hint;
    }
    return {};
}

} // namespace

std::string gradeTask(const Lesson& lesson, const LessonTask& task, const Catalog& catalog, const SnapshotPtr& world,
                      const std::stop_token& stop)
{
    try {
        return firstHint(lesson, task, catalog, world, stop);
    } catch (const EndlessWorld& error) {
        return error.what();
    }
}

std::vector<TaskVerdict> gradeTasks(const Lesson& lesson, const std::vector<const LessonStep*>& steps,
                                    const Catalog& catalog, const Snapshot& world, const std::stop_token& stop)
{
    Registry registry;
    readWorld(JsonText(worldText(world)), registry, catalog.host(stop));
    const SnapshotPtr saved = registry.capture();
    std::vector<TaskVerdict> verdicts;
    for (const LessonStep* step : steps) {
        if (!step->task)
            continue;
        TaskVerdict& verdict = verdicts.emplace_back(TaskVerdict{step->heading});
        try {
            verdict.hint = toQt(firstHint(lesson, *step->task, catalog, saved, stop));
            verdict.kind = verdict.hint.isEmpty() ? TaskVerdict::Kind::Done : TaskVerdict::Kind::NotDone;
        } catch (const EndlessWorld& error) {
            verdict = {step->heading, TaskVerdict::Kind::Endless, toQt(error.what())};
        }
        if (step->task->checks.empty()) {
            verdict = {step->heading, TaskVerdict::Kind::LeftToTeacher,
                       QCoreApplication::translate("Grading", "Only the teacher's copy can check this task.")};
        }
    }
    return verdicts;
}

void verifyLesson(const Lesson& lesson, const Catalog& catalog, const std::stop_token& stop)
{
    if (lesson.isAssignment)
        throw Error("this is the students' copy of an assignment, which has no solutions; take the teacher's copy");
    Registry registry;
    readWorld(JsonText(lesson.worldJson), registry, catalog.host(stop));
    playActions(lesson.opening, registry, catalog, lesson.folder + "/checks.json");
    const auto requireDone = [&](const LessonTask& task, const char* when) {
        if (const std::string hint = gradeTask(lesson, task, catalog, registry.capture(), stop); !hint.empty())
            throw Error(task.place.toStdString() + ": the task is not done " + when + ": " + hint);
    };
    for (const LessonStep& step : lesson.steps) {
        if (!step.task)
            continue;
        if (gradeTask(lesson, *step.task, catalog, registry.capture(), stop).empty())
            throw Error(step.task->place.toStdString() + ": the task is done before the learner does anything");
        playActions(step.task->solution, registry, catalog, step.task->place);
        requireDone(*step.task, "after its solution");
    }
    for (const LessonStep& step : lesson.steps) {
        if (step.task)
            requireDone(*step.task, "at the end, so no saved world could pass");
    }
}

} // namespace orrery
