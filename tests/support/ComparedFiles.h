#pragma once

#include "tests/support/Program.h"

#include <QDir>
#include <QTemporaryDir>

namespace orrery::test {

inline QByteArray flecsRows(const QByteArray& rows)
{
    return R"({"results":[)" + rows + "]}";
}

/// Each entity is its key and its components.
inline QByteArray bevyEntities(const QList<std::pair<quint64, QByteArray>>& entities)
{
    QByteArray text = "(resources: {}, entities: {\n";
    for (const auto& [key, components] : entities)
        text += QByteArray::number(key) + ": (components: {" + components + "}),\n";
    return text + "})";
}

inline QByteArray bevyName(const QByteArray& name)
{
    return R"("bevy_ecs::name::Name": ")" + name + "\", ";
}

/// Files to run the program on, in a folder of their own.
class ComparedFiles {
public:
    [[nodiscard]] QString write(const QString& name, const QByteArray& contents) const
    {
        QDir().mkpath(QFileInfo(m_folder.filePath(name)).path());
        return writeFile(m_folder.filePath(name), contents);
    }

    /// A new folder in which each is a frame.
    [[nodiscard]] QString series(const QByteArrayList& dumps)
    {
        const QString folder = QString::number(++m_seriesCount);
        for (qsizetype i = 0; i < dumps.size(); ++i)
            std::ignore = write(folder + '/' + QString::number(i), dumps[i]);
        return m_folder.filePath(folder);
    }

private:
    QTemporaryDir m_folder;
    int m_seriesCount = 0;
};

} // namespace orrery::test
