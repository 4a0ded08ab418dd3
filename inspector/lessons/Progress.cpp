#include "inspector/lessons/Progress.h"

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

} // namespace

LessonProgress LessonProgress::load(const QSettings& settings, const QString& folder)
{
    const auto stored = [&](const char* name) { return settings.value(progressKey(folder, name)); };
    return {stored("step").toString(),
            stored("passed").toStringList(),
            stored("complete").toBool(),
            stored(settings.contains(progressKey(folder, "earned")) ? "earned" : "passed").toStringList(),
            {mapFromSetting<QString>(stored("predictions")), mapFromSetting<int>(stored("hints")),
             stored("shown").toStringList(), stored("resets").toInt()}};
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
}

} // namespace orrery
