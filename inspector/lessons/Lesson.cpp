#include "inspector/lessons/Lesson.h"

#include "ecs/base/Text.h"
#include "inspector/files/WorldFiles.h"
#include "inspector/lessons/Package.h"
#include "inspector/sdk/TextEncoding.h"
#include "inspector/sdk/ValueText.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>
#include <QTemporaryDir>

namespace orrery {
namespace {

class LessonTextReader {
public:
    LessonTextReader(const QString& path, const QStringList& panels) : m_path(path), m_panels(panels) {}

    Lesson read(const QString& text)
    {
        static const QRegularExpression lineEnd("\r\n|\r|\n");
        for (const QString& line : text.split(lineEnd)) {
            ++m_line;
            if (line.trimmed().startsWith("```"))
                m_fenceLine = m_fenceLine == 0 ? m_line : 0;
            if (m_fenceLine != 0)
                addText(line);
            else if (!takeHeading(line.trimmed()) && !takeChoice(line))
                addProse(line);
        }
        if (m_fenceLine != 0)
            fail(m_fenceLine, "this block of code is never closed");
        if (m_lesson.steps.empty())
            fail(m_line, "a lesson needs a step, which begins with \"## \" and its heading");
        return std::move(m_lesson);
    }

private:
    [[noreturn]] void fail(int line, const QString& cause) const
    {
        throw Error((m_path + ':' + QString::number(line) + ": " + cause).toStdString());
    }

    bool takeHeading(const QString& line)
    {
        if (m_lesson.title.isEmpty()) {
            if (!line.isEmpty() && !line.startsWith("# "))
                fail(m_line, "a lesson begins with \"# \" and its title");
            m_lesson.title = line.mid(2).trimmed();
        } else if (line.startsWith("## ")) {
            const QString heading = line.mid(3).trimmed();
            if (std::ranges::count(m_lesson.steps, heading, &LessonStep::heading) != 0)
                fail(m_line, "an earlier step has this heading too");
            m_lesson.steps.push_back({heading});
            m_lesson.steps.back().line = m_line;
            m_part = &LessonStep::text;
        } else if (line.compare("### Answer", Qt::CaseInsensitive) == 0) {
            m_part = &LessonStep::answer;
        } else if (line.compare("### Solution", Qt::CaseInsensitive) == 0) {
            m_part = &LessonStep::solution;
        } else {
            return false;
        }
        return true;
    }

    bool takeChoice(const QString& line)
    {
        static const QRegularExpression pattern(R"(^\s*[-*] \[([ xX])\] +(\S.*)$)");
        const QRegularExpressionMatch match = pattern.match(line);
        if (!match.hasMatch() || m_lesson.steps.empty() || m_part != &LessonStep::text)
            return false;
        LessonStep& step = m_lesson.steps.back();
        if (match.captured(1) != " " && std::exchange(step.rightChoice, step.choices.size()) >= 0)
            fail(m_line, "only one choice can be the right one");
        step.choices << match.captured(2).trimmed();
        return true;
    }

    void addProse(const QString& line)
    {
        addText(line);
        static const QRegularExpression link(R"(\]\(panel:([^)]*)\))");
        for (const QRegularExpressionMatch& match : link.globalMatch(line)) {
            if (!m_panels.contains(match.captured(1)))
                fail(m_line,
                     QString("there is no panel \"%1\"; there are %2").arg(match.captured(1), m_panels.join(", ")));
            if (m_part == &LessonStep::text)
                m_lesson.steps.back().panels << match.captured(1);
            else if (m_part == &LessonStep::answer)
                m_lesson.steps.back().answerPanels << match.captured(1);
        }
    }

    void addText(const QString& line)
    {
        if (!m_lesson.steps.empty())
            m_lesson.steps.back().*m_part += line + '\n';
        else if (!line.trimmed().isEmpty())
            fail(m_line, "this text is in no step; put \"## \" and a heading before it");
    }

