#include "inspector/lessons/making/Draft.h"

#include "ecs/json/Comments.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/reflect/ObjectReader.h"
#include "inspector/files/Outputs.h"
#include "inspector/lessons/Lesson.h"
#include "inspector/lessons/making/CheckWords.h"
#include "inspector/sdk/ValueText.h"

#include <QDirIterator>
#include <QJsonDocument>
#include <QMimeDatabase>
#include <QRegularExpression>
#include <QUuid>

namespace orrery {
namespace {

enum class Guarding : bool { Remove, Add };

/// Puts a backslash before each line that a lesson's reader would take for a heading, a choice or the start of code
/// that never ends, or takes that away again.
QString withGuards(const QString& text, Guarding guarding)
{
    static const QRegularExpression structure(R"(^\s*(\\*)(## |### (answer|solution)\s*$|[-*] \[[ x]\] |```))",
                                              QRegularExpression::CaseInsensitiveOption |
                                                  QRegularExpression::UseUnicodePropertiesOption);
    static const QRegularExpression lineEnd("\r\n|\r|\n");
    const auto isFence = [](const QString& line) { return line.trimmed().startsWith("```"); };
    QStringList lines = text.split(lineEnd);
    qsizetype fencesLeft = std::ranges::count_if(lines, isFence);
    bool isInCode = false;
    for (QString& line : lines) {
        if (isFence(line) && (--fencesLeft > 0 || isInCode)) {
            isInCode = !isInCode;
        } else if (const QRegularExpressionMatch match = structure.match(line); match.hasMatch() && !isInCode) {
            if (guarding == Guarding::Add)
                line.insert(match.capturedStart(1), '\\');
            else if (match.capturedLength(1) != 0)
                line.remove(match.capturedStart(1), 1);
        }
    }
    static const QRegularExpression blankEnds(R"(\A\s*\n|\s+\z)");
    return lines.join('\n').remove(blankEnds);
}

QString markdownOf(const DraftStep& step)
{
    QString page = "\n## " + step.heading.trimmed() + "\n\n" + withGuards(step.text, Guarding::Add) + "\n\n";
    for (qsizetype choice = 0; choice < step.choices.size(); ++choice)
        page += (choice == step.rightChoice ? "- [x] " : "- [ ] ") + step.choices[choice].trimmed() + '\n';
    for (const auto& [name, text] : {std::pair("Solution", step.solutionText), {"Answer", step.answer}}) {
        if (!text.trimmed().isEmpty())
            page += "\n### " + QString(name) + "\n\n" + withGuards(text, Guarding::Add) + '\n';
    }
    return page;
}

Value taskEntry(const DraftStep& step)
{
    Value::List checks;
    for (const DraftCheck& check : step.checks) {
        if (check.isChosen)
            checks.push_back(checkEntry(check));
    }
    Value task = Value::Object{{"step", step.heading.trimmed().toStdString()},
                               {"points", step.points},
                               {"checks", std::move(checks)},
                               {"solution", step.solution}};
    mergeMissing(task, step.extra);
    return task;
}

QString takeDraftText(ObjectReader& record, std::string_view key)
{
    return toQt(record.take<std::string>(key).value_or(""));
}

/// Not through an ObjectReader, which would drop an "is" of null.
DraftCheck draftCheckOf(Value entry)
{
    const Value hint = entry.take("hint").value_or("");
    const bool isTeacherOnly = entry.take("teacherOnly") == Value(true);
    const bool isChosen = entry.take("chosen") != Value(false);
    return {std::move(entry), toQt(ObjectReader::convert<std::string>(hint)), isChosen, isTeacherOnly};
}

void takeDraftTask(ObjectReader& record, DraftStep& step)
{
    step.points = record.take<double>("points").value_or(1);
    record.eachElement("solution", [&step](Value action) { step.solution.push_back(std::move(action)); });
    record.eachElement("checks", [&step](Value check) { step.checks.push_back(draftCheckOf(std::move(check))); });
}

QByteArray bytesOfLessonFile(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error((path + ": " + file.errorString()).toStdString());
    return file.readAll();
}

DraftStep draftStepOf(const LessonStep& step)
{
    return {.kind = step.choices.isEmpty() ? DraftStep::Kind::Text : DraftStep::Kind::Prediction,
            .heading = step.heading,
            .text = withGuards(step.text, Guarding::Remove),
            .answer = withGuards(step.answer, Guarding::Remove),
            .solutionText = withGuards(step.solution, Guarding::Remove),
            .choices = step.choices,
            .rightChoice = step.rightChoice};
}

} // namespace

LessonDraft LessonDraft::startingFrom(std::string worldJson)
{
    return {.id = QUuid::createUuid().toString(QUuid::WithoutBraces),
            .startJson = std::move(worldJson),
            .extra = Value::Object{{"plainHeadings", true}}};
}

LessonDraft LessonDraft::ofLesson(const Catalog& catalog, const QString& path)
{
    const QString given = lessonAt(path);
    const Lesson lesson = Lesson::load(catalog, given.isEmpty() ? path : given);
    if (lesson.isAssignment) {
        throw Error(path.toStdString() +
                    " is the file for students, which has no solutions. Open the teacher's copy of it instead.");
    }
    LessonDraft draft = startingFrom(lesson.worldJson);
    draft.title = lesson.title;
    draft.id = lesson.id;
    draft.savedPath = lesson.package;
    std::ranges::transform(lesson.steps, std::back_inserter(draft.steps), draftStepOf);

    const QDir folder(lesson.folder);
    for (QDirIterator files(lesson.folder, QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        if (const QFileInfo file = files.nextFileInfo();
            QMimeDatabase().mimeTypeForFile(file, QMimeDatabase::MatchExtension).name().startsWith("image/"))
            draft.pictures[folder.relativeFilePath(file.filePath())] = bytesOfLessonFile(file.filePath());
    }
    const JsonText checks = lessonFileText(folder.filePath("checks.json"));
    draft.openedChecks = checks.text();
    ObjectReader record(checks.parse());
    record.take("lesson");
    record.take("id");
    record.eachElement("tasks", [&draft](Value entry) {
        ObjectReader task(std::move(entry));
        const auto step = std::ranges::find(draft.steps, takeDraftText(task, "step"), &DraftStep::heading);
        if (step == draft.steps.end())
            throw Error("the lesson changed while it was read");
        step->kind = DraftStep::Kind::Task;
        takeDraftTask(task, *step);
        step->extra = task.rest();
    });
    draft.extra = record.rest();
    return draft;
}

void LessonDraft::writeLesson(const QString& folder) const
{
    QString page = "# " + title.trimmed() + '\n';
    Value::List tasks;
    for (const DraftStep& step : steps) {
        page += markdownOf(step);
        if (step.kind == DraftStep::Kind::Task)
            tasks.push_back(taskEntry(step));
    }
    Value checks = Value::Object{{"lesson", 1}, {"id", id.toStdString()}, {"tasks", std::move(tasks)}};
    mergeMissing(checks, extra);
    QMap<QString, QByteArray> files = pictures;
    files["lesson.md"] = page.toUtf8();
    files["checks.json"] =
        QByteArray::fromStdString(withComments(toJson(checks) + '\n', commentsIn(JsonText(openedChecks), {})));
    files["start.world.json"] = QByteArray::fromStdString(startJson);
    for (const auto& [name, bytes] : files.asKeyValueRange()) {
        if (QDir::cleanPath(name).startsWith("../"))
            throw Error(name.toStdString() + " lies outside the lesson.");
        const QFileInfo file(folder + '/' + name);
        QDir().mkpath(file.path());
        saveFile(file.filePath(), writerOf(bytes.toStdString()));
    }
}

std::string LessonDraft::json() const
{
    Value::List entries;
    entries.reserve(steps.size());
    for (const DraftStep& step : steps) {
        Value::List choices;
        for (const QString& choice : step.choices)
            choices.emplace_back(choice.toStdString());
        Value::List checks;
        for (const DraftCheck& check : step.checks)
            checks.emplace_back(checkEntry(check))["chosen"] = check.isChosen;
        entries.emplace_back(Value::Object{{"kind", static_cast<int>(step.kind)},
                                           {"heading", step.heading.toStdString()},
                                           {"text", step.text.toStdString()},
                                           {"answer", step.answer.toStdString()},
                                           {"solutionText", step.solutionText.toStdString()},
                                           {"choices", std::move(choices)},
                                           {"rightChoice", step.rightChoice},
                                           {"points", step.points},
                                           {"solution", step.solution},
                                           {"checks", std::move(checks)},
                                           {"extra", step.extra},
                                           {"beingDone", step.isBeingDone}});
    }
    Value::Object files;
    for (const auto& [name, bytes] : pictures.asKeyValueRange())
        files.emplace_back(name.toStdString(), bytes.toBase64().toStdString());
    const std::string rest = toJson(Value::Object{{"id", id.toStdString()},
                                                  {"savedPath", savedPath.toStdString()},
                                                  {"assignmentPath", assignmentPath.toStdString()},
                                                  {"steps", std::move(entries)},
                                                  {"extra", extra},
                                                  {"openedChecks", withOddBytesSpelled(openedChecks)},
                                                  {"start", withOddBytesSpelled(startJson)},
                                                  {"pictures", std::move(files)}});
    return R"({"lessonDraft": 1, "title": )" + toJson(title.toStdString()) + ",\n" + rest.substr(1);
}

QString LessonDraft::titleIn(const QByteArray& firstLine)
{
    return QJsonDocument::fromJson(firstLine.left(firstLine.lastIndexOf(',')) + '}')["title"].toString();
}

LessonDraft LessonDraft::ofJson(std::string json)
{
    ObjectReader record(JsonText(std::move(json)).parse());
    if (record.require<std::uint32_t>("lessonDraft") != 1)
        throw Error("it is from a newer Orrery");
    LessonDraft draft{.id = takeDraftText(record, "id"),
                      .title = takeDraftText(record, "title"),
                      .startJson = record.require<std::string>("start"),
                      .extra = record.take("extra").value_or(Value()),
                      .openedChecks = record.take<std::string>("openedChecks").value_or(""),
                      .savedPath = takeDraftText(record, "savedPath"),
                      .assignmentPath = takeDraftText(record, "assignmentPath")};
    record.eachMember("pictures", [&draft](const std::string& name, const Value& bytes) {
        draft.pictures[toQt(name)] =
            QByteArray::fromBase64(QByteArray::fromStdString(ObjectReader::convert<std::string>(bytes)));
    });
    record.eachElement("steps", [&draft](Value entry) {
        ObjectReader parts(std::move(entry));
        DraftStep& step = draft.steps.emplace_back();
        step.kind = std::min(static_cast<DraftStep::Kind>(parts.require<std::uint32_t>("kind")), DraftStep::Kind::Task);
        step.heading = takeDraftText(parts, "heading");
        step.text = takeDraftText(parts, "text");
        step.answer = takeDraftText(parts, "answer");
        step.solutionText = takeDraftText(parts, "solutionText");
        std::ranges::transform(parts.require<std::vector<std::string>>("choices"), std::back_inserter(step.choices),
                               toQt);
        step.rightChoice = parts.require<std::int64_t>("rightChoice");
        step.isBeingDone = parts.require<bool>("beingDone");
        step.extra = parts.take("extra").value_or(Value());
        takeDraftTask(parts, step);
    });
    return draft;
}

Value checkEntry(const DraftCheck& check)
{
    Value entry = check.rule;
    entry["hint"] = (check.hint.trimmed().isEmpty() ? CheckWords::hintFor(check.rule) : check.hint).toStdString();
    if (check.isTeacherOnly)
        entry["teacherOnly"] = true;
    return entry;
}

QString fileStemFor(const QString& title)
{
    static const QRegularExpression word(R"([\p{L}\p{N}]+)");
    QStringList words;
    for (const QRegularExpressionMatch& match : word.globalMatch(title.left(60).toLower()))
        words << match.captured();
    return words.isEmpty() ? "lesson" : words.join('-');
}

} // namespace orrery
