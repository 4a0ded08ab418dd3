#include "inspector/lessons/Grading.h"

#include "ecs/runtime/Registry.h"
#include "inspector/session/ApplyEdit.h"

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

} // namespace

std::string gradeTask(const Lesson& lesson, const LessonTask& task, const Catalog& catalog, const SnapshotPtr& world,
                      const std::stop_token& stop)
{
    for (const LessonCheck& check : task.checks) {
        if (std::string hint = hintAfter(check, catalog, world, lesson.worldJson, stop); !hint.empty())
            return hint;
    }
    return {};
}

void verifyLesson(const Lesson& lesson, const Catalog& catalog)
{
    Registry registry;
    readWorld(JsonText(lesson.worldJson), registry, catalog.host({}));
    playActions(lesson.opening, registry, catalog, lesson.folder + "/checks.json");
    const auto requireDone = [&](const LessonTask& task, const char* when) {
        if (const std::string hint = gradeTask(lesson, task, catalog, registry.capture()); !hint.empty())
            throw Error(task.place.toStdString() + ": the task is not done " + when + ": " + hint);
    };
    for (const LessonStep& step : lesson.steps) {
        if (!step.task)
            continue;
        if (gradeTask(lesson, *step.task, catalog, registry.capture()).empty())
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
