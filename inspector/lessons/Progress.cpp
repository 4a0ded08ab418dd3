#include "inspector/lessons/Progress.h"

#include "inspector/lessons/Lesson.h"

#include <QSettings>
#include <QUrl>

namespace orrery {
namespace {

QString progressKey(const QString& folder, const char* name)
{
    return "lessons/" + QString::fromLatin1(QUrl::toPercentEncoding(folder)) + '/' + name;
}

template <class T>
QMap<QString, T> mapFromSetting(const QVariant& stored)
{
    const QVariantMap variants = stored.toMap();
    QMap<QString, T> map;
    for (const auto& [key, value] : variants.asKeyValueRange())
        map[key] = value.template value<T>();
    return map;
}

template <class T>
QVariantMap settingFromMap(const QMap<QString, T>& map)
{
    QVariantMap variants;
    for (const auto& [key, value] : map.asKeyValueRange())
        variants[key] = value;
    return variants;
}

/// The texts that the other list lacks, by the shared one that they follow.
QMap<QString, QStringList> stretchesOnlyIn(const QStringList& texts, const QStringList& other)
{
    QMap<QString, QStringList> stretches;
    QString shared;
    for (const QString& text : texts) {
        if (other.contains(text))
            shared = text;
        else
            stretches[shared] << text;
    }
    return stretches;
}

/// A text is reworded if another stands in its place. Where one went and another came elsewhere, they are strangers.
QMap<QString, QString> rewordings(const QStringList& before, const QStringList& after)
{
    const QMap<QString, QStringList> gone = stretchesOnlyIn(before, after);
    const QMap<QString, QStringList> come = stretchesOnlyIn(after, before);
    QMap<QString, QString> pairs;
    for (const auto& [place, old] : gone.asKeyValueRange()) {
        const QStringList fresh = come.value(place);
        for (qsizetype index = 0; old.size() == fresh.size() && index < old.size(); ++index)
            pairs[old[index]] = fresh[index];
    }
    return pairs;
}

void reword(QStringList& texts, const QMap<QString, QString>& pairs)
{
    for (QString& text : texts)
        text = pairs.value(text, text);
}

template <class T>
void rewordKeys(QMap<QString, T>& map, const QMap<QString, QString>& pairs)
{
    for (const auto& [before, after] : pairs.asKeyValueRange()) {
        if (map.contains(before))
            map[after] = map.take(before);
    }
}

} // namespace

QMap<QString, QString> LessonRecord::follow(const Lesson& lesson)
{
    QMap<QString, QStringList> oldChoices;
    QStringList before;
    for (const QStringList& step : std::exchange(outline, {})) {
        before << step.value(0);
        oldChoices[step.value(0)] = step.mid(1);
    }
    QStringList after;
    for (const LessonStep& step : lesson.steps) {
        after << step.heading;
        outline << QStringList(step.heading) + step.choices;
    }
    QMap<QString, QString> headings = rewordings(before, after);
    reword(shown, headings);
    rewordKeys(predictions, headings);
    rewordKeys(hints, headings);
    rewordKeys(oldChoices, headings);
    for (const LessonStep& step : lesson.steps) {
        if (const auto said = predictions.find(step.heading); said != predictions.end())
            *said = rewordings(oldChoices[step.heading], step.choices).value(*said, *said);
    }
    return headings;
}

void LessonProgress::follow(const Lesson& lesson)
{
    const QMap<QString, QString> headings = record.follow(lesson);
    step = headings.value(step, step);
    reword(passed, headings);
    reword(earned, headings);
}

LessonProgress LessonProgress::load(const QSettings& settings, const QString& folder)
{
    const auto stored = [&](const char* name) { return settings.value(progressKey(folder, name)); };
    QList<QStringList> outline;
    for (const QVariant& step : stored("outline").toList())
        outline << step.toStringList();
    return {stored("step").toString(),
            stored("passed").toStringList(),
            stored("complete").toBool(),
            stored(settings.contains(progressKey(folder, "earned")) ? "earned" : "passed").toStringList(),
            {mapFromSetting<QString>(stored("predictions")), mapFromSetting<int>(stored("hints")),
             stored("shown").toStringList(), stored("resets").toInt(), outline}};
}

void LessonProgress::store(QSettings& settings, const QString& folder) const
{
    settings.setValue(progressKey(folder, "step"), step);
    settings.setValue(progressKey(folder, "passed"), passed);
    settings.setValue(progressKey(folder, "complete"), isComplete);
    settings.setValue(progressKey(folder, "earned"), earned);
    settings.setValue(progressKey(folder, "predictions"), settingFromMap(record.predictions));
    settings.setValue(progressKey(folder, "hints"), settingFromMap(record.hints));
    settings.setValue(progressKey(folder, "shown"), record.shown);
    settings.setValue(progressKey(folder, "resets"), record.resets);
    settings.setValue(progressKey(folder, "outline"), QVariantList(record.outline.begin(), record.outline.end()));
}

} // namespace orrery
