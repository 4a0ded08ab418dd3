#pragma once

#include "ecs/base/WholeFile.h"
#include "ecs/history/Blame.h"
#include "ecs/history/History.h"
#include "ecs/stream/RecordingReader.h"
#include "ecs/stream/RecordingWriter.h"

#include <QStringList>
#include <QTemporaryDir>

namespace orrery::test {

/// The bytes of a recording, with a keyframe after each moment that `endsChunk` picks.
inline std::string packed(const Timeline& timeline, const std::function<bool(const RecordedMoment&)>& endsChunk = {})
{
    std::string bytes;
    RecordingWriter writer([&bytes](std::string_view piece) { bytes += piece; }, timeline.bookmarks());
    for (std::size_t index = 0; index < timeline.size(); ++index) {
        writer.add(timeline[index]);
        if (endsChunk && endsChunk(*timeline[index]))
            writer.addKeyframe();
    }
    writer.finish();
    return bytes;
}

/// As it comes back from a recording.
inline Timeline readBack(const Timeline& timeline)
{
    return Recording(ByteSource::inMemory(packed(timeline))).timeline();
}

/// A place for a game's recording, and ways to read it.
class TapeFile {
public:
    [[nodiscard]] std::string path() const { return m_folder.filePath("game.orrery").toStdString(); }

    /// Throws unless it is whole.
    [[nodiscard]] Timeline timeline() const
    {
        Recording recording(ByteSource::inMemory(detail::readFileBytes(path())));
        if (!recording.state().problems.empty())
            throw Error(recording.state().problems.front());
        return recording.timeline();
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
