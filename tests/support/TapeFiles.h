#pragma once

#include "ecs/base/WholeFile.h"
#include "ecs/history/Blame.h"
#include "ecs/history/History.h"
#include "ecs/stream/Recording.h"

#include <QStringList>
#include <QTemporaryDir>

namespace orrery::test {

/// A place for a game's recording, and ways to read it.
class TapeFile {
public:
    [[nodiscard]] std::string path() const { return m_folder.filePath("game.orrery").toStdString(); }

    /// Throws unless it is whole.
    [[nodiscard]] Timeline timeline() const
    {
        RecordingReader reader(detail::readFileBytes(path()));
        History history(reader.next());
        while (const MomentPtr moment = reader.next())
            history.append(moment);
        if (!reader.problem().empty())
            throw Error(reader.problem());
        return history.timeline();
    }

    /// As "FRAME AUTHOR NEW, …".
    [[nodiscard]] QString changesOf(Entity entity, std::string_view field) const
    {
        const Timeline whole = timeline();
        QStringList changes;
        for (const Revision& change : blame(whole, Subject::named(whole.back()->schema(), entity, field))) {
            changes << QString::fromStdString(std::to_string(change.frame) + ' ' + change.author.text() + ' ' +
                                              (change.after ? numberText(*change.after) : "-"));
        }
        return changes.join(", ");
    }

private:
    QTemporaryDir m_folder;
};

} // namespace orrery::test
