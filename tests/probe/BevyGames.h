#pragma once

#include "tests/probe/Games.h"
#include "tests/support/TapeFiles.h"

namespace orrery::test {

inline constexpr const char* needsBevy = "It needs Rust and Bevy: tests/run bevy";

inline bool hasBevyGames()
{
    return !qEnvironmentVariableIsEmpty("ORRERY_BEVY_GAMES");
}

/// One of the programs of tests/bevy.
inline QString bevyGame(const QString& name)
{
    return qEnvironmentVariable("ORRERY_BEVY_GAMES") + '/' + name;
}

/// A run of `orrery record`.
struct BevyRecording {
    explicit BevyRecording(const QStringList& command, const QStringList& options = {})
        : result(runOrrery(QStringList{"record"} + options + QStringList{path, "--"} + command))
    {
    }

    /// Throws unless all went well.
    [[nodiscard]] Timeline timeline() const
    {
        if (result.status != 0)
            throw Error(result.err.toStdString());
        return file.timeline();
    }

    /// Who changed a field, as "FRAME AUTHOR, …".
    [[nodiscard]] QString authorsOf(const QString& entity, const QString& field) const
    {
        const Timeline whole = timeline();
        const RecordedMoment& last = *whole.back();
        const Entity holder = entity.isEmpty() ? Entity() : findEntity(last, entity.toStdString());
        QStringList authors;
        for (const Revision& change : blame(whole, Subject::named(last.schema(), holder, field.toStdString())))
            authors << QString::fromStdString(std::to_string(change.frame) + ' ' + change.author.text());
        return authors.join(", ");
    }

    TapeFile file;
    QString path = QString::fromStdString(file.path());
    ProgramResult result;
};

} // namespace orrery::test
