#pragma once

#include "inspector/lessons/Lesson.h"
#include "inspector/lessons/Progress.h"

namespace orrery {

inline constexpr QLatin1StringView handInSuffix(".orrery-handin");

/// What a hand-in has beside its world. It holds no grade, since that is worked out from the world.
struct HandIn {
    QString student;
    QString lessonId;
    QString lessonTitle;
    LessonRecord record;

    [[nodiscard]] std::string fileText(const Snapshot& world) const;

    /// Throws an Error that starts with the path.
    static HandIn read(const QString& path);
    /// Likewise, if it was made for another.
    void requireFor(const Lesson& lesson, const QString& path) const;
};

/// The name in a hand-in, however damaged the rest. Empty if there is none.
QString studentNamedIn(const QString& path);

} // namespace orrery
