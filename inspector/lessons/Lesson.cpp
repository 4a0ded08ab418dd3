#include "inspector/lessons/Lesson.h"

#include "ecs/base/Text.h"
#include "inspector/files/WorldFiles.h"
#include "inspector/lessons/LessonText.h"
#include "inspector/sdk/TextEncoding.h"
#include "inspector/sdk/ValueText.h"

#include <QDir>

namespace orrery {
namespace {

constexpr int lessonFormatVersion = 1;

QString placeInFile(const QString& path, TextPlace place)
{
    return path + QString(":%1:%2").arg(place.line).arg(place.column);
}

[[noreturn]] void throwPlaced(const QString& path, const FileError& error)
{
    throw Error(placeInFile(path, error.place()).toStdString() + ": " + error.cause());
}

JsonText textOfFile(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error((path + ": " + file.errorString()).toStdString());
    try {
        return decodedText(std::make_shared<const std::string>(file.readAll().toStdString()));
    } catch (const FileError& error) {
        throwPlaced(path, error);
    }
}

std::vector<LessonAction> takeActions(ObjectReader& record, std::string_view key)
{
    std::vector<LessonAction> actions;
    record.eachElement(key, [&actions](Value entry) { actions.push_back(parseLessonAction(std::move(entry))); });
    return actions;
}

void readTask(Lesson& lesson, Value entry, QString place)
{
    ObjectReader record(std::move(entry));
    const auto heading = record.require<std::string>("step");
    const auto step = std::ranges::find(lesson.steps, toQt(heading), &LessonStep::heading);
    if (step == lesson.steps.end()) {
        std::vector<std::string> headings(lesson.steps.size());
        std::ranges::transform(lesson.steps, headings.begin(),
                               [](const LessonStep& one) { return one.heading.toStdString(); });
        throw PathError({"step"}, "lesson.md has no heading " + detail::inQuotes(heading) +
                                      detail::suggestion(heading, headings));
    }
    if (step->task || !step->choices.isEmpty())
        throw PathError({"step"}, step->task ? "this step has a task already" : "a prediction cannot also be a task");
    LessonTask task{
        std::move(place), {}, takeActions(record, "solution"), record.take<std::string>("savesQueryAs").value_or("")};
    record.eachElement("checks", [&task](Value check) { task.checks.push_back(parseLessonCheck(std::move(check))); });
    record.requireNothingLeft();
    if (task.checks.empty() || task.solution.empty())
        throw Error(task.checks.empty() ? "a task needs \"checks\"" : "a task needs a \"solution\", for Show Me");
    step->task = std::move(task);
}

void readChecks(Lesson& lesson, const QString& path)
{
    const JsonText text = textOfFile(path);
    try {
        try {
            ObjectReader record(text.parse());
            if (const auto version = record.require<std::uint32_t>("lesson"); version != lessonFormatVersion)
                throw PathError({"lesson"}, "this Orrery reads lessons of version 1, not " + std::to_string(version));
            lesson.opening = takeActions(record, "opening");
            std::size_t position = 0;
            record.eachElement("tasks", [&](Value task) {
                const TextPlace place =
                    LineCounter(text.text()).placeAt(text.offsetOf({"tasks", std::to_string(position++)}));
                readTask(lesson, std::move(task), placeInFile(path, place));
            });
            record.requireNothingLeft();
        } catch (const PathError& error) {
            throw text.locate(error);
        }
    } catch (const FileError& error) {
        throwPlaced(path, error);
    } catch (const Error& error) {
        throw Error(path.toStdString() + ": " + error.what());
    }
}

} // namespace

Lesson Lesson::load(const Catalog& catalog, const QString& folder)
{
    const QString clean = QDir::cleanPath(QFileInfo(folder).absoluteFilePath());
    if (!QFileInfo(clean).isDir())
        throw Error(folder.toStdString() + ": a lesson is a folder, with lesson.md, start.world.json and checks.json");
    QStringList panels = builtInPanelIds();
    std::ranges::transform(catalog.panels, std::back_inserter(panels), &PanelKind::id);
    panels.removeDuplicates();
    const QString page = clean + "/lesson.md";
    Lesson lesson = parseLessonText(page, toQt(textOfFile(page).text()), panels);
    lesson.folder = clean;
    readChecks(lesson, clean + "/checks.json");
    const LoadedWorld world = loadWorld(catalog, lesson.worldPath());
    if (!world.report->damage.empty())
        throw Error(world.report->damage.front());
    if (!world.registry)
        throw Error(lesson.worldPath().toStdString() + ": expected a world, not a recording");
    lesson.worldJson = worldText(*world.registry->capture());
    return lesson;
}

QString lessonFolderAt(const QString& path)
{
    const QFileInfo given(path);
    const bool isPart = given.fileName() == "lesson.md" || given.fileName() == "checks.json";
    const QDir folder(isPart ? given.path() : path);
    return folder.exists("lesson.md") && folder.exists("checks.json") ? folder.path() : QString();
}

QStringList builtInLessonFolders()
{
    QStringList folders;
    for (const QFileInfo& folder : QDir(":/lessons").entryInfoList(QDir::Dirs, QDir::Name))
        folders << folder.filePath();
    return folders;
}

QString lessonTitle(const QString& folder)
{
    return toQt(textOfFile(folder + "/lesson.md").text()).section('\n', 0, 0).mid(1).trimmed();
}

QStringList builtInPanelIds()
{
    return QString("entities viewport query script inspector systems timings batches blame diff problems masks storage "
                   "schedule "
                   "changes explain log activity breakpoints messages")
        .split(' ');
}

} // namespace orrery