    const QString& m_path;
    const QStringList& m_panels;
    Lesson m_lesson;
    QString LessonStep::* m_part = &LessonStep::text;
    int m_line = 0;
    int m_fenceLine = 0; // Where the open block of code began, or 0.
};

constexpr int lessonFormatVersion = 1;

QString placeInFile(const QString& path, TextPlace place)
{
    return path + QString(":%1:%2").arg(place.line).arg(place.column);
}

[[noreturn]] void throwPlaced(const QString& path, const FileError& error)
{
    throw Error(placeInFile(path, error.place()).toStdString() + ": " + error.cause());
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
    task.points = record.take<double>("points").value_or(1);
    if (!std::isfinite(task.points) || task.points < 0)
        throw PathError({"points"}, "expected a number that is 0 or more");
    task.hasFurtherChecks = lesson.isAssignment && record.take<bool>("furtherChecks").value_or(false);
    record.eachElement("checks", [&task](Value check) { task.checks.push_back(parseLessonCheck(std::move(check))); });
    record.requireNothingLeft();
    if (task.checks.empty() && !task.hasFurtherChecks)
        throw Error("a task needs \"checks\"");
    if (task.solution.empty() && !lesson.isAssignment)
        throw Error("a task needs a \"solution\", for Show Me");
    step->task = std::move(task);
}

void readChecks(Lesson& lesson, const QString& path)
{
    readLessonJson(path, [&](ObjectReader& record, const JsonText& text) {
        if (const auto version = record.require<std::uint32_t>("lesson"); version != lessonFormatVersion)
            throw PathError({"lesson"}, "this Orrery reads lessons of version 1, not " + std::to_string(version));
        lesson.id = toQt(record.take<std::string>("id").value_or(""));
        lesson.isAssignment = record.take<bool>("assignment").value_or(false);
        lesson.hasPlainHeadings = record.take<bool>("plainHeadings").value_or(false);
        lesson.opening = takeActions(record, "opening");
        std::size_t position = 0;
        record.eachElement("tasks", [&](Value task) {
            const TextPlace place =
                LineCounter(text.text()).placeAt(text.offsetOf({"tasks", std::to_string(position++)}));
            readTask(lesson, std::move(task), placeInFile(path, place));
        });
        record.requireNothingLeft();
    });
}

/// It outlasts changes to the steps and the checks, and to how the files are laid out.
QString derivedId(const Lesson& lesson)
{
    if (lesson.folder.startsWith(':'))
        return QFileInfo(lesson.folder).fileName();
    QString parts = lesson.title;
    if (QFile start(lesson.worldPath()); start.open(QIODevice::ReadOnly))
        parts += QString::fromUtf8(start.readAll()).simplified().remove(' ');
    return QCryptographicHash::hash(parts.toUtf8(), QCryptographicHash::Sha256).toHex().left(16);
}

Lesson loadLessonFolder(const Catalog& catalog, const QString& folder)
{
    QStringList panels = builtInPanelIds();
    std::ranges::transform(catalog.panels, std::back_inserter(panels), &PanelKind::id);
    panels.removeDuplicates();
    const QString page = folder + "/lesson.md";
    Lesson lesson = LessonTextReader(page, panels).read(toQt(lessonFileText(page).text()));
    lesson.folder = folder;
    readChecks(lesson, folder + "/checks.json");
    for (const LessonStep& step : lesson.steps) {
        if (!step.choices.isEmpty() && step.rightChoice < 0 && !lesson.isAssignment)
            throw Error(page.toStdString() + ':' + std::to_string(step.line) +
                        ": mark the right choice of this step with [x]");
    }
    const LoadedWorld world = loadWorld(catalog, lesson.worldPath());
    if (!world.report->damage.empty())
        throw Error(world.report->damage.front());
    if (!world.registry)
        throw Error(lesson.worldPath().toStdString() + ": expected a world, not a recording");
    lesson.worldJson = worldText(*world.registry->capture());
    if (lesson.id.isEmpty())
        lesson.id = derivedId(lesson);
    return lesson;
}

Lesson loadLessonPackage(const Catalog& catalog, const QString& package)
{
    const auto folder = std::make_shared<const QTemporaryDir>();
    if (!folder->isValid())
        throw Error((package + ": it cannot be unpacked: " + folder->errorString()).toStdString());
    unpackLesson(package, folder->path());
    try {
        Lesson lesson = loadLessonFolder(catalog, folder->path());
        lesson.package = package;
        lesson.unpacked = folder;
        for (LessonStep& step : lesson.steps) {
            if (step.task)
                step.task->place.replace(folder->path(), package);
        }
        return lesson;
    } catch (const Error& error) {
        throw Error(toQt(error.what()).replace(folder->path(), package).toStdString());
    }
}

} // namespace

std::vector<const LessonStep*> Lesson::tasks() const
{
    std::vector<const LessonStep*> found;
    for (const LessonStep& step : steps) {
        if (step.task)
            found.push_back(&step);
    }
    return found;
}

bool Lesson::lacksChecks() const
{
    return std::ranges::any_of(steps, [](const LessonStep& step) { return step.task && step.task->hasFurtherChecks; });
}

Lesson Lesson::load(const Catalog& catalog, const QString& path)
{
    const QString clean = QDir::cleanPath(QFileInfo(path).absoluteFilePath());
    if (QFileInfo(clean).isDir())
        return loadLessonFolder(catalog, clean);
    if (!QFileInfo::exists(clean))
        throw Error(path.toStdString() + ": there is no such lesson, file or folder");
    if (!isLessonPackage(clean))
        throw Error(path.toStdString() + ": a lesson is an .orrery-lesson file, or a folder with lesson.md, "
                                         "start.world.json and checks.json");
    return loadLessonPackage(catalog, clean);
}

QString lessonAt(const QString& path)
{
    const QFileInfo given(path);
    const bool isPart = given.fileName() == "lesson.md" || given.fileName() == "checks.json";
    if (const QDir folder(isPart ? given.path() : path); folder.exists("lesson.md") && folder.exists("checks.json"))
        return folder.path();
    return isLessonPackage(path) ? path : QString();
}

JsonText lessonFileText(const QString& path)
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

void readLessonJson(const QString& path, const std::function<void(ObjectReader&, const JsonText&)>& read)
{
    const JsonText text = lessonFileText(path);
    try {
        try {
            ObjectReader record(text.parse());
            read(record, text);
        } catch (const PathError& error) {
            throw text.locate(error);
        }
    } catch (const FileError& error) {
        throwPlaced(path, error);
    } catch (const Error& error) {
        throw Error(path.toStdString() + ": " + error.what());
    }
}

QStringList builtInLessonFolders()
{
    QStringList folders;
    for (const QFileInfo& folder : QDir(":/lessons").entryInfoList(QDir::Dirs, QDir::Name))
        folders << folder.filePath();
    return folders;
}

QString lessonAfter(const QString& folder)
{
    const QStringList folders = builtInLessonFolders();
    return folders.contains(folder) ? folders.value(folders.indexOf(folder) + 1) : QString();
}

QString lessonTitle(const QString& folder)
{
    return toQt(lessonFileText(folder + "/lesson.md").text())
        .trimmed()
        .section(QRegularExpression("[\r\n]"), 0, 0)
        .mid(1)
        .trimmed();
}

QStringList builtInPanelIds()
{
    return QString(
               "entities viewport query script inspector systems timings batches blame diff problems masks storage "
               "schedule changes explain log activity order breakpoints messages causes story table types sweep plots")
        .split(' ');
}

} // namespace orrery
