#include "inspector/lessons/Progress.h"

#include <QSettings>
#include <QUrl>

namespace orrery {
namespace {

QString progressKey(const QString& folder, const char* name)
{
    return "lessons/" + QString::fromLatin1(QUrl::toPercentEncoding(folder)) + '/' + name;
}

} // namespace

LessonProgress LessonProgress::load(const QSettings& settings, const QString& folder)
{
    return {settings.value(progressKey(folder, "step")).toString(),
            settings.value(progressKey(folder, "passed")).toStringList(),
            settings.value(progressKey(folder, "complete")).toBool()};
}

void LessonProgress::store(QSettings& settings, const QString& folder) const
{
    settings.setValue(progressKey(folder, "step"), step);
    settings.setValue(progressKey(folder, "passed"), passed);
    settings.setValue(progressKey(folder, "complete"), isComplete);
}

} // namespace orrery
