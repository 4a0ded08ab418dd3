#include "inspector/lessons/HandIn.h"

#include "ecs/base/Text.h"
#include "ecs/json/JsonWriter.h"
#include "inspector/files/HandInFormat.h"
#include "inspector/sdk/ValueText.h"

namespace orrery {

std::string HandIn::fileText(const Snapshot& world) const
{
    Value predictions = Value::Object();
    for (const auto& [step, choice] : record.predictions.asKeyValueRange())
        predictions[step.toStdString()] = choice.toStdString();
    Value hints = Value::Object();
    for (const auto& [step, count] : record.hints.asKeyValueRange())
        hints[step.toStdString()] = count;
    Value::List shown;
    for (const QString& step : record.shown)
        shown.emplace_back(step.toStdString());
    Value::List outline;
    for (const QStringList& step : record.outline) {
        Value::List texts;
        std::ranges::transform(step, std::back_inserter(texts), &QString::toStdString);
        outline.emplace_back(std::move(texts));
    }
    const Value::Object members{
        {std::string(handInKey), handInVersion},
        {"student", student.toStdString()},
        {"lesson",
         Value::Object{{"id", lessonId.toStdString()}, {"title", lessonTitle.toStdString()}, {"steps", outline}}},
        {"predictions", predictions},
        {"help", Value::Object{{"hints", hints}, {"shown", shown}, {"resets", record.resets}}}};
    std::string text = "{\n";
    for (const auto& [key, value] : members)
        text += toJson(key) + ": " + toJson(value) + ",\n";
    return text + "\"world\": " + worldText(world) + "}\n";
}

HandIn HandIn::read(const QString& path)
{
    HandIn handIn;
    readLessonJson(path, [&handIn](ObjectReader& file, const JsonText&) {
        handIn.student = toQt(file.require<std::string>("student"));
        underPath("lesson", [&] {
            ObjectReader lesson(file.take("lesson").value_or(Value()));
            handIn.lessonId = toQt(lesson.require<std::string>("id"));
            handIn.lessonTitle = toQt(lesson.require<std::string>("title"));
            lesson.eachElement("steps", [&handIn](const Value& step) {
                std::ranges::transform(ObjectReader::convert<std::vector<std::string>>(step),
                                       std::back_inserter(handIn.record.outline.emplace_back()), toQt);
            });
        });
        LessonRecord& record = handIn.record;
        file.eachMember("predictions", [&record](const std::string& step, const Value& choice) {
            record.predictions[toQt(step)] = toQt(ObjectReader::convert<std::string>(choice));
        });
        underPath("help", [&] {
            const auto counted = [](std::uint32_t count) { return static_cast<int>(std::min(count, 100'000U)); };
            ObjectReader help(file.take("help").value_or(Value()));
            help.eachMember("hints", [&](const std::string& step, const Value& count) {
                record.hints[toQt(step)] = counted(ObjectReader::convert<std::uint32_t>(count));
            });
            help.eachElement("shown", [&record](const Value& step) {
                record.shown << toQt(ObjectReader::convert<std::string>(step));
            });
            record.resets = counted(help.require<std::uint32_t>("resets"));
        });
    });
    return handIn;
}

void HandIn::requireFor(const Lesson& lesson, const QString& path) const
{
    if (lessonId == lesson.id)
        return;
    throw Error(path.toStdString() + ": it is from another lesson, " + detail::inQuotes(lessonTitle.toStdString()) +
                (lessonTitle == lesson.title ? ", whose id is " + detail::inQuotes(lessonId.toStdString()) : ""));
}

QString studentNamedIn(const QString& path)
{
    try {
        const JsonText text = lessonFileText(path);
        const std::optional<TextSpan> name = text.memberOf(text.root(), "student");
        return name ? toQt(ObjectReader::convert<std::string>(JsonText(std::string(text.text(*name))).parse()))
                    : QString();
    } catch (const Error&) {
        return {};
    }
}

} // namespace orrery
