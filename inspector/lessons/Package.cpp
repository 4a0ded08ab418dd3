#include "inspector/lessons/Package.h"

#include "ecs/base/Text.h"
#include "ecs/json/Comments.h"
#include "ecs/json/JsonWriter.h"
#include "inspector/files/Outputs.h"
#include "inspector/lessons/Grading.h"
#include "inspector/sdk/ValueText.h"

#include <QDirIterator>
#include <QUrl>

namespace orrery {
namespace {

constexpr const char* packageKey = "lessonPackage";
constexpr int packageVersion = 1;

/// Made anew from what was read, so that nothing unforeseen comes along.
QString assignmentPage(const Lesson& lesson)
{
    QString page = "# " + lesson.title + "\n\n";
    for (const LessonStep& step : lesson.steps) {
        page += "## " + step.heading + '\n' + step.text;
        if (!step.task && step.choices.isEmpty())
            page += step.answer;
        for (const QString& choice : step.choices)
            page += "- [ ] " + choice + '\n';
    }
    return page;
}

void takeOutTeachersPart(Value& task)
{
    task.take("solution");
    auto* checks = task["checks"].as<Value::List>();
    const auto isTeachers = [](const Value& check) {
        const Value* mark = check.find("teacherOnly");
        return mark && ObjectReader(check).take<bool>("teacherOnly").value_or(false);
    };
    if (checks && std::erase_if(*checks, isTeachers) != 0)
        task["furtherChecks"] = true;
}

std::string checksText(const Lesson& lesson, Edition edition)
{
    const JsonText text = lessonFileText(lesson.folder + "/checks.json");
    Value checks = text.parse();
    if (edition == Edition::Whole && checks.find("id"))
        return std::string(text.text());
    checks["id"] = lesson.id.toStdString();
    if (edition == Edition::Whole)
        return withComments(toJson(checks) + '\n', commentsIn(text, {}));
    checks["assignment"] = true;
    if (auto* tasks = checks["tasks"].as<Value::List>())
        std::ranges::for_each(*tasks, takeOutTeachersPart);
    return toJson(checks) + '\n'; // With no comments, which may tell the solution.
}

/// Only those that the page shows: a teacher's folder may hold anything else, also solved worlds.
Value picturesOn(const QString& page, const QString& folder)
{
    QStringList names;
    for (QDirIterator files(folder, {"*.png", "*.jpg", "*.jpeg", "*.gif", "*.svg", "*.bmp", "*.webp"}, QDir::Files,
                            QDirIterator::Subdirectories);
         files.hasNext();)
        names << QDir(folder).relativeFilePath(files.next());
    names.sort();
    const QString plain = QUrl::fromPercentEncoding(page.toUtf8());
    Value::Object pictures;
    for (const QString& name : std::as_const(names)) {
        const auto isAfter = [&](const char* lead) { return plain.contains(lead + name); };
        if (std::ranges::none_of(std::array{"](", "](./", "](<", "]: "}, isAfter))
            continue;
        QFile file(folder + '/' + name);
        if (!file.open(QIODevice::ReadOnly))
            throw Error((file.fileName() + ": " + file.errorString()).toStdString());
        pictures.emplace_back(name.toStdString(), file.readAll().toBase64().toStdString());
    }
    return pictures;
}

void writePackedFile(const QString& folder, const std::string& name, std::string bytes)
{
    const QString path = toQt(name);
    const QStringList parts = path.split('/');
    const auto isOdd = [](const QString& part) {
        return part.isEmpty() || part.startsWith('.') || part.contains('\\') || part.contains(':') ||
               part.contains(QChar());
    };
    if (std::ranges::any_of(parts, isOdd))
        throw Error("expected the name of a file inside the lesson");
    QDir(folder).mkpath(QFileInfo(path).path());
    saveFile(folder + '/' + path, writerOf(std::move(bytes)));
}

} // namespace

std::string packLesson(const Lesson& lesson, Edition edition, const Catalog& catalog, const std::stop_token& stop)
{
    verifyLesson(lesson, catalog, stop);
    const QString page = edition == Edition::Assignment ? assignmentPage(lesson)
                                                        : toQt(lessonFileText(lesson.folder + "/lesson.md").text());
    // The start is written anew, since its file may be an engine's, be compressed, or have comments. Only in a comment
    // can a sound lesson have bytes that are not UTF-8.
    const Value texts =
        Value::Object{{"lesson.md", page.toStdString()},
                      {"checks.json", withOddBytesSpelled(checksText(lesson, edition))},
                      {"start.world.json", edition == Edition::Assignment ? toJson(JsonText(lesson.worldJson).parse())
                                                                          : withOddBytesSpelled(lesson.worldJson)}};
    return '{' + toJson(packageKey) + ": " + std::to_string(packageVersion) + ",\n\"texts\": " + toJson(texts) +
           ",\n\"pictures\": " + toJson(picturesOn(page, lesson.folder)) + "}\n";
}

bool isLessonPackage(const QString& path)
{
    QFile file(path);
    return QFileInfo(path).isFile() &&
           (path.endsWith(packageSuffix, Qt::CaseInsensitive) ||
            (file.open(QIODevice::ReadOnly) && file.read(64).contains(toJson(packageKey).c_str())));
}

void unpackLesson(const QString& package, const QString& folder)
{
    readLessonJson(package, [&folder](ObjectReader& record, const JsonText&) {
        if (const auto version = record.require<std::uint32_t>(packageKey); version != packageVersion)
            throw PathError({packageKey}, "this Orrery reads packages of version 1, not " + std::to_string(version));
        record.eachMember("texts", [&folder](const std::string& name, const Value& text) {
            writePackedFile(folder, name, ObjectReader::convert<std::string>(text));
        });
        record.eachMember("pictures", [&folder](const std::string& name, const Value& text) {
            const auto picture =
                QByteArray::fromBase64Encoding(QByteArray::fromStdString(ObjectReader::convert<std::string>(text)),
                                               QByteArray::AbortOnBase64DecodingErrors);
            if (!picture)
                throw Error("expected a picture in Base64");
            writePackedFile(folder, name, picture.decoded.toStdString());
        });
        record.requireNothingLeft();
    });
}

} // namespace orrery
